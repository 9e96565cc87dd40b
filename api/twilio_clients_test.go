package api_test

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/twilio/twilio-go/client"
	verify "github.com/twilio/twilio-go/rest/verify/v2"

	"github.com/tacit/tacit/internal/testbed"
	"github.com/tacit/tacit/internal/testbed/need"
)

// toTacit is the change of base URL that docs/twilio-verify.md shows.
type toTacit struct {
	*client.Client
	baseURL string
}

func (t toTacit) SendRequest(method, rawURL string, data url.Values, headers map[string]any, body ...byte) (*http.Response, error) {
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil, err
	}
	return t.Client.SendRequest(method, t.baseURL+u.RequestURI(), data, headers, body...)
}

func TestTwiliosGoClient(t *testing.T) {
	d := newDialect(t)
	d.Wait(123 * time.Millisecond)
	service := verify.NewApiServiceWithClient(toTacit{&client.Client{Credentials: client.NewCredentials(accountSID, d.key)}, d.Bank.URL})
	refused := func(err error, status, code int) {
		t.Helper()
		if e, ok := errors.AsType[*client.TwilioRestError](err); !ok || e.Status != status || e.Code != code {
			t.Fatalf("want %d with %d, got %v", status, code, err)
		}
	}
	send := new(verify.CreateVerificationParams).SetTo(d.to).SetChannel("sms")
	check := func(code string) (*verify.VerifyV2VerificationCheck, error) {
		return service.CreateVerificationCheck(serviceSID, new(verify.CreateVerificationCheckParams).SetTo(d.to).SetCode(code))
	}

	first := testbed.Must(service.CreateVerification(serviceSID, send))
	if *first.Status != "pending" || *first.Valid || *first.To != d.to || !first.DateCreated.Equal(d.Now().Truncate(time.Second)) {
		t.Fatalf("%+v", first)
	}
	_, err := service.CreateVerification(serviceSID, send)
	refused(err, 429, 20429)
	d.Wait(30 * time.Second)
	again := testbed.Must(service.CreateVerification(serviceSID, send))
	fetched := testbed.Must(service.FetchVerification(serviceSID, *first.Sid))
	if *again.Sid != *first.Sid || len(*fetched.SendCodeAttempts) != 2 || fetched.DateUpdated.Sub(*fetched.DateCreated) != 30*time.Second {
		t.Fatalf("%+v, then %+v", again, fetched)
	}
	if wrong := testbed.Must(check("0000")); *wrong.Status != "pending" || *wrong.Valid {
		t.Fatalf("%+v", wrong)
	}
	if right := testbed.Must(check(d.code(*first.Sid))); *right.Status != "approved" || !*right.Valid {
		t.Fatalf("%+v", right)
	}

	second := testbed.Must(service.CreateVerification(serviceSID, send))
	canceled := testbed.Must(service.UpdateVerification(serviceSID, *second.Sid, new(verify.UpdateVerificationParams).SetStatus("canceled")))
	if *canceled.Status != "canceled" || *second.Sid == *first.Sid {
		t.Fatalf("%+v", canceled)
	}
	_, err = check(d.code(*second.Sid))
	refused(err, 404, 20404)
}

func TestTwiliosNpmClient(t *testing.T) {
	node := need.Node(t, "twilio")
	d := newDialect(t)
	d.Wait(123 * time.Millisecond)
	phone := d.Serve(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/wait" {
			d.Wait(30 * time.Second)
		} else {
			_, _ = io.WriteString(w, testbed.Must(d.Gateway.Code(r.Context(), r.FormValue("sid"))))
		}
	})
	script := exec.CommandContext(t.Context(), node, "testdata/twilio-client.cjs")
	// Nothing is inherited, since a proxy or a Twilio region would redirect the client.
	script.Env = []string{
		"TACIT_URL=" + d.Bank.URL, "TACIT_KEY=" + d.key, "ACCOUNT_SID=" + accountSID, "SERVICE_SID=" + serviceSID,
		"PHONE_URL=" + phone.String(), "TO=" + d.to,
	}
	if output, err := script.CombinedOutput(); err != nil || !strings.Contains(string(output), "done\n") {
		t.Fatalf("%v\n%s", err, output)
	}
}
