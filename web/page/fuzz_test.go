package page_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testbed"
)

func FuzzForms(f *testing.F) {
	f.Add("do=check&code=12+34-56", "ar,en;q=0.5")
	f.Add("do=resend", "*")
	f.Add("do=%ff&%", "x-")
	b := testbed.NewFuzzed(f)
	f.Fuzz(func(t *testing.T, form, languages string) {
		b.Input(t)
		printable := strings.Map(func(r rune) rune { return min(max(r, ' '), '~') }, languages)
		path := testbed.Must(url.Parse(b.Pending().PageURL)).Path
		b.Request("", http.MethodPost, path, form, "Content-Type", "application/x-www-form-urlencoded", "Accept-Language", printable).Withstood()
	})
}
