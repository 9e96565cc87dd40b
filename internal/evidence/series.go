package evidence

// Times is a series of times in milliseconds.
type Times []float64

// Values is a series of readings.
type Values []float32
