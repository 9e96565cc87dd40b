package config

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// Console is how analysts sign in. It is the same for every tenant.
type Console struct {
	// Idle is how long a session lasts unused, and Life how long it lasts at most.
	Idle, Life time.Duration
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	SSO            SSO
}

// SSO is an OpenID Connect provider. There is none if Issuer is "".
type SSO struct {
	Issuer, ClientID string
	// Secret is the client's, or "" for a public client. It never comes from the file.
	Secret string
	// Scopes are asked for beside openid.
	Scopes []string
	// RolesClaim names the ID token's claim whose values SSORoles lists.
	RolesClaim string
}

// SSORoles lists, for each role, the values of the roles claim that give it.
type SSORoles [store.Admin + 1][]string

// Highest returns the best role that any of a claim's values gives, or 0.
func (r SSORoles) Highest(values []string) (role store.Role) {
	for role = store.Admin; role > 0; role-- {
		if slices.ContainsFunc(values, func(value string) bool { return slices.Contains(r[role], value) }) {
			break
		}
	}
	return role
}

func (r SSORoles) any() bool { return len(slices.Concat(r[:]...)) > 0 }

func (r *SSORoles) keys() section {
	keys := section{}
	for role := store.Viewer; role <= store.Admin; role++ {
		keys[role.String()] = anyText.listAt(&r[role])
	}
	return keys
}

func defaultConsole() Console {
	return Console{
		// Within the hour and the day that NIST SP 800-63B-4 advises at AAL2.
		Idle: 30 * time.Minute, Life: 12 * time.Hour,
		// The service listens on loopback unless told otherwise, so its proxy is usually there.
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")},
		SSO:            SSO{Scopes: []string{"profile", "email"}, RolesClaim: "groups"},
	}
}

func (c *Console) keys(o *origins) section {
	return section{
		"session": section{
			"idle": duration(5*time.Minute, day).at(&c.Idle, o),
			"life": duration(5*time.Minute, day).at(&c.Life, o),
		}.setting(),
		"trusted_proxies": network.listAt(&c.TrustedProxies),
		"sso": section{
			"issuer":      checked(checkIssuer).at(&c.SSO.Issuer, o),
			"client_id":   anyText.at(&c.SSO.ClientID, o),
			"scopes":      matching(`^[!#-\[\]-~]+$`, "one scope, with no spaces").listAt(&c.SSO.Scopes), // RFC 6749, section 3.3
			"roles_claim": anyText.at(&c.SSO.RolesClaim, o),
		}.setting(),
	}
}

func (c *Console) read(v value) {
	var set origins
	faults := len(v.file.faults)
	c.keys(&set).read(v)
	if len(v.file.faults) == faults && (c.SSO.Issuer == "") != (c.SSO.ClientID == "") {
		set.last(v, &c.SSO.Issuer, &c.SSO.ClientID).refuse("single sign-on needs both issuer and client_id")
	}
}

var network = form[netip.Prefix]{
	parse: func(text string) (netip.Prefix, error) {
		if address, err := netip.ParseAddr(text); err == nil {
			return address.Prefix(address.BitLen())
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return prefix, fmt.Errorf("must be an IP address or a network such as 10.0.0.0/8, not %q", text)
		}
		return prefix, nil
	},
	show: func(p netip.Prefix) any { return p.String() },
}

// checkIssuer wants TLS, since whoever can alter the provider's keys on their way can sign in as anyone.
func checkIssuer(text string) error {
	issuer, err := ParseURL(text)
	if err != nil {
		return err
	}
	address, _ := netip.ParseAddr(issuer.Hostname())
	switch {
	case issuer.User != nil || issuer.RawQuery != "" || issuer.Fragment != "":
		return errors.New("must have no query, fragment or password")
	case issuer.Scheme != "https" && !address.IsLoopback() && issuer.Hostname() != "localhost":
		return errors.New("must start with https://, unless the provider is on this machine")
	}
	return nil
}
