package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/disk"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed/process"
	"github.com/tacit/tacit/internal/vault"
)

const (
	tenant = "acme"
	// userBytes is the most that an enrolled user is expected to take on disk.
	userBytes = 25_000
)

// site is an installation: on SQLite, unless it has a URL.
type site struct {
	*bench
	data, url, key string
	users          int
	turns          [2]atomic.Int64
}

// emptySite has no database yet.
func (b *bench) emptySite() *site {
	return &site{bench: b, data: filepath.Join(b.dir, rand.Text())}
}

// withSite gives use a site with some enrolled users, and then deletes it.
func (b *bench) withSite(users int, postgres bool, use func(*site) error) error {
	s := b.emptySite()
	defer os.RemoveAll(s.data)
	if !postgres {
		if err := s.enrol(users); err != nil {
			return err
		}
		return use(s)
	}
	return b.withDatabase(func(url string) error {
		s.url = url
		if err := os.Mkdir(s.data, 0o700); err != nil {
			return err
		}
		if _, err := vault.CreateKey(filepath.Join(s.data, store.MasterKeyFile)); err != nil {
			return err
		}
		if err := s.enrol(users); err != nil {
			return err
		}
		return use(s)
	})
}

// withDatabase gives use the URL of an empty PostgreSQL database, and then drops it.
func (b *bench) withDatabase(use func(url string) error) error {
	address, err := url.Parse(b.Postgres)
	if err != nil {
		return err
	}
	admin, err := pgx.Connect(b.ctx, b.Postgres)
	if err != nil {
		return err
	}
	always := context.WithoutCancel(b.ctx)
	defer admin.Close(always)
	address.Path = "tacit_bench_" + strings.ToLower(rand.Text())
	if _, err := admin.Exec(b.ctx, "CREATE DATABASE "+address.Path); err != nil {
		return err
	}
	failed := use(address.String())
	_, err = admin.Exec(always, "DROP DATABASE "+address.Path+" WITH (FORCE)")
	return cmp.Or(failed, err)
}

// largeSite is filled once, and stays until the end.
func (b *bench) largeSite() (*site, error) {
	if b.large != nil {
		return b.large, nil
	}
	b.large = b.emptySite()
	began := time.Now()
	if err := b.large.enrol(b.Many); err != nil {
		return nil, err
	}
	fmt.Printf("Enrolled %d users in %v: %.0f MB.\n", b.Many, time.Since(began).Round(time.Second), b.large.megabytes(store.DatabaseFile))
	return b.large, nil
}

// megabytes is the size of one of the site's files, or 0 if it is not there.
func (s *site) megabytes(name string) float64 {
	info, err := os.Stat(filepath.Join(s.data, name))
	if err != nil {
		return 0
	}
	return float64(info.Size()) / 1e6
}

// command runs tacit on the site. It takes none of the caller's own TACIT_ settings, which could name a real database.
func (s *site) command(args ...string) *exec.Cmd {
	c := exec.CommandContext(s.ctx, s.binary, args...)
	c.Env = append(slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "TACIT_") }),
		"TACIT_DATA="+s.data, "TACIT_DATABASE_URL="+s.url, "TACIT_COUNTRIES=GB", "TACIT_SMS=webhook", "TACIT_SMS_WEBHOOK_URL="+s.gateway.URL,
		"TACIT_LISTEN=127.0.0.1:0", "TACIT_METRICS_LISTEN=127.0.0.1:0", "TACIT_LOG_FORMAT=json")
	return c
}

// serve runs the service, with its default settings, for as long as use takes.
func (s *site) serve(use func(target) error) error { return s.during(s.command("serve"), use) }

func (s *site) during(command *exec.Cmd, use func(target) error) error {
	server, err := process.Start(command, io.Discard)
	if err != nil {
		return err
	}
	defer server.Stop(os.Interrupt)
	return use(target{server, s})
}

// enrol teaches the models' profiles through the API, and then copies them to the users.
func (s *site) enrol(users int) error {
	if free, err := disk.Free(s.dir); err != nil || free < uint64(users)*userBytes {
		return cmp.Or(err, fmt.Errorf("%d users need %d MB free in %s; see --dir and --many", users, users/1000*userBytes/1000, s.Dir))
	}
	key, err := output(s.command("key", "create", "--tenant", tenant))
	if err != nil {
		return err
	}
	s.users, s.key = users, strings.TrimSpace(key)
	if err := s.serve(func(t target) error {
		return t.each(models, models, func(c *client, i int) error {
			v := userOf(model, i)
			for _, v.evidence = range s.people[i][:lessons] {
				if _, err := c.login(v, time.Time{}); err != nil {
					return err
				}
			}
			return nil
		})
	}); err != nil {
		return err
	}
	db, err := store.Open(s.ctx, store.Options{Dir: s.data, URL: s.url})
	if err != nil {
		return err
	}
	return cmp.Or(s.copyModels(db), db.Close())
}

// copyModels gives each user their own rows, with a model's consent, profile and data key.
// The key must be the model's, because the profile's radio addresses are hashed under it.
func (s *site) copyModels(db *store.Store) error {
	var (
		bank     *store.Tenant
		users    [models]*store.User
		profiles [models]*scoring.Profile
	)
	if err := db.Read(s.ctx, func(tx *store.Tx) (err error) {
		bank, err = tx.TenantNamed(tenant)
		for i := 0; i < models && err == nil; i++ {
			if users[i], err = tx.User(bank, bank.UserRef(userOf(model, i).user)); err == nil {
				profiles[i], err = tx.Profile(users[i])
			}
		}
		return err
	}); err != nil {
		return err
	}
	return cmp.Or(s.inOrder(db, func(v visit) store.Ref { return bank.UserRef(v.user) }, func(tx *store.Tx, ref store.Ref, n int) error {
		u, v := *users[n%models], userOf(enrolled, n)
		u.Ref, u.Known, u.UserLimits, u.ID, u.Number.E164 = ref, false, store.UserLimits{}, v.user, v.number
		return cmp.Or(tx.SaveProfile(&u, profiles[n%models]), tx.SaveUser(&u))
	}), s.inOrder(db, func(v visit) store.Ref { return bank.NumberRef(v.number) }, func(tx *store.Tx, ref store.Ref, _ int) error {
		return tx.SaveNumber(&store.Number{Ref: ref, Verified: true}, time.Now())
	}))
}

// inOrder saves something for each user in the order of the refs, so that no page of an index is written twice.
func (s *site) inOrder(db *store.Store, refOf func(visit) store.Ref, save func(*store.Tx, store.Ref, int) error) error {
	refs, order := make([]store.Ref, s.users), make([]int, s.users)
	for n := range refs {
		refs[n], order[n] = refOf(userOf(enrolled, n)), n
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(refs[a], refs[b]) })
	for batch := range slices.Chunk(order, 2000) {
		if err := db.Write(s.ctx, func(tx *store.Tx) (err error) {
			for i := 0; i < len(batch) && err == nil; i++ {
				err = save(tx, refs[batch[i]], batch[i])
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// output runs a command, and returns what it printed.
func output(command *exec.Cmd) (string, error) {
	var complaint strings.Builder
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s%s", strings.Join(command.Args[1:], " "), err, out, &complaint)
	}
	return string(out), nil
}
