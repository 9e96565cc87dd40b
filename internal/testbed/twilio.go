package testbed

import (
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tacit/tacit/otp/sms"
)

// The made-up credentials that the Twilio mock accepts.
const (
	TwilioSID   = "AC00000000000000000000000000000001"
	TwilioToken = "testtoken"
)

// Twilio is a loopback mock of Twilio's Messages and Lookup APIs, after
// twilio_api_v2010.json and twilio_lookups_v2.json in https://github.com/twilio/twilio-oai.
type Twilio struct {
	URL     *url.URL
	Account *sms.TwilioAccount
	// SIMSwap is the JSON that a look-up gives as sim_swap.
	SIMSwap atomic.Value
	// OnSilence holds a context.CancelFunc to call when a call will get no reply, so that a test need not wait.
	OnSilence atomic.Value

	mu       sync.Mutex
	faults   []Fault
	calls    int
	messages []url.Values
}

// Fault is a way for one call to go wrong.
type Fault struct {
	// Status is the reply's, or 0 to say nothing until the caller gives up.
	Status int
	// Code is Twilio's error code. Without one the body is HTML, as from a proxy.
	Code int
	// Sends is set if the message goes out all the same.
	Sends bool
}

// NewTwilio starts the mock.
func NewTwilio(t testing.TB) *Twilio {
	m := &Twilio{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /2010-04-01/Accounts/"+TwilioSID+"/Messages.json", m.create)
	routes.HandleFunc("GET /2010-04-01/Accounts/"+TwilioSID+".json", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"sid": "` + TwilioSID + `", "status": "active", "type": "Full"}`))
	})
	routes.HandleFunc("GET /v2/PhoneNumbers/{number}", m.lookUp)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != TwilioSID || password != TwilioToken {
			refuse(w, Fault{Status: http.StatusUnauthorized, Code: 20003})
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	m.URL = Must(url.Parse(server.URL))
	m.Account = Must(sms.NewTwilioAccount(TwilioSID, TwilioToken, m.URL))
	return m
}

// Fail queues faults for the next calls.
func (m *Twilio) Fail(faults ...Fault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.faults = append(m.faults, faults...)
}

// Sent returns the forms of the messages that went out, and the count of all calls.
func (m *Twilio) Sent() (messages []url.Values, calls int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.messages), m.calls
}

// take counts a call and returns its fault, if one is queued.
func (m *Twilio) take(message url.Values) (fault *Fault, sent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.calls++; len(m.faults) > 0 {
		fault, m.faults = &m.faults[0], m.faults[1:]
	}
	if message != nil && (fault == nil || fault.Sends) {
		m.messages = append(m.messages, message)
	}
	return fault, len(m.messages)
}

func (m *Twilio) create(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("To") == "" || r.PostFormValue("Body") == "" || r.PostFormValue("From")+r.PostFormValue("MessagingServiceSid") == "" {
		refuse(w, Fault{Status: http.StatusBadRequest, Code: 21603})
		return
	}
	switch fault, n := m.take(r.PostForm); {
	case fault == nil:
		w.WriteHeader(http.StatusCreated)
		_, _ = fmt.Fprintf(w, `{"sid":"SM%032d","status":"queued","to":%q,"error_code":null,"num_segments":"1"}`, n, r.PostFormValue("To"))
	case fault.Status == 0:
		m.OnSilence.Load().(context.CancelFunc)()
		<-r.Context().Done()
	default:
		refuse(w, *fault)
	}
}

func (m *Twilio) lookUp(w http.ResponseWriter, r *http.Request) {
	switch fault, _ := m.take(nil); {
	case fault != nil:
		refuse(w, *fault)
	case r.FormValue("Fields") != "sim_swap":
		refuse(w, Fault{Status: http.StatusBadRequest, Code: 60600})
	default:
		_, _ = fmt.Fprintf(w, `{"phone_number":%q,"valid":true,"validation_errors":null,"caller_name":null,"sim_swap":%s}`, r.PathValue("number"), m.SIMSwap.Load())
	}
}

// Callback posts a status callback as Twilio would sign it. It arrives over plain
// HTTP on another port, as from a proxy that has ended TLS.
func (b *Bed) Callback(address, token string, form url.Values) Reply {
	b.T.Helper()
	mac := hmac.New(sha1.New, []byte(token))
	mac.Write([]byte(address))
	for _, name := range slices.Sorted(maps.Keys(form)) {
		mac.Write([]byte(name + form.Get(name)))
	}
	return b.Request("", http.MethodPost, strings.TrimPrefix(address, PublicURL), form.Encode(),
		"Content-Type", "application/x-www-form-urlencoded", "X-Twilio-Signature", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}

func refuse(w http.ResponseWriter, fault Fault) {
	w.WriteHeader(fault.Status)
	if fault.Code == 0 {
		_, _ = fmt.Fprint(w, "<html>Bad gateway</html>")
		return
	}
	_, _ = fmt.Fprintf(w, `{"code":%d,"message":"The 'To' number +447400000001 was refused","more_info":"https://www.twilio.com/docs/errors/%[1]d","status":%d}`,
		fault.Code, fault.Status)
}
