package scoring

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/environment/device"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/signal"
)

// view is a profile as one login sees it.
type view struct {
	user, device history
	habits       device.Habits
	supply       device.Supply
	// scored holds the stretches of motion that earlier signals have been paid for.
	scored []signal.Span
}

// scope returns the lessons whose samples the signal compares with.
func (s *scorer) scope(user, device history) history {
	if s.PerDevice {
		return device
	}
	return user
}

// verdict is a finding, with the part of its score that came from comparing
// samples rather than from their absence.
type verdict struct {
	fusion.Finding
	compared float64
	// doubtful is set if a signal that is ready found a probe to be signal.Match.Doubtful.
	doubtful bool
}

// judge scores one signal's reading, and notes in the view the motion that it used.
func (s *scorer) judge(r reading, v *view) (_ verdict, err error) {
	if r.fault != nil {
		return verdict{}, r.fault
	}
	defer contain(&err)
	recent, scope := v.device.recent(), s.scope(v.user, v.device)
	if len(r.samples) == 0 {
		times := recent.count(func(n *note) bool { return n.signal == s.Name && n.absent && n.kind == r.absence.Cause })
		return s.absence(r.absence.Reason, times, recent), nil
	}
	held := scope.held(s.Name)
	if held == 0 {
		return verdict{Finding: fusion.Abstained(s.Name, "There is no earlier sample to compare with.")}, nil
	}
	floor := s.Floor
	if held < s.Ready && s.LearningFloor != 0 {
		floor = s.LearningFloor
	}

	var sum float64
	var sentences []string
	var doubtful bool
	probes := s.unscored(r.samples, v.scored)
	if len(probes) == 0 {
		return verdict{Finding: fusion.Abstained(s.Name, "Another signal has already scored this motion.")}, nil
	}
	for _, probe := range probes {
		own := s.templates(probe, scope)
		if len(own) == 0 {
			continue
		}
		v.scored = append(v.scored, probe.Motion)
		match, score, err := s.compare(probe, own)
		if err != nil {
			return verdict{}, err
		}
		sum, doubtful = sum+score, doubtful || match.Doubtful && held >= s.Ready
		sentences = append(sentences, s.signal.Explain(match, fusion.Cap(score, floor, s.Ceiling)))
	}
	if len(sentences) == 0 {
		reason := fmt.Sprintf("No earlier sample is of this kind (%s).", r.samples[0].Kind)
		return s.absence(reason, recent.novelties(s.Name), recent), nil
	}
	// Two sources see one event, so together they count for more than their mean
	// and less than their sum.
	compared := fusion.Cap(sum/math.Sqrt(float64(len(sentences))), floor, s.Ceiling)
	shortfall, reason := v.habits.Shortfall(v.supply, s.reads)
	if shortfall < 0 {
		sentences = append(sentences, reason)
	}
	return verdict{fusion.Scored(s.Name, max(s.Floor, compared+shortfall), strings.Join(slices.Compact(sentences), " ")), compared, doubtful}, nil
}

// unscored returns the probes without the motion that has been scored already. One
// that cannot do without it is left out.
func (s *scorer) unscored(probes []signal.Sample, scored []signal.Span) (rest []signal.Sample) {
	reducer, _ := s.signal.(signal.Reducer)
	for _, probe := range probes {
		usable := !slices.ContainsFunc(scored, probe.Motion.Overlaps)
		if !usable && reducer != nil {
			probe, usable = reducer.Reduce(probe)
			probe.Motion = signal.Span{}
		}
		if usable {
			rest = append(rest, probe)
		}
	}
	return rest
}

// templates returns the stored samples that a probe can be compared with.
func (s *scorer) templates(probe signal.Sample, scope history) []signal.Sample {
	bordered, _ := s.signal.(signal.Bordered)
	own := make([]signal.Sample, 0, len(scope))
	for n := range scope.notes(s.Name) {
		stored := signal.Sample{Kind: n.kind, Data: n.data}
		if n.holds(s.Name) && (n.kind == probe.Kind || bordered != nil && bordered.Neighbours(probe, stored)) {
			own = append(own, stored)
		}
	}
	return own
}

// compare returns a probe's match and its calibrated score, before the cap.
func (s *scorer) compare(probe signal.Sample, own []signal.Sample) (signal.Match, float64, error) {
	match, err := s.signal.Compare(probe, own, s.cohorts[probe.Kind])
	if err != nil {
		return match, 0, err
	}
	calibration, ok := s.calibrations[match.Scale]
	if !ok {
		return match, 0, fmt.Errorf("there is no calibration %q", match.Scale)
	}
	score := (1 - s.discount) * calibration.Apply(match.Features)
	if !finite(score) {
		return match, 0, fmt.Errorf("its score is %v", score)
	}
	return match, score, nil
}

// absence scores having nothing to compare, which has happened in this way so
// many times in the device's recent logins. The signal abstains if that is
// ordinary, or if the device never gives it a sample.
func (s *scorer) absence(reason string, times int, recent history) verdict {
	rarity := fusion.Rarity(times, len(recent))
	if rarity == 0 || s.Occasional || recent.sampled(s.Name) == 0 {
		return verdict{Finding: fusion.Abstained(s.Name, reason)}
	}
	reason = fmt.Sprintf("%s That happened in %d of this device's last %d logins.", reason, times, len(recent))
	return verdict{Finding: fusion.Scored(s.Name, max(s.Floor, rarity), reason)}
}

// novelties counts the kinds of sample seen exactly once, which is the
// Good-Turing estimate of how often the owner shows a new kind.
func (h history) novelties(signalName string) (once int) {
	seen := map[string]int{}
	for n := range h.notes(signalName) {
		if !n.absent {
			seen[n.kind]++
		}
	}
	for _, times := range seen {
		if times == 1 {
			once++
		}
	}
	return once
}
