// Package access decides who is using the console, and what they may do there.
package access

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// Service signs analysts in and out.
type Service struct {
	Store *store.Store
	Now   func() time.Time
}

// Session is a signed-in analyst, working in one tenant.
type Session struct {
	store.Colleague
	Tenant *store.Tenant
	// CSRF must come back with every form.
	CSRF string
}

// ErrSignedOut means that a token is missing, unknown or too old.
var ErrSignedOut = errors.New("not signed in")

const sessionLife = 12 * time.Hour

// Open starts a session for an analyst who has proved who they are, and returns its token.
func (s *Service) Open(ctx context.Context, analyst store.Analyst, tenant *store.Tenant) (string, error) {
	token := rand.Text()
	return token, s.Store.Write(ctx, func(tx *store.Tx) error { return tx.OpenSession(token, analyst, tenant, s.Now().Add(sessionLife)) })
}

// Session returns the session of a token.
func (s *Service) Session(ctx context.Context, token string) (*Session, error) {
	csrf := s.Store.Keys().Root.Derive("csrf", token)
	session := &Session{CSRF: base64.RawURLEncoding.EncodeToString(csrf[:18])}
	err := s.Store.Read(ctx, func(tx *store.Tx) (err error) {
		session.Colleague, session.Tenant, err = tx.Session(token, s.Now())
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, ErrSignedOut
	}
	return session, err
}
