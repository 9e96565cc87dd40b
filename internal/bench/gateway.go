package main

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/otp/sms"
)

// gateway takes the SMS webhook. Unlike simulate.Gateway it keeps nothing, and wakes only the client that waits.
type gateway struct {
	*httptest.Server
	inboxes sync.Map // by number
}

type receipt struct {
	sms.Payload
	at time.Time
}

func newGateway() *gateway {
	g := &gateway{}
	g.Server = httptest.NewServer(g)
	return g
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	got := receipt{at: time.Now()}
	if err := json.UnmarshalRead(r.Body, &got.Payload); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if inbox, ok := g.inboxes.LoadAndDelete(got.To); ok {
		inbox.(chan receipt) <- got
	}
	w.WriteHeader(http.StatusNoContent)
}
