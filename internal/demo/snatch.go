package demo

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

const (
	walkingLogins = 6
	ownerWindows  = 4
	// windowsInAll gives the thief more than enough time to be caught.
	windowsInAll = 10
	window       = 5 * time.Second
)

func (c *cast) walk(walker simulate.Walker, with *customer, from time.Duration) *evidence.Evidence {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.world.Walk(walker, with.phone, float64(from.Milliseconds()))
}

// snatch plays a session in which the phone changes hands after the login.
func (d *demo) snatch(ctx context.Context, number int) (err error) {
	defer d.behind.Store(0)
	c, login := d.cast.newCustomer(), &wire.Verification{}
	for day := walkingLogins - 1; day >= 0 && err == nil; day-- {
		d.behind.Store(int64(time.Duration(day)*24*time.Hour + windowsInAll*window))
		login, err = d.bank.Login(ctx, c.start, d.cast.walk(simulate.Stroller, c, 0))
	}
	var session wire.Session
	if err == nil {
		err = d.bank.Call(ctx, http.MethodPost, "/v1/sessions", wire.SessionRequest{VerificationID: login.ID}, &session)
	}
	if err != nil {
		return err
	}
	d.printf("%d. After the login: the phone is snatched mid-walk\n", number)
	for i := 1; i <= windowsInAll && session.Status == wire.SessionStatusActive; i++ {
		holder, walker := "owner", simulate.Stroller
		if i > ownerWindows {
			holder, walker = "thief", simulate.Strider
		}
		d.behind.Add(-int64(window))
		elapsed := time.Duration(i) * window
		if err := d.bank.Call(ctx, http.MethodPost, "/v1/sessions/"+session.ID+"/evidence", d.cast.walk(walker, c, elapsed-window), &session); err != nil {
			return err
		}
		d.printf("   %3.0f s  %s  trust %.2f %-20s %s\n", elapsed.Seconds(), holder, session.Trust,
			strings.Repeat("#", max(0, int(40*(session.Trust-0.5)))), strings.ToUpper(string(session.Status)))
	}
	d.printf("   try: %s\n\n", d.curl("/v1/sessions/"+session.ID, ""))
	return nil
}
