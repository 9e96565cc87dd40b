package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
)

// writer runs every change on one connection, and commits together whatever has
// queued, so that many logins share one flush to disk.
type writer struct {
	tx      *Tx
	jobs    chan *job
	stopped chan struct{}
	// closing is held for reading by whoever is adding a job.
	closing sync.RWMutex
	closed  bool
}

type job struct {
	change func(*Tx) error
	err    error
	done   chan struct{}
}

// largestBatch bounds how long the first change of a batch waits for the last.
const largestBatch = 128

var errClosed = errors.New("the store is closed")

func startWriter(tx *Tx) *writer {
	w := &writer{tx: tx, jobs: make(chan *job, 8*largestBatch), stopped: make(chan struct{})}
	go func() {
		defer close(w.stopped)
		batch := make([]*job, 0, largestBatch)
		for first := range w.jobs {
			for batch = append(batch[:0], first); len(batch) < largestBatch && len(w.jobs) > 0; {
				batch = append(batch, <-w.jobs)
			}
			w.commit(batch)
		}
	}()
	return w
}

// submit waits for a queued change even if ctx ends, since it may yet commit.
func (w *writer) submit(ctx context.Context, change func(*Tx) error) error {
	j := &job{change: change, done: make(chan struct{})}
	if err := w.enqueue(ctx, j); err != nil {
		return err
	}
	<-j.done
	return j.err
}

func (w *writer) enqueue(ctx context.Context, j *job) error {
	w.closing.RLock()
	defer w.closing.RUnlock()
	if w.closed {
		return errClosed
	}
	select {
	case w.jobs <- j:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) stop() error {
	w.closing.Lock()
	w.closed = true
	close(w.jobs)
	w.closing.Unlock()
	<-w.stopped
	return w.tx.close()
}

// commit needs no savepoints. A change that fails before it writes, as refusals
// do, leaves nothing to undo; one that fails later costs the others a second run.
func (w *writer) commit(batch []*job) {
	for len(batch) > 0 {
		if err := w.tx.exec("BEGIN IMMEDIATE"); err != nil {
			finish(batch, err)
			return
		}
		clear(w.tx.tallied)
		spoilt := slices.IndexFunc(batch, w.spoils)
		if spoilt < 0 {
			err := w.tx.logTallies()
			if err == nil {
				err = w.tx.exec("COMMIT")
			}
			if err != nil {
				_ = w.tx.exec("ROLLBACK") // SQLite may have done so already
			}
			finish(batch, err)
			return
		}
		_ = w.tx.exec("ROLLBACK")
		finish(batch[spoilt:spoilt+1], nil)
		batch = slices.Delete(batch, spoilt, spoilt+1)
	}
}

// spoils runs a change and reports whether the transaction must be undone.
func (w *writer) spoils(j *job) (spoilt bool) {
	defer func() {
		if cause := recover(); cause != nil {
			j.err, spoilt = fmt.Errorf("panic: %v\n%s", cause, debug.Stack()), true
		}
	}()
	w.tx.touched = false
	j.err = j.change(w.tx)
	return j.err != nil && w.tx.touched
}

// finish puts a failed commit ahead of a refusal, which may rest on what was lost.
func finish(batch []*job, err error) {
	for _, j := range batch {
		j.err = cmp.Or(err, j.err)
		close(j.done)
	}
}
