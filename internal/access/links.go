package access

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/pquerna/otp"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// ConsolePath is where the console is, under the public URL.
const ConsolePath = "/console"

// The paths of links within the console. A token follows each. They are stored as a link's purpose.
const (
	SetUpPath = "/sign-in/set-up/"
	DemoPath  = "/sign-in/demo/"
)

// SetUpLife is how long a set-up link waits to be used.
const SetUpLife = 24 * time.Hour

var errNoLink = refusal.New(refusal.NotFound, "this link has been used or has expired; ask whoever runs Tacit for a new one")

func (s *Service) addLink(tx *store.Tx, purpose string, analyst store.Analyst, tenant *store.Tenant, life time.Duration) (string, error) {
	token := rand.Text()
	return ConsolePath + purpose + token, tx.AddLink(token, purpose, analyst, tenant, s.Now().Add(life))
}

// link returns a link's account, and its post in the link's tenant or else its first.
func (s *Service) link(tx *store.Tx, purpose, token string) (store.Account, store.Post, error) {
	account, tenant, err := tx.Link(token, purpose, s.Now())
	if errors.Is(err, store.ErrNotFound) || err == nil && len(account.Posts) == 0 {
		err = errNoLink
	}
	post := postIn(account.Posts, tenant)
	if err == nil && post.Role == 0 {
		post = account.Posts[0]
	}
	return account, post, err
}

// IsDemo reports whether an account has a role, but was made by neither an operator nor an identity provider.
func IsDemo(a store.Account) bool { return a.Issuer == "" && a.Credentials == nil && len(a.Posts) > 0 }

// SignInLink returns a path under the public URL that signs an analyst in, as often
// as it is opened within its life. It is for the demo: it refuses any account that
// an operator or an identity provider made.
func (s *Service) SignInLink(ctx context.Context, analyst store.Analyst, tenant *store.Tenant, life time.Duration) (path string, err error) {
	err = s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		account, err := tx.Account(analyst.ID)
		if err != nil {
			return err
		}
		if !IsDemo(account) {
			return errors.New("a sign-in link is only for the demo's analysts")
		}
		path, err = s.addLink(tx, DemoPath, analyst, tenant, life)
		return err
	})
	return path, err
}

// FollowLink returns a new session's token for the token of a SignInLink.
func (s *Service) FollowLink(ctx context.Context, link string, from Source) (token string, err error) {
	err = s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		account, post, err := s.link(tx, DemoPath, link)
		if err == nil {
			token, err = s.admit(tx, account.Analyst, post, "the demo's link", from)
		}
		return err
	})
	return token, err
}

// Invitation is a set-up link as one browser has it. Each browser is offered its
// own authenticator secret, so whoever carried the link learns nothing by opening it.
type Invitation struct{ Link, Browser string }

func (s *Service) secretFor(i Invitation) []byte {
	key := s.Store.Keys().Root.Derive("totp", i.Link+" "+i.Browser)
	return key[:secretBytes]
}

// Offer returns the account name and the secret to put in an authenticator. It does not spend the link.
func (s *Service) Offer(ctx context.Context, i Invitation) (key *otp.Key, err error) {
	err = s.Store.Read(ctx, func(tx *store.Tx) error {
		account, _, err := s.link(tx, SetUpPath, i.Link)
		if err == nil {
			key, err = authenticator(account.Name, s.secretFor(i))
		}
		return err
	})
	return key, err
}

// SetUp spends the link to give an account its password and authenticator, and returns a new session's token.
func (s *Service) SetUp(ctx context.Context, i Invitation, password, code string, from Source) (token string, err error) {
	if _, err := s.Offer(ctx, i); err != nil { // nothing is hashed for a stranger
		return "", err
	}
	credentials := &store.Credentials{TOTP: s.secretFor(i)}
	if !spendCode(credentials, code, s.Now()) {
		return "", input.Invalid("the code", "is wrong; enter the one that the app shows now, and check the phone's clock")
	}
	if credentials.Password, err = hashPassword(ctx, password); err != nil {
		return "", err
	}
	err = s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		account, post, err := s.link(tx, SetUpPath, i.Link)
		if err != nil {
			return err
		}
		if err := errors.Join(replaceCredentials(tx, account.Analyst, credentials), s.log(tx, account.Analyst, "account set up", account.Name, account.Posts...)); err != nil {
			return err
		}
		token, err = s.admit(tx, account.Analyst, post, "set-up link", from)
		return err
	})
	return token, err
}
