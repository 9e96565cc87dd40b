package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/migrations"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), Options{Dir: dir, Create: true})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAFailedChangeTakesNoOtherWithIt(t *testing.T) {
	s := open(t, t.TempDir())
	defer s.Close()
	var changes sync.WaitGroup
	for i := range 200 {
		changes.Go(func() {
			err := s.Write(t.Context(), func(tx *Tx) error {
				if i%4 == 1 {
					return errors.New("refused")
				}
				if _, err := tx.ensureTenant(fmt.Sprint("t", i%4, "-", i)); err != nil || i%4 == 0 {
					return err
				}
				if i%4 == 2 {
					return errors.New("failed after writing")
				}
				panic("broke after writing")
			})
			if (err == nil) != (i%4 == 0) {
				t.Errorf("change %d: %v", i, err)
			}
		})
	}
	changes.Wait()
	var kept, all int
	if err := s.Read(t.Context(), func(tx *Tx) error {
		return tx.get(`SELECT SUM(name LIKE 't0-%'), COUNT(*) FROM tenants`, nil, &kept, &all)
	}); err != nil || kept != 50 || all != 50 {
		t.Errorf("%d of %d rows belong, %v", kept, all, err)
	}
}

func TestCommandsThatStartTogetherShareOneKey(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a folder? 100%#")
	roots := make([]vault.Key, 4)
	var commands sync.WaitGroup
	for i := range roots {
		commands.Go(func() {
			s, err := Open(t.Context(), Options{Dir: dir, Create: true})
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			roots[i] = s.Keys().Root
		})
	}
	commands.Wait()
	for _, root := range roots {
		if root != roots[0] {
			t.Error("two keys")
		}
	}
	for _, name := range []string{"", DatabaseFile, MasterKeyFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%q is open to others: %v", name, err)
		}
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	if err := errors.Join(s.Write(t.Context(), func(tx *Tx) error {
		return tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	}), s.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Error(err)
	}
}

func TestTheFirstSchemaIsMigrated(t *testing.T) {
	dir := t.TempDir()
	db, err := openSQLite(Options{Dir: dir, Create: true})
	if err != nil {
		t.Fatal(err)
	}
	files, _ := fs.Sub(migrations.Files, "sqlite")
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		t.Fatal(err)
	}
	_, errSchema := provider.UpTo(t.Context(), 1)
	_, errRows := db.ExecContext(t.Context(), `INSERT INTO tenants (id, name) VALUES (7, 'acme');
		INSERT INTO verifications (id, tenant_id, status, created_at, expires_at) VALUES ('VE1', 7, 'approved', 1, 2)`)
	if err := errors.Join(errSchema, errRows, db.Close()); err != nil {
		t.Fatal(err)
	}
	s := open(t, dir)
	defer s.Close()
	if err := s.Read(t.Context(), func(tx *Tx) error {
		v, err := tx.Verification("VE1")
		if err != nil {
			return err
		}
		models, err := tx.Models(v.Tenant)
		if v.Tenant.Name != "acme" || v.ModelStamp != models.Stamp || len(models.All) > 0 {
			t.Errorf("%+v has %+v", v, models)
		}
		return err
	}); err != nil {
		t.Error(err)
	}
}

func TestErasureLeavesNoCopyOfTheUsersKey(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	defer s.Close()
	var user *User
	save := func(tx *Tx) error {
		tenant, _ := tx.ensureTenant("acme")
		user, _ = tx.User(tenant, tenant.UserRef("u1"))
		return tx.SaveUser(user)
	}
	copies := func() (n int) {
		for _, suffix := range []string{"", "-wal"} {
			data, _ := os.ReadFile(filepath.Join(dir, DatabaseFile+suffix))
			n += strings.Count(string(data), string(user.wrappedKey))
		}
		return n
	}
	if err := errors.Join(s.Write(t.Context(), save), s.Scrub(t.Context())); err != nil || copies() == 0 {
		t.Fatal("the key was not found before erasure: ", err)
	}
	if err := errors.Join(s.Write(t.Context(), func(tx *Tx) error { return tx.Erase(user, time.Now()) }), s.Scrub(t.Context())); err != nil || copies() > 0 {
		t.Errorf("%d copies remain, %v", copies(), err)
	}
}
