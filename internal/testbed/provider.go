package testbed

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"github.com/tacit/tacit/internal/config"
)

// Provider is a loopback OpenID Connect provider. Its page has one link, #allow, which signs in whoever Claim names.
type Provider struct {
	bed      *Bed
	settings config.SSO
	key      *ecdsa.PrivateKey

	mu     sync.Mutex
	claims jwt.MapClaims
	down   bool
	// asked holds the request behind each unspent code.
	asked map[string]url.Values
}

// UseProvider starts a provider and puts it in the options. Call it while adjusting them.
func (b *Bed) UseProvider() *Provider {
	p := &Provider{bed: b, key: Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), asked: map[string]url.Values{}}
	issuer := b.Serve(p.serve)
	issuer.Host = "localhost:" + issuer.Port() // to a browser, another site than 127.0.0.1
	sso := &b.Options.Config.Console.SSO
	sso.Issuer, sso.ClientID, sso.Secret = issuer.String(), "tacit", rand.Text()
	p.settings = *sso
	return p
}

// Claim sets what the next ID tokens say, over the claims that the protocol needs.
func (p *Provider) Claim(claims map[string]any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.claims = claims
}

// SetDown makes every request fail, or ends that.
func (p *Provider) SetDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = down
}

func (p *Provider) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	issuer := p.settings.Issuer
	answer := func(status int, body any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.MarshalWrite(w, body)
	}
	switch path := r.URL.Path; {
	case p.down:
		answer(http.StatusServiceUnavailable, nil)
	case path == "/.well-known/openid-configuration":
		answer(http.StatusOK, map[string]any{
			"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token", "jwks_uri": issuer + "/keys",
			"id_token_signing_alg_values_supported": []string{"ES256"},
		})
	case path == "/keys":
		answer(http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public()}}})
	case path == "/authorize":
		code, query := rand.Text(), r.URL.Query()
		p.asked[code] = query
		back := query.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": {query.Get("state")}}.Encode()
		fmt.Fprintf(w, `<!doctype html><a id="allow" href="%s">Allow</a>`, html.EscapeString(back))
	case path == "/token":
		answer(p.exchange(r))
	default:
		http.NotFound(w, r)
	}
}

func (p *Provider) exchange(r *http.Request) (status int, body map[string]string) {
	asked := p.asked[r.PostFormValue("code")]
	delete(p.asked, r.PostFormValue("code"))
	client, secret, _ := r.BasicAuth()
	if client != p.settings.ClientID || secret != p.settings.Secret || asked.Get("redirect_uri") != r.PostFormValue("redirect_uri") ||
		asked.Get("code_challenge_method") != "S256" || asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
		return http.StatusBadRequest, map[string]string{"error": "invalid_grant"}
	}
	now := p.bed.Now()
	claims := jwt.MapClaims{"iss": p.settings.Issuer, "aud": client, "nonce": asked.Get("nonce"), "iat": now.Unix(), "exp": now.Add(time.Hour).Unix()}
	maps.Copy(claims, p.claims)
	signed := Must(jwt.NewWithClaims(jwt.SigningMethodES256, claims).SignedString(p.key))
	return http.StatusOK, map[string]string{"access_token": rand.Text(), "token_type": "Bearer", "id_token": signed}
}
