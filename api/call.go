package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/refusal"
)

// call is one request and its reply.
type call struct {
	writer  http.ResponseWriter
	request *http.Request
	caller  login.Caller
	// body is set once it is read. It lies in buffer, so nothing may keep it beyond the call.
	body   []byte
	buffer *bytes.Buffer
	// receiveLarge runs receive if there is room for a large body, and sets release to what gives that back.
	receiveLarge func(bytes int64, receive func()) error
	release      func()
}

// handler writes a reply, or returns an error for serve to write.
type handler func(*call) error

// buffers holds empty ones, for bodies and replies.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// recycle lets a large buffer go, since no lane counts it once its call has ended.
func recycle(buffer *bytes.Buffer) {
	if buffer.Cap() <= 2*plainBody {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

func (c *call) context() context.Context { return c.request.Context() }

func (c *call) fromDevice() bool { return c.caller.Verification != "" }

// verification is the one that the token is for, or that the path names.
func (c *call) verification() string {
	if c.fromDevice() {
		return c.caller.Verification
	}
	return c.param("id")
}

// param decodes a part of the path. chi leaves it encoded when the path has an
// escape that matters, such as %2F.
func (c *call) param(name string) string {
	value := chi.URLParam(c.request, name)
	if c.request.URL.RawPath != "" {
		value, _ = url.PathUnescape(value) // net/http has already refused a bad escape
	}
	return value
}

// The most that a body may hold, in bytes.
const (
	plainBody    = 32 << 10
	evidenceBody = evidence.MaxBytes
)

// decode reads the body as JSON. With a nil destination, it accepts only an empty body or {}.
func (c *call) decode(into any, limit int) error {
	body, err := c.read(limit)
	if err != nil {
		return err
	}
	if into == nil {
		if len(body) == 0 {
			return nil
		}
		into = &struct{}{}
	}
	if len(body) == 0 {
		return &input.Error{Problem: "is empty; this call takes a JSON object", Malformed: true}
	}
	return input.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), into)
}

func (c *call) read(limit int) ([]byte, error) {
	r := c.request
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, &input.Error{Field: "Content-Encoding", Problem: "is not supported; send the body uncompressed", Malformed: true}
	}
	var err error
	if r.ContentLength <= int64(limit) {
		c.body, err = c.receive(int64(limit))
	}
	if refusal.Is(err, unavailable) {
		return nil, err
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || r.ContentLength > int64(limit) {
		return nil, refusal.New(refusal.TooLarge, "the body may be at most %d bytes", limit)
	}
	if err != nil {
		return nil, &input.Error{Problem: "did not arrive whole", Malformed: true}
	}
	return c.body, c.noteIdempotencyKey(c.body)
}

// receive reads a body. One that is, or proves, larger than plainBody needs room in the call's lane.
func (c *call) receive(limit int64) ([]byte, error) {
	body := c.buffer
	source, declared := http.MaxBytesReader(c.writer, c.request.Body, limit), max(0, c.request.ContentLength)
	if declared <= plainBody {
		body.Grow(int(declared) + bytes.MinRead)
		if n, err := body.ReadFrom(io.LimitReader(source, plainBody+1)); err != nil || n <= plainBody {
			return body.Bytes(), err
		}
	}
	var err error
	crowded := c.receiveLarge(cmp.Or(declared, limit), func() {
		body.Grow(int(declared) + bytes.MinRead)
		_, err = body.ReadFrom(source)
	})
	return body.Bytes(), cmp.Or(crowded, err)
}

// noteIdempotencyKey takes the key quoted, as the IETF draft has it, or bare, as most clients send it.
func (c *call) noteIdempotencyKey(body []byte) error {
	key := strings.Trim(c.request.Header.Get("Idempotency-Key"), `"`)
	if key == "" {
		return nil
	}
	if len(key) > 255 {
		return &input.Error{Field: "Idempotency-Key", Problem: "may be at most 255 bytes long", Malformed: true}
	}
	digest := sha256.Sum256(body)
	c.caller.IdempotencyKey, c.caller.Request = key, c.request.URL.Path+" "+string(digest[:])
	return nil
}

func (c *call) reply(status int, body any) error { return c.write(status, "application/json", body) }

func (c *call) write(status int, contentType string, body any) error {
	text := buffers.Get().(*bytes.Buffer)
	defer recycle(text)
	if err := json.MarshalWrite(text, body); err != nil {
		return err
	}
	text.WriteByte('\n')
	c.describe(contentType)
	c.writer.Header().Set("Content-Length", strconv.Itoa(text.Len()))
	c.writer.WriteHeader(status)
	_, _ = c.writer.Write(text.Bytes())
	return nil
}

// describe sets the headers of a reply that has a body.
func (c *call) describe(contentType string) {
	header := c.writer.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
}

// done replies 204 unless there is an error.
func (c *call) done(err error) error {
	if err == nil {
		c.writer.WriteHeader(http.StatusNoContent)
	}
	return err
}
