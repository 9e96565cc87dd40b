package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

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

func TestTheFilesArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a folder? 100%#")
	must(t, open(t, dir).Close())
	for _, name := range []string{"", DatabaseFile, MasterKeyFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%q is open to others: %v", name, err)
		}
	}
}

func TestAFullDiskRefusesChangesUntilThereIsRoom(t *testing.T) {
	s, acme := node(t, Options{Dir: t.TempDir(), Create: true})
	grow := func(mostPages int) error {
		return s.Write(t.Context(), func(tx *Tx) error {
			return errors.Join(tx.exec(fmt.Sprint(`PRAGMA max_page_count = `, mostPages)), tx.QueueEvent(acme, nil, make([]byte, 1<<20), time.Now()))
		})
	}
	if err := grow(1); !errors.Is(err, ErrUnavailable) || dump(t, s, "events") != "" {
		t.Errorf("got %v", err)
	}
	must(t, grow(1<<20))
}

func TestTheFirstSchemaIsMigrated(t *testing.T) {
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, DatabaseFile))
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
		if v.Tenant.Name != "acme" || models.Stamp != "" || len(models.All) > 0 {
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
