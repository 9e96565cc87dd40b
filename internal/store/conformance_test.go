package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/internal/testbed/pgtest"
	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/otp/sms"
)

// These tests hold both databases to the store's promises. The service's own tests run on both too: see package testbed.

func onBoth(t *testing.T, test func(*testing.T, Options)) {
	t.Run("sqlite", func(t *testing.T) { test(t, Options{Dir: t.TempDir(), Create: true}) })
	t.Run("postgres", func(t *testing.T) {
		test(t, Options{URL: pgtest.URL(t), MasterKey: new(vault.NewKey()), Create: true})
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// node opens the store for the length of the test, with the tenant acme.
func node(t *testing.T, o Options) (s *Store, acme *Tenant) {
	t.Helper()
	s, err := Open(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	must(t, s.Write(t.Context(), func(tx *Tx) (err error) {
		acme, err = tx.ensureTenant("acme")
		return err
	}))
	return s, acme
}

func TestAFailedChangeTakesNoOtherWithIt(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s, acme := node(t, o)
		var changes sync.WaitGroup
		for i := range 100 {
			changes.Go(func() {
				ref := acme.NumberRef(fmt.Sprint(i))
				err := s.WriteWithin(t.Context(), Scope{Number: ref}, func(tx *Tx) error {
					if i%5 == 1 {
						return errors.New("refused")
					}
					if err := tx.SaveNumber(&Number{Ref: ref, Verified: i%5 == 0}, time.Now()); err != nil || i%5 == 0 {
						return err
					}
					switch i % 5 {
					case 2:
						return errors.New("failed after writing")
					case 3:
						_ = tx.exec(`INSERT INTO tenants (name) VALUES ('acme')`) // which may fail only later, and is ignored
						return nil
					}
					panic("broke after writing")
				})
				if (err == nil) != (i%5 == 0) || errors.Is(err, ErrUnavailable) {
					t.Errorf("change %d: %v", i, err)
				}
			})
		}
		changes.Wait()
		var others, all int
		must(t, s.Read(t.Context(), func(tx *Tx) error {
			return tx.get(`SELECT count(keep_until), count(*) FROM numbers`, nil, &others, &all)
		}))
		if others != 0 || all != 20 {
			t.Errorf("%d of %d rows should not be there", others, all)
		}
	})
}

// Three nodes add to the same counts, under every kind of scope, even a wrong one.
func TestNoChangeIsLostBetweenNodes(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		const users, nodes, callers, rounds = 3, 3, 4, 20
		s, acme := node(t, o)
		ref := func(n int) Ref { return acme.UserRef(fmt.Sprint(n % users)) }
		must(t, s.Write(t.Context(), func(tx *Tx) (err error) {
			for n := 0; n < users && err == nil; n++ {
				u, _ := tx.User(acme, ref(n))
				err = errors.Join(tx.SaveUser(u), tx.SaveVerification(&Verification{
					ID: fmt.Sprint(n), Tenant: acme, User: u, NumberRef: ref(n), Created: time.Now(), Private: pending(),
				}))
			}
			return err
		}))
		count := func(tx *Tx, id string) error {
			v, err := tx.Verification(id)
			if err != nil {
				return err
			}
			traffic, err := tx.Traffic(acme, WholeTenant)
			if err != nil {
				return err
			}
			v.User.ID, v.Deliveries, traffic.Sent = v.User.ID+"x", append(v.Deliveries, sms.Delivery{}), traffic.Sent+1
			return errors.Join(tx.SaveUser(v.User), tx.SaveVerification(v), tx.SaveTraffic(traffic, time.Now()), tx.Audit(AuditEntry{At: time.Now()}))
		}
		var all sync.WaitGroup
		for i := range nodes {
			s, _ := node(t, o)
			for j := range callers {
				all.Go(func() {
					random := rand.New(rand.NewPCG(uint64(i), uint64(j)))
					for range rounds {
						n := random.IntN(users)
						scopes := []*Scope{{Verification: fmt.Sprint(n)}, {Verification: fmt.Sprint(n), Bare: true}, {User: ref(n)}, {User: ref(n + 1)}, nil}
						if err := s.writers.submit(t.Context(), &job{scope: scopes[random.IntN(len(scopes))], change: func(tx *Tx) error { return count(tx, fmt.Sprint(n)) }}); err != nil {
							t.Error(err)
						}
					}
				})
			}
		}
		all.Wait()
		head, err := s.VerifyAudit(t.Context(), AuditHead{})
		must(t, err)
		must(t, s.Read(t.Context(), func(tx *Tx) error {
			found, err := tx.Verifications(acme, Filter{}, time.Now(), users)
			traffic, _ := tx.Traffic(acme, WholeTenant)
			counts := [4]int{0, 0, traffic.Sent, int(head.Seq)}
			for _, v := range found {
				counts[0], counts[1] = counts[0]+len(v.User.ID), counts[1]+len(v.Deliveries)
			}
			if want := nodes * callers * rounds; counts != [4]int{want, want, want, want} {
				t.Errorf("the counts are %v, not %d", counts, want)
			}
			return err
		}))
	})
}

func pending() (p Private) {
	p.Challenge.Status, p.Challenge.Expires = "pending", time.Now().Add(time.Minute)
	return p
}

// Cached rows and plain statements see each other's changes, and a failed transaction leaves none in either.
func TestTheRowCacheIsInvisible(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s, _ := node(t, o)
		other, _ := node(t, o)
		random, committed := rand.New(rand.NewPCG(1, 0)), [3]int64{}
		for range 150 {
			seed, undone := random.Uint64(), random.IntN(4) == 0
			var want [3]int64
			err := []*Store{s, s, s, other}[random.IntN(4)].Write(t.Context(), func(tx *Tx) error {
				random := rand.New(rand.NewPCG(seed, 0))
				want = committed
				for range 6 {
					n, value := random.IntN(len(want)), 1+random.Int64N(1000)
					ref, got := Ref{byte(n)}, int64(0)
					var err error
					switch random.IntN(5) {
					case 0:
						err, want[n], got = tx.put(numberRows, refKey(ref), database.Row{[]byte{1}, value}), value, value
					case 1:
						err, want[n] = tx.exec(`DELETE FROM numbers WHERE ref = ?`, []byte(ref)), 0
					case 2:
						err = tx.get(`SELECT COALESCE(max(keep_until), 0) FROM numbers WHERE ref = ?`, []any{[]byte(ref)}, &got)
					default:
						err = tx.load(numberRows, refKey(ref), nil, &got)
					}
					if err != nil || got != want[n] {
						t.Errorf("seed %d: row %d is %d, not %d: %v", seed, n, got, want[n], err)
					}
				}
				if undone {
					return errors.New("undone")
				}
				return nil
			})
			if (err != nil) != undone {
				t.Fatal(err)
			} else if !undone {
				committed = want
			}
		}
	})
}

func TestNodesThatStartTogetherShareOneKey(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		roots := make([]vault.Key, 4)
		var nodes sync.WaitGroup
		for i := range roots {
			nodes.Go(func() {
				s, err := Open(t.Context(), o)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				roots[i] = s.Keys().Root
			})
		}
		nodes.Wait()
		for _, root := range roots {
			if root != roots[0] {
				t.Error("two keys")
			}
		}
	})
}

func TestWhatMayNotBeOpenedIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		refused := func(o Options, want string) {
			t.Helper()
			if _, err := Open(t.Context(), o); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		refused(Options{Dir: o.Dir, URL: o.URL, MasterKey: o.MasterKey}, "there is no database")
		s, _ := node(t, o)
		refused(Options{Dir: o.Dir, URL: o.URL, MasterKey: new(vault.NewKey()), Create: true}, "master key")
		must(t, s.Write(t.Context(), func(tx *Tx) error {
			return tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
		}))
		before := dump(t, s, "goose_db_version", "keyring")
		if refused(o, "newer release"); dump(t, s, "goose_db_version", "keyring") != before {
			t.Error("the database was changed")
		}
	})
}

func dump(t *testing.T, s *Store, tables ...string) string {
	t.Helper()
	var rows strings.Builder
	must(t, s.Read(t.Context(), func(tx *Tx) (err error) {
		for i := 0; i < len(tables) && err == nil; i++ {
			err = tx.each(`SELECT * FROM `+tables[i]+` ORDER BY 1, 2`, nil, func(row database.Row) { fmt.Fprintln(&rows, tables[i], row) })
		}
		return err
	}))
	return rows.String()
}

func TestAnyTextCanBeLookedFor(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s, acme := node(t, o)
		must(t, s.WriteAside(t.Context(), func(tx *Tx) error {
			return tx.Audit(AuditEntry{At: time.Now(), Tenant: acme.ID, Action: "View", Subject: "100%"})
		}))
		for text, want := range map[string]int{"vIEW 100%": 1, "%": 1, "v%0": 0, "_": 0, "!": 0, "\x00": 0, "\xff'?": 0} {
			if err := s.WriteWithin(t.Context(), Scope{Verification: text}, func(tx *Tx) error {
				entries, err := tx.AuditEntries(acme, AuditFilter{Text: text}, 5)
				if _, missing := tx.Verification(text); len(entries) != want || !errors.Is(missing, ErrNotFound) {
					t.Errorf("%q found %d entries, and %v", text, len(entries), missing)
				}
				return err
			}); err != nil {
				t.Errorf("%q: %v", text, err)
			}
		}
		for _, change := range []string{`UPDATE audit SET action = ''`, `DELETE FROM audit`} {
			if err := s.Write(t.Context(), func(tx *Tx) error { return tx.exec(change) }); !strings.Contains(fmt.Sprint(err), "append-only") {
				t.Errorf("%s gave %v", change, err)
			}
		}
	})
}
