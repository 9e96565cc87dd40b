package simulate

import "github.com/tacit/tacit/internal/evidence"

// Habits are how someone types and swipes and, if they have a Wearer, what their wearables measure.
type Habits struct {
	Typist Typist
	Swiper Swiper
	Wearer *Wearer
}

// Habits returns those of someone new, who wears nothing.
func (w *World) Habits() Habits { return Habits{Typist: w.Typist(), Swiper: w.Swiper()} }

// Touch returns a login's evidence with what follows the pickup: scrolling to the code, and typing it.
func (w *World) Touch(login *evidence.Evidence, h Habits) *evidence.Evidence {
	const swipingMS, typingMS, strokes = 6000, 14_000, 5
	touched := *login
	touched.Swipes, touched.Keys = w.Swipe(h.Swiper, login.Device, swipingMS, strokes).Swipes, w.Keys(h.Typist, typingMS)
	if h.Wearer != nil {
		touched.HeartRate, touched.Breath = w.HeartRate(*h.Wearer, 0), w.Breath(*h.Wearer)
	}
	return &touched
}
