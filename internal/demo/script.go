package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/simulate"
)

// enrolmentDays is one more than the nine logins that a place needs.
const enrolmentDays = 10

// play gives each scene a customer of its own, since a step-up lowers trust in the next login.
func (d *demo) play(ctx context.Context) error {
	d.printf("Tacit demo at %s. Every customer, recording and SMS here is simulated.\n\n", d.bank.URL)
	customers := make([]*customer, len(scenes))
	for i := range customers {
		c := d.cast.newCustomer()
		c.habits = simulate.Habits{Typist: simulate.Pecker, Swiper: simulate.Dragger}
		if i == 0 || i == len(scenes)-1 { // the two that are at home have a watch and an earpiece
			c.habits.Wearer, c.start.AudioConsent = &simulate.Athlete, new(true)
		}
		customers[i] = c
	}
	for day := enrolmentDays; day > 0; day-- {
		d.behind.Store(int64(time.Duration(day) * 24 * time.Hour))
		for _, c := range customers {
			if err := d.cast.practise(ctx, c, c.start); err != nil {
				return err
			}
		}
	}
	d.behind.Store(0)
	d.printf("Enrolled %d customers by logging in at home once a day for %d days.\n", len(customers), enrolmentDays)
	d.printf("Each login below has the right code. Scores above zero speak for the owner.\n\n")
	for i, s := range scenes {
		v, err := d.bank.Login(ctx, customers[i].start, d.cast.record(s, customers[i]))
		if err != nil {
			return err
		}
		d.report(i+1, s, v)
	}
	return d.snatch(ctx, len(scenes)+1)
}

func (d *demo) report(number int, s scene, v *wire.Verification) {
	d.printf("%d. %s\n   %s, score %+.1f\n", number, s.Title, strings.ToUpper(string(v.Status)), v.Decision.Score)
	for _, gate := range v.Decision.Gates {
		d.printf("   %-7s %5s  %s\n", "gate", "", gate.Reason)
	}
	for _, signal := range v.Decision.Signals {
		score := "-"
		if signal.Score != nil {
			score = fmt.Sprintf("%+.1f", *signal.Score)
		}
		d.printf("   %-7s %5s  %s\n", signal.Name, score, signal.Reason)
	}
	if s.verdict == "" {
		d.printf("   try: %s\n\n", d.curl("/v1/users/"+v.UserID, ""))
	} else {
		d.printf("   try: %s\n\n", d.curl("/v1/verifications/"+v.ID+"/feedback", fmt.Sprintf(`{"verdict":%q}`, s.verdict)))
	}
}
