// Package login is the one orchestrator. It takes a request from any interface
// through otp, the signals and fusion, and stores the result in one transaction.
package login

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/tacit/tacit/environment/carrier"
	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/events"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/registry"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
)

// Options are what a Service is made of. Clock and Random default to the system's.
type Options struct {
	Store  *store.Store
	Config *config.Config
	// Engine decides for each tenant that has no live model of its own.
	Engine *scoring.Engine
	Sender sms.Sender
	// Carrier is needed if any tenant looks up SIM swaps.
	Carrier   carrier.Source
	Countries phone.Countries
	// PublicURL is where banks and customers reach the service, with no trailing slash.
	PublicURL *url.URL
	Log       *slog.Logger
	// Metrics may be nil.
	Metrics *metrics.Metrics
	Clock   func() time.Time
	// Random is what codes are drawn from.
	Random io.Reader
}

// Service runs logins. It keeps no state of its own, and is safe for concurrent use.
type Service struct {
	opt     Options
	signer  *assertion.Signer
	outbox  outbox
	engines *registry.Engines
	courier *events.Courier
	// announced wakes the courier.
	announced chan struct{}
	lookups   singleflight.Group
}

// New returns a service. Call Run for its background work.
func New(o Options) (*Service, error) {
	if o.Clock == nil {
		o.Clock = time.Now
	}
	if o.Random == nil {
		o.Random = rand.Reader
	}
	keys, err := o.Store.SigningKeys(context.Background())
	if err != nil {
		return nil, err
	}
	signer, err := assertion.NewSigner(o.PublicURL.String(), keys)
	if err != nil {
		return nil, err
	}
	if o.Carrier == nil && o.Config.Any(func(t *config.Tenant) bool { return t.RecentSwap > 0 }) {
		return nil, errors.New("the configuration turns on the SIM swap look-up, which needs a Twilio account")
	}
	s := &Service{opt: o, signer: signer, outbox: outbox{wake: make(chan struct{}, 1)}, announced: make(chan struct{}, 1)}
	s.engines = &registry.Engines{Default: o.Engine, Log: o.Log}
	s.courier = &events.Courier{Store: o.Store, Config: o.Config, Log: o.Log, Now: s.Now}
	return s, nil
}

// Now is the service's time, at the precision that the store keeps.
func (s *Service) Now() time.Time { return s.opt.Clock().Truncate(time.Millisecond).UTC() }

// PublicURL returns the address of a path on the service.
func (s *Service) PublicURL(path string) string { return s.opt.PublicURL.String() + path }

// JWKS returns the keys that verify assertions.
func (s *Service) JWKS() ([]byte, error) { return s.signer.JWKS(s.Now()) }

// RefreshSigningKeys picks up a rotation.
func (s *Service) RefreshSigningKeys(ctx context.Context) error {
	keys, err := s.opt.Store.SigningKeys(ctx)
	if err != nil {
		return err
	}
	return s.signer.Follow(keys)
}

// Ready reports whether the database answers.
func (s *Service) Ready(ctx context.Context) error {
	return s.opt.Store.Read(ctx, func(tx *store.Tx) error {
		_, err := tx.DueVerifications(s.Now(), 1)
		return err
	})
}

// Run retries sends, carries events and deletes what is no longer to be kept, until
// ctx ends. It returns once the sends in hand have finished.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { s.repeat(ctx, "sending", 250*time.Millisecond, s.outbox.wake, s.Dispatch) })
	loops.Go(func() { s.repeat(ctx, "carrying events", time.Second, s.announced, s.Announce) })
	loops.Go(func() { s.repeat(ctx, "counting", time.Second, nil, s.opt.Store.FoldTallies) })
	loops.Go(func() { s.repeat(ctx, "purging", time.Minute, nil, s.Purge) })
	loops.Go(func() { s.repeat(ctx, "refreshing models", time.Second, nil, s.RefreshModels) })
	loops.Go(func() { s.repeat(ctx, "taking the census", time.Minute, nil, s.TakeCensus) })
	loops.Go(func() { s.repeat(ctx, "refreshing signing keys", time.Second, nil, s.RefreshSigningKeys) })
	loops.Wait()
	s.Settle()
}

func (s *Service) repeat(ctx context.Context, name string, every time.Duration, wake <-chan struct{}, work func(context.Context) error) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for waiting := false; ; {
		err := work(ctx)
		outage := errors.Is(err, store.ErrUnavailable)
		switch {
		case ctx.Err() != nil, outage && waiting: // an outage is logged once
		case outage:
			s.opt.Log.Error("background work waits for the database", "work", name, "error", err)
		case err != nil:
			s.opt.Log.Error(name+" failed", "error", err)
		case waiting:
			s.opt.Log.Info("background work has resumed", "work", name)
		}
		waiting = outage
		select {
		case <-ticker.C:
		case <-wake:
		case <-ctx.Done():
			return
		}
	}
}

// nudge wakes a loop without waiting for it.
func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// Announce starts carrying the events that are due.
func (s *Service) Announce(ctx context.Context) error { return s.courier.Dispatch(ctx) }

// Settle waits for the sends and the events in flight.
func (s *Service) Settle() {
	s.outbox.settle()
	s.courier.Settle()
}

// Purge deletes whatever has been kept for as long as it may be.
func (s *Service) Purge(ctx context.Context) error {
	return s.opt.Store.Purge(ctx, s.Now(), func(t *store.Tenant) time.Duration { return s.opt.Config.For(t.Name).KeepVerifications })
}
