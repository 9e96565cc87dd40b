package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

// customer is a simulated person with a phone and a home.
type customer struct {
	start wire.StartRequest
	phone *evidence.Device
	home  simulate.Place
	// last is their latest recording, which an attacker might have captured.
	last *evidence.Evidence
}

// scene is one login. Each has a customer of its own, since a step-up lowers trust in the next login.
type scene struct {
	title string
	// verdict is the feedback that the bank would send, if any.
	verdict wire.Verdict
	record  func(*simulate.World, *customer) *evidence.Evidence
}

var scenes = []scene{
	{"The owner at home", "", func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Login(simulate.Unhurried, c.phone, c.home)
	}},
	{"The owner travelling", wire.VerdictGenuine, func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Login(simulate.Unhurried, c.phone, w.Place(55.95, -3.19))
	}},
	{"A SIM swap: the code arrives on a stranger's phone", wire.VerdictFraud, func(w *simulate.World, _ *customer) *evidence.Evidence {
		return w.Login(simulate.Hasty, w.Phone(), w.Place(53.48, -2.24))
	}},
	{"A thief with the owner's phone, across town", wire.VerdictFraud, func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Login(simulate.Hasty, c.phone, w.Place(51.55, 0.02))
	}},
	{"A replay of the owner's last recording, disguised", wire.VerdictFraud, func(w *simulate.World, c *customer) *evidence.Evidence {
		return w.Replay(c.last)
	}},
}

// enrolmentDays is one more than the nine logins that a place needs.
const enrolmentDays = 10

func (d *demo) play(ctx context.Context) error {
	d.printf("Tacit demo at %s. Every customer, recording and SMS here is simulated.\n\n", d.bank.URL)
	customers, err := d.enrol(ctx)
	if err != nil {
		return err
	}
	for i, s := range scenes {
		v, err := d.bank.Login(ctx, customers[i].start, s.record(d.world, customers[i]))
		if err != nil {
			return err
		}
		d.report(i+1, s, v)
	}
	return nil
}

func (d *demo) enrol(ctx context.Context) ([]*customer, error) {
	customers := make([]*customer, len(scenes))
	for i := range customers {
		customers[i] = &customer{
			start: wire.StartRequest{UserID: fmt.Sprint("customer-", i+1), Phone: fmt.Sprint("+44740000000", i+1), Consent: new(true)},
			phone: d.world.Phone(), home: d.world.Place(51.5+0.01*float64(i), -0.12),
		}
	}
	confirmed := 0
	defer d.behind.Store(0)
	for day := enrolmentDays; day > 0; day-- {
		d.behind.Store(int64(time.Duration(day) * 24 * time.Hour))
		for _, c := range customers {
			c.last = d.world.Login(simulate.Unhurried, c.phone, c.home)
			v, err := d.bank.Login(ctx, c.start, c.last)
			if err == nil && v.Status != wire.StatusApproved {
				confirmed++
				err = d.bank.Feedback(ctx, v.ID, wire.VerdictGenuine)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	d.printf("Enrolled %d customers by logging in at home once a day for %d days; %d of those logins needed the bank's confirmation.\n", len(customers), enrolmentDays, confirmed)
	d.printf("Each login below has the right code. Scores above zero speak for the owner.\n\n")
	return customers, nil
}

func (d *demo) report(number int, s scene, v *wire.Verification) {
	d.printf("%d. %s\n   %s, score %+.1f\n", number, s.title, strings.ToUpper(string(v.Status)), v.Decision.Score)
	for _, gate := range v.Decision.Gates {
		d.printf("   %-7s %5s  %s\n", "gate", "", gate.Reason)
	}
	for _, signal := range v.Decision.Signals {
		score := "-"
		if signal.Score != nil {
			score = fmt.Sprintf("%+.1f", *signal.Score)
		}
		d.printf("   %-7s %5s  %s\n", signal.Name, score, signal.Reason)
	}
	if s.verdict == "" {
		d.printf("   try: %s\n\n", d.curl("/v1/users/"+v.UserID, ""))
	} else {
		d.printf("   try: %s\n\n", d.curl("/v1/verifications/"+v.ID+"/feedback", fmt.Sprintf(`{"verdict":%q}`, s.verdict)))
	}
}
