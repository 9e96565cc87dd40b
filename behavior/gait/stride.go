package gait

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

	"github.com/tacit/tacit/behavior/gait/walk"
)

const (
	// harmonics is how many multiples of the stride's frequency describe it.
	harmonics = 12
	// phases is how many points of a stride are read, and tried when aligning two.
	phases = 48
)

// wave is one channel of a stride: the weight of each harmonic's cosine and sine.
type wave [harmonics]complex128

// stride is one sensor's waves, in the walker's frame.
type stride [3]wave

// cosines and sines hold each harmonic at each phase.
var cosines, sines = func() (cos, sin [harmonics][phases]float64) {
	for k := range harmonics {
		for p := range phases {
			sin[k][p], cos[k][p] = math.Sincos(2 * math.Pi * float64((k+1)*p) / phases)
		}
	}
	return cos, sin
}()

// meanStride cuts a window into strides, aligns each with those before it, since
// no pace is quite even, and averages them. It returns a stride for each sensor.
func meanStride(w *walk.Window) []stride {
	sensors := []walk.Channels{w.Accel}
	if w.HasGyro() {
		sensors = append(sensors, w.Gyro)
	}
	length := w.StrideMS / walk.FrameMS
	spare := float64(len(w.Accel[0])-1) - length
	count := int(math.Ceil(spare/length)) + 1
	mean, one := make([]stride, len(sensors)), make([]stride, len(sensors))
	for i := range count {
		for s, channels := range sensors {
			for axis, x := range channels {
				one[s][axis] = analyse(x, spare*float64(i)/float64(count-1), length)
			}
		}
		var cross wave
		for axis := range 3 {
			cross.addProduct(&mean[0][axis], &one[0][axis])
		}
		turns := delay(cross.peak())
		for s := range one {
			for axis := range 3 {
				for k, c := range one[s][axis] {
					mean[s][axis][k] += c * turns[k] * complex(1/float64(count), 0)
				}
			}
		}
	}
	return mean
}

// analyse returns the harmonics of length frames of x, from a frame that need not be whole.
func analyse(x []float64, from, length float64) (w wave) {
	var points [phases]float64
	for p := range points {
		points[p] = between(x, from+length*float64(p)/phases)
	}
	for k := range w {
		w[k] = complex(floats.Dot(points[:], cosines[k][:])*2/phases, floats.Dot(points[:], sines[k][:])*2/phases)
	}
	return w
}

// between interpolates x at a place before its last frame.
func between(x []float64, at float64) float64 {
	i := int(at)
	return x[i] + (at-float64(i))*(x[i+1]-x[i])
}

// addProduct adds the cross-spectrum of a and b: the wave whose value at each
// phase is their correlation when b is delayed by that much.
func (w *wave) addProduct(a, b *wave) {
	for k := range w {
		w[k] += a[k] * cmplx.Conj(b[k])
	}
}

// values returns the wave at each phase. A cosine is even and a sine odd, and half a
// stride on, the odd harmonics change sign, so a quarter of the stride gives the rest.
func (w *wave) values() (x [phases]float64) {
	const half = phases / 2
	for p := range phases/4 + 1 {
		var oddCos, oddSin, evenCos, evenSin float64
		for k := 0; k < harmonics; k += 2 {
			oddCos, oddSin = oddCos+real(w[k])*cosines[k][p], oddSin+imag(w[k])*sines[k][p]
			evenCos, evenSin = evenCos+real(w[k+1])*cosines[k+1][p], evenSin+imag(w[k+1])*sines[k+1][p]
		}
		x[p], x[(phases-p)%phases] = evenCos+oddCos+evenSin+oddSin, evenCos+oddCos-evenSin-oddSin
		x[half+p], x[half-p] = evenCos-oddCos+evenSin-oddSin, evenCos-oddCos-evenSin+oddSin
	}
	return x
}

// peak returns the phase at which the wave is highest.
func (w *wave) peak() float64 {
	x := w.values()
	return highest(&x)
}

// highest returns the phase, which need not be whole, of a cycle's highest value.
func highest(x *[phases]float64) float64 {
	p := floats.MaxIdx(x[:])
	offset, _ := walk.Vertex(x[(p+phases-1)%phases], x[p], x[(p+1)%phases])
	return float64(p) + offset
}

// delay returns what each harmonic is multiplied by to delay a wave by a phase.
func delay(phase float64) (turns wave) {
	turns[0] = cmplx.Rect(1, 2*math.Pi*phase/phases)
	for k := 1; k < harmonics; k++ {
		turns[k] = turns[k-1] * turns[0]
	}
	return turns
}

// dot is the sum of the products of two waves' weights.
func (w *wave) dot(other *wave) (sum float64) {
	for k := range w {
		sum += real(w[k])*real(other[k]) + imag(w[k])*imag(other[k])
	}
	return sum
}

func size(c complex128) float64 { return math.Sqrt(real(c)*real(c) + imag(c)*imag(c)) }
