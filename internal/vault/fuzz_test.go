package vault_test

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/vault"
)

func FuzzParseKey(f *testing.F) {
	f.Add(strings.Repeat("A", 43) + "=\r\n")
	f.Add(strings.Repeat("/", 44))
	f.Fuzz(func(t *testing.T, text string) {
		key, err := vault.ParseKey(text)
		if err != nil {
			return
		}
		// The last letter and the padding have bits to spare.
		if spelt := base64.StdEncoding.EncodeToString(key[:]); !strings.HasPrefix(strings.Join(strings.Fields(text), ""), spelt[:42]) {
			t.Errorf("it read %s", spelt)
		}
	})
}

func FuzzOpen(f *testing.F) {
	key, plain := vault.Key{1}, []byte("a secret")
	f.Add("here", key.Seal("here", plain))
	f.Add("here", []byte{1})
	f.Fuzz(func(t *testing.T, place string, sealed []byte) {
		if opened, err := key.Open(place, sealed); err == nil && (place != "here" || !bytes.Equal(opened, plain)) {
			t.Errorf("it opened %q", opened)
		}
	})
}
