package testbed

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
)

// JSON is an object in a request.
type JSON = map[string]any

// Reply is the service's answer.
type Reply struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   []byte
}

// Request makes a call with a bearer token. A string body is sent as it is, and
// any other as JSON. Headers come as name, value pairs.
func (b *Bed) Request(token, method, path string, body any, headers ...string) Reply {
	b.T.Helper()
	var data []byte
	if text, ok := body.(string); ok {
		data = []byte(text)
	} else if body != nil {
		data = Must(json.Marshal(body, json.Deterministic(true)))
	}
	request := Must(http.NewRequest(method, b.Bank.URL+path, bytes.NewReader(data)))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := b.Bank.Client.Do(request)
	if err != nil {
		panic(err)
	}
	defer reply.Body.Close()
	return Reply{b.T, reply.StatusCode, reply.Header, Must(io.ReadAll(reply.Body))}
}

// Call makes a call with acme's key.
func (b *Bed) Call(method, path string, body any, headers ...string) Reply {
	b.T.Helper()
	return b.Request(b.Bank.Key, method, path, body, headers...)
}

// Is fails the test unless the reply has the status.
func (r Reply) Is(status int) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("got %d, want %d: %s", r.Status, status, r.Body)
	}
	return r
}

// Decode reads a reply's body.
func Decode[T any](r Reply) (body T) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, &body); err != nil {
		r.t.Fatalf("%v: %s", err, r.Body)
	}
	return body
}

// Refused fails the test unless the reply is the given problem.
func (r Reply) Refused(status int, code string) wire.Problem {
	r.t.Helper()
	problem := Decode[wire.Problem](r.Is(status))
	if problem.Code != code || problem.Status != status {
		r.t.Fatalf("want the problem %s: %s", code, r.Body)
	}
	return problem
}

// Verification fails the test unless the reply is a verification with the given status.
func (r Reply) Verification(status wire.Status) wire.Verification {
	r.t.Helper()
	v := Decode[wire.Verification](r.Is(http.StatusOK))
	if v.Status != status {
		r.t.Fatalf("want the status %s: %s", status, r.Body)
	}
	return v
}

// Started is a verification that a test is playing.
type Started struct {
	wire.Verification
	bed *Bed
}

// Number returns the nth made-up British mobile number.
func Number(n int) string { return fmt.Sprintf("+447400%06d", n) }

// TryStart starts a verification for user u1 at Number(1), unless the fields say otherwise.
func (b *Bed) TryStart(fields JSON, headers ...string) Reply {
	b.T.Helper()
	body := JSON{"user_id": "u1", "phone": Number(1)}
	maps.Copy(body, fields)
	return b.Call(http.MethodPost, "/v1/verifications", body, headers...)
}

// Start is TryStart that must succeed.
func (b *Bed) Start(fields JSON) *Started {
	b.T.Helper()
	return &Started{Decode[wire.Verification](b.TryStart(fields).Is(http.StatusCreated)), b}
}

// Texts returns the SMS that the gateway has had.
func (s *Started) Texts() (texts []string) {
	s.bed.Service.Settle()
	for _, message := range s.bed.Gateway.Messages(s.ID) {
		texts = append(texts, message.Text)
	}
	return texts
}

// Code returns the code that was sent.
func (s *Started) Code() string {
	s.bed.T.Helper()
	if len(s.Texts()) == 0 {
		s.bed.T.Fatal("no SMS was sent")
	}
	return Must(s.bed.Gateway.Code(s.bed.T.Context(), s.ID))
}

// Post calls one of the verification's actions as the bank.
func (s *Started) Post(action string, body any, headers ...string) Reply {
	s.bed.T.Helper()
	return s.bed.Call(http.MethodPost, "/v1/verifications/"+s.ID+"/"+action, body, headers...)
}

// Device calls one of the verification's actions as the phone.
func (s *Started) Device(action string, body any) Reply {
	s.bed.T.Helper()
	if action == "status" {
		return s.bed.Request(s.DeviceToken, http.MethodGet, "/v1/device/status", nil)
	}
	return s.bed.Request(s.DeviceToken, http.MethodPost, "/v1/device/"+action, body)
}

// Get reads the verification.
func (s *Started) Get() Reply {
	s.bed.T.Helper()
	return s.bed.Call(http.MethodGet, "/v1/verifications/"+s.ID, nil)
}

// Right checks the right code.
func (s *Started) Right() Reply {
	s.bed.T.Helper()
	return s.Post("check", JSON{"code": s.Code()})
}

// Wrong checks a code that is never right.
func (s *Started) Wrong() Reply {
	s.bed.T.Helper()
	return s.Post("check", JSON{"code": "1"})
}
