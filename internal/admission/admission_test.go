package admission

import (
	"testing"
	"testing/synctest"
	"time"
)

const laneBytes = 2 * holderBytes

func TestABodyWaitsBrieflyForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lane := NewLane(1, laneBytes)
		release, began := lane.Reserve(t.Context(), "", laneBytes), time.Now()
		if lane.Reserve(t.Context(), "phone", 1) != nil || time.Since(began) != patience || len(lane.held) > 0 {
			t.Fatalf("a full lane answered after %v, and holds %v", time.Since(began), lane.held)
		}
		time.AfterFunc(patience/2, release)
		if lane.Reserve(t.Context(), "", laneBytes) == nil {
			t.Error("room that came in time was not taken")
		}
	})
}

func TestOneHolderCannotFillALane(t *testing.T) {
	lane := NewLane(1, laneBytes)
	release := lane.Reserve(t.Context(), "slow", holderBytes)
	if lane.Reserve(t.Context(), "slow", 1) != nil || lane.Reserve(t.Context(), "other", holderBytes) == nil {
		t.Error("the holder's share was not kept to")
	}
	if release(); lane.Reserve(t.Context(), "slow", holderBytes) == nil {
		t.Error("the share did not come back")
	}
}

func TestAStalledBodyGivesWayOnlyToOneThatWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lane, cut := NewLane(1, 10), make(chan struct{})
		go func() {
			defer lane.Reserve(t.Context(), "", 10)()
			if !lane.Hurry(func() { <-cut }, func() { close(cut) }) {
				t.Error("it was cut without being told")
			}
		}()
		time.Sleep(time.Minute)
		select {
		case <-cut:
			t.Fatal("it was cut though nobody waited")
		default:
		}
		if lane.Reserve(t.Context(), "", 1) == nil {
			t.Error("the stalled body kept its room")
		}
	})
}
