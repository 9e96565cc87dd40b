package evaluate

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/typed"
)

// login is what is kept of one capture.
type login struct {
	observed          *scoring.Observation
	paper             paperRecording
	time              time.Time
	session, platform string
	standing          capture.Standing
}

// person is a subject's logins, divided by the protocol.
type person struct {
	name                     string
	enrolled, probes, frauds []login
	// sameSession is set if the probes share a session with the enrolment.
	sameSession bool
}

func (p *person) handset() login { return p.enrolled[len(p.enrolled)-1] }

// readLogins returns each subject's logins, oldest first, and the subjects by name.
func readLogins(ctx context.Context, engine *scoring.Engine, source capture.Source, paper *paperSample) ([]capture.Subject[login], error) {
	recipe := Service(engine)
	subjects, err := capture.ReadSubjects(ctx, source, func(c *capture.Capture) (login, error) {
		l := login{observed: recipe.Extract(c), paper: paper.keep(c), time: c.Time, session: c.Session, standing: c.Standing}
		if c.Evidence.Capture != nil {
			l.platform = typed.Name(c.Evidence.Capture.Platform)
		}
		return l, nil
	})
	slices.SortFunc(subjects, func(a, b capture.Subject[login]) int { return strings.Compare(a.Name, b.Name) })
	for _, s := range subjects {
		if !slices.ContainsFunc(s.Recordings, func(l login) bool { return l.time.IsZero() }) {
			slices.SortStableFunc(s.Recordings, func(a, b login) int { return a.time.Compare(b.time) })
		}
	}
	return subjects, err
}

// shuffle deals the recordings out at random. Each takes the device and time of the
// login that it replaces, since those would still tell a subject from a thief.
func shuffle(subjects []capture.Subject[login], seed uint64) {
	var slots []*login
	var deck []login
	for _, s := range subjects {
		for i, l := range s.Recordings {
			slots, deck = append(slots, &s.Recordings[i]), append(deck, l)
		}
	}
	for i, from := range rand.New(rand.NewPCG(seed, 0)).Perm(len(deck)) {
		slots[i].observed = deck[from].observed.On(deck[i].observed, deck[i].observed)
	}
}

// split enrols a subject's first confirmed logins and probes with later ones. It
// is not ok if there are too few.
func (p Protocol) split(s capture.Subject[login]) (_ person, ok bool) {
	who, later := person{name: s.Name}, []login(nil)
	for _, l := range s.Recordings {
		switch {
		case len(who.enrolled) < p.Enrol:
			if l.standing == capture.Confirmed {
				who.enrolled = append(who.enrolled, l)
			}
		case l.standing == capture.Fraud:
			who.frauds = append(who.frauds, l)
		default:
			later = append(later, l)
		}
	}
	apart := slices.DeleteFunc(slices.Clone(later), func(l login) bool {
		return slices.ContainsFunc(who.enrolled, func(e login) bool { return e.session == l.session })
	})
	if len(apart) > 0 && !p.AnySession {
		later = apart
	}
	who.probes, who.sameSession = spread(later, p.Probes), len(apart) < len(later)
	return who, len(who.probes)+len(who.frauds) > 0
}

// spread returns up to most items, evenly spaced from the first to the last.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/cmp.Or(most-1, 1)]
	}
	return chosen
}

// rivals says who can stand in for a thief of each person's phone.
type rivals struct {
	people     []person
	everyone   []int
	byPlatform map[string][]int
}

func rivalsAmong(people []person) rivals {
	r := rivals{people: people, byPlatform: map[string][]int{}}
	for i, p := range people {
		if platform := p.handset().platform; len(p.probes) > 0 {
			r.everyone, r.byPlatform[platform] = append(r.everyone, i), append(r.byPlatform[platform], i)
		}
	}
	return r
}

// of yields other people's probes to try against an owner who has probes. They
// are of the owner's platform if anyone else is, or the platform would give them away.
func (r rivals) of(owner int, p Protocol) func(yield func(int, login) bool) {
	pool := r.byPlatform[r.people[owner].handset().platform]
	if len(pool) < 2 {
		pool = r.everyone
	}
	return func(yield func(int, login) bool) {
		random, tried := rand.New(rand.NewPCG(p.Seed, uint64(owner))), 0
		order, start := random.Perm(len(pool)), random.IntN(p.Probes)
		for round := range p.Probes {
			for _, i := range order {
				probes := r.people[pool[i]].probes
				if pool[i] == owner || round >= len(probes) {
					continue
				}
				if tried++; !yield(pool[i], probes[(start+i+round)%len(probes)]) || tried == p.Rivals {
					return
				}
			}
		}
	}
}
