// Package config holds the operator's settings for each tenant.
package config

import (
	"maps"
	"net/url"
	"slices"
	"time"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
	"github.com/tacit/tacit/otp/phone"
)

// Config is the settings of every tenant.
type Config struct {
	// Defaults apply to a tenant that Tenants does not list.
	Defaults *Tenant
	Tenants  map[string]*Tenant
	Console  Console

	// drafts are what Load made the settings from, by tenant; "" has the defaults.
	drafts map[string]*draft
}

// Tenant is one tenant's settings.
type Tenant struct {
	// Name is how customers know the tenant, or "" for its name in Tacit.
	Name string
	// Host is where web customers enter the code, or "" for Tacit's own.
	Host    string
	Catalog *message.Catalog
	// Senders holds the Twilio sender for a country, in place of the default one.
	Senders    map[string]string
	Rules      otp.Rules
	SafeList   phone.SafeList
	Policy     Policy
	ReturnURLs []string
	Page       Page
	// Breath is set if customers who agree to it may send recordings of their breathing.
	Breath bool
	// RecentSwap is how new a SIM must be to be a gate. Zero turns the look-up off.
	RecentSwap time.Duration
	// EventsURL receives the tenant's events, or is nil. EventsSecret signs them,
	// or is "" for a secret derived from the installation's keys.
	EventsURL    *url.URL
	EventsSecret string
	// SampleApprovals is the share of approvals that go to an analyst.
	SampleApprovals float64
	// SSORoles says who gets which role through single sign-on.
	SSORoles SSORoles
	// KeepEvidence is how long a decided login can be reviewed or confirmed.
	KeepEvidence time.Duration
	// KeepVerifications is how long a verification and its decision stay readable.
	KeepVerifications time.Duration
}

const day = 24 * time.Hour

// Default returns the settings that apply without a file.
func Default() *Config {
	return &Config{Console: defaultConsole(), Defaults: &Tenant{
		Catalog:         message.NewCatalog(language.English, nil),
		Rules:           otp.DefaultRules(),
		Policy:          Policy{Policy: fusion.DefaultPolicy()},
		Page:            Page{Colour: DefaultColour, Prompted: true},
		KeepEvidence:    30 * day,
		SampleApprovals: 0.005,
		// A payer has 13 months to dispute a payment (PSD2 article 71).
		KeepVerifications: 400 * day,
	}}
}

// For returns a tenant's settings.
func (c *Config) For(tenant string) *Tenant {
	if t, ok := c.Tenants[tenant]; ok {
		return t
	}
	return c.Defaults
}

// Any reports whether any tenant's settings, or the defaults, pass a test.
func (c *Config) Any(test func(*Tenant) bool) bool {
	return test(c.Defaults) || slices.ContainsFunc(slices.Collect(maps.Values(c.Tenants)), test)
}
