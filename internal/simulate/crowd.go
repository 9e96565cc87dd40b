package simulate

import (
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/capture"
)

// Crowd is a source of simulated people, who each log in daily at home.
type Crowd struct {
	People, Logins int
	// Edit, if set, changes a capture.
	Edit func(person, day int, c *capture.Capture)
}

func (Crowd) String() string { return "a simulated crowd" }

// Each makes the same captures every time.
func (s Crowd) Each(_ context.Context, work func(*capture.Capture) (func() error, error)) error {
	world, start := NewWorld(1), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	for i := range s.People {
		mover := world.Vary([]Person{Unhurried, Hasty}[i%2], 0.3)
		phone, home := world.Phone(), world.Place(50+float64(i%100)/50, float64(i/100)/50)
		for day := range s.Logins {
			c := &capture.Capture{
				Subject: fmt.Sprintf("simulated-%05d", i), Session: fmt.Sprint(day), Time: start.AddDate(0, 0, day),
				Evidence: world.Login(world.Vary(mover, 0.1), phone, home),
			}
			if s.Edit != nil {
				s.Edit(i, day, c)
			}
			emit, err := work(c)
			if err == nil {
				err = emit()
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
