package main

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/simulate"
)

const (
	// models is how many simulated people enrol through the API. Every other user is a copy of one.
	models = 16
	// lessons is how many logins each enrols with, which fills a profile.
	lessons = 20
	// dailyCap is how many logins the default limits allow a number in a day.
	dailyCap = 50
)

// person holds evidence in JSON: one recording for each login, since a repeat would be a replay.
type person [][]byte

func simulatePeople() ([]person, error) {
	world, people := simulate.NewWorld(1), make([]person, models)
	for i := range people {
		mover := world.Vary([]simulate.Person{simulate.Unhurried, simulate.Hasty}[i%2], 0.3)
		phone, home := world.Phone(), world.Place(51+float64(i)/50, -0.12)
		for range lessons + dailyCap {
			recording, err := json.Marshal(world.Login(mover, phone, home))
			if err != nil {
				return nil, err
			}
			people[i] = append(people[i], recording)
		}
	}
	return people, nil
}

// visit is what one login sends.
type visit struct {
	user, number string
	// evidence is nil for the code alone.
	evidence []byte
	// mistyped sends a wrong code first, and abandoned sends none.
	mistyped, abandoned bool
}

// The kinds of user, who have numbers of their own.
const (
	enrolled = iota
	plain
	model
)

// userOf names a user. Their made-up British numbers are spread over ten prefixes.
func userOf(kind, n int) visit {
	return visit{user: fmt.Sprintf("user-%d-%d", kind, n), number: fmt.Sprintf("+4471%d%02d%05d", kind+1, n%100, n/100)}
}

// turn returns the next user of a kind, and how often they have come before. Its stride is prime, so all come in turn.
func (s *site) turn(kind int) (user, before int) {
	n := int(s.turns[kind].Add(1) - 1)
	return int(int64(n) * 15_485_863 % int64(s.users)), n / s.users
}

func (s *site) codeOnly() visit {
	n, _ := s.turn(plain)
	return userOf(plain, n)
}

func (s *site) scored() visit {
	n, before := s.turn(enrolled)
	v := userOf(enrolled, n)
	v.evidence = s.people[n%models][lessons+before%dailyCap]
	return v
}
