package evidence_test

import (
	"reflect"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/simulate"
)

func TestOnlyASummaryOfAudioIsKept(t *testing.T) {
	e := &evidence.Evidence{Breath: simulate.NewWorld(1).Breath(simulate.Commuter)}
	if raw, err := cbor.Marshal(e); err != nil || len(raw) > 30 {
		t.Errorf("audio that was not validated takes %d bytes in storage: %v", len(raw), err)
	}
	for range 2 {
		if err := e.Validate(); err != nil || e.Breath.WAV != nil || !e.Breath.Summary.Levels.Whole() {
			t.Fatalf("got %+v, %v", e.Breath, err)
		}
	}
	stored, err := cbor.Marshal(e)
	if err != nil || len(stored) > 300 {
		t.Fatalf("a summary takes %d bytes: %v", len(stored), err)
	}
	var read evidence.Evidence
	if err := cbor.Unmarshal(stored, &read); err != nil || !reflect.DeepEqual(read.Breath, e.Breath) {
		t.Errorf("read back %+v, %v", read.Breath, err)
	}
}
