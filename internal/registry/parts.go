package registry

import (
	"encoding/hex"
	"fmt"
	"maps"
	"time"

	"github.com/tacit/tacit/behavior/wearable"
	"github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/train"
)

// parts is a model as it is stored: a file that holds no user's samples, and those samples apart.
type parts struct {
	file    []byte
	members []store.Member
	// fitted is zero if the model does not say.
	fitted time.Time
}

// takeApart leaves in the file any cohort that is not of the tenant's users, such as the shipped one.
func takeApart(m *model.Model) (p parts, err error) {
	bare := *m
	bare.Signals = map[string]model.Fit{}
	for name, fit := range m.Signals {
		named := fit.Members
		fit.Cohorts, fit.Members = maps.Clone(fit.Cohorts), nil
		if m.Tenant == "" {
			named = nil
		}
		for kind, refs := range named {
			if len(refs) != len(fit.Cohorts[kind]) {
				return p, fmt.Errorf("the model is damaged: the %s cohort %q has %d people and %d names", name, kind, len(fit.Cohorts[kind]), len(refs))
			}
			for i, text := range refs {
				ref, err := hex.DecodeString(text)
				if err != nil {
					return p, fmt.Errorf("the model is damaged: %q, in the %s cohort, is no user", text, name)
				}
				p.members = append(p.members, store.Member{Ref: ref, Signal: name, Kind: kind, Seq: i, Samples: fit.Cohorts[kind][i]})
			}
			delete(fit.Cohorts, kind)
		}
		bare.Signals[name] = fit
	}
	if m.Fitted != 0 {
		p.fitted = time.UnixMilli(m.Fitted)
	}
	p.file, err = bare.Encode()
	return p, err
}

func readParts(tx *store.Tx, t *store.Tenant, version string) (p parts, err error) {
	if p.file, err = tx.ModelFile(t, version); err == nil {
		p.members, err = tx.Members(t, version)
	}
	return p, err
}

// consented keeps the members whose consent has stood since the fit, and returns the user of each.
func (p parts) consented(tx *store.Tx, t *store.Tenant) (kept parts, users []*store.User, err error) {
	// A later consent is that of someone who withdrew or was erased, and came back.
	stands := func(c *store.Consent) bool { return c != nil && (p.fitted.IsZero() || !c.At.After(p.fitted)) }
	kept.file = p.file
	for _, m := range p.members {
		u, err := tx.User(t, m.Ref)
		if err != nil {
			return kept, nil, err
		}
		if stands(u.Consent) && (m.Signal != wearable.Breath{}.Traits().Name || stands(u.AudioConsent)) {
			kept.members, users = append(kept.members, m), append(users, u)
		}
	}
	return kept, users, nil
}

func (p parts) people() int {
	seen := map[string]bool{}
	for _, m := range p.members {
		seen[string(m.Ref)] = true
	}
	return len(seen)
}

// whole puts the parts together. A cohort that has dwindled below what training would make is left out.
func (p parts) whole() (*model.Model, error) {
	m, err := model.Decode(p.file)
	if err != nil {
		return nil, err
	}
	cohorts := map[[2]string][][][]byte{}
	for _, member := range p.members {
		key := [2]string{member.Signal, member.Kind}
		cohorts[key] = append(cohorts[key], member.Samples)
	}
	for key, people := range cohorts {
		if fit := m.Signals[key[0]]; len(people) >= train.FewestPeople {
			if fit.Cohorts == nil {
				fit.Cohorts = map[string][][][]byte{}
			}
			fit.Cohorts[key[1]] = people
			m.Signals[key[0]] = fit
		}
	}
	return m, nil
}

// engine is told its version, which stays the same as members leave.
func (p parts) engine(version string) (*scoring.Engine, error) {
	m, err := p.whole()
	if err != nil {
		return nil, err
	}
	engine, err := scoring.New(m)
	if err != nil {
		return nil, err
	}
	return engine.Named(version), nil
}
