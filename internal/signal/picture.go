package signal

import "github.com/tacit/tacit/internal/evidence"

// Illustrator is a Signal that can show an analyst what it compares. Scoring never calls it.
type Illustrator interface {
	// Illustrate describes a probe, which Extract took from the evidence, beside
	// the samples that Compare would be given. There may be none.
	Illustrate(e *evidence.Evidence, probe Sample, own []Sample) ([]Picture, error)
}

// Picture is a comparison as plain data, in one of three forms. It holds no
// address and no coordinates.
type Picture struct {
	// Caption says, in sentences, what the picture shows.
	Title, Caption string

	Traces *Traces
	Levels *Levels
	Plan   *Plan
}

// Traces are series, drawn over the owner's. Places along them run from 0 to 1.
type Traces struct {
	Panels []Panel
	// Marks name moments of the probe.
	Marks []Mark
	// Alignment pairs places in the probe with places in the owner's nearest
	// sample. It is drawn on the panel whose index is Aligned.
	Alignment [][2]float64
	Aligned   int
}

// Panel is one quantity. Each series has two or more evenly spaced values.
type Panel struct {
	Name, Unit string
	Probe      []float64
	// Own holds the owner's series, nearest first.
	Own [][]float64
}

// Mark is a named place along a series.
type Mark struct {
	Name string
	At   float64
}

// Levels are things that were measured now, or before, or both.
type Levels struct {
	Unit string
	// Least and Most are the ends of the scale.
	Least, Most float64
	Items       []Level
}

// Level is one thing's measure in the probe, and its usual one.
type Level struct {
	Name       string
	Now, Usual float64
	// Present is whether the probe has it, and Known how many of the owner's samples do.
	Present bool
	Known   int
}

// Plan is the owner's places as seen from the probe, nearest first.
type Plan struct {
	// AccuracyM is the radius of the probe's own position.
	AccuracyM float64
	Places    []Place
}

// Place is where some of the owner's samples were taken.
type Place struct {
	// Bearing is in radians, clockwise from north.
	Metres, Bearing float64
	Samples         int
}
