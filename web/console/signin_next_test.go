package console

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzWithinConsole(f *testing.F) {
	for _, next := range []string{"", "/", "/?state=open", "/audit?text=..", "/../docs", "/%2E./docs", "//bank.example", "https://bank.example/x", `/\x`, "/a#b", "*"} {
		f.Add(next)
	}
	page := &url.URL{Scheme: "https", Host: "otp.bank.example", Path: "/console/sign-in"}
	f.Fuzz(func(t *testing.T, next string) {
		to, err := page.Parse(Path + withinConsole(next))
		if err != nil || to.Host != page.Host || !strings.HasPrefix(to.Path+"/", Path+"/") {
			t.Errorf("%q leads to %v, %v", next, to, err)
		}
	})
}
