package model

import (
	"bytes"
	"crypto/sha256"
	"reflect"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/signal"
)

func example(t testing.TB) (*Model, []byte) {
	m := &Model{Signals: map[string]Fit{"pickup": {
		Cohorts:      map[string][][][]byte{"a": {{{1}, {2}}, {{3}}}, "b": {{{4}}}},
		Calibrations: map[string]signal.Calibration{"plain": {Bias: 0.1, Weights: []float64{-2, 3}}},
	}}}
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return m, file
}

func sealed(version byte, body []byte) []byte {
	file := append(append([]byte(magic), version), body...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

func TestRoundTrip(t *testing.T) {
	want, file := example(t)
	got, err := Decode(file)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	before, _ := got.Version()
	got.Signals["pickup"].Calibrations["plain"].Weights[0]++
	if after, _ := got.Version(); after == before {
		t.Error("the version does not follow the content")
	}
}

func TestDamageIsRefused(t *testing.T) {
	_, file := example(t)
	for i := range file {
		flipped := bytes.Clone(file)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, file[:i]} {
			if _, err := Decode(damaged); err == nil {
				t.Fatalf("damage at byte %d was accepted", i)
			}
		}
	}
	if _, err := Decode(sealed(format+1, nil)); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("a later format gives %v", err)
	}
}

func TestBombsAreRefused(t *testing.T) {
	for cause, body := range map[string]string{
		"nested level":       "\xa1\x61x" + strings.Repeat("\x81", 1<<20),
		"number of elements": "\xa1\x61x\x9a\x7f\xff\xff\xff",
		"unexpected EOF":     "\xa1\x66tenant\x7a\x7f\xff\xff\xff",
	} {
		if _, err := Decode(sealed(format, []byte(body))); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func FuzzDecode(f *testing.F) {
	_, file := example(f)
	f.Add(file[len(magic)+1 : len(file)-sha256.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		if m, err := Decode(sealed(format, body)); err == nil {
			if _, err := m.Encode(); err != nil {
				t.Error(err)
			}
		}
	})
}
