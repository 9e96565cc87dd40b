package access

import (
	"net/http"
	"testing"
)

func FuzzForwardedFor(f *testing.F) {
	f.Add("198.51.100.1, ::ffff:192.0.2.1,fe80::1%eth0")
	f.Add(",unknown")
	f.Fuzz(func(t *testing.T, forwarded string) {
		from := func(peer string) Source {
			return new(Service).Source(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": {forwarded}}})
		}
		if proxied, direct := from("127.0.0.1:9"), from("192.0.2.1:9"); !proxied.IsValid() || proxied.Zone() != "" || direct.String() != "192.0.2.1" {
			t.Errorf("through a proxy it gave %s, and without one %s", proxied, direct)
		}
	})
}
