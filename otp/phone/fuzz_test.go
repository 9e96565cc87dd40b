package phone_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/otp/phone"
)

func FuzzSafeList(f *testing.F) {
	f.Add("+44 7400 123456")
	f.Add("+٤٤74*")
	f.Add("+*")
	number := phone.Number{E164: "+447400123456"}
	f.Fuzz(func(t *testing.T, entry string) {
		list := phone.SafeList{}
		if err := list.Add(entry); (err == nil) != (len(list) == 1) {
			t.Fatalf("the list is %v after %v", list, err)
		}
		for kept := range list {
			prefix, isPrefix := strings.CutSuffix(kept, "*")
			if want := kept == number.E164 || isPrefix && strings.HasPrefix(number.E164, prefix); list.Has(number) != want {
				t.Errorf("%q holds the number: %v", kept, !want)
			}
		}
	})
}
