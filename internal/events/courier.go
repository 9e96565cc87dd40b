// Package events delivers queued events to each tenant's webhook, at least once.
package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/webhook"
)

// Courier carries events. Each tenant's go apart from every other's and from the
// SMS, so a dead receiver delays nothing else.
type Courier struct {
	Store  *store.Store
	Config *config.Config
	Log    *slog.Logger
	Now    func() time.Time

	busy sync.Map // the ids of tenants whose events are being carried
	// working is held for reading while any are.
	working sync.RWMutex
}

// DerivedSecret returns the secret that signs a tenant's events unless its settings give one.
func DerivedSecret(keys store.Keyring, tenant string) string {
	return webhook.Secret(keys.Root.Derive("event webhook", tenant))
}

const (
	// timeout is the least that Standard Webhooks advises.
	timeout = 15 * time.Second
	// atOnce is how many of one tenant's events are in flight.
	atOnce = 64
)

// backoff is the wait after each failed attempt: the schedule that Standard
// Webhooks suggests, over three days, with one more early try.
var backoff = []time.Duration{
	5 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute,
	2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: atOnce, IdleConnTimeout: 4 * time.Second, ForceAttemptHTTP2: true},
	Timeout:       timeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Dispatch starts carrying the events that are due. Those in flight when ctx
// ends are tried again after a restart.
func (c *Courier) Dispatch(ctx context.Context) error {
	var tenants []*store.Tenant
	err := c.Store.Read(ctx, func(tx *store.Tx) (err error) {
		tenants, err = tx.TenantsWithEvents(c.Now())
		return err
	})
	for _, tenant := range tenants {
		if _, already := c.busy.LoadOrStore(tenant.ID, true); already {
			continue
		}
		c.working.RLock()
		go func() {
			defer c.working.RUnlock()
			defer c.busy.Delete(tenant.ID)
			if err := c.carryAll(ctx, tenant); err != nil && ctx.Err() == nil {
				c.Log.Error("sending events failed", "tenant", tenant.Name, "error", err)
			}
		}()
	}
	return err
}

// Settle waits until no event is being carried.
func (c *Courier) Settle() {
	c.working.Lock()
	defer c.working.Unlock()
}

func (c *Courier) carryAll(ctx context.Context, tenant *store.Tenant) error {
	for {
		var due []store.Event
		err := c.Store.WriteAside(ctx, func(tx *store.Tx) (err error) {
			due, err = tx.ClaimEvents(tenant, c.Now(), c.Now().Add(2*timeout), atOnce)
			return err
		})
		if err != nil || len(due) == 0 {
			return err
		}
		failures := make([]error, len(due))
		var posts sync.WaitGroup
		for i, event := range due {
			posts.Go(func() { failures[i] = c.post(ctx, tenant, event) })
		}
		posts.Wait()
		if err := cmp.Or(c.record(context.WithoutCancel(ctx), tenant, due, failures), ctx.Err()); err != nil {
			return err
		}
	}
}

func (c *Courier) post(ctx context.Context, tenant *store.Tenant, event store.Event) error {
	settings := c.Config.For(tenant.Name)
	if settings.EventsURL == nil {
		return errors.New("the tenant no longer has an events URL")
	}
	endpoint, err := webhook.NewEndpoint(settings.EventsURL, cmp.Or(settings.EventsSecret, DerivedSecret(c.Store.Keys(), tenant.Name)))
	if err != nil {
		return err
	}
	request, err := endpoint.Request(ctx, event.ID, event.Body)
	if err != nil {
		return err
	}
	reply, err := client.Do(request)
	if err != nil {
		return webhook.WithoutURL(err)
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, 4<<10) // so that the connection can be used again
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("HTTP %d", reply.StatusCode)
	}
	return nil
}

func (c *Courier) record(ctx context.Context, tenant *store.Tenant, tried []store.Event, failures []error) error {
	if cause := cmp.Or(failures...); cause != nil {
		c.Log.Warn("the event receiver did not accept an event", "tenant", tenant.Name, "cause", cause)
	}
	for i, event := range tried {
		if failures[i] != nil && event.Attempts > len(backoff) {
			c.Log.Error("an event was given up after its last attempt", "tenant", tenant.Name, "event", event.ID)
		}
	}
	return c.Store.WriteAside(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < len(tried) && err == nil; i++ {
			if event := tried[i]; failures[i] == nil || event.Attempts > len(backoff) {
				err = tx.DropEvent(event.ID)
			} else {
				err = tx.PutOffEvent(event.ID, c.Now().Add(backoff[event.Attempts-1]))
			}
		}
		return err
	})
}
