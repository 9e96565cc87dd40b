package swipes_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/tacit/tacit/behavior/swipes"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/simulate"
)

// customer is a simulated phone, with a profile that the swipes signal alone judges.
type customer struct {
	*simulate.World
	engine  *scoring.Engine
	phone   *evidence.Device
	profile scoring.Profile
	days    int
}

func enrol(t *testing.T, owner simulate.Swiper) *customer {
	engine, err := scoring.Shipped().Only(swipes.Name)
	if err != nil {
		t.Fatal(err)
	}
	c := &customer{World: simulate.NewWorld(1), engine: engine}
	c.phone = c.Phone()
	for range 6 {
		c.profile.Enrol(c.login(owner))
	}
	return c
}

func (c *customer) login(swiper simulate.Swiper) *scoring.Observation {
	c.days++
	return c.engine.Observe(scoring.Login{ID: strconv.Itoa(c.days), Time: time.Date(2026, 1, c.days, 9, 0, 0, 0, time.UTC), Evidence: c.Swipe(swiper, c.phone, 0, 5)})
}

func (c *customer) assess(swiper simulate.Swiper) *scoring.Assessment {
	return c.login(swiper).Assess(&c.profile, fusion.DefaultPolicy())
}

func TestProfileFollowsSlowChange(t *testing.T) {
	const days = 120
	c := enrol(t, simulate.Flicker)
	if score := c.assess(simulate.Dragger).Decision.Score; score > -0.25 {
		t.Errorf("a sudden change scores %v", score)
	}
	for day := range days {
		a := c.assess(simulate.Flicker.Toward(simulate.Dragger, float64(day+1)/days))
		if a.Decision.Outcome != fusion.Approve || a.Decision.Score <= 0 {
			t.Fatalf("on day %d: %+v", day, a.Decision)
		}
		c.profile.Record(a, true)
	}
	if score := c.assess(simulate.Flicker).Decision.Score; score > -0.25 {
		t.Errorf("the old way still scores %v", score)
	}
}

func TestStrokesAddUpOverASession(t *testing.T) {
	c := enrol(t, simulate.Flicker)
	for _, swiper := range []simulate.Swiper{simulate.Flicker, simulate.Dragger} {
		var memory scoring.Memory
		for i := range 8 {
			w := c.engine.Watch(&c.profile, c.Swipe(swiper, c.phone, float64(5000*i), 1), &memory)
			if (w.Score != nil) != (i%4 == 3) || w.Score != nil && (*w.Score > 0) != (swiper == simulate.Flicker) {
				t.Errorf("stroke %d of %v: %+v", i+1, swiper, w.Findings)
			}
		}
	}
}
