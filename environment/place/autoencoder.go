package place

import (
	"math"
	"sync"
)

const (
	// doublingDB is the rise in level that doubles an access point's weight,
	// which makes the weight proportional to the signal's amplitude.
	doublingDB = 6
	// samePlace is the cosine from which a scan trains a unit rather than starting one.
	samePlace = 0.3
	// slowestRate is the least share of a unit that each new scan makes up. It
	// lets a place follow a changing network within a few logins.
	slowestRate = 0.1
	// leastFamiliar bounds the allowance for new access points at a factor of √2,
	// so that a few faint known ones cannot pass for a place.
	leastFamiliar = 0.25
)

// amplitudes holds the weight of each level, by -dBm.
var amplitudes = func() (table [math.MaxUint8 + 1]float64) {
	for loss := range table {
		table[loss] = math.Exp2(-float64(loss) / doublingDB)
	}
	return table
}()

// autoencoder has tied weights and one hidden unit per place. Its input is a
// scan's amplitudes scaled to unit length, which cancels a handset's offset. The
// strongest unit wins and reconstructs the input from its own weights, so the
// reconstruction error is 1 - cos², where cos is that unit's activation.
//
// The weights are sparse, and chained by access point in a hash table, so a pass
// touches only those of the access points in the scan.
type autoencoder struct {
	units   []unit
	weights []weight
	buckets [1024]int32 // each the place in weights, from one, of a chain's head
}

type unit struct {
	// mass is the sum of the gains with which scans were added. A growing gain
	// stands in for shrinking all earlier weights.
	mass, squaredNorm float64
	dot               float64 // with the latest input
}

type weight struct {
	id         uint32
	unit, next int32
	value      float64
}

var autoencoders = sync.Pool{New: func() any { return new(autoencoder) }}

// untrained returns an autoencoder with no units. Call release when done with it.
func untrained() *autoencoder {
	a := autoencoders.Get().(*autoencoder)
	a.units, a.weights = a.units[:0], a.weights[:0]
	clear(a.buckets[:])
	return a
}

func (a *autoencoder) release() { autoencoders.Put(a) }

func (a *autoencoder) bucket(id uint32) *int32 { return &a.buckets[id%uint32(len(a.buckets))] }

// unitScale returns the factor that brings a scan's amplitudes to unit length.
func unitScale(wifi radios) float64 {
	var sum float64
	for i := range wifi.len() {
		sum += amplitudes[wifi.loss(i)] * amplitudes[wifi.loss(i)]
	}
	return 1 / math.Sqrt(sum)
}

// encode returns the strongest unit and its activation, or -1 and 0 if no unit
// knows any of the access points. Familiar is the share of the input's energy
// that lies in access points known to some unit.
func (a *autoencoder) encode(wifi radios) (winner int, cos, familiar float64) {
	for u := range a.units {
		a.units[u].dot = 0
	}
	scale := unitScale(wifi)
	for i := range wifi.len() {
		id, input := wifi.id(i), scale*amplitudes[wifi.loss(i)]
		known := false
		for at := *a.bucket(id); at != 0; at = a.weights[at-1].next {
			if w := &a.weights[at-1]; w.id == id {
				a.units[w.unit].dot += w.value * input
				known = true
			}
		}
		if known {
			familiar += input * input
		}
	}
	winner = -1
	for u, unit := range a.units {
		if activation := unit.dot / math.Sqrt(unit.squaredNorm); activation > cos {
			winner, cos = u, activation
		}
	}
	return winner, cos, familiar
}

// likeness returns how well a scan is reconstructed, from 0 to 1. An access point
// never heard before may be a new router rather than another place, so this is
// the geometric mean of the cosines with and without such points.
func (a *autoencoder) likeness(wifi radios) float64 {
	_, cos, familiar := a.encode(wifi)
	return min(1, cos/math.Sqrt(math.Sqrt(max(leastFamiliar, familiar))))
}

// train moves the winning unit toward a scan that is not empty, or starts a new
// unit from it, and returns that unit.
func (a *autoencoder) train(wifi radios) int {
	winner, cos, _ := a.encode(wifi)
	if cos < samePlace {
		winner, a.units = len(a.units), append(a.units, unit{})
	}
	u := &a.units[winner]
	gain := max(1, u.mass*slowestRate/(1-slowestRate))
	u.mass += gain
	u.squaredNorm += 2*gain*u.dot + gain*gain
	step := gain * unitScale(wifi)
	for i := range wifi.len() {
		a.weight(wifi.id(i), int32(winner)).value += step * amplitudes[wifi.loss(i)]
	}
	return winner
}

// weight finds or makes the weight between an access point and a unit.
func (a *autoencoder) weight(id uint32, unit int32) *weight {
	head := a.bucket(id)
	for at := *head; at != 0; at = a.weights[at-1].next {
		if w := &a.weights[at-1]; w.id == id && w.unit == unit {
			return w
		}
	}
	a.weights = append(a.weights, weight{id: id, unit: unit, next: *head})
	*head = int32(len(a.weights))
	return &a.weights[*head-1]
}
