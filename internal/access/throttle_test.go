package access

import (
	"net/http"
	"testing"
)

func TestSourceBelievesOnlyTrustedProxies(t *testing.T) {
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:9", "198.51.100.1", "192.0.2.1"},
		{"127.0.0.1:9", "", "127.0.0.1"},
		{"127.0.0.1:9", "198.51.100.1, 192.0.2.1", "192.0.2.1"},
		{"[::1]:9", "::ffff:192.0.2.1, 127.0.0.2", "192.0.2.1"},
		{"127.0.0.1:9", "198.51.100.1, unknown", "127.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := new(Service).Source(r).String(); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
