// Package admission bounds the work that a node has in hand, so that overload
// ends in quick refusals and not in exhausted memory.
package admission

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// holderBytes is two of the largest bodies, so that one slow holder cannot fill a lane.
	holderBytes = 4 << 20
	// tenure is how long a body that is still arriving keeps its room, if another waits for it.
	tenure = time.Second
	// patience is how long a large body waits for room. It outlasts any that has stalled.
	patience = 3 * tenure / 2
)

// Lane is the share of one kind of caller. Callers in one lane take nothing from another.
type Lane struct {
	requests, bytes *semaphore.Weighted
	waiting         atomic.Int64

	mu   sync.Mutex
	held map[string]int64
}

// NewLane returns a lane with room for so many requests, and so many bytes of large bodies, at once.
func NewLane(requests int, bytes int64) *Lane {
	return &Lane{requests: semaphore.NewWeighted(int64(requests)), bytes: semaphore.NewWeighted(bytes), held: map[string]int64{}}
}

// Enter takes a request's place, if there is one now. Leave gives it back.
func (l *Lane) Enter() bool { return l.requests.TryAcquire(1) }

// Leave undoes a successful Enter.
func (l *Lane) Leave() { l.requests.Release(1) }

// Reserve takes room for a body, and returns what gives it back, or nil if there
// is none. A holder other than "" may have only a part of the lane.
func (l *Lane) Reserve(ctx context.Context, holder string, bytes int64) (release func()) {
	if !l.charge(holder, bytes) {
		return nil
	}
	if !l.bytes.TryAcquire(bytes) && !l.await(ctx, bytes) {
		l.charge(holder, -bytes)
		return nil
	}
	return func() {
		l.bytes.Release(bytes)
		l.charge(holder, -bytes)
	}
}

func (l *Lane) await(ctx context.Context, bytes int64) bool {
	l.waiting.Add(1)
	defer l.waiting.Add(-1)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return l.bytes.Acquire(ctx, bytes) == nil
}

// Hurry runs receive, which reads a body that has room. If that takes long while others wait, it
// calls cut, so that stalled uploads cannot shut a lane. It reports whether it did.
func (l *Lane) Hurry(receive, cut func()) bool {
	received, wasCut := make(chan struct{}), make(chan bool)
	go func() {
		for wait := tenure; ; wait = tenure / 10 {
			select {
			case <-received:
				wasCut <- false
				return
			case <-time.After(wait):
			}
			if l.waiting.Load() > 0 {
				cut()
				wasCut <- true
				return
			}
		}
	}()
	receive()
	close(received)
	return <-wasCut
}

// charge changes what a holder has, unless that would be too much.
func (l *Lane) charge(holder string, bytes int64) bool {
	if holder == "" {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch total := l.held[holder] + bytes; {
	case total > holderBytes:
		return false
	case total == 0:
		delete(l.held, holder)
	default:
		l.held[holder] = total
	}
	return true
}
