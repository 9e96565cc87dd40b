package api

import (
	"fmt"
	"net/http"

	"github.com/tacit/tacit/internal/assertion"
	"github.com/tacit/tacit/internal/login"
)

// jwks answers from memory, and tells verifiers how long they may keep the keys.
func jwks(service *login.Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		keys, err := service.JWKS()
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		w.Header().Set("Cache-Control", fmt.Sprintf("max-age=%.0f", assertion.CacheLife.Seconds()))
		document("application/json", keys)(w, r)
	}
}
