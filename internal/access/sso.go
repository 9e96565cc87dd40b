package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/fxamacker/cbor/v2"
	"golang.org/x/oauth2"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

// SSO signs analysts in through an OpenID Connect provider, by the code flow with PKCE.
type SSO struct {
	service  *Service
	settings config.SSO
	returnTo string
	client   *http.Client
	// provider is discovered on first use, so one that is down stops nothing else.
	provider atomic.Pointer[oidc.Provider]
}

const (
	// TripLife is how long an analyst may spend at the provider.
	TripLife = 10 * time.Minute
	// providerTimeout is how long a person will watch a blank page.
	providerTimeout = 10 * time.Second
	// ssoMark ends the name of every analyst who comes through a provider.
	ssoMark = " (SSO)"
)

var (
	// ErrProvider wraps a failure at the provider. The cause is for the operator's log alone.
	ErrProvider = errors.New("single sign-on did not succeed; try again, or ask whoever runs Tacit to look in its log")
	// ErrStrayReturn means that a browser came back from a sign-in that it had not lately begun.
	ErrStrayReturn = errors.New("that sign-in took too long, or began in another window; try again")
)

// SSO returns the configured provider, which sends browsers back to a URL, or nil if there is none.
func (s *Service) SSO(returnTo string) *SSO {
	settings := s.settings().SSO
	if settings.Issuer == "" {
		return nil
	}
	return &SSO{service: s, settings: settings, returnTo: returnTo, client: &http.Client{Timeout: providerTimeout}}
}

func (o *SSO) discover(ctx context.Context) (provider *oidc.Provider, _ *oauth2.Config, err error) {
	if provider = o.provider.Load(); provider == nil {
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, o.client), o.settings.Issuer); err != nil {
			return nil, nil, err
		}
		o.provider.Store(provider)
	}
	scopes := append([]string{oidc.ScopeOpenID}, o.settings.Scopes...)
	return provider, &oauth2.Config{
		ClientID: o.settings.ClientID, ClientSecret: o.settings.Secret, Endpoint: provider.Endpoint(), RedirectURL: o.returnTo,
		Scopes: slices.Compact(slices.Sorted(slices.Values(scopes))),
	}, nil
}

// trip is a sign-in under way. The browser carries it sealed, so any node can finish it.
type trip struct {
	State, Nonce, Verifier, Next string
	Ends                         int64 // Unix seconds
}

const tripPlace = "sso trip"

// Begin returns where to send the browser, and a ticket that it must bring back. Finish returns next.
func (o *SSO) Begin(ctx context.Context, next string) (address, ticket string, err error) {
	_, client, err := o.discover(ctx)
	if err != nil {
		return "", "", fmt.Errorf("%w: %w", ErrProvider, err)
	}
	t := trip{rand.Text(), rand.Text(), oauth2.GenerateVerifier(), next, o.service.Now().Add(TripLife).Unix()}
	plain, err := cbor.Marshal(t)
	ticket = base64.RawURLEncoding.EncodeToString(o.service.Store.Keys().Root.Seal(tripPlace, plain))
	return client.AuthCodeURL(t.State, oidc.Nonce(t.Nonce), oauth2.S256ChallengeOption(t.Verifier)), ticket, err
}

func (o *SSO) readTicket(ticket string) (t trip, ok bool) {
	sealed, malformed := base64.RawURLEncoding.DecodeString(ticket)
	plain, forged := o.service.Store.Keys().Root.Open(tripPlace, sealed)
	ok = malformed == nil && forged == nil && cbor.Unmarshal(plain, &t) == nil && o.service.Now().Unix() < t.Ends
	return t, ok
}

// Finish takes the query with which the provider sent the browser back, and returns a new session's token.
func (o *SSO) Finish(ctx context.Context, ticket string, reply url.Values, from Source) (token, next string, err error) {
	s := o.service
	t, ok := o.readTicket(ticket)
	if !ok || reply.Get("state") != t.State {
		return "", "", ErrStrayReturn
	}
	if err := s.Store.WriteAside(ctx, func(tx *store.Tx) error { return s.charge(tx, from.limit()) }); err != nil {
		return "", t.Next, err
	}
	who, refused := o.identify(ctx, t, reply)
	if refused != nil {
		err := s.Store.WriteAside(ctx, func(tx *store.Tx) error { return o.logFailure(tx, store.Account{}, from) })
		return "", t.Next, cmp.Or(err, fmt.Errorf("%w: %w", ErrProvider, refused))
	}
	tenants, err := s.Store.Tenants(ctx)
	if err != nil {
		return "", t.Next, err
	}
	err = s.Store.WriteAside(ctx, func(tx *store.Tx) (err error) {
		token, err = o.admit(tx, who, tenants, from)
		return err
	})
	if err == nil && token == "" {
		err = ErrNoRole
	}
	return token, t.Next, err
}

func (o *SSO) logFailure(tx *store.Tx, account store.Account, from Source) error {
	return o.service.log(tx, account.Analyst, "sign in failed", "by single sign-on from "+from.String(), account.Posts...)
}

// identity is what a verified ID token says.
type identity struct {
	subject, name string
	groups        []string
}

func (o *SSO) identify(ctx context.Context, t trip, reply url.Values) (who identity, err error) {
	if reply.Has("error") {
		return who, fmt.Errorf("the provider answered %.60q: %.200q", reply.Get("error"), reply.Get("error_description"))
	}
	provider, client, err := o.discover(ctx)
	if err != nil {
		return who, err
	}
	granted, err := client.Exchange(oidc.ClientContext(ctx, o.client), reply.Get("code"), oauth2.VerifierOption(t.Verifier))
	if err != nil {
		return who, err
	}
	raw, _ := granted.Extra("id_token").(string)
	id, err := provider.Verifier(&oidc.Config{ClientID: client.ClientID, Now: o.service.Now}).Verify(ctx, raw)
	if err != nil {
		return who, err
	}
	var claims map[string]any
	switch err := id.Claims(&claims); { // OpenID Connect Core, section 3.1.3.7, beyond what Verify checks
	case err != nil:
		return who, err
	case id.Nonce != t.Nonce:
		return who, errors.New("the ID token has another sign-in's nonce")
	case claims["azp"] != nil && claims["azp"] != client.ClientID:
		return who, errors.New("the ID token was issued to another client")
	case id.Subject == "":
		return who, errors.New("the ID token has no subject")
	}
	names := slices.Concat(texts(claims["preferred_username"]), texts(claims["email"]), texts(claims["name"]), []string{id.Subject})
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) { // names reach the operator's terminal
			return unicode.ReplacementChar
		}
		return r
	}, cmp.Or(names...))
	return identity{id.Subject, fmt.Sprintf("%.128s%s", name, ssoMark), texts(claims[o.settings.RolesClaim])}, nil
}

// texts reads a claim that is a string or a list of them.
func texts(claim any) (all []string) {
	switch claim := claim.(type) {
	case string:
		return []string{claim}
	case []any:
		for _, item := range claim {
			all = append(all, texts(item)...)
		}
	}
	return all
}

// admit brings an analyst's roles into line with the provider's word. The token is "" if they have none.
func (o *SSO) admit(tx *store.Tx, who identity, tenants []*store.Tenant, from Source) (string, error) {
	s := o.service
	account, err := accountOrNone(tx, o.settings.Issuer, who.subject)
	if err != nil {
		return "", err
	}
	if account.Analyst, err = tx.EnsureAnalyst(o.settings.Issuer, who.subject, who.name); err != nil {
		return "", err
	}
	var posts []store.Post
	for _, tenant := range tenants {
		post := store.Post{Tenant: tenant, Role: s.Config.For(tenant.Name).SSORoles.Highest(who.groups)}
		if err := s.setRole(tx, account.Analyst, account, post); err != nil {
			return "", err
		}
		if post.Role > 0 {
			posts = append(posts, post)
		}
	}
	if len(posts) == 0 {
		return "", o.logFailure(tx, account, from)
	}
	if err := s.refund(tx, from.limit()); err != nil {
		return "", err
	}
	return s.admit(tx, account.Analyst, posts[0], "single sign-on", from)
}
