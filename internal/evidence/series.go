package evidence

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/input"
)

// Times is a series of times in milliseconds.
type Times []float64

// Values is a series of readings.
type Values []float32

// UnmarshalJSONFrom reads an array of numbers.
func (t *Times) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	*t, err = readNumbers[float64](dec)
	return err
}

// UnmarshalJSONFrom reads an array of numbers.
func (v *Values) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	*v, err = readNumbers[float32](dec)
	return err
}

// readNumbers differs from the general decoder in refusing a null element,
// which would otherwise be read as a reading of zero.
func readNumbers[T float32 | float64](dec *jsontext.Decoder) ([]T, error) {
	array, err := dec.ReadValue()
	if err != nil || array.Kind() == 'n' {
		return nil, err
	}
	if array.Kind() != '[' {
		return nil, &input.Error{Problem: "must be an array of numbers", Malformed: true}
	}
	body := bytes.TrimSpace(array[1 : len(array)-1])
	if len(body) == 0 {
		return []T{}, nil
	}
	numbers := make([]T, 0, bytes.Count(body, []byte{','})+1)
	for text := range bytes.SplitSeq(body, []byte{','}) {
		n, ok := parseNumber(text)
		if !ok || math.IsInf(float64(T(n)), 0) {
			return nil, &input.Error{Field: input.Index("", len(numbers)), Problem: "must be a finite number", Malformed: true}
		}
		numbers = append(numbers, T(n))
	}
	return numbers, nil
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

// parseNumber reads one element of a well-formed JSON array. A short decimal,
// as sensors give, is an exact integer over an exact power of ten, so one
// division rounds it just as strconv would, in a third of the time.
func parseNumber(text []byte) (float64, bool) {
	var (
		whole   int64
		divisor = 1.0
		pointAt = len(text) - 1
		short   = len(text) <= exactDigits
	)
	for i := 0; short && i < len(text); i++ {
		switch c := text[i]; {
		case c >= '0' && c <= '9':
			whole = 10*whole + int64(c-'0')
		case c == '.':
			pointAt = i
		case c == '-':
			divisor = -1
		default:
			short = false
		}
	}
	if short {
		return float64(whole) / (divisor * math.Pow10(len(text)-1-pointAt)), true
	}
	n, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64)
	return n, err == nil
}

var errSeriesLength = errors.New("stored series is cut short")

// MarshalBinary packs the series as little-endian IEEE 754 numbers, for storage.
func (t Times) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []float64(t))
}

// MarshalBinary packs the series as little-endian IEEE 754 numbers, for storage.
func (v Values) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []float32(v))
}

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

func unpack[T float32 | float64](data []byte) ([]T, error) {
	size := binary.Size(T(0))
	if len(data)%size != 0 {
		return nil, errSeriesLength
	}
	numbers := make([]T, len(data)/size)
	_, err := binary.Decode(data, binary.LittleEndian, numbers)
	return numbers, err
}
