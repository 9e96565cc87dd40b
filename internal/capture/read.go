package capture

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
)

// A batch is the lines that are held, and worked on side by side, at a time. It
// ends at either limit, since a small gzipped file can hold many huge lines.
const (
	batchLines = 64
	batchBytes = maxLineBytes
)

// Read passes each capture in r through work, on all processors, and then gives
// the results to emit in the file's order. It stops at the first error from any
// step, which it reports with the line's number.
func Read[T any](ctx context.Context, r io.Reader, work func(*Capture) (T, error), emit func(T) error) error {
	type job struct {
		line
		result T
		err    error
	}
	batch, held := make([]job, 0, batchLines), 0
	flush := func() error {
		var workers sync.WaitGroup
		stride := runtime.GOMAXPROCS(0)
		for first := range stride {
			workers.Go(func() {
				for i := first; i < len(batch); i += stride {
					var c *Capture
					j := &batch[i]
					if j.err == nil {
						c, j.err = parse(j.text)
					}
					if j.err == nil {
						j.result, j.err = work(c)
					}
				}
			})
		}
		workers.Wait()
		for _, j := range batch {
			if j.err == nil {
				j.err = emit(j.result)
			}
			if j.err != nil {
				return fmt.Errorf("line %d: %w", j.number, j.err)
			}
		}
		clear(batch)
		batch, held = batch[:0], 0
		return ctx.Err()
	}
	for l, err := range lines(r) {
		if batch, held = append(batch, job{line: l, err: err}), held+len(l.text); len(batch) == batchLines || held >= batchBytes {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// ReadFile is Read on the file at path, which its errors name.
func ReadFile[T any](ctx context.Context, path string, work func(*Capture) (T, error), emit func(T) error) error {
	return readFile(ctx, path, nil, work, emit)
}

func readFile[T any](ctx context.Context, path string, progress func(float64), work func(*Capture) (T, error), emit func(T) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := Read(ctx, &counter{Reader: file, size: info.Size(), progress: progress}, work, emit); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
