package pickup

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tacit/tacit/behavior/motion"
)

// fingerprint is the jerk, the slope of the accelerometer, over the busiest
// 2.56 s of a pickup. Jerk has no offset and is stored at full scale, so adding
// to a recording or multiplying it changes nothing. It leaves out the gyroscope,
// so that dropping that sensor does not disguise a replay.
//
//	byte 0      the format, 1
//	bytes 1, 2  the first frame that was recorded, and the one after the last
//	byte 3      the share of the jerk's energy that may be noise, in 1/4000
//	then for each axis, two little-endian uint64s with a bit for each frame that
//	rises steeply and each that falls steeply, and 64 frames as int8s
type fingerprint [printBytes]byte

const (
	printFormat = 1
	printFrames = 64
	// printStride makes a fingerprint's frames 40 ms apart.
	printStride      = 2
	printHeaderBytes = 4
	maskBytes        = 8
	printAxisBytes   = 2*maskBytes + printFrames
	printBytes       = printHeaderBytes + 3*printAxisBytes
	// printRadius smooths over 140 ms. With a pass of 100 ms before and after, it
	// leaves little of any added noise, and nothing too quick for frames 40 ms apart.
	printRadius = 3
	// blurFrames is how far in from the end of a recording smoothing distorts it
	// by more than 1%.
	blurFrames = 6
	// fewestFrames is what the shortest pickup leaves, so that each has a fingerprint.
	fewestFrames = (shortestMS/motion.StepMS - 2*blurFrames) / printStride
	// steepShare, of the root mean square jerk, is a slope that a little noise
	// cannot reverse.
	steepShare = 0.5
	// noiseGain turns the median squared second difference of white noise into the
	// energy that it adds to a frame of jerk: 0.015 from the filters' gains at
	// 50 Hz, and 60% more, since one short stretch of noise can be that much louder.
	noiseGain = 0.024
	noiseUnit = 1.0 / 4000
)

func (l *lift) fingerprint() *fingerprint {
	smooth := l.accel.Smooth(printRadius).Smooth(motion.SmoothRadius)
	jerk := func(i int) motion.Vec { return smooth[i+1].Sub(smooth[i-1]) }
	recorded := func(i int) bool { return i >= blurFrames && i < len(smooth)-blurFrames }

	// The centre of the jerk's energy hardly moves when a recording is disguised.
	var energy, moment float32
	for i, to := l.window(); i < to; i++ {
		if recorded(i) {
			j := jerk(i)
			energy, moment = energy+j.Dot(j), moment+j.Dot(j)*float32(i)
		}
	}
	if energy == 0 {
		return nil
	}
	start := int(moment/energy) - printStride*printFrames/2

	var frames [printFrames]motion.Vec
	first, end, roughness := printFrames, 0, make([]float32, 0, printFrames)
	for k := range frames {
		if i := start + printStride*k; recorded(i) {
			frames[k], first, end = jerk(i), min(first, k), k+1
			bend := l.raw[i-1].Add(l.raw[i+1]).Sub(l.raw[i].Scale(2))
			roughness = append(roughness, bend.Dot(bend))
		}
	}
	if end-first < fewestFrames {
		return nil
	}
	slices.Sort(roughness)
	return quantise(&frames, first, end, noiseGain*roughness[len(roughness)/2])
}

func quantise(frames *[printFrames]motion.Vec, first, end int, noise float32) *fingerprint {
	var peak, energy float32
	for _, v := range frames {
		peak, energy = max(peak, v[0], -v[0], v[1], -v[1], v[2], -v[2]), energy+v.Dot(v)
	}
	if energy == 0 {
		return nil
	}
	perFrame := energy / float32(end-first)
	steep := steepShare * sqrt(perFrame/3)
	f := &fingerprint{printFormat, byte(first), byte(end), byte(min(noise/perFrame/noiseUnit, math.MaxUint8))}
	for axis := range 3 {
		var rises, falls uint64
		for k := range frames {
			v := frames[k][axis]
			f.levels(axis)[k] = byte(int8(math.RoundToEven(float64(v / peak * math.MaxInt8))))
			if v > steep {
				rises |= 1 << k
			} else if v < -steep {
				falls |= 1 << k
			}
		}
		binary.LittleEndian.PutUint64(f.axis(axis), rises)
		binary.LittleEndian.PutUint64(f.axis(axis)[maskBytes:], falls)
	}
	return f
}

// parseFingerprint returns nil for bytes that are not a fingerprint.
func parseFingerprint(data []byte) *fingerprint {
	if len(data) != printBytes || data[0] != printFormat || data[2] > printFrames || data[1] >= data[2] {
		return nil
	}
	return (*fingerprint)(data)
}

func (f *fingerprint) span() (first, end int) { return int(f[1]), int(f[2]) }

func (f *fingerprint) noise() float32 { return float32(f[3]) * noiseUnit }

func (f *fingerprint) axis(axis int) []byte { return f[printHeaderBytes+axis*printAxisBytes:] }

func (f *fingerprint) levels(axis int) *[printFrames]byte {
	return (*[printFrames]byte)(f.axis(axis)[2*maskBytes:])
}

func (f *fingerprint) slopes() (rises, falls [3]uint64) {
	for axis := range 3 {
		rises[axis] = binary.LittleEndian.Uint64(f.axis(axis))
		falls[axis] = binary.LittleEndian.Uint64(f.axis(axis)[maskBytes:])
	}
	return rises, falls
}
