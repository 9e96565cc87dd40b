// Package collector serves the JavaScript that records evidence in a browser.
package collector

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Path is where the modules are served.
const Path = "/collector/v1/"

//go:embed browser.js client.js core.js recording.js touch.js continuous.js monitor.js windows.js
var sources embed.FS

type module struct{ plain, zipped []byte }

var modules = sync.OnceValue(func() map[string]module {
	all := map[string]module{}
	// Embedded files cannot fail to be read, nor a buffer to be written.
	names, _ := fs.Glob(sources, "*.js")
	for _, name := range names {
		plain, _ := sources.ReadFile(name)
		var zipped bytes.Buffer
		w, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression)
		_, _ = w.Write(plain)
		_ = w.Close()
		all[Path+name] = module{plain, zipped.Bytes()}
	}
	return all
})

// Handler serves the modules under Path to any origin, and leaves other paths to notFound.
func Handler(notFound http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		m, ok := modules()[r.URL.Path]
		if !ok {
			notFound.ServeHTTP(w, r)
			return
		}
		header, body := w.Header(), m.plain
		if acceptsGzip(r) {
			body = m.zipped
			header.Set("Content-Encoding", "gzip")
		}
		header.Set("Content-Type", "text/javascript; charset=utf-8")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Vary", "Accept-Encoding")
		// Always revalidated, so that a browser never mixes two releases' modules.
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(body)))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", ""), ",") {
		if name, weight, weighted := strings.Cut(coding, ";q="); name == "gzip" {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
