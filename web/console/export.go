package console

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/spreadsheet"
)

const mostExported = 100_000

// export gives the cases that the queue's filters pick, applied or not, as CSV. It holds no phone number.
func (v *visit) export() error {
	filter, err := v.filter(v.r.PostForm)
	if err != nil {
		return err
	}
	queue, err := v.review.Queue(v.r.Context(), v.session.Tenant, filter, 0, mostExported)
	if err != nil {
		return err
	}
	if queue.Total > mostExported {
		return input.Invalid("an export", "may hold %d cases; narrow the filters", mostExported)
	}
	if err := v.audit("export", counted(queue.Total, "case")); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", `attachment; filename="cases.csv"`)
	_, _ = v.w.Write([]byte("\ufeff")) // without it, Excel does not read UTF-8
	table := csv.NewWriter(v.w)
	_ = table.Write([]string{"case", "opened", "closed", "user_id", "outcome", "score", "reasons", "amount", "currency", "logins", "latest_login", "assignee", "verdict"})
	for _, c := range queue.Rows {
		var closed, amount string
		if !c.Closed.IsZero() {
			closed = c.Closed.Format(time.RFC3339)
		}
		if c.Currency != "" {
			amount = strconv.FormatFloat(c.Amount, 'f', -1, 64)
		}
		_ = table.Write([]string{
			fmt.Sprint(c.ID), c.Opened.Format(time.RFC3339), closed, spreadsheet.Text(c.UserID), string(c.Outcome), fmt.Sprintf("%.2f", c.Score),
			strings.Join(c.Reasons, " "), amount, c.Currency, fmt.Sprint(c.Logins), c.Latest, spreadsheet.Text(c.AssigneeName), string(c.Verdict),
		})
	}
	if table.Flush(); table.Error() != nil {
		panic(http.ErrAbortHandler) // a part must not pass for the whole
	}
	return nil
}
