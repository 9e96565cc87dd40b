// Package admission bounds the work that a node has in hand, so that overload
// ends in quick refusals and not in exhausted memory.
package admission

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// holderBytes is two of the largest bodies, so that one slow holder cannot fill a lane.
	holderBytes = 4 << 20
	// patience is how long a large body waits for room, which rides out a burst.
	patience = 500 * time.Millisecond
)

// Lane is the share of one kind of caller. Callers in one lane take nothing from another.
type Lane struct {
	requests, bytes *semaphore.Weighted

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
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if l.bytes.Acquire(ctx, bytes) != nil {
		l.charge(holder, -bytes)
		return nil
	}
	return func() {
		l.bytes.Release(bytes)
		l.charge(holder, -bytes)
	}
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
