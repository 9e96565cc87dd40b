package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store"
)

func TestSingleSignOnRolesAreEachTenants(t *testing.T) {
	c, warnings, err := parse("f", []byte(`
console: {session: {idle: 15m}, trusted_proxies: [10.0.0.7], sso: {issuer: "https://id.bank.example/", client_id: tacit}}
defaults: {sso_roles: {viewer: [staff]}}
tenants: {acme: {sso_roles: {admin: [leads]}}, closed: {sso_roles: {viewer: []}}}`))
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	if got := c.Console; got.Idle != 15*time.Minute || got.SSO.Issuer != "https://id.bank.example/" || fmt.Sprint(got.TrustedProxies) != "[10.0.0.7/32]" {
		t.Errorf("got %+v", got)
	}
	for tenant, want := range map[string]store.Role{"acme": store.Admin, "unlisted": store.Viewer, "closed": 0} {
		if got := c.For(tenant).SSORoles.Highest([]string{"staff", "leads"}); got != want {
			t.Errorf("%s gives %s, want %s", tenant, got, want)
		}
	}
}

func TestConsoleSlipsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`sso: {issuer: "http://id.bank.example", client_id: a}`:  "must start with https://",
		`sso: {issuer: "https://id.bank.example"}`:               "needs both",
		`sso: {issuer: "https://id.bank.example", client_id: a}`: "lets nobody in",
		`sso: {scopes: [profile email]}`:                         "one scope",
		`trusted_proxies: [proxy]`:                               "must be an IP address",
	} {
		if _, warnings, err := parse("f", []byte("console: {"+text+"}")); !strings.Contains(fmt.Sprint(warnings, err), want) {
			t.Errorf("%s gave %v, %v", text, warnings, err)
		}
	}
}
