package vault_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tacit/tacit/internal/testbed/seeded"
	"github.com/tacit/tacit/internal/vault"
)

func TestASealedValueOpensOnlyWholeAndInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, plain := vault.NewKey(), rapid.SliceOf(rapid.Byte()).Draw(t, "plain")
		sealed := key.Seal("here", plain)
		if got, err := key.Open("here", sealed); err != nil || !bytes.Equal(got, plain) {
			t.Fatalf("got %x, %v", got, err)
		}
		_, moved := key.Open("there", sealed)
		_, otherKey := vault.NewKey().Open("here", sealed)
		sealed[rapid.IntRange(0, len(sealed)-1).Draw(t, "byte")] ^= 1
		_, damaged := key.Open("here", sealed)
		if moved == nil || otherKey == nil || damaged == nil {
			t.Fatalf("moved: %v, other key: %v, damaged: %v", moved, otherKey, damaged)
		}
	})
}

func TestAHasherAgreesWithDerive(t *testing.T) {
	key := vault.NewKey()
	hasher := key.Hasher("radio")
	rapid.Check(t, func(t *rapid.T) {
		subject := rapid.StringN(0, 200, -1).Draw(t, "subject")
		if sum := hasher.Sum(subject); sum != key.Derive("radio", subject) || sum == key.Derive("radi", "o"+subject) {
			t.Fatal("the sums differ, or two purposes meet")
		}
	})
}

func TestAKeyFileIsNeverOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "master.key")
	made, err := vault.CreateKey(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := vault.CreateKey(path); err == nil {
		t.Error("a second key was made")
	}
	if read, err := vault.ReadKey(path); err != nil || read != made {
		t.Errorf("read another key (%v)", err)
	}
	if text := fmt.Sprintf("%x %v", made, made); text != "[a key] [a key]" {
		t.Error(text)
	}
}
