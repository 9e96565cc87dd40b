package api

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp"
)

const (
	usualPage   = 50
	largestPage = 200
)

var cursorForm = regexp.MustCompile(`^` + store.VerificationIDPattern + `$`)

func (a *api) list(c *call) error {
	parameters, err := url.ParseQuery(c.request.URL.RawQuery)
	if err != nil {
		return &input.Error{Field: "query", Problem: "is not properly percent-encoded", Malformed: true}
	}
	query := login.Query{Limit: usualPage}
	for name, values := range parameters {
		if len(values) > 1 || values[0] == "" {
			return &input.Error{Field: strings.ToValidUTF8(name, "?"), Problem: "must be given once, with a value", Malformed: true}
		}
		if err := readParameter(&query, name, values[0]); err != nil {
			return err
		}
	}
	views, cursor, err := a.login.List(c.context(), c.caller, query)
	if err != nil {
		return err
	}
	page := wire.VerificationPage{NextCursor: cursor}
	for _, view := range views {
		page.Verifications = append(page.Verifications, *verification(view))
	}
	return c.reply(http.StatusOK, page)
}

// readParameter restores the + of a number or a time zone, which arrives as a space unless it was encoded.
func readParameter(q *login.Query, name, value string) (err error) {
	readTime := func(into *time.Time) error {
		*into, err = time.Parse(time.RFC3339, strings.Replace(value, " ", "+", 1))
		return unless(err == nil, name, "must be an RFC 3339 time such as 2027-01-31T00:00:00Z")
	}
	switch name {
	case "user_id":
		q.UserID = value
	case "phone":
		if q.Phone = value; strings.HasPrefix(value, " ") && !strings.Contains(value, "+") {
			q.Phone = "+" + value
		}
	case "status":
		q.Status = otp.Status(value)
		return unless(wire.Status(value).Valid(), name, "must be pending, approved, step_up, denied, failed, expired or canceled")
	case "outcome":
		q.Outcome = fusion.Outcome(value)
		return unless(q.Outcome == fusion.Approve || q.Outcome == fusion.StepUp || q.Outcome == fusion.Deny, name, "must be approve, step_up or deny")
	case "created_from":
		return readTime(&q.From)
	case "created_before":
		return readTime(&q.Until)
	case "cursor":
		q.Cursor = value
		return optional(name, value, cursorForm, "the next_cursor of the previous page")
	case "limit":
		if q.Limit, err = strconv.Atoi(value); err != nil || q.Limit < 1 || q.Limit > largestPage {
			return input.Invalid(name, "must be from 1 to %d", largestPage)
		}
	default:
		return &input.Error{Field: strings.ToValidUTF8(name, "?"), Problem: "is not a known parameter; use user_id, phone, status, outcome, created_from, created_before, limit or cursor", Malformed: true}
	}
	return nil
}
