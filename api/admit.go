package api

import (
	"cmp"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/admission"
	"github.com/tacit/tacit/internal/metrics"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/web/page"
)

// What banks may have in hand, and customers as much again.
const (
	DefaultRequests = 1024
	// DefaultUploadMiB suits 512 MB of memory: the densest evidence takes many times
	// its size while it is decoded, hashed and sealed.
	DefaultUploadMiB = 8
)

// lanes keep the kinds of caller apart. A request enters the first two only once
// its key or token is accepted, so strangers cannot take their places.
type lanes struct{ bank, customers, others *admission.Lane }

func newLanes(o Options) lanes {
	requests, bytes := cmp.Or(o.Requests, DefaultRequests), int64(cmp.Or(o.UploadMiB, DefaultUploadMiB))<<20
	return lanes{admission.NewLane(requests, bytes), admission.NewLane(requests, bytes), admission.NewLane((requests+3)/4, 0)}
}

// within runs a handler in a lane, or refuses at once if the lane is full.
func (a *api) within(lane *admission.Lane, h handler) handler {
	return func(c *call) error {
		if !lane.Enter() {
			return a.overloaded(c.writer)
		}
		defer lane.Leave()
		c.receiveLarge = func(bytes int64, receive func()) error {
			if c.release = lane.Reserve(c.context(), c.caller.Verification, bytes); c.release == nil {
				_, _ = io.CopyN(io.Discard, c.request.Body, bytes) // many clients read no reply until they have sent everything
				return a.overloaded(c.writer)
			}
			if lane.Hurry(receive, func() { _ = http.NewResponseController(c.writer).SetReadDeadline(time.Now()) }) {
				c.writer.Header().Set("Connection", "close")
				return a.overloaded(c.writer)
			}
			return nil
		}
		defer func() {
			if c.release != nil {
				c.release()
			}
		}()
		return h(c)
	}
}

func (a *api) overloaded(w http.ResponseWriter) error {
	metrics.Blame(w, metrics.Overloaded)
	return refusal.Wait(unavailable, a.login.Now().Add(time.Second), "the service is overloaded and has done nothing; try again")
}

// browsing is within for pages that people read.
func browsing(lane *admission.Lane, pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !lane.Enter() {
			metrics.Blame(w, metrics.Overloaded)
			w.Header().Set("Retry-After", "1")
			http.Error(w, "The service is busy. Reload this page in a moment.", http.StatusServiceUnavailable)
			return
		}
		defer lane.Leave()
		pages.ServeHTTP(w, r)
	})
}

// hosted admits the hosted page's visitors. Without a good token, the page reads
// neither the body nor the database, and needs no place.
func (a *api) hosted(pages http.Handler) http.Handler {
	admitted := browsing(a.lanes.customers, pages)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(r.URL.Path, page.Path), "/"), "/")
		if _, err := a.login.Device(token); err == nil {
			admitted.ServeHTTP(w, r)
		} else {
			pages.ServeHTTP(w, r)
		}
	})
}
