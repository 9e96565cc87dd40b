// Package evaluate scores capture files offline, with the service's own scoring
// or with a baseline to compare it against.
package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/capture"
)

// Recipe is a way of learning subjects and judging probes. R is what it keeps of
// one recording, and P of one subject. Its methods are safe for concurrent use.
type Recipe[R, P any] interface {
	// Signals names the score table's signal columns.
	Signals() []string
	// Extract reduces a capture, once however many subjects it is judged against.
	Extract(*capture.Capture) R
	// Enrol learns a subject from their recordings, of which there is at least one.
	Enrol([]R) (P, error)
	// Judge decides a probe's claim to be the subject, and changes neither.
	Judge(probe R, subject P) fusion.Decision
}

// Score learns each subject from the captures at enrolPath, in order,
// and writes to out a CSV row for each claim of each probe at probesPath.
func Score[R, P any](ctx context.Context, recipe Recipe[R, P], enrolPath, probesPath string, out io.Writer) error {
	subjects, err := enrol(ctx, recipe, enrolPath)
	if err != nil {
		return err
	}
	t := newTable(out, recipe.Signals())
	probes := 0
	judge := func(c *capture.Capture) ([][]string, error) {
		if c.ID == "" || len(c.Claims) == 0 {
			return nil, errors.New("a probe needs an id and at least one subject in claims")
		}
		probe := recipe.Extract(c)
		rows := make([][]string, len(c.Claims))
		for i, claim := range c.Claims {
			subject, ok := subjects[claim]
			if !ok {
				return nil, fmt.Errorf("the claim %q is not a subject in %s", claim, enrolPath)
			}
			rows[i] = t.row(c.ID, claim, recipe.Judge(probe, subject))
		}
		return rows, nil
	}
	write := func(rows [][]string) error {
		probes++
		return t.write(rows)
	}
	if err := capture.ReadFile(ctx, probesPath, judge, write); err != nil {
		return err
	}
	if probes == 0 {
		return fmt.Errorf("%s holds no captures", probesPath)
	}
	return t.flush()
}

func enrol[R, P any](ctx context.Context, recipe Recipe[R, P], path string) (map[string]P, error) {
	people, err := capture.ReadSubjects(ctx, capture.File(path), func(c *capture.Capture) (R, error) { return recipe.Extract(c), nil })
	if err != nil {
		return nil, err
	}
	subjects := make(map[string]P, len(people))
	for _, person := range people {
		if subjects[person.Name], err = recipe.Enrol(person.Recordings); err != nil {
			return nil, fmt.Errorf("enrolling %q: %w", person.Name, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return subjects, nil
}
