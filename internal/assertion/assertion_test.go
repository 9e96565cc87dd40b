package assertion_test

import (
	"encoding/json"
	"strconv"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/tacit/tacit/internal/assertion"
)

func newSigner(t testing.TB) *assertion.Signer {
	signer, err := assertion.NewSigner("https://tacit.example", assertion.Schedule{{Private: []byte("a fixed scalar, 32 bytes in all.")}})
	if err != nil {
		t.Fatal(err)
	}
	return signer
}

// One signature in 128 has a half that starts with a zero byte, so this signs enough to meet several.
func TestAJOSELibraryAcceptsEveryAssertion(t *testing.T) {
	signer, now := newSigner(t), time.Unix(1_800_000_000, 0)
	var keys jose.JSONWebKeySet
	if published, err := signer.JWKS(now); err != nil || json.Unmarshal(published, &keys) != nil {
		t.Fatalf("the keys are %s, %v", published, err)
	}
	for i := range 1000 {
		user := `"é` + strconv.Itoa(i)
		signed, err := signer.Sign(assertion.Approval{Tenant: "bank", User: user, Verification: "v1", At: now})
		if err != nil {
			t.Fatal(err)
		}
		token, err := jwt.ParseSigned(signed, []jose.SignatureAlgorithm{jose.ES256})
		if err != nil {
			t.Fatal(err)
		}
		var claims jwt.Claims
		if err := token.Claims(keys, &claims); err != nil {
			t.Fatalf("%s: %v", signed, err)
		}
		want := jwt.Expected{Issuer: "https://tacit.example", Subject: user, AnyAudience: jwt.Audience{"bank"}, ID: "v1", Time: now}
		if err := claims.Validate(want); err != nil || !claims.IssuedAt.Time().Equal(now) || !claims.Expiry.Time().Equal(now.Add(assertion.Life)) {
			t.Fatalf("the claims are %+v, %v", claims, err)
		}
	}
}

func BenchmarkSign(b *testing.B) {
	signer := newSigner(b)
	approval := assertion.Approval{Tenant: "bank", User: "u1", Verification: "v1", Purpose: "login", Enforced: true, At: time.Now()}
	for b.Loop() {
		_, _ = signer.Sign(approval)
	}
}
