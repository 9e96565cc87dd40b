package collector

import (
	"net/http"
	"strings"
	"testing"
)

func FuzzAcceptEncoding(f *testing.F) {
	f.Add("br, gzip;q=0.5")
	f.Add("gzip;q=0.000,identity")
	f.Fuzz(func(t *testing.T, header string) {
		takes := func(header string) bool {
			return acceptsGzip(&http.Request{Header: http.Header{"Accept-Encoding": {header}}})
		}
		if takes(header) && !strings.Contains(strings.ReplaceAll(header, " ", ""), "gzip") || takes("gzip;q=0,"+header) {
			t.Error("gzip is sent to a client that did not ask for it")
		}
	})
}
