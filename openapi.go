// Package tacit embeds the description of the REST API. The program is in cmd/tacit.
package tacit

import _ "embed" // for the directive below

// OpenAPI is openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI []byte
