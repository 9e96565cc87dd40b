package capture

import (
	"context"
	"io"
)

// Watched is a capture file that tells Progress what share of it has been read.
type Watched struct {
	File
	Progress func(share float64)
}

// Each reads the file.
func (w Watched) Each(ctx context.Context, work func(*Capture) (func() error, error)) error {
	return readFile(ctx, string(w.File), w.Progress, work, func(emit func() error) error { return emit() })
}

// counter reports how far a reader has come.
type counter struct {
	io.Reader
	read, size int64
	progress   func(share float64)
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if c.read += int64(n); c.progress != nil && c.size > 0 {
		c.progress(min(1, float64(c.read)/float64(c.size)))
	}
	return n, err
}
