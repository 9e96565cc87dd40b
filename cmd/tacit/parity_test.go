package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/capture/capturetest"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
)

// offlineScores runs `tacit score` and returns its table.
func offlineScores(t *testing.T, enrol, probes []*evidence.Evidence) [][]string {
	dir := t.TempDir()
	command := scoreCommand{Enrol: filepath.Join(dir, "enrol"), Probes: filepath.Join(dir, "probes"), Out: filepath.Join(dir, "out")}
	for path, all := range map[string][]*evidence.Evidence{command.Enrol: enrol, command.Probes: probes} {
		var lines []byte
		for i, e := range all {
			line := capture.Capture{ID: fmt.Sprint(i), Subject: "owner", Order: i, Claims: []string{"owner"}, Evidence: e}
			lines = append(append(lines, testbed.Must(json.Marshal(line))...), '\n')
		}
		if err := os.WriteFile(path, lines, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := command.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return testbed.Must(csv.NewReader(bytes.NewReader(testbed.Must(os.ReadFile(command.Out)))).ReadAll())
}

func TestTheAPIScoresRealRecordingsAsTheCommandDoes(t *testing.T) {
	places := capturetest.Corpus(t, "place-mall")
	for _, corpus := range []string{"pickup-cmu", "gesture-wrist"} {
		moves := capturetest.Corpus(t, corpus)
		pair := func(mover, place, i int) *evidence.Evidence {
			return evidence.Overlay(moves[mover].Recordings[i].Evidence, places[place].Recordings[i].Evidence) // every place was surveyed with one device
		}
		var enrol, probes []*evidence.Evidence
		for i := range 9 {
			enrol = append(enrol, pair(0, 0, i))
		}
		for i := range 4 {
			probes = append(probes, pair(i/2, i%2, 9))
		}
		table := offlineScores(t, enrol, probes)

		b, compared := testbed.New(t), 0
		for i, probe := range probes {
			start := wire.StartRequest{UserID: fmt.Sprint("user ", i), Phone: testbed.Number(i), Consent: new(true)}
			for _, e := range enrol { // a fresh user for each probe, since logins teach
				if v := testbed.Must(b.Bank.Login(t.Context(), start, e)); v.Status != wire.StatusApproved {
					if err := b.Bank.Feedback(t.Context(), v.ID, wire.VerdictGenuine); err != nil {
						t.Fatal(err)
					}
				}
				b.Wait(time.Hour)
			}
			for _, signal := range testbed.Must(b.Bank.Login(t.Context(), start, probe)).Decision.Signals {
				if signal.Name != "pickup" && signal.Name != "place" {
					continue
				}
				cell := table[i+1][slices.Index(table[0], signal.Name)]
				offline, _ := strconv.ParseFloat(cell, 64)
				if (cell == "") != (signal.Score == nil) || cell != "" && math.Abs(offline-*signal.Score) > 1e-5 {
					t.Errorf("%s, probe %d: the command gives %s %q, the API %s", corpus, i, signal.Name, cell, testbed.Must(json.Marshal(signal)))
				}
				if cell != "" {
					compared++
				}
			}
		}
		if compared < 7 {
			t.Errorf("%s: only %d scores were compared", corpus, compared)
		}
	}
}
