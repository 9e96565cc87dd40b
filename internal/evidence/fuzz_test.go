package evidence_test

import (
	"bytes"
	"testing"

	"github.com/tacit/tacit/internal/evidence"
)

func FuzzStoredSeries(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0x34, 0x40})
	f.Add([]byte{1, 2, 3})
	f.Fuzz(func(t *testing.T, data []byte) {
		var (
			times  evidence.Times
			values evidence.Values
		)
		if err := values.UnmarshalBinary(data); err == nil && 4*len(values) != len(data) {
			t.Errorf("%d bytes gave %d values", len(data), len(values))
		}
		if times.UnmarshalBinary(data) != nil {
			return
		}
		if again, err := times.MarshalBinary(); err != nil || !bytes.Equal(again, data) {
			t.Errorf("the times became %x, %v", again, err)
		}
	})
}
