package evidence

import (
	"bytes"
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
	for len(body) > 0 {
		n, rest, ok := cutNumber(body)
		if !ok || math.IsInf(float64(T(n)), 0) {
			return nil, &input.Error{Field: input.Index("", len(numbers)), Problem: "must be a finite number", Malformed: true}
		}
		numbers, body = append(numbers, T(n)), rest
	}
	return numbers, nil
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

// cutNumber reads the first of a well-formed JSON array's elements. A short
// decimal, as sensors give, is an exact integer over an exact power of ten, so
// one division rounds it just as strconv would, in a third of the time.
func cutNumber(elements []byte) (n float64, rest []byte, ok bool) {
	negative := 0
	if elements[0] == '-' {
		negative = 1
	}
	whole, end := addDigits(0, elements, negative)
	decimals := 0
	if point := end; point < len(elements) && elements[point] == '.' {
		whole, end = addDigits(whole, elements, point+1)
		decimals = end - point - 1
	}
	if end <= exactDigits && (end == len(elements) || elements[end] == ',') {
		return float64(whole) / (float64(1-2*negative) * math.Pow10(decimals)), elements[min(end+1, len(elements)):], true
	}
	text, rest, _ := bytes.Cut(elements, []byte{','})
	n, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64)
	return n, rest, err == nil
}

// addDigits extends a number by the digits that start at text[i], and says where they end.
func addDigits(whole int64, text []byte, i int) (_ int64, end int) {
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		whole = 10*whole + int64(text[i]-'0')
	}
	return whole, i
}
