// Package wire holds the API's request and reply types, generated from openapi.yaml.
package wire

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config codegen.yaml ../../openapi.yaml
