package proof_test

import (
	"testing"

	"github.com/tacit/tacit/internal/proof"
	"github.com/tacit/tacit/internal/testbed"
)

func FuzzAProofHoldsForOneBodyAndVerification(f *testing.F) {
	key := testbed.NewDeviceKey()
	signed := key.Sign("VE1", "{}")
	want, err := proof.Verify(signed, "VE1", []byte("{}"))
	if err != nil || want == "" {
		f.Fatal(err)
	}
	f.Add(signed, "VE2", "{}")
	f.Add(signed, "VE1", "{ }")
	f.Add(signed[1:], "VE1", "{}")
	f.Add(".", "VE1", "{}")
	f.Fuzz(func(t *testing.T, header, verification, body string) {
		if got, _ := proof.Verify(header, verification, []byte(body)); got == want && (verification != "VE1" || body != "{}") {
			t.Errorf("the proof was accepted for %q and %q", verification, body)
		}
	})
}
