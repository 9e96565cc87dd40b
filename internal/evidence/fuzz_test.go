package evidence_test

import (
	"testing"

	"github.com/tacit/tacit/internal/evidence"
)

func FuzzStoredSeries(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0x34, 0x40})
	f.Add([]byte{1, 2, 3})
	f.Fuzz(func(t *testing.T, data []byte) {
		var times, again evidence.Times
		if times.UnmarshalBinary(data) != nil {
			return
		}
		packed, _ := times.MarshalBinary()
		if err := again.UnmarshalBinary(packed); err != nil || !sameBits(again, times) {
			t.Errorf("the times became %v, %v", again, err)
		}
	})
}
