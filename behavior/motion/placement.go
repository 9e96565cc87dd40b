package motion

// Placement is where a phone is.
type Placement string

// The placements.
const (
	Table  Placement = "table"
	Hand   Placement = "hand"
	Pocket Placement = "pocket"
)

const (
	// restFrames is the 60 ms that give the starting pose of a phone at rest.
	restFrames = 60 / StepMS
	// startFrames is the 400 ms that average out most of a step's jolts.
	startFrames = 400 / StepMS

	// levelDegrees allows for a camera bump, a desk out of true and an
	// accelerometer's offset, each worth a degree or two.
	levelDegrees = 4
	// liftDegrees is halfway from lying to upright.
	liftDegrees = 45
	// liftSpread, in m/s², is more than a hand shakes while it holds a phone to
	// be read, even when walking.
	liftSpread = 1.5
	// uprightDegrees is the steepest that a screen is held by someone who looks
	// down at it.
	uprightDegrees = 80
	// topDown, in m/s² along y, is a top edge about 6° below the bottom edge:
	// further than a reader's hand wavers.
	topDown = -1.0
	// strideSpread, in m/s², is the jolting of a thigh in motion, which an arm damps.
	strideSpread = 3.0
)

// Pose returns the direction of gravity at the start of an accelerometer
// series that is not empty.
func Pose(accel Series) Vec { return accel[:min(restFrames, len(accel))].Mean() }

// Place says where a phone is at the start of an accelerometer series that is
// not empty. A table is level. A hand turns the screen up toward a face, with
// its top edge raised, and is steady. Anything else is a pocket or a bag.
func Place(accel Series) Placement {
	faceUp := Vec{0, 0, 1}
	start := accel[:min(startFrames, len(accel))]
	tilt, gravity, spread := Pose(accel).Angle(faceUp), start.Mean(), start.Spread()
	steepness := gravity.Angle(faceUp)
	switch {
	case tilt < levelDegrees, tilt > 180-levelDegrees:
		return Table
	case tilt < liftDegrees && steepness < liftDegrees+levelDegrees && spread > liftSpread:
		return Table // the recording began with the lift under way
	case steepness > uprightDegrees, gravity[1] < topDown, spread > strideSpread:
		return Pocket
	default:
		return Hand
	}
}
