package evaluate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/scoring"
)

// Trial is one recording judged against one profile.
type Trial struct {
	// Owner and Prober index the people. A real fraud's prober is unknown, and given as the owner.
	Owner, Prober   int
	Scenario        Scenario
	Gated, Deniable bool
	// Signals holds each signal's score, or NaN where it abstained.
	Signals []float64
	Total   float64
	Outcome fusion.Outcome
	// Platform and Placement are the recording's, and empty if unknown.
	Platform, Placement string
}

// Results is the trials of one engine. The same source and protocol give the same trials for any engine.
type Results struct {
	Protocol Protocol
	Signals  []string
	// People names those who were tested.
	People []string
	Trials []Trial
	// Subjects names everyone who was read, and Captures counts their captures.
	Subjects []string
	Captures int
	// Skipped counts the people with too few logins, and SameSession those probed in a session that they enrolled in.
	Skipped, SameSession int
	// Unconfirmed counts the owners' probes that were step-ups or denials which nobody has judged.
	Unconfirmed int
	// Published is the published recipe's results, on a sample of the people if they are many.
	Published *Results
}

// judge decides a probe against one person. A thief's trial also draws on one of the owner's probes.
type judge func(s Scenario, probe, owners login) fusion.Decision

// TrialsIfAny is Trials, except that an empty source gives results with nobody in them.
func TrialsIfAny(ctx context.Context, engine *scoring.Engine, source capture.Source, p Protocol) (*Results, error) {
	results, err := Trials(ctx, engine, source, p)
	if errors.Is(err, capture.ErrEmpty) {
		return &Results{}, nil
	}
	return results, err
}

// Trials enrols each person of the source, and tries their own later logins and other people's against them.
func Trials(ctx context.Context, engine *scoring.Engine, source capture.Source, p Protocol) (*Results, error) {
	if p.Enrol < 1 || p.Probes < 1 || p.Rivals < 0 {
		return nil, errors.New("each person needs at least one login to enrol and one probe, and rivals cannot be negative")
	}
	var sample *paperSample
	if p.Published != nil && !p.Shuffle {
		sample = &paperSample{recipe: *p.Published, kept: map[uint32][]paperRecording{}}
	}
	subjects, err := readLogins(ctx, engine, source, sample)
	if err != nil {
		return nil, err
	}
	if p.Shuffle {
		shuffle(subjects, p.Seed)
	}
	var people []person
	for _, s := range subjects {
		if who, ok := p.split(s); ok {
			people = append(people, who)
		}
	}
	r, err := p.run(ctx, engine.Names(), people, p.serviceJudge)
	if err != nil {
		return nil, err
	}
	r.Skipped = len(subjects) - len(people)
	for _, s := range subjects {
		r.Subjects, r.Captures = append(r.Subjects, s.Name), r.Captures+len(s.Recordings)
	}
	if sample != nil {
		r.Published, err = p.run(ctx, sample.recipe.Signals(), slices.DeleteFunc(people, outsideSample),
			func(who person) (judge, error) { return paperJudge(sample.recipe, who) })
	}
	return r, err
}

func (p Protocol) serviceJudge(who person) (judge, error) {
	var profile scoring.Profile
	for _, l := range who.enrolled {
		profile.Enrol(l.observed)
	}
	return func(s Scenario, probe, owners login) fusion.Decision {
		o := probe.observed
		if s == ThiefElsewhere || s == ThiefAtHome {
			o = o.On(who.handset().observed, owners.observed)
		}
		if s == ThiefAtHome {
			o = o.At(owners.observed)
		}
		return o.Assess(&profile, p.Policy).Decision
	}, nil
}

func (p Protocol) run(ctx context.Context, signals []string, people []person, enrol func(person) (judge, error)) (*Results, error) {
	r, others := &Results{Protocol: p, Signals: signals}, rivalsAmong(people)
	byOwner := make([][]Trial, len(people))
	var workers errgroup.Group
	var progress sync.Mutex
	done := 0
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, who := range people {
		r.count(who)
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			decide, err := enrol(who)
			if err != nil {
				return fmt.Errorf("enrolling %q: %w", who.name, err)
			}
			byOwner[i] = p.against(i, others, signals, decide)
			progress.Lock()
			defer progress.Unlock()
			if done++; p.Progress != nil {
				p.Progress(float64(done) / float64(len(people)))
			}
			return nil
		})
	}
	err := workers.Wait()
	r.Trials = slices.Concat(byOwner...)
	return r, err
}

func (r *Results) count(who person) {
	r.People = append(r.People, who.name)
	if who.sameSession {
		r.SameSession++
	}
	for _, l := range who.probes {
		if l.standing == capture.Unconfirmed {
			r.Unconfirmed++
		}
	}
}

// against makes one owner's trials.
func (p Protocol) against(owner int, others rivals, signals []string, decide judge) (trials []Trial) {
	try := func(s Scenario, prober int, probe, owners login) {
		d := decide(s, probe, owners)
		t := Trial{
			Owner: owner, Prober: prober, Scenario: s, Gated: len(d.Gates) > 0, Deniable: d.Deniable,
			Signals: slices.Repeat([]float64{math.NaN()}, len(signals)), Total: d.Score, Outcome: d.Outcome,
			Platform: probe.platform, Placement: probe.observed.Placement(),
		}
		for _, finding := range d.Signals {
			if i := slices.Index(signals, finding.Name); i >= 0 && finding.Score != nil {
				t.Signals[i] = *finding.Score
			}
		}
		trials = append(trials, t)
	}
	who := others.people[owner]
	for _, l := range who.frauds {
		try(RealFraud, owner, l, l)
	}
	for _, l := range who.probes {
		try(Owner, owner, l, l)
	}
	if len(who.probes) == 0 {
		return trials
	}
	n := 0
	for prober, l := range others.of(owner, p) {
		owners := who.probes[n%len(who.probes)]
		try(ThiefElsewhere, prober, l, owners)
		if n++; l.observed.Located() || owners.observed.Located() {
			try(ThiefAtHome, prober, l, owners)
		} else {
			same := trials[len(trials)-1]
			same.Scenario = ThiefAtHome
			trials = append(trials, same)
		}
	}
	return trials
}

// Add takes in the results of other people under the same protocol.
func (r *Results) Add(more *Results) {
	for _, t := range more.Trials {
		t.Owner, t.Prober = t.Owner+len(r.People), t.Prober+len(r.People)
		r.Trials = append(r.Trials, t)
	}
	r.People, r.Subjects, r.Captures = append(r.People, more.People...), append(r.Subjects, more.Subjects...), r.Captures+more.Captures
	r.Skipped, r.SameSession, r.Unconfirmed = r.Skipped+more.Skipped, r.SameSession+more.SameSession, r.Unconfirmed+more.Unconfirmed
	if r.Published != nil {
		r.Published.Add(more.Published)
	}
}
