package evaluate

import (
	"strconv"
	"sync/atomic"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/scoring"
)

// service is the recipe that the service itself uses.
type service struct {
	engine *scoring.Engine
	// logins numbers the captures, so that a probe which shares its id with an
	// enrolment line is still another login, and can be a replay of it.
	logins atomic.Uint64
}

// Service returns the recipe that decides as the service does with this engine
// and the default policy.
func Service(engine *scoring.Engine) Recipe[*scoring.Observation, *scoring.Profile] {
	return &service{engine: engine}
}

func (s *service) Signals() []string { return s.engine.Names() }

func (s *service) Extract(c *capture.Capture) *scoring.Observation {
	id := strconv.FormatUint(s.logins.Add(1), 10)
	return s.engine.Observe(scoring.Login{ID: id, Time: c.Time, Evidence: c.Evidence})
}

func (*service) Enrol(logins []*scoring.Observation) (*scoring.Profile, error) {
	var profile scoring.Profile
	for _, login := range logins {
		profile.Enrol(login)
	}
	return &profile, nil
}

func (*service) Judge(probe *scoring.Observation, subject *scoring.Profile) fusion.Decision {
	return probe.Assess(subject, fusion.DefaultPolicy()).Decision
}
