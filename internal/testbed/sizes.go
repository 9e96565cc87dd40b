package testbed

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/store"
)

// Size is how much a timed call has to deal with.
type Size struct {
	// Past is how many logins the user has made.
	Past int
	// Large puts every recording at the limits.
	Large bool
}

// Sizes are the benchmarks' two, by name.
func Sizes() map[string]Size {
	return map[string]Size{"small": {Past: 10}, "large": {Must(strconv.Atoi(cmp.Or(os.Getenv("TACIT_BENCH_PAST"), "10000"))), true}}
}

// Stretch brings a large size's evidence to the limits.
func (s Size) Stretch(e *evidence.Evidence) *evidence.Evidence {
	if s.Large {
		return atTheLimits(e)
	}
	return e
}

// atTheLimits stretches simulated evidence to 60 s of motion at 200 Hz, and 1,000 radios.
func atTheLimits(e *evidence.Evidence) *evidence.Evidence {
	for i, s := range e.Motion {
		long := evidence.Stream{Source: s.Source, Sensor: s.Sensor}
		for n := range 12_000 {
			at := min(n/4, len(s.T)-1)
			long.T, long.X, long.Y, long.Z = append(long.T, float64(5*n)), append(long.X, s.X[at]), append(long.Y, s.Y[at]), append(long.Z, s.Z[at])
		}
		e.Motion[i] = long
	}
	for n := len(e.WiFi); n < 1000; n++ {
		e.WiFi = append(e.WiFi, evidence.AccessPoint{BSSID: fmt.Sprintf("06:00:00:00:%02x:%02x", n>>8, n&255), RSSI: -90})
	}
	return e
}

// Veteran returns a new customer who has made some logins, 25 a day. The last is real, and
// the rest are copies of it. Those of the last 30 days still have their evidence.
func (b *Bed) Veteran(logins int) *Customer {
	b.T.Helper()
	const apart, kept = 24 * time.Hour / 25, 30 * 24 * time.Hour
	b.veterans++
	c := b.Customer(0)
	c.Start.UserID, c.Start.Phone = fmt.Sprint("veteran-", b.veterans), Number(900_000+b.veterans)
	last := c.Login(c.AtHome(), wire.StatusApproved)
	if err := b.Store.Write(b.T.Context(), func(tx *store.Tx) (err error) {
		m := Must(tx.Verification(last.ID))
		uploads := Must(tx.Uploads(m))
		for age := time.Duration(logins-1) * apart; age > 0 && err == nil; age -= apart {
			at := b.Now().Add(-age)
			v := &store.Verification{
				ID: store.NewVerificationID(at), Tenant: m.Tenant, User: m.User, NumberRef: m.NumberRef, Device: m.Device,
				Created: at, Decided: at, Decision: m.Decision, Deliveries: m.Deliveries, Private: m.Private,
			}
			if age < kept {
				err = tx.SaveUploads(v, uploads, at.Add(kept))
			}
			err = cmp.Or(err, tx.SaveVerification(v))
		}
		return err
	}); err != nil {
		b.T.Fatal(err)
	}
	return c
}

// Practised is a Veteran whose profile is full.
func (b *Bed) Practised(logins int) *Customer {
	b.T.Helper()
	c := b.Veteran(logins)
	for range 20 {
		b.Wait(time.Hour)
		c.Login(c.AtHome(), wire.StatusApproved)
	}
	return c
}

// Pending starts a verification for the customer, once the limits on sends have had time to ease.
func (c *Customer) Pending(send string) *Started {
	c.bed.T.Helper()
	c.bed.Wait(time.Hour)
	s := c.bed.Start(JSON{"user_id": c.Start.UserID, "phone": c.Start.Phone, "consent": true, "send": send})
	c.bed.Service.Settle()
	return s
}
