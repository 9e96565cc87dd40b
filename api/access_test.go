package api_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/web/page"
)

func routes(b *testbed.Bed) (all []string) {
	_ = chi.Walk(api.New(b.Service, api.Options{}), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if method != http.MethodOptions && !strings.HasPrefix(route, page.Path) {
			all = append(all, method+" "+route)
		}
		return nil
	})
	slices.Sort(all)
	return all
}

func TestTheRoutesAreThoseOfTheDescription(t *testing.T) {
	var described []string
	for path, item := range testbed.Spec().Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	slices.Sort(described)
	if served := routes(testbed.New(t)); !slices.Equal(served, described) {
		t.Errorf("served:\n%s\ndescribed:\n%s", strings.Join(served, "\n"), strings.Join(described, "\n"))
	}
}

func TestThePhoneNeverLearnsTheOutcome(t *testing.T) {
	b := testbed.New(t)
	c := b.Customer(10)
	seen := map[string]bool{}
	for _, login := range []struct {
		evidence any
		outcome  wire.Status
	}{
		{c.AtHome(), approved}, {nil, stepUp}, {b.World.Login(violent, b.World.Phone(), b.World.Place(10, 10)), denied},
	} {
		v := b.Start(nil)
		v.Device("check", JSON{"code": "1"}).Refused(422, "wrong-code")
		told := v.Device("check", JSON{"code": v.Code(), "evidence": login.evidence}).Is(200).Body
		for _, action := range []string{"status", "ready", "resend", "evidence"} {
			told = append(told, v.Device(action, "{}").Body...)
		}
		seen[string(told)+string(v.Device("check", JSON{"code": "1"}).Is(409).Body)] = true
		v.Get().Verification(login.outcome)
	}
	if len(seen) != 1 {
		t.Errorf("the replies differ by outcome: %v", seen)
	}
}

func TestADeviceTokenIsGoodForOneVerification(t *testing.T) {
	b := testbed.New(t)
	mine, theirs := b.Start(nil), b.Start(JSON{"user_id": "u2"})
	forged := theirs.ID + strings.TrimPrefix(mine.DeviceToken, mine.ID)
	for _, token := range []string{forged, mine.ID, mine.ID + ".", "."} {
		b.Request(token, http.MethodGet, "/v1/device/status", nil).Refused(401, "unauthorized")
	}
	if !strings.HasPrefix(mine.PageURL, testbed.PublicURL) || mine.Get().Verification(wire.StatusPending).DeviceToken != "" {
		t.Errorf("%+v", mine.Verification)
	}
	b.Wait(65 * time.Minute)
	mine.Device("status", nil).Is(200)
	b.Wait(time.Second)
	mine.Device("status", nil).Refused(401, "unauthorized")
}

// claimsOf verifies an assertion as a bank would, with a library that did not sign it.
func claimsOf(b *testbed.Bed, v wire.Verification) JSON {
	b.T.Helper()
	var keys jose.JSONWebKeySet
	if err := json.Unmarshal(b.Request("", http.MethodGet, "/.well-known/jwks.json", nil).Is(200).Body, &keys); err != nil {
		b.T.Fatal(err)
	}
	var registered jwt.Claims
	var all JSON
	if err := testbed.Must(jwt.ParseSigned(v.Assertion, []jose.SignatureAlgorithm{jose.ES256})).Claims(keys, &registered, &all); err != nil {
		b.T.Fatal(err)
	}
	expected := jwt.Expected{Issuer: testbed.PublicURL, AnyAudience: jwt.Audience{"acme"}, Subject: v.UserID, ID: v.ID, Time: b.Now()}
	if err := registered.Validate(expected); err != nil || registered.Validate(expected.WithTime(b.Now().Add(7*time.Minute))) == nil {
		b.T.Fatalf("%v: %v", err, all)
	}
	return all
}

func TestAnAssertionVerifiesAfterARestart(t *testing.T) {
	b := testbed.New(t)
	v := b.Start(JSON{"purpose": "new_card"})
	decided := v.Right().Verification(approved)
	b.Restart()
	if claims := claimsOf(b, decided); claims["purpose"] != "new_card" || claims["enforced"] != true || claims["aud"] != "acme" {
		t.Error(claims)
	}
	if v.Post("feedback", JSON{"verdict": "fraud"}).Verification(approved).Assertion != "" {
		t.Error("a fraudulent login still gives out its assertion")
	}
}
