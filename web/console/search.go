package console

import (
	"fmt"
	"net/http"

	"github.com/tacit/tacit/internal/review"
	"github.com/tacit/tacit/internal/store"
)

type searchPage struct {
	Logins []*store.Verification
	Cut    bool
}

// search takes a POST, so that no number or user id ends up in a URL. For the
// same reason the audit log holds what was found, not what was typed.
func (v *visit) search() error {
	text := v.r.PostFormValue("text")
	found, err := v.review.Search(v.r.Context(), v.session.Tenant, text)
	if err != nil {
		return err
	}
	subject := "nothing"
	if len(found) > 0 {
		subject = found[0].ID
	}
	if len(found) > 1 {
		subject += fmt.Sprintf(" and %d more", len(found)-1)
	}
	if err := v.audit("search", subject); err != nil {
		return err
	}
	if len(found) == 1 {
		return v.redirect("/logins/" + found[0].ID)
	}
	return v.render(http.StatusOK, "search", "Search", searchPage{found, len(found) == review.MostFound})
}
