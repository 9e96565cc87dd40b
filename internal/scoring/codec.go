package scoring

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"time"
)

// codec writes values to a buffer or, when reading, fills them from it. A
// profile crosses it twice at every login, so it uses no reflection and reads
// samples in place. Writing never changes a value.
type codec struct {
	reading bool
	buf     []byte
	// words holds the strings met so far; a repeat is written as its index.
	words []string
	// broken is set once the input runs out or makes no sense.
	broken bool
}

func (c *codec) fail() { c.broken, c.buf = true, nil }

// number transcribes an unsigned varint.
func number[N ~uint8 | ~uint32 | ~uint64](c *codec, n *N) {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.buf)
	if size <= 0 || uint64(N(value)) != value {
		c.fail()
		return
	}
	*n, c.buf = N(value), c.buf[size:]
}

// bounded transcribes n, and reads no more than most.
func (c *codec) bounded(n, most int) int {
	value := uint64(n)
	number(c, &value)
	if c.reading && value > uint64(most) {
		c.fail()
		return 0
	}
	return int(value)
}

// maxListed bounds what damaged input can make the reader allocate.
const maxListed = 255

// list transcribes a list's length, and yields each item to be transcribed.
func list[T any](c *codec, items *[]T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if n := c.bounded(len(*items), maxListed); c.reading && n > 0 {
			*items = make([]T, n)
		}
		for i := range *items {
			if c.broken || !yield(&(*items)[i]) {
				return
			}
		}
	}
}

func (c *codec) flag(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if n = c.bounded(n, 1); c.reading {
		*b = n == 1
	}
}

func (c *codec) float(f *float32) {
	bits := math.Float32bits(*f)
	if number(c, &bits); c.reading {
		*f = math.Float32frombits(bits)
	}
}

// time transcribes a time as Unix seconds and nanoseconds, and reads it in UTC.
func (c *codec) time(t *time.Time) {
	seconds, nanos := uint64(t.Unix()), uint32(t.Nanosecond())
	number(c, &seconds)
	if number(c, &nanos); c.reading {
		*t = time.Unix(int64(seconds), int64(nanos)).UTC()
	}
}

func (c *codec) bytes(b *[]byte) {
	n := c.bounded(len(*b), len(c.buf))
	switch {
	case !c.reading:
		c.buf = append(c.buf, *b...)
	case n > len(c.buf):
		c.fail()
	case n > 0:
		*b, c.buf = c.buf[:n:n], c.buf[n:]
	}
}

// word transcribes a string: zero and its bytes the first time, and after that
// its place among the words, counted from one.
func (c *codec) word(s *string) {
	place := 0
	if !c.reading {
		place = slices.Index(c.words, *s) + 1
	}
	if place = c.bounded(place, len(c.words)); place == 0 {
		text := []byte(*s)
		c.bytes(&text)
		c.words = append(c.words, string(text))
		place = len(c.words)
	}
	if c.reading {
		*s = c.words[place-1]
	}
}
