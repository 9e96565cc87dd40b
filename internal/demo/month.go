package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/otp/message"
)

// month is simulated traffic for the console to show.
type month struct {
	*demo
	random *rand.Rand
}

const (
	monthDays      = 30
	monthCustomers = 45
	// openDays is how recent a rejected login must be to be left for the visitor to judge.
	openDays = 5
	// pumpingDay is how many days ago someone pumped SMS.
	pumpingDay = 6
)

var (
	numberForms = []string{"+447400%06d", "+447400%06d", "+447400%06d", "+4915123%06d", "+12015%06d", "+34612%06d"}
	attacks     = []scene{scenes[2], scenes[2], scenes[3], scenes[4], scenes[5]}
	payees      = []string{"Lettings Ltd", "City Energy", "Savings account", "Garage Services", "Quick Coin Exchange"}
)

// fillConsole plays the month before today.
func (d *demo) fillConsole(ctx context.Context) error {
	m := month{d, rand.New(rand.NewPCG(1, 1))}
	defer d.behind.Store(0)
	var customers []*customer
	for day := monthDays; day > 0; day-- {
		for len(customers) < min(monthCustomers, monthCustomers/2+monthDays-day) { // one more joins each day
			c := d.cast.newCustomer()
			c.start.Phone = fmt.Sprintf(numberForms[len(customers)%len(numberForms)], 550_100+len(customers))
			c.unsteadiness = 0.6 * m.random.Float64()
			customers = append(customers, c)
		}
		for i, n := range m.random.Perm(len(customers)) {
			d.behind.Store(int64(time.Duration(day)*24*time.Hour - time.Duration(i+1)*23*time.Hour/time.Duration(len(customers))))
			if err := m.visit(ctx, customers[n], day); err != nil {
				return err
			}
		}
		if day == pumpingDay {
			m.pump(ctx)
		}
	}
	return nil
}

// visit is one customer's day: mostly a login at home, and now and then somebody else's.
func (m month) visit(ctx context.Context, c *customer, daysAgo int) error {
	start := c.start
	if m.random.IntN(3) == 0 {
		amount := fmt.Sprintf("%d.00", 10*(1+m.random.IntN(20))*(1+m.random.IntN(15)))
		start.Transaction = &message.Transaction{Amount: amount, Currency: "GBP", Payee: payees[m.random.IntN(len(payees))]}
	}
	var s scene
	tries := 1
	switch chance := m.random.IntN(100); {
	case chance < 15:
		return nil
	case chance < 20: // the code is never entered
		return m.bank.Call(ctx, http.MethodPost, "/v1/verifications", start, nil)
	case c.practice < enrolmentDays || chance >= 31:
		return m.cast.practise(ctx, c, start)
	case chance < 24:
		s = scenes[1]
	case chance < 26:
		s = newPhone
	default:
		s, tries = attacks[m.random.IntN(len(attacks))], 1+m.random.IntN(2)
	}
	for range tries {
		v, err := m.bank.Login(ctx, start, m.cast.record(s, c))
		if err == nil && daysAgo > openDays {
			err = m.bank.Feedback(ctx, v.ID, s.verdict)
		}
		if err != nil {
			return err
		}
		m.behind.Add(-int64(2 * time.Minute))
	}
	return nil
}

// pump has codes sent to one block of numbers until the guard steps in.
func (m month) pump(ctx context.Context) {
	for i, refused := 0, false; !refused && i < 1000; i++ {
		start := wire.StartRequest{UserID: fmt.Sprint("sign-up-", i), Phone: fmt.Sprintf("+62812%06d", 345_000+i)}
		refused = m.bank.Call(ctx, http.MethodPost, "/v1/verifications", start, nil) != nil
	}
}
