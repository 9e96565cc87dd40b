package evaluate

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/spreadsheet"
)

var fixedColumns = []string{"probe", "claim", "outcome", "score"}

// table is the score file.
type table struct {
	csv     *csv.Writer
	signals []string
}

func newTable(out io.Writer, signals []string) *table {
	t := &table{csv.NewWriter(out), signals}
	_ = t.csv.Write(slices.Concat(fixedColumns, signals)) // a failure stays with the writer, and flush reports it
	return t
}

// row is safe for concurrent use.
func (t *table) row(probe, claim string, d fusion.Decision) []string {
	row := make([]string, len(fixedColumns)+len(t.signals))
	copy(row, []string{spreadsheet.Text(probe), spreadsheet.Text(claim), string(d.Outcome), number(d.Score)})
	for _, finding := range d.Signals {
		if i := slices.Index(t.signals, finding.Name); i >= 0 && finding.Score != nil {
			row[len(fixedColumns)+i] = number(*finding.Score)
		}
	}
	return row
}

func (t *table) write(rows [][]string) error {
	for _, row := range rows {
		if err := t.csv.Write(row); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) flush() error {
	t.csv.Flush()
	return t.csv.Error()
}

// number keeps nine decimals, since capped scores differ only in their last places.
func number(x float64) string { return strconv.FormatFloat(x, 'f', 9, 64) }
