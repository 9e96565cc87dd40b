package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/store"
)

type analystCommand struct {
	Add    analystAddCommand    `cmd:"" help:"Make a local account, and print a one-time link at which its owner sets it up."`
	List   analystListCommand   `cmd:"" help:"List the accounts and their roles."`
	Role   analystRoleCommand   `cmd:"" help:"Set a local account's role in a tenant, at once."`
	Reset  analystResetCommand  `cmd:"" help:"End a local account's password, authenticator and sessions, and print a new link."`
	Remove analystRemoveCommand `cmd:"" help:"Take away an account's roles and end its sessions, at once."`
}

type accountFlags struct {
	Name string `arg:"" help:"The name that the analyst signs in with."`
	storeFlags
}

// withAccounts opens the store for one command. The tenant is nil if its name is "".
func (f storeFlags) withAccounts(ctx context.Context, tenantName string, use func(*access.Service, *store.Tenant) error) error {
	return f.with(ctx, false, func(db *store.Store) (err error) {
		var tenant *store.Tenant
		if tenantName != "" {
			if tenant, err = findTenant(ctx, db, tenantName); err != nil {
				return err
			}
		}
		return use(&access.Service{Store: db, Now: time.Now}, tenant)
	})
}

type analystRoleCommand struct {
	accountFlags
	Tenant string `required:"" placeholder:"NAME" help:"A tenant that 'tacit key create' has made."`
	Role   string `required:"" placeholder:"viewer|analyst|admin" help:"What the analyst may do there."`
}

func (c *analystRoleCommand) withRole(ctx context.Context, use func(*access.Service, *store.Tenant, store.Role) error) error {
	role, err := store.ParseRole(c.Role)
	if err == nil {
		err = store.CheckTenantName(c.Tenant)
	}
	if err != nil {
		return err
	}
	return c.withAccounts(ctx, c.Tenant, func(accounts *access.Service, tenant *store.Tenant) error { return use(accounts, tenant, role) })
}

func (c *analystRoleCommand) Run(ctx context.Context) error {
	return c.withRole(ctx, func(accounts *access.Service, tenant *store.Tenant, role store.Role) error {
		return accounts.SetRole(ctx, c.Name, tenant, role)
	})
}

type handoverFlags struct {
	PublicURL     string `placeholder:"URL" help:"Where analysts reach the service, for the link (http://127.0.0.1:8080)."`
	PasswordStdin bool   `help:"For scripts: read the password from standard input, and print the authenticator's URI in place of a link."`
}

// localURL is where `tacit serve` listens by default.
const localURL = "http://127.0.0.1:8080"

// handOver prints, alone on standard output, what the analyst must be given.
func (f handoverFlags) handOver(issue func(password *string) (access.Handover, error)) error {
	public, err := parsePublicURL(cmp.Or(f.PublicURL, localURL))
	if err != nil {
		return fmt.Errorf("--public-url: %w", err)
	}
	var password *string
	if f.PasswordStdin {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, 2*utf8.UTFMax*access.LongestPassword))
		if err != nil {
			return err
		}
		if password = new(strings.TrimRight(string(text), "\r\n")); strings.ContainsAny(*password, "\r\n") {
			return errors.New("the password must be one line")
		}
	}
	handover, err := issue(password)
	if err != nil {
		return err
	}
	text := handover.TOTP
	if password == nil {
		fmt.Fprintf(os.Stderr, "Give this link to the analyst alone. It works once, within %.0f hours.\n", access.SetUpLife.Hours())
		if f.PublicURL == "" {
			fmt.Fprintf(os.Stderr, "No --public-url was given, so the link starts with %s. If the service is elsewhere, replace that part.\n", localURL)
		}
		text = public.String() + handover.SetUpPath
	}
	_, err = fmt.Println(text)
	return err
}

type analystAddCommand struct {
	analystRoleCommand
	handoverFlags
}

func (c *analystAddCommand) Run(ctx context.Context) error {
	err := c.withRole(ctx, func(accounts *access.Service, tenant *store.Tenant, role store.Role) error {
		return c.handOver(func(password *string) (access.Handover, error) {
			return accounts.Add(ctx, c.Name, tenant, role, password)
		})
	})
	if errors.Is(err, access.ErrExists) {
		return fmt.Errorf("%w; `tacit analyst role` gives it a role, and `tacit analyst reset` a new link", err)
	}
	return err
}

type analystResetCommand struct {
	accountFlags
	handoverFlags
}

func (c *analystResetCommand) Run(ctx context.Context) error {
	return c.withAccounts(ctx, "", func(accounts *access.Service, _ *store.Tenant) error {
		return c.handOver(func(password *string) (access.Handover, error) { return accounts.Reset(ctx, c.Name, password) })
	})
}

type analystRemoveCommand struct {
	accountFlags
	Tenant string `placeholder:"NAME" help:"Take away the role in this tenant alone."`
}

func (c *analystRemoveCommand) Run(ctx context.Context) error {
	return c.withAccounts(ctx, c.Tenant, func(accounts *access.Service, tenant *store.Tenant) error {
		if err := accounts.Remove(ctx, c.Name, tenant); err != nil {
			return err
		}
		_, err := fmt.Printf("Removed %s from %s, and ended their sessions there.\n", c.Name, cmp.Or(c.Tenant, "every tenant"))
		return err
	})
}

type analystListCommand struct {
	storeFlags
	Tenant string `placeholder:"NAME" help:"List this tenant's analysts alone."`
}

func (c *analystListCommand) Run(ctx context.Context) error {
	return c.withAccounts(ctx, c.Tenant, func(service *access.Service, only *store.Tenant) error {
		var accounts []store.Account
		if err := service.Store.Read(ctx, func(tx *store.Tx) (err error) {
			accounts, err = tx.Accounts()
			return err
		}); err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tTENANT\tROLE\tSIGN-IN")
		for _, account := range accounts {
			for _, post := range account.Posts {
				if only == nil || only.ID == post.Tenant.ID {
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", account.Name, post.Tenant.Name, post.Role, signInMeans(account))
				}
			}
		}
		return table.Flush()
	})
}

func signInMeans(account store.Account) string {
	switch {
	case account.Issuer != "":
		return account.Issuer
	case access.IsSetUp(account):
		return "password and code"
	default:
		return "not set up"
	}
}
