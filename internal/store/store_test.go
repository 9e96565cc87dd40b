package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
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
