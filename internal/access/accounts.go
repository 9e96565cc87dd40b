package access

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tacit/tacit/internal/store"
)

// localName has no room for ssoMark, so a local account never passes for a provider's.
var localName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN@.+_'-]{0,127}$`)

func foldName(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

// Handover is what the operator passes on to an analyst. One field is set.
type Handover struct {
	// SetUpPath is a one-time link's path under the public URL.
	SetUpPath string
	// TOTP is the otpauth URI that goes with a password that the operator gave.
	TOTP string
}

// Add makes a local account. With no password, its owner chooses one at a set-up link.
func (s *Service) Add(ctx context.Context, name string, tenant *store.Tenant, role store.Role, password *string) (Handover, error) {
	if name = foldName(name); !localName.MatchString(name) {
		return Handover{}, fmt.Errorf("the name %q must be up to 128 letters and digits, with only @ . + _ ' - among them", name)
	}
	return s.issue(ctx, password, func(tx *store.Tx) (store.Account, error) {
		account, err := accountOrNone(tx, "", name)
		if err != nil {
			return account, err
		}
		if len(account.Posts) > 0 {
			return account, fmt.Errorf("%s %w", name, ErrExists)
		}
		account.Posts = []store.Post{{Tenant: tenant, Role: role}}
		if account.Analyst, err = tx.Grant(name, tenant, role); err != nil {
			return account, err
		}
		return account, s.log(tx, operator, "account added", fmt.Sprint(name, " as ", role), account.Posts...)
	})
}

// ErrExists means that a name is taken.
var ErrExists = errors.New("already has an account")

// Reset ends a local account's password, authenticator, sessions and links, and starts it afresh as Add does.
func (s *Service) Reset(ctx context.Context, name string, password *string) (Handover, error) {
	return s.issue(ctx, password, func(tx *store.Tx) (store.Account, error) {
		account, err := localAccount(tx, name)
		if err != nil {
			return account, err
		}
		return account, s.log(tx, operator, "account reset", account.Name, account.Posts...)
	})
}

// issue gives new credentials to the account that choose returns.
func (s *Service) issue(ctx context.Context, password *string, choose func(*store.Tx) (store.Account, error)) (h Handover, err error) {
	credentials := &store.Credentials{}
	if password != nil {
		credentials.TOTP = random(secretBytes)
		if credentials.Password, err = hashPassword(ctx, *password); err != nil {
			return h, err
		}
	}
	err = s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		account, err := choose(tx)
		if err != nil {
			return err
		}
		if err := replaceCredentials(tx, account.Analyst, credentials); err != nil {
			return err
		}
		if password == nil {
			h.SetUpPath, err = s.addLink(tx, SetUpPath, account.Analyst, account.Posts[0].Tenant, SetUpLife)
			return err
		}
		key, err := authenticator(account.Name, credentials.TOTP)
		if err == nil {
			h.TOTP = key.URL()
		}
		return err
	})
	return h, err
}

// replaceCredentials also ends whatever the old ones had opened, and any block on the name.
func replaceCredentials(tx *store.Tx, a store.Analyst, c *store.Credentials) error {
	return errors.Join(tx.SetCredentials(a, c), tx.ShutOut(a), forgive(tx, a.Name))
}

func localAccount(tx *store.Tx, name string) (store.Account, error) {
	account, err := accountOrNone(tx, "", foldName(name))
	if err == nil && len(account.Posts) == 0 {
		err = fmt.Errorf("there is no local account called %q", name)
	}
	return account, err
}

// SetRole gives a local account a role in a tenant, in place of any that it has there.
func (s *Service) SetRole(ctx context.Context, name string, tenant *store.Tenant, role store.Role) error {
	return s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		account, err := localAccount(tx, name)
		if err != nil {
			return err
		}
		return s.setRole(tx, operator, account, store.Post{Tenant: tenant, Role: role})
	})
}

// setRole does nothing if the account has that role already. by is the operator, or an analyst who is signing on.
func (s *Service) setRole(tx *store.Tx, by store.Analyst, account store.Account, post store.Post) error {
	was := postIn(account.Posts, post.Tenant.ID).Role
	if was == post.Role {
		return nil
	}
	change := fmt.Sprintf("%s from %s to %s", account.Name, was, post.Role)
	if by != operator {
		change += ", as the provider's claim says"
	}
	return errors.Join(tx.SetRole(account.Analyst, post.Tenant, post.Role), s.log(tx, by, "role changed", change, post))
}

// Remove takes away the role in a tenant, or with nil in all, of each account with a
// name. Credentials go with the last role. A provider may give its accounts' roles back.
func (s *Service) Remove(ctx context.Context, name string, tenant *store.Tenant) error {
	return s.Store.WriteAside(ctx, func(tx *store.Tx) error {
		accounts, err := tx.Accounts()
		accounts = slices.DeleteFunc(accounts, func(a store.Account) bool {
			return foldName(a.Name) != foldName(name) || tenant != nil && postIn(a.Posts, tenant.ID).Role == 0
		})
		if err == nil && len(accounts) == 0 {
			return fmt.Errorf("nobody called %q has a role to remove", name)
		}
		for i := 0; i < len(accounts) && err == nil; i++ {
			err = s.remove(tx, accounts[i], tenant)
		}
		return err
	})
}

func (s *Service) remove(tx *store.Tx, account store.Account, tenant *store.Tenant) error {
	if tenant != nil && len(account.Posts) > 1 {
		return s.setRole(tx, operator, account, store.Post{Tenant: tenant})
	}
	for _, post := range account.Posts {
		if err := tx.SetRole(account.Analyst, post.Tenant, 0); err != nil {
			return err
		}
	}
	return errors.Join(replaceCredentials(tx, account.Analyst, nil), s.log(tx, operator, "account removed", account.Name, account.Posts...))
}
