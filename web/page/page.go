// Package page serves the hosted page, on which a customer agrees to the
// recording, gets the SMS and enters its code. Its forms work without
// JavaScript; the script adds the recording. Every link in it is relative, so
// that the service can stand behind a path prefix.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	qr "github.com/piglig/go-qr"

	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// Path is where Handler must be mounted. A page is at Path/{device token}.
const Path = "/verify"

//go:embed *.html assets text
var files embed.FS

var templates = template.Must(template.ParseFS(files, "*.html"))

// Options are what the page needs beside the service.
type Options struct {
	Log *slog.Logger
	// Framed lets pages of the same origin show this one in a frame, where it acts as a phone.
	Framed bool
}

type handler struct {
	Options
	login *login.Service
}

// visit is a request with a good token.
type visit struct {
	*login.Page
	writer  http.ResponseWriter
	request *http.Request
	caller  login.Caller
	token   string
}

// Handler serves the pages and their assets.
func Handler(service *login.Service, o Options) http.Handler {
	h := &handler{o, service}
	r := chi.NewRouter()
	r.Use(middleware.GetHead, protect)
	// Only assets are compressed: a page holds the token beside others' text (BREACH).
	r.With(middleware.Compress(5)).Get("/assets/{name}", asset)
	r.Get("/{token}", h.serve(h.show))
	r.Post("/{token}", h.serve(h.submit))
	r.Get("/{token}/logo", h.serve(logo))
	r.Get("/{token}/qr", h.serve(h.qr))
	r.NotFound(func(w http.ResponseWriter, r *http.Request) {
		h.render(w, r, http.StatusNotFound, apology(r, "invalid"))
	})
	return r
}

// protect sets the headers of every reply. Its policy keeps a script in an SVG logo from running.
func protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox")
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Robots-Tag", "noindex")
		next.ServeHTTP(w, r)
	})
}

func (h *handler) serve(answer func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{writer: w, request: r, token: chi.URLParam(r, "token")}
		var err error
		if v.caller, err = h.login.Device(v.token); err == nil {
			v.Page, err = h.login.Page(r.Context(), v.caller)
		}
		if err == nil {
			err = answer(v)
		}
		switch {
		case err == nil, r.Context().Err() != nil:
		case refusal.Is(err, refusal.Unauthorized):
			h.render(w, r, http.StatusNotFound, apology(r, "invalid"))
		default:
			// The path holds the token, so it is never logged.
			h.Log.ErrorContext(r.Context(), "the hosted page failed", "verification", v.caller.Verification, "error", err)
			status := http.StatusInternalServerError
			if errors.Is(err, store.ErrUnavailable) {
				status = http.StatusServiceUnavailable
			}
			h.render(w, r, status, apology(r, "broken"))
		}
	}
}

func (h *handler) show(v *visit) error {
	s, err := newScreen(v, h.Framed && v.request.Header.Get("Sec-Fetch-Dest") == "iframe")
	if err != nil {
		return err
	}
	// A redirect would put the bank's address, and each that it redirects to, under form-action.
	if v.Stage == login.StageFinished && s.Back != "" {
		v.writer.Header().Set("Refresh", "0; url="+string(s.Back))
	}
	h.render(v.writer, v.request, http.StatusOK, s)
	return nil
}

func (h *handler) render(w http.ResponseWriter, r *http.Request, status int, s *screen) {
	var body bytes.Buffer
	if err := templates.ExecuteTemplate(&body, "page.html", s); err != nil {
		h.Log.ErrorContext(r.Context(), "the hosted page failed", "error", err)
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	ancestors := "'none'"
	if h.Framed {
		ancestors = "'self'"
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; script-src 'self'; style-src 'self' 'sha256-%s'; img-src 'self'; "+
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors %s", digest([]byte(s.Palette)), ancestors))
	header.Set("Permissions-Policy", "accelerometer=(self), gyroscope=(self), geolocation=(self), otp-credentials=(self), camera=(), microphone=(), payment=()")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w)
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.StdEncoding.EncodeToString(sum[:])
}

func asset(w http.ResponseWriter, r *http.Request) {
	name := chi.URLParam(r, "name")
	content, err := files.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `W/"`+digest(content)+`"`)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func logo(v *visit) error {
	if v.Settings.Logo == nil {
		http.NotFound(v.writer, v.request)
		return nil
	}
	v.writer.Header().Set("Content-Type", v.Settings.LogoType)
	_, _ = v.writer.Write(v.Settings.Logo)
	return nil
}

// qr draws the page's own address, for a phone to take over from a desktop.
func (h *handler) qr(v *visit) error {
	code, err := qr.EncodeText(h.login.PublicURL(Path+"/"+v.token+"?via="+viaQR), qr.Medium)
	if err != nil {
		return err
	}
	const modulePixels, quietModules = 8, 4 // ISO/IEC 18004 asks for a quiet zone of four
	v.writer.Header().Set("Content-Type", "image/png")
	return code.WriteAsPNG(qr.NewQrCodeImgConfig(modulePixels, quietModules), v.writer)
}
