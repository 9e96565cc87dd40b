package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tacit/tacit/internal/database"
)

// writers run every change. Each commits together whatever has queued, so that
// many logins share one flush to disk.
type writers struct {
	store   *Store
	jobs    chan *job
	running sync.WaitGroup
	// closing is held for reading by whoever is adding a job.
	closing sync.RWMutex
	closed  bool
}

type job struct {
	change func(*Tx) error
	// scope is nil for a change that may touch anything.
	scope *Scope
	// taken is set by the writer that runs the job, or by its caller on giving up.
	taken atomic.Bool
	err   error
	done  chan struct{}
}

// largestBatch bounds how long the first change of a batch waits for the last.
const largestBatch = 128

var (
	errClosed  = errors.New("the store is closed")
	errBacklog = fmt.Errorf("%w: too many changes are waiting for it", ErrUnavailable)
)

func startWriters(s *Store) *writers {
	w, count := &writers{store: s, jobs: make(chan *job, 32*largestBatch)}, 1
	if s.db.Concurrent() {
		count = database.Writers()
	}
	for range count {
		w.running.Go((&writer{writers: w}).run)
	}
	return w
}

// writer is one of the writers.
type writer struct {
	*writers
	// rows is what its last transaction left in the cache.
	rows rowCache
}

// busyGap is the least time between commits under load. Each costs as much CPU as a login, however few changes share it.
const busyGap = 2 * time.Millisecond

func (w *writer) run() {
	batch := make([]*job, 0, largestBatch)
	var next time.Time
	for first := range w.jobs {
		if len(w.jobs) < largestBatch {
			time.Sleep(time.Until(next))
		}
		if batch = w.gather(batch[:0], first); len(batch) > 2 {
			next = time.Now().Add(busyGap)
		}
		w.commit(batch)
		clear(batch)
	}
}

// gather makes a batch of the jobs that are waiting.
func (w *writers) gather(batch []*job, next *job) []*job {
	for next != nil {
		if next.taken.CompareAndSwap(false, true) {
			batch = append(batch, next)
		}
		if next = nil; len(batch) < largestBatch {
			select {
			case next = <-w.jobs:
			default:
			}
		}
	}
	return batch
}

// submit gives up on a job that no writer takes in time. Once one has, it waits
// even if ctx ends, since the change may yet commit.
func (w *writers) submit(ctx context.Context, j *job) error {
	j.done = make(chan struct{})
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := w.enqueue(j); err != nil {
		return err
	}
	patience := time.NewTimer(database.Patience)
	defer patience.Stop()
	select {
	case <-j.done:
	case <-patience.C:
		if j.taken.CompareAndSwap(false, true) {
			return errBacklog
		}
		<-j.done
	}
	return j.err
}

func (w *writers) enqueue(j *job) error {
	w.closing.RLock()
	defer w.closing.RUnlock()
	if w.closed {
		return errClosed
	}
	select {
	case w.jobs <- j:
		return nil
	default:
		return errBacklog
	}
}

func (w *writers) stop() {
	w.closing.Lock()
	w.closed = true
	close(w.jobs)
	w.closing.Unlock()
	w.running.Wait()
}

// commit needs no savepoints. A change that fails before it writes, as refusals
// do, leaves nothing to undo; one that fails later costs the others a second run.
func (w *writer) commit(batch []*job) {
	for len(batch) > 0 {
		switch spoilt, err := w.try(batch); {
		case errors.Is(err, errStrayed):
			batch[0].scope = nil
		case err != nil && len(batch) > 1 && !errors.Is(err, ErrUnavailable):
			// A statement may fail long after it was queued, so nobody knows whose it was.
			for i := range batch {
				w.commit(batch[i : i+1])
			}
			return
		case err != nil || spoilt < 0:
			finish(batch, err)
			return
		default:
			finish(batch[spoilt:spoilt+1], nil)
			batch = slices.Delete(batch, spoilt, spoilt+1)
		}
	}
}

// try commits a batch, unless the database fails or one of the jobs spoils it. It returns that job's index, or -1.
func (w *writer) try(batch []*job) (spoilt int, err error) {
	conn, err := w.store.db.Begin(context.Background(), database.Write)
	if err != nil {
		return -1, err
	}
	tx := &Tx{store: w.store, conn: conn, tallied: tallies{}}
	if conn.Undisturbed() {
		tx.rows = w.rows
	}
	w.rows = rowCache{}
	if spoilt = -1; tx.lockFor(batch) == nil {
		spoilt = slices.IndexFunc(batch, tx.spoiltBy)
	}
	if spoilt < 0 {
		for _, t := range cachedTables {
			tx.writeBack(t)
		}
		if tx.logTallies(); tx.broken == nil {
			if err = conn.Commit(); err == nil {
				w.rows = tx.rows.trimmed()
			}
			return -1, err
		}
	}
	conn.Rollback()
	return spoilt, tx.broken
}

func (tx *Tx) lockFor(batch []*job) error {
	if !tx.store.db.Concurrent() {
		return nil
	}
	scopes := make([]*Scope, len(batch))
	for i, j := range batch {
		if scopes[i] = j.scope; j.scope == nil {
			return tx.queue(database.LockAll)
		}
	}
	return tx.lock(scopes)
}

// spoiltBy runs a change and reports whether the transaction must be undone.
func (tx *Tx) spoiltBy(j *job) (spoilt bool) {
	defer func() {
		if cause := recover(); cause != nil {
			j.err, spoilt = fmt.Errorf("panic: %v\n%s", cause, debug.Stack()), true
		}
	}()
	tx.touched = false
	j.err = j.change(tx)
	return j.err != nil && tx.touched || tx.broken != nil
}

// finish puts a failed commit ahead of a refusal, which may rest on what was lost.
func finish(batch []*job, err error) {
	for _, j := range batch {
		j.err = cmp.Or(err, j.err)
		close(j.done)
	}
}
