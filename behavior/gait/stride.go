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

// meanStride cuts a window into strides, aligns each with the most typical, since no
// pace is quite even, and averages them. One that is unlike the rest, as at a turn or
// a gesture, counts for little. It returns a stride for each sensor.
func meanStride(w *walk.Window) []stride {
	cuts := cutStrides(w)
	weights := typicality(cuts)
	typical, mean := &cuts[floats.MaxIdx(weights)][0], make([]stride, len(cuts[0]))
	for i, cut := range cuts {
		turns, _ := typical.fit(&cut[0])
		for sensor := range cut {
			for axis := range 3 {
				for k, c := range cut[sensor][axis] {
					mean[sensor][axis][k] += c * turns[k] * complex(weights[i], 0)
				}
			}
		}
	}
	return mean
}

// cutStrides returns each sensor's stride at even steps through a window, at most
// half a stride apart.
func cutStrides(w *walk.Window) [][]stride {
	sensors := []walk.Channels{w.Accel}
	if w.HasGyro() {
		sensors = append(sensors, w.Gyro)
	}
	length := w.StrideMS / walk.FrameMS
	spare := float64(len(w.Accel[0])-1) - length
	cuts := make([][]stride, int(math.Ceil(2*spare/length))+1)
	for i := range cuts {
		cuts[i] = make([]stride, len(sensors))
		for sensor, channels := range sensors {
			for axis, x := range channels {
				cuts[i][sensor][axis] = analyse(x, spare*float64(i)/float64(len(cuts)-1), length)
			}
		}
	}
	return cuts
}

// typicality weighs each cut by how well its acceleration correlates with that of
// the others. The weights add up to one.
func typicality(cuts [][]stride) []float64 {
	// sharpness gives a cut that correlates 16% less half the weight.
	const sharpness = 4
	weights := make([]float64, len(cuts))
	for i := range cuts {
		for j := range i {
			_, correlation := cuts[i][0].fit(&cuts[j][0])
			weights[i], weights[j] = weights[i]+correlation, weights[j]+correlation
		}
	}
	for i, sum := range weights {
		weights[i] = math.Pow(sum, sharpness) + math.SmallestNonzeroFloat32
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}

// fit returns the delay at which another stride best fits this one, and their
// correlation at that delay.
func (s *stride) fit(other *stride) (turns wave, correlation float64) {
	var cross wave
	var energy, otherEnergy float64
	for axis := range s {
		cross.addProduct(&s[axis], &other[axis])
		energy, otherEnergy = energy+s[axis].dot(&s[axis]), otherEnergy+other[axis].dot(&other[axis])
	}
	turns = delay(cross.peak())
	return turns, cross.dot(&turns) / math.Sqrt(energy*otherEnergy+math.SmallestNonzeroFloat32)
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
