// Package capture reads capture files: JSON Lines, plain or gzipped, with one
// recording on each line.
package capture

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/input"
)

// Capture is one line of a capture file.
type Capture struct {
	ID      string `json:"id,omitzero"`
	Subject string `json:"subject,omitzero"`
	// Session names the sitting in which the recording was made.
	Session string `json:"session,omitzero"`
	// Order is the recording's place among its subject's.
	Order    int                `json:"order,omitzero"`
	Time     time.Time          `json:"time,omitzero"`
	Labels   map[string]any     `json:"labels,omitzero"`
	Evidence *evidence.Evidence `json:"evidence"`
	// Claims lists the subjects that a probe is scored against.
	Claims   []string `json:"claims,omitzero"`
	Standing Standing `json:"-"`
}

// maxLineBytes is four times the most evidence that a verification may carry.
const maxLineBytes = 8 << 20

// gzipMagic starts every gzip stream (RFC 1952 section 2.3.1).
var gzipMagic = []byte{0x1f, 0x8b}

// line is a line that is not blank, with its number.
type line struct {
	number int
	text   []byte
}

// lines yields the lines of r. An error comes last, with the number of its line.
func lines(r io.Reader) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		buffered := bufio.NewReader(r)
		var source io.Reader = buffered
		if start, _ := buffered.Peek(len(gzipMagic)); bytes.Equal(start, gzipMagic) {
			unzipped, err := gzip.NewReader(buffered)
			if err != nil {
				yield(line{number: 1}, fmt.Errorf("the file cannot be read: %w", err))
				return
			}
			source = unzipped
		}
		scanner := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(nil, maxLineBytes)
		number := 1
		// After a failed read the scanner still hands over the torn last line.
		for ; scanner.Scan() && scanner.Err() == nil; number++ {
			if text := bytes.TrimSpace(scanner.Bytes()); len(text) > 0 && !yield(line{number, bytes.Clone(text)}, nil) {
				return
			}
		}
		switch err := scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(line{number: number}, fmt.Errorf("the line is longer than %d MiB", maxLineBytes>>20))
		case err != nil:
			yield(line{number: number}, fmt.Errorf("the file cannot be read from here on: %w", err))
		}
	}
}

func parse(text []byte) (*Capture, error) {
	var c Capture
	if err := input.Unmarshal(text, &c); err != nil {
		return nil, err
	}
	if c.Evidence == nil {
		return nil, errors.New("the line has no evidence")
	}
	if err := c.Evidence.Validate(); err != nil {
		return nil, err
	}
	return &c, nil
}
