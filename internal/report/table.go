package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/tacit/tacit/internal/evaluate"
)

// Table writes the report for a terminal.
func Table(out io.Writer, r *evaluate.Report) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(method(r), "\n"))
	for _, g := range r.Groups {
		fmt.Fprintf(table, "\n%s\nScore\tOwner / impostor trials\t%s\n", heading(g), strings.Join(columns, "\t"))
		for _, l := range lines(g) {
			fmt.Fprintf(table, "%s\t%s", l.Name, l.Trials)
			for _, c := range l.Cells {
				fmt.Fprint(table, "\t", strings.TrimSpace(c.Value+" "+c.Interval))
			}
			fmt.Fprintln(table)
		}
	}
	fmt.Fprintf(table, "\n%s\n", legend)
	for _, note := range r.Notes {
		fmt.Fprintln(table, note)
	}
	if text := advice(r); text != "" {
		fmt.Fprintf(table, "\n%s\n", text)
	}
	return table.Flush()
}
