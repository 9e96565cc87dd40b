package evaluate

import "slices"

// Scores returns a row for each trial of a scenario: the named signals' scores, with 0 for an abstention.
func (r *Results) Scores(scenario Scenario, signals []string) (rows [][]float64) {
	for _, t := range r.Trials {
		if t.Scenario != scenario {
			continue
		}
		row := make([]float64, len(signals))
		for i, name := range signals {
			if column := slices.Index(r.Signals, name); column >= 0 && scored(t.Signals[column]) {
				row[i] = t.Signals[column]
			}
		}
		rows = append(rows, row)
	}
	return rows
}
