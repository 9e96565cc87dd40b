package evaluate_test

import (
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/simulate"
)

// crowd is a source of simulated people, who each log in daily at home.
type crowd struct {
	people, logins int
	// edit, if set, changes a capture.
	edit func(person, day int, c *capture.Capture)
}

func (crowd) String() string { return "a simulated crowd" }

func (s crowd) Each(_ context.Context, work func(*capture.Capture) (func() error, error)) error {
	world, start := simulate.NewWorld(1), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	for i := range s.people {
		mover := world.Vary([]simulate.Person{simulate.Unhurried, simulate.Hasty}[i%2], 0.3)
		phone, home := world.Phone(), world.Place(50+float64(i%100)/50, float64(i/100)/50)
		for day := range s.logins {
			c := &capture.Capture{
				Subject: fmt.Sprintf("simulated-%05d", i), Session: fmt.Sprint(day), Time: start.AddDate(0, 0, day),
				Evidence: world.Login(world.Vary(mover, 0.1), phone, home),
			}
			if s.edit != nil {
				s.edit(i, day, c)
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
