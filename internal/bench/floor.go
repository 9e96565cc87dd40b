package main

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
)

// serveFloor is a bare net/http server that makes a login's three exchanges: the start, the SMS webhook and the check.
// It stores nothing, and judges nothing.
func serveFloor(gatewayURL string) error {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: closedClients}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/verifications", func(w http.ResponseWriter, r *http.Request) {
		var start struct {
			Phone string `json:"phone"`
		}
		if err := json.UnmarshalRead(r.Body, &start); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply, err := client.Post(gatewayURL, "application/json", strings.NewReader(fmt.Sprintf(`{"verification_id":"1","to":%q,"text":"123456"}`, start.Phone)))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		_ = reply.Body.Close()
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"id":"1"}`)
	})
	mux.HandleFunc("POST /v1/verifications/{id}/check", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, `{"status":"approved"}`)
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	slog.New(slog.NewJSONHandler(os.Stderr, nil)).Info("listening", "address", listener.Addr().String())
	return http.Serve(listener, mux)
}
