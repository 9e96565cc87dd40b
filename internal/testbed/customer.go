package testbed

import (
	"net/http"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

// Customer is a simulated user who has agreed to evidence.
type Customer struct {
	bed *Bed
	// Start is what the bank sends for their logins.
	Start wire.StartRequest
	Phone *evidence.Device
	Home  simulate.Place
}

// Customer returns user u1, after a login at home on each of some days.
func (b *Bed) Customer(days int) *Customer {
	b.T.Helper()
	c := &Customer{b, wire.StartRequest{UserID: "u1", Phone: Number(1), Consent: new(true)}, b.World.Phone(), b.World.Place(51.5, -0.12)}
	for range days {
		c.Login(c.AtHome(), wire.StatusApproved)
		b.Wait(24 * time.Hour)
	}
	return c
}

// AtHome records the customer at home.
func (c *Customer) AtHome() *evidence.Evidence {
	return c.bed.World.Login(simulate.Unhurried, c.Phone, c.Home)
}

// Login logs in a minute from now with the right code, and fails the test on another status.
func (c *Customer) Login(recorded *evidence.Evidence, want wire.Status) *wire.Verification {
	c.bed.T.Helper()
	c.bed.Wait(time.Minute)
	v, err := c.bed.Bank.Login(c.bed.T.Context(), c.Start, recorded)
	if err != nil {
		c.bed.T.Fatal(err)
	}
	if v.Status != want {
		c.bed.T.Fatalf("got %s, want %s: %s", v.Status, want, c.bed.Call(http.MethodGet, "/v1/verifications/"+v.ID, nil).Body)
	}
	return v
}

// Feedback gives a verdict on a login.
func (c *Customer) Feedback(v *wire.Verification, verdict wire.Verdict) {
	c.bed.T.Helper()
	if err := c.bed.Bank.Feedback(c.bed.T.Context(), v.ID, verdict); err != nil {
		c.bed.T.Fatal(err)
	}
}

// Enrolled reads what the service holds for the customer.
func (c *Customer) Enrolled() wire.User {
	c.bed.T.Helper()
	return Decode[wire.User](c.bed.Call(http.MethodGet, "/v1/users/"+c.Start.UserID, nil).Is(http.StatusOK))
}

// Samples counts the customer's samples of a signal.
func (c *Customer) Samples(signal string) int {
	c.bed.T.Helper()
	for _, s := range c.Enrolled().Signals {
		if s.Name == signal {
			return s.Samples
		}
	}
	return 0
}
