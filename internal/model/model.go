// Package model holds what is learnt from a population rather than from one
// user, and its file format.
package model

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the shipped model
	"encoding/hex"
	"errors"
	"fmt"
	"os"

	"github.com/fxamacker/cbor/v2"

	"github.com/tacit/tacit/internal/signal"
)

// A file is the magic, a format byte, the model in deterministic CBOR (RFC 8949
// section 4.2.1), and the SHA-256 of all that.
const (
	magic  = "tacit-model\n"
	format = 1
)

// Model is the fitted part of each signal, by name. A signal that it leaves out
// runs on its priors, with no cohort.
type Model struct {
	Signals map[string]Fit `cbor:"signals,omitempty"`
	// Tenant is set if the model was fitted to a live database. It is the hash that
	// only that installation gives that tenant, so the model serves no other.
	Tenant string `cbor:"tenant,omitempty"`
	// Fitted is the time of the last of a tenant's logins that was read, in Unix milliseconds.
	// If a user's consent is later, their samples were given under another.
	Fitted int64 `cbor:"fitted,omitempty"`
}

// Fit is what training found for one signal.
type Fit struct {
	// Parameters is what a signal.Learner learnt, in its own encoding.
	Parameters []byte `cbor:"parameters,omitempty"`
	// Cohorts holds, for each kind, the data of other people's samples, by person.
	Cohorts map[string][][][]byte `cbor:"cohorts,omitempty"`
	// Members names, in a tenant's model, whose samples each of Cohorts' people are:
	// the user's ref, in hexadecimal.
	Members map[string][]string `cbor:"members,omitempty"`
	// Discount is the share of the signal's score that other signals have already said.
	Discount float64 `cbor:"discount,omitempty"`
	// Calibrations holds the fitted calibration of each scale.
	Calibrations map[string]signal.Calibration `cbor:"calibrations,omitempty"`
}

// shipped is made by the command in docs/model.md.
//
//go:embed shipped.model
var shipped []byte

// Shipped returns the model that applies unless another is given. It has gait's
// network, cohort and calibration, and leaves the other signals on their priors.
func Shipped() *Model {
	m, err := Decode(shipped)
	if err != nil {
		panic("the built-in model is invalid: " + err.Error())
	}
	return m
}

// Encode returns the model's file. Equal models give equal bytes.
func (m *Model) Encode() ([]byte, error) {
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return nil, err
	}
	body, err := mode.Marshal(m)
	if err != nil {
		return nil, fmt.Errorf("encoding the model: %w", err)
	}
	file := append(append([]byte(magic), format), body...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...), nil
}

// Version names the model by its content: the start of its file's checksum.
func (m *Model) Version() (string, error) {
	if len(m.Signals) == 0 {
		return "priors-1", nil
	}
	file, err := m.Encode()
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(file[len(file)-sha256.Size:][:6]), nil
}

// Decode reads a model's file.
func Decode(file []byte) (*Model, error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return nil, errors.New("not a Tacit model file")
	}
	end := len(file) - sha256.Size
	if end <= len(magic) || sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, errors.New("the model file is damaged: its checksum does not match")
	}
	if got := file[len(magic)]; got != format {
		return nil, fmt.Errorf("the model file has format %d, and this release reads format %d", got, format)
	}
	var m Model
	if err := cbor.Unmarshal(file[len(magic)+1:end], &m); err != nil {
		return nil, fmt.Errorf("the model file is damaged: %w", err)
	}
	return &m, nil
}

// Read decodes the file at path.
func Read(path string) (*Model, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
