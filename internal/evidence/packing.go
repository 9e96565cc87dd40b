package evidence

import (
	"encoding/binary"
	"errors"
	"math"
)

// A series is stored without loss in one of two forms, told apart by length.
//
// The plain form is little-endian IEEE 754 numbers, so its length is even.
//
// The decimal form holds numbers that were written with few decimals, in about a
// quarter of the room. Its first byte is the number of decimals. Then comes a
// varint for each number: how far its level is from the one before. A level counts
// units of the last decimal, and is complemented for a negative number, so that
// -0 has one. A last byte of filler, which no varint can end with, makes the length odd.
const (
	maxDecimals = 6
	// maxLevel keeps a level exact in a float64.
	maxLevel = 1 << 53
	filler   = 0x80
)

var errStoredSeries = errors.New("stored series is damaged")

// MarshalBinary packs the series for storage.
func (t Times) MarshalBinary() ([]byte, error) { return pack([]float64(t)) }

// MarshalBinary packs the series for storage.
func (v Values) MarshalBinary() ([]byte, error) { return pack([]float32(v)) }

// UnmarshalBinary reverses MarshalBinary.
func (t *Times) UnmarshalBinary(data []byte) (err error) {
	*t, err = unpack[float64](data)
	return err
}

// UnmarshalBinary reverses MarshalBinary.
func (v *Values) UnmarshalBinary(data []byte) (err error) {
	*v, err = unpack[float32](data)
	return err
}

func pack[T float32 | float64](numbers []T) ([]byte, error) {
	room, plainBytes := make([]byte, 0, 2*len(numbers)+2), len(numbers)*binary.Size(T(0))
	for decimals := range maxDecimals + 1 {
		if data, exact := appendDecimal(room, numbers, decimals); exact && len(data) < plainBytes {
			return data, nil
		}
	}
	return binary.Append(room, binary.LittleEndian, numbers)
}

func appendDecimal[T float32 | float64](data []byte, numbers []T, decimals int) (_ []byte, exact bool) {
	data = append(data, byte(decimals))
	scale, last := math.Pow10(decimals), int64(0)
	for _, n := range numbers {
		size := math.Abs(float64(n))
		level := int64(size*scale + 0.5)
		if size*scale >= maxLevel || T(float64(level)/scale) != T(size) {
			return nil, false
		}
		level ^= int64(math.Float64bits(float64(n))) >> 63 // all ones if n is negative
		data, last = binary.AppendVarint(data, level-last), level
	}
	if len(data)%2 == 0 {
		data = append(data, filler)
	}
	return data, true
}

func unpack[T float32 | float64](data []byte) ([]T, error) {
	if len(data)%2 == 1 {
		return unpackDecimal[T](data[0], data[1:])
	}
	size := binary.Size(T(0))
	if len(data)%size != 0 {
		return nil, errStoredSeries
	}
	numbers := make([]T, len(data)/size)
	_, err := binary.Decode(data, binary.LittleEndian, numbers)
	return numbers, err
}

func unpackDecimal[T float32 | float64](decimals byte, steps []byte) ([]T, error) {
	if decimals > maxDecimals || len(steps) == 0 {
		return nil, errStoredSeries
	}
	if steps[len(steps)-1] == filler {
		steps = steps[:len(steps)-1]
	}
	numbers := make([]T, 0, len(steps))
	scale, level := math.Pow10(int(decimals)), int64(0)
	for len(steps) > 0 {
		step, size := binary.Varint(steps)
		if size <= 0 {
			return nil, errStoredSeries
		}
		if level, steps = level+step, steps[size:]; level < 0 {
			numbers = append(numbers, -T(float64(^level)/scale))
		} else {
			numbers = append(numbers, T(float64(level)/scale))
		}
	}
	return numbers, nil
}
