package access

import (
	"context"
	"errors"
	"fmt"

	"github.com/tacit/tacit/internal/store"
)

// ErrNotRecognised is the one answer to a wrong name, password or code.
var ErrNotRecognised = errors.New("the name, password or code is wrong, or the code has been used")

// SignIn checks a local account's password and code together, and returns a new
// session's token. An unknown name takes the same steps as a known one.
func (s *Service) SignIn(ctx context.Context, name, password, code string, from Source) (token string, err error) {
	name = foldName(name)
	var account store.Account
	if err := s.Store.WriteAside(ctx, func(tx *store.Tx) (err error) {
		if err := s.charge(tx, from.limit(), nameLimit(name)); err != nil {
			return err
		}
		account, err = accountOrNone(tx, "", name)
		return err
	}); err != nil {
		return "", err
	}
	offered, err := sum(ctx, password, passwordOf(account))
	if err != nil {
		return "", err
	}
	// A failure is a result to commit, even if the browser has hung up.
	err = s.Store.WriteAside(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		token = ""
		// The account may have been reset, or the code spent, while the password was hashed.
		account, err := accountOrNone(tx, "", name)
		if err != nil {
			return err
		}
		switch {
		case !matches(account, offered) || len(account.Posts) == 0:
			return s.logFailure(tx, account, name, "wrong name or password", from)
		case !spendCode(account.Credentials, code, s.Now()):
			return s.logFailure(tx, account, name, "right password but wrong or reused code", from)
		}
		if err := errors.Join(tx.SetCredentials(account.Analyst, account.Credentials), forgive(tx, name), s.refund(tx, from.limit())); err != nil {
			return err
		}
		token, err = s.admit(tx, account.Analyst, account.Posts[0], "password", from)
		return err
	})
	if err == nil && token == "" {
		return "", ErrNotRecognised
	}
	return token, err
}

// logFailure logs a failure, and any block that it begins. The tries that a block refuses are not
// logged, or anyone could fill the log. Nor is the name as typed, since it is sometimes a password.
func (s *Service) logFailure(tx *store.Tx, account store.Account, name, cause string, from Source) error {
	if err := s.log(tx, account.Analyst, "sign in failed", fmt.Sprintf("%s, from %s", cause, from), account.Posts...); err != nil {
		return err
	}
	for _, held := range []struct {
		limit
		who string
	}{{nameLimit(name), "this name"}, {from.limit(), from.limit().of}} {
		tries, err := tx.Tries(held.of, s.Now())
		if err == nil && tries.Count >= held.most {
			subject := fmt.Sprintf("%s, after %d failures, until %s", held.who, held.most, tries.Until.UTC().Format("15:04:05 UTC"))
			err = s.log(tx, account.Analyst, "sign in blocked", subject, account.Posts...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func accountOrNone(tx *store.Tx, issuer, subject string) (store.Account, error) {
	account, err := tx.AccountOf(issuer, subject)
	if errors.Is(err, store.ErrNotFound) {
		return store.Account{}, nil
	}
	return account, err
}
