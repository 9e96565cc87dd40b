package evidence_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/input"
)

func sameBits[L ~[]T, T float32 | float64](a, b L) bool {
	return slices.EqualFunc(a, b, func(x, y T) bool {
		return math.Float64bits(float64(x)) == math.Float64bits(float64(y)) || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	})
}

func TestAStoredSeriesKeepsEveryBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scale := math.Pow10(rapid.IntRange(0, 8).Draw(t, "decimals"))
		decimal := rapid.Map(rapid.Float64Range(-400, 400), func(n float64) float64 { return math.Round(n*scale) / scale })
		times := evidence.Times(rapid.SliceOf(rapid.SampledFrom([]*rapid.Generator[float64]{decimal, rapid.Float64()}).Draw(t, "kind")).Draw(t, "times"))
		times = append(times, math.Copysign(0, -1))
		var values, readValues evidence.Values
		for _, n := range times {
			values = append(values, float32(n))
		}
		var readTimes evidence.Times
		packed, _ := times.MarshalBinary()
		if err := readTimes.UnmarshalBinary(packed); err != nil || !sameBits(readTimes, times) {
			t.Fatalf("the times became %v, %v", readTimes, err)
		}
		packed, _ = values.MarshalBinary()
		plain, _ := binary.Append(nil, binary.LittleEndian, []float32(values))
		for _, stored := range [][]byte{packed, plain} {
			if err := readValues.UnmarshalBinary(stored); err != nil || !sameBits(readValues, values) || len(stored) > len(plain) {
				t.Fatalf("the values became %v in %d bytes, %v", readValues, len(stored), err)
			}
		}
	})
}

// wave is five seconds of one simulated axis, as JSON with three decimals.
func wave() []byte {
	var numbers []string
	for i := range 250 {
		numbers = append(numbers, fmt.Sprintf("%.3f", 2*math.Sin(float64(i)/30)+0.03*math.Sin(float64(i*i))))
	}
	return []byte("[" + strings.Join(numbers, ",") + "]")
}

func TestShortDecimalsTakeLittleRoom(t *testing.T) {
	var values evidence.Values
	if err := input.Unmarshal(wave(), &values); err != nil {
		t.Fatal(err)
	}
	if packed, _ := values.MarshalBinary(); len(packed) > 2*len(values) {
		t.Errorf("%d values take %d bytes", len(values), len(packed))
	}
}

func BenchmarkSeries(b *testing.B) {
	var values evidence.Values
	text := wave()
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			_ = input.Unmarshal(text, &values)
		}
	})
	b.Run("pack", func(b *testing.B) {
		for b.Loop() {
			_, _ = values.MarshalBinary()
		}
	})
}
