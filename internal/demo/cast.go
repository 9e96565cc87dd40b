package demo

import (
	"context"
	"fmt"
	"sync"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

// customer is a simulated person with a phone, a home and somewhere that they visit.
type customer struct {
	start      wire.StartRequest
	phone      *evidence.Device
	home, away simulate.Place
	habits     simulate.Habits
	// last is their latest recording, which an attacker might have captured.
	last *evidence.Evidence
	// unsteadiness is the share by which their pickup varies from day to day.
	unsteadiness float64
	// practice counts their logins at home.
	practice int
}

// scene is one person holding the phone that the code arrives on.
type scene struct {
	Title string
	// verdict is the feedback that the bank would send, if any.
	verdict wire.Verdict
	record  func(*simulate.World, *customer) *evidence.Evidence
}

// steal is what the customer's phone records in a thief's hands. The thief takes their wearables too.
func (c *customer) steal(w *simulate.World, mover simulate.Person, place simulate.Place) *evidence.Evidence {
	thief := simulate.Habits{Typist: simulate.Thumber, Swiper: simulate.Flicker}
	if c.habits.Wearer != nil {
		thief.Wearer = &simulate.Worrier
	}
	return w.Touch(w.Login(mover, c.phone, place), thief)
}

var scenes = []scene{
	{"The owner at home", "", func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Touch(w.Login(w.Vary(simulate.Unhurried, c.unsteadiness), c.phone, c.home), c.habits)
	}},
	{"The owner travelling", wire.VerdictGenuine, func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Login(simulate.Unhurried, c.phone, c.away) // the code is filled in for them
	}},
	{"A SIM swap: the code arrives on a stranger's phone", wire.VerdictFraud, func(w *simulate.World, _ *customer) *evidence.Evidence {
		return w.Touch(w.Login(simulate.Hasty, w.Phone(), w.Place(51.75, -1.26)), w.Habits())
	}},
	{"A thief with the owner's phone, across town", wire.VerdictFraud, func(w *simulate.World, c *customer) *evidence.Evidence {
		return c.steal(w, simulate.Hasty, w.Place(51.55, 0.02))
	}},
	{"A replay of the owner's last recording, disguised", wire.VerdictFraud, func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Replay(c.last)
	}},
	{"A thief in the owner's home, who types and swipes differently", wire.VerdictFraud, func(w *simulate.World, c *customer) *evidence.Evidence {
		return c.steal(w, w.Vary(simulate.Unhurried, 0.8), c.home)
	}},
}

// newPhone turns up only in the console's month.
var newPhone = scene{verdict: wire.VerdictGenuine, record: func(w *simulate.World, c *customer) *evidence.Evidence {
	return w.Touch(w.Login(simulate.Unhurried, w.Phone(), c.home), c.habits)
}}

// cast is the demo's customers. It is safe for concurrent use.
type cast struct {
	bank *simulate.Bank

	mu        sync.Mutex
	world     *simulate.World
	customers map[string]*customer
}

func (c *cast) newCustomer() *customer {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := len(c.customers) + 1
	made := &customer{
		start: wire.StartRequest{UserID: fmt.Sprint("customer-", n), Phone: fmt.Sprintf("+447400%06d", n), Consent: new(true)},
		phone: c.world.Phone(), home: c.world.Place(51.5, -0.12), away: c.world.Place(50.82, -0.14), habits: c.world.Habits(),
	}
	c.customers[made.start.UserID] = made
	return made
}

// find returns nil if there is no such customer.
func (c *cast) find(id string) *customer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.customers[id]
}

func (c *cast) record(s scene, of *customer) *evidence.Evidence {
	c.mu.Lock()
	defer c.mu.Unlock()
	return s.record(c.world, of)
}

// practise logs a customer in at home, and confirms the login if it is stepped up.
func (c *cast) practise(ctx context.Context, who *customer, start wire.StartRequest) error {
	who.last, who.practice = c.record(scenes[0], who), who.practice+1
	v, err := c.bank.Login(ctx, start, who.last)
	if err != nil || v.Status == wire.StatusApproved {
		return err
	}
	return c.bank.Feedback(ctx, v.ID, wire.VerdictGenuine)
}
