// Package access decides who is using the console, and what they may do there.
package access

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

// Service signs analysts in and out, and keeps their accounts.
type Service struct {
	Store *store.Store
	Now   func() time.Time
	// Config is nil for the built-in settings.
	Config *config.Config
}

func (s *Service) settings() config.Console {
	if s.Config == nil {
		return config.Default().Console
	}
	return s.Config.Console
}

// Session is a signed-in analyst, working in one tenant.
type Session struct {
	store.Colleague
	Tenant *store.Tenant
	// Elsewhere is the analyst's roles in other tenants.
	Elsewhere []store.Post
	// CSRF must come back with every form. It changes with the tenant, so that a
	// form left open in another tab cannot act in the wrong one.
	CSRF string

	token string
}

// ErrSignedOut means that a token is missing, unknown or too old.
var ErrSignedOut = errors.New("not signed in")

// extendEvery spares most pages a write. A session may lapse this much early.
const extendEvery = time.Minute

// Open starts a session for an analyst who has proved who they are, and returns its token.
func (s *Service) Open(ctx context.Context, analyst store.Analyst, tenant *store.Tenant) (token string, err error) {
	err = s.Store.WriteAside(ctx, func(tx *store.Tx) (err error) {
		token, err = s.open(tx, analyst, tenant)
		return err
	})
	return token, err
}

func (s *Service) open(tx *store.Tx, analyst store.Analyst, tenant *store.Tenant) (string, error) {
	token, now, settings := rand.Text(), s.Now(), s.settings()
	return token, tx.OpenSignIn(token, store.SignIn{
		Analyst: analyst, Tenant: tenant, Lapses: now.Add(min(settings.Idle, settings.Life)), Ends: now.Add(settings.Life),
	})
}

// admit opens a session in the post, and logs by what means.
func (s *Service) admit(tx *store.Tx, analyst store.Analyst, post store.Post, means string, from Source) (string, error) {
	if err := s.log(tx, analyst, "sign in", fmt.Sprintf("by %s from %s", means, from), post); err != nil {
		return "", err
	}
	return s.open(tx, analyst, post.Tenant)
}

// operator is who the audit log names for what is done at the command line.
var operator store.Analyst

// log adds an entry for each post's tenant, or one for no tenant.
func (s *Service) log(tx *store.Tx, by store.Analyst, action, subject string, posts ...store.Post) (err error) {
	entry := store.AuditEntry{At: s.Now(), Analyst: by.ID, Action: action, Subject: subject}
	if len(posts) == 0 {
		return tx.Audit(entry)
	}
	for i := 0; i < len(posts) && err == nil; i++ {
		entry.Tenant = posts[i].Tenant.ID
		err = tx.Audit(entry)
	}
	return err
}

// postIn returns the post in a tenant. Its role is 0 if there is none.
func postIn(posts []store.Post, tenant int64) store.Post {
	if i := slices.IndexFunc(posts, func(p store.Post) bool { return p.Tenant.ID == tenant }); i >= 0 {
		return posts[i]
	}
	return store.Post{}
}

// Session returns the session of a token, with the role that its analyst has now, and notes its use.
func (s *Service) Session(ctx context.Context, token string) (*Session, error) {
	var (
		stored store.SignIn
		posts  []store.Post
		now    = s.Now()
	)
	err := s.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if stored, err = tx.SignIn(token, now); err == nil {
			posts, err = tx.Posts(stored.Analyst)
		}
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, ErrSignedOut
	} else if err != nil {
		return nil, err
	}
	here := postIn(posts, stored.Tenant.ID)
	if here.Role == 0 {
		return nil, ErrSignedOut
	}
	if lapses := now.Add(min(s.settings().Idle, stored.Ends.Sub(now))); lapses.Sub(stored.Lapses) >= extendEvery {
		if err := s.Store.WriteAside(ctx, func(tx *store.Tx) error { return tx.ExtendSignIn(token, lapses) }); err != nil {
			return nil, err
		}
	}
	return &Session{
		Colleague: store.Colleague{Analyst: stored.Analyst, Role: here.Role}, Tenant: here.Tenant,
		Elsewhere: slices.DeleteFunc(posts, func(p store.Post) bool { return p == here }),
		CSRF:      s.CSRF(fmt.Sprint(token, " ", here.Tenant.ID)), token: token,
	}, nil
}

// CSRF returns the token for the forms of a browser that holds a secret.
func (s *Service) CSRF(secret string) string {
	sum := s.Store.Keys().Root.Derive("csrf", secret)
	return base64.RawURLEncoding.EncodeToString(sum[:18])
}

// ErrNoRole means that someone has no role where they asked to work.
var ErrNoRole = errors.New("you have no role here; ask whoever runs Tacit for one")

// Switch moves a session to another of its analyst's tenants.
func (s *Service) Switch(ctx context.Context, session *Session, tenant int64) error {
	post := postIn(session.Elsewhere, tenant)
	if post.Role == 0 {
		return ErrNoRole
	}
	return s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		if err := s.log(tx, session.Analyst, "sign in", "by switching tenant", post); err != nil {
			return err
		}
		return tx.MoveSignIn(session.token, post.Tenant)
	})
}

// SignOut ends the session of a token, if it has one.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		stored, err := tx.SignIn(token, s.Now())
		if errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		if err := s.log(tx, stored.Analyst, "sign out", "", store.Post{Tenant: stored.Tenant}); err != nil {
			return err
		}
		return tx.CloseSignIn(token)
	})
}
