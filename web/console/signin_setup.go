package console

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"
	qr "github.com/piglig/go-qr"

	"github.com/tacit/tacit/internal/access"
)

type setUpPage struct {
	CSRF, Name, Problem string
	// Secret is the authenticator's, in groups that are easy to type. QR and App hold it too.
	Secret   []string
	QR, App  template.URL
	Shortest int
}

func (v *visit) invitation(browser string) access.Invitation {
	return access.Invitation{Link: chi.URLParam(v.r, "token"), Browser: browser}
}

func (v *visit) showSetUp(browser string) error { return v.renderSetUp(http.StatusOK, browser, "") }

func (v *visit) renderSetUp(status int, browser, problem string) error {
	key, err := v.access.Offer(v.r.Context(), v.invitation(browser))
	if err != nil {
		return err
	}
	code, err := qr.EncodeText(key.URL(), qr.Medium)
	if err != nil {
		return err
	}
	var png bytes.Buffer
	const modulePixels, quietModules = 8, 4
	if err := code.WriteAsPNG(qr.NewQrCodeImgConfig(modulePixels, quietModules), &png); err != nil {
		return err
	}
	page := setUpPage{
		CSRF: v.access.CSRF(browser), Name: key.AccountName(), Problem: problem, Shortest: access.ShortestPassword,
		QR: template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png.Bytes())), App: template.URL(key.URL()),
	}
	for group := range slices.Chunk([]byte(key.Secret()), 4) {
		page.Secret = append(page.Secret, string(group))
	}
	return v.render(status, "setup", "Set up your account", page)
}

func (v *visit) setUp(browser string) error {
	form := v.r.PostForm
	if form.Get("password") != form.Get("again") {
		return v.renderSetUp(http.StatusUnprocessableEntity, browser, "The two passwords differ.")
	}
	token, err := v.access.SetUp(v.r.Context(), v.invitation(browser), form.Get("password"), form.Get("code"), v.access.Source(v.r))
	if err != nil {
		status, problem := v.explainSignIn(err)
		return v.renderSetUp(status, browser, problem)
	}
	return v.enter(token, "")
}
