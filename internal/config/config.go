// Package config holds the operator's settings for each tenant.
package config

import (
	"time"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
)

// Config is the settings of every tenant.
type Config struct {
	// Defaults apply to a tenant that Tenants does not list.
	Defaults *Tenant
	Tenants  map[string]*Tenant
}

// Tenant is one tenant's settings.
type Tenant struct {
	// Name is how customers know the tenant, or "" for its name in Tacit.
	Name string
	// Host is where web customers enter the code, or "" for Tacit's own.
	Host       string
	Catalog    *message.Catalog
	Rules      otp.Rules
	Policy     fusion.Policy
	ReturnURLs []string
	// KeepEvidence is how long a decided login can be reviewed or confirmed.
	KeepEvidence time.Duration
}

// Default returns the settings that apply without a file.
func Default() *Config {
	return &Config{Defaults: &Tenant{
		Catalog:      message.NewCatalog(language.English, nil),
		Rules:        otp.DefaultRules(),
		Policy:       fusion.DefaultPolicy(),
		KeepEvidence: 30 * 24 * time.Hour,
	}}
}

// For returns a tenant's settings.
func (c *Config) For(tenant string) *Tenant {
	if t, ok := c.Tenants[tenant]; ok {
		return t
	}
	return c.Defaults
}
