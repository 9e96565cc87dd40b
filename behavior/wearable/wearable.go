// Package wearable holds the signals that a watch or an earpiece supplies. They form
// a cascade, chosen by what the wearer is doing. Heart rate always counts. The
// second stage is breathing for someone still, and for someone moving it is the
// gait signal, which has already scored that motion.
package wearable

import (
	"fmt"
	"slices"

	"github.com/tacit/tacit/behavior/gait/walk"
	"github.com/tacit/tacit/internal/evidence"
)

// The contexts, which are the kinds of sample.
const (
	still  = "still"
	moving = "moving"
)

// format leads every sample and fingerprint.
const format = 1

// contextOf says whether any device was jolted for seconds on end. Evidence
// without motion counts as still, as most people are when they log in.
func contextOf(e *evidence.Evidence) string {
	for _, stream := range e.Motion {
		if stream.Sensor != evidence.Accelerometer {
			continue
		}
		if spans, why := walk.Locate(e, stream.Source); len(spans) > 0 || why == walk.Irregular {
			return moving
		}
	}
	return still
}

func encode(body []byte) []byte { return slices.Concat([]byte{format}, body) }

// bodyOf reverses encode. It returns nothing for another format.
func bodyOf(data []byte) []byte {
	if len(data) == 0 || data[0] != format {
		return nil
	}
	return data[1:]
}

// earlier words a number of the owner's samples.
func earlier(count any, noun string) string {
	if n, _ := count.(int); n > 1 {
		return fmt.Sprintf("%d earlier %ss", n, noun)
	}
	return "one earlier " + noun
}
