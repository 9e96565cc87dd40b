package console

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/store"
)

// verdictReasons are what a verdict can rest on.
var verdictReasons = []string{
	"The customer confirmed it", "The customer denied it", "The customer could not be reached",
	"The bank's own check settled it", "The phone was reported lost or stolen", "The evidence alone", "Something else, in the note",
}

const longestNote = 4000

// ruling reads a form's verdict, reason and note.
func (v *visit) ruling() (login.Ruling, error) {
	r := login.Ruling{
		Verdict: store.Verdict(v.r.PostFormValue("verdict")), Reason: v.r.PostFormValue("reason"),
		Note: strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(v.r.PostFormValue("note"), "\r\n", "\n"), "\ufffd")),
	}
	switch {
	case !slices.Contains([]store.Verdict{store.Genuine, store.Fraud, store.Unsure}, r.Verdict):
		return r, input.Invalid("the verdict", "must be genuine, fraud or unsure")
	case !slices.Contains(verdictReasons, r.Reason):
		return r, input.Invalid("a verdict", "needs one of the listed reasons")
	case utf8.RuneCountInString(r.Note) > longestNote:
		return r, input.Invalid("the note", "may be at most %d characters long", longestNote)
	}
	return r, nil
}
