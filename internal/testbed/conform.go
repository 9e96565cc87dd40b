package testbed

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/tacit/tacit"
)

// Spec returns openapi.yaml with every object closed, so that a reply with an
// undocumented field fails a test.
var Spec = sync.OnceValue(func() *openapi3.T {
	spec := Must(openapi3.NewLoader().LoadFromData(tacit.OpenAPI))
	for _, schema := range spec.Components.Schemas {
		closeObjects(schema.Value)
	}
	return spec
})

func closeObjects(schema *openapi3.Schema) {
	if len(schema.Properties) > 0 {
		schema.AdditionalProperties.Has = new(false)
	}
	for _, property := range schema.Properties {
		closeObjects(property.Value)
	}
	if schema.Items != nil {
		closeObjects(schema.Items.Value)
	}
}

var router = sync.OnceValue(func() routers.Router {
	Spec().Servers = nil
	return Must(legacy.NewRouter(Spec()))
})

// conformingClient fails the test if a documented call gets a reply that openapi.yaml does not describe.
func conformingClient(t testing.TB) *http.Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: conforming{t, transport}}
}

type conforming struct {
	t    testing.TB
	next http.RoundTripper
}

func (c conforming) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(reply.Body)
	_ = reply.Body.Close()
	reply.Body = io.NopCloser(bytes.NewReader(body))
	if route, params, undocumented := router().FindRoute(request); undocumented == nil {
		check := &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route, PathParams: params},
			Status:                 reply.StatusCode, Header: reply.Header, Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}
		if err := openapi3filter.ValidateResponse(request.Context(), check.SetBodyBytes(body)); err != nil {
			c.t.Errorf("%s %s gave %d %s, against openapi.yaml: %v", request.Method, route.Path, reply.StatusCode, body, err)
		}
	}
	return reply, err
}
