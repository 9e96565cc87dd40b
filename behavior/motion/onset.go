package motion

import "slices"

const (
	// SmoothRadius makes [Series.Smooth] span 100 ms, which keeps an arm's
	// movement and drops tremor and the knock of a finger.
	SmoothRadius = 2
	// floorQuantile is the share of a trace taken to be at rest.
	floorQuantile = 0.1
	// onsetShare is how far from the noise floor to the peak the activity must
	// rise to count as part of the movement.
	onsetShare = 0.1
	// noiseReach is how far above its floor, in floors, white noise strays. The
	// threshold clears that too, up to loudestNoise in rad/s, since a trace with
	// no rest in it has movement for a floor.
	noiseReach   = 2
	loudestNoise = 0.25
	// pauseFrames is the longest lull within one movement: 1.5 s, enough for a
	// glance at a notification between raising and lowering.
	pauseFrames = 1500 / StepMS
)

// Activity is how fast a device is moving at each frame, in rad/s.
type Activity []float32

// MeasureActivity combines smoothed series of one length; gyro may be nil. The
// accelerometer counts as the rate at which gravity would have to turn to
// explain its change, so the figure means the same without a gyroscope.
func MeasureActivity(accel, gyro Series) Activity {
	const perSecond = 1000 / (2 * StepMS * Gravity)
	last := len(accel) - 1
	rates := make([]float32, len(accel))
	for i := range rates {
		after, before := &accel[min(i+1, last)], &accel[max(i-1, 0)]
		rates[i] = length(after[0]-before[0], after[1]-before[1], after[2]-before[2]) * perSecond
		if gyro != nil {
			rates[i] = (rates[i] + length(gyro[i][0], gyro[i][1], gyro[i][2])) / 2
		}
	}
	activity := make(Activity, len(rates))
	for i := range activity {
		window := rates[max(0, i-SmoothRadius) : min(i+SmoothRadius, last)+1]
		var sum float32
		for _, rate := range window {
			sum += rate
		}
		activity[i] = sum / float32(len(window))
	}
	return activity
}

// Floor returns the trace's own noise floor. The trace must not be empty.
func (a Activity) Floor() float32 {
	// Smoothing makes neighbouring frames alike, so one per window is enough.
	levels := make([]float32, 0, 64)
	for i := 0; i < len(a); i += 2*SmoothRadius + 1 {
		levels = append(levels, a[i])
	}
	slices.Sort(levels)
	return levels[int(floorQuantile*float64(len(levels)))]
}

// Movement is a burst of activity.
type Movement struct {
	// Onset is its first frame, and End is the frame after its last.
	Onset, End int
	// Peak is its highest activity in rad/s.
	Peak float32
}

// Strongest finds the peak of a trace that is not empty, and walks from it both
// ways until the trace has settled near floor.
func (a Activity) Strongest(floor float32) Movement { return a.Burst(floor, pauseFrames) }

// Burst is [Activity.Strongest] for a movement whose lulls last less than so many frames.
func (a Activity) Burst(floor float32, lull int) Movement {
	peak := 0
	for i := range a {
		if a[i] > a[peak] {
			peak = i
		}
	}
	threshold := floor + max(onsetShare*(a[peak]-floor), min(noiseReach*floor, loudestNoise))
	walk := func(step int) int {
		edge := peak
		for i := peak; i >= 0 && i < len(a) && (i-edge)*step <= lull; i += step {
			if a[i] > threshold {
				edge = i
			}
		}
		return edge
	}
	return Movement{Onset: walk(-1), End: walk(+1) + 1, Peak: a[peak]}
}
