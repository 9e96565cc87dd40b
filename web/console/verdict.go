package console

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/internal/store"
)

// The reasons that ask something of the verdict or the note.
const (
	reasonConfirmed = "The customer confirmed it"
	reasonDenied    = "The customer denied it"
	reasonInNote    = "Something else, in the note"
)

// verdictReasons are what a verdict can rest on.
var verdictReasons = []string{
	reasonConfirmed, reasonDenied, "The customer could not be reached",
	"The bank's own check settled it", "The phone was reported lost or stolen", "The evidence alone", reasonInNote,
}

const longestNote = 4000

var (
	verdicts     = []store.Verdict{store.Genuine, store.Fraud, store.Unsure}
	errNoVerdict = input.Invalid("the verdict", "must be genuine, fraud or unsure")
)

// ruling reads a form's verdict, reason and note.
func (v *visit) ruling() (login.Ruling, error) {
	r := login.Ruling{
		Verdict: store.Verdict(v.r.PostFormValue("verdict")), Reason: v.r.PostFormValue("reason"),
		Note: strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(v.r.PostFormValue("note"), "\r\n", "\n"), "\ufffd")),
	}
	switch {
	case !slices.Contains(verdicts, r.Verdict):
		return r, errNoVerdict
	case !slices.Contains(verdictReasons, r.Reason):
		return r, input.Invalid("a verdict", "needs one of the listed reasons")
	case r.Verdict == store.Genuine && r.Reason == reasonDenied, r.Verdict == store.Fraud && r.Reason == reasonConfirmed:
		return r, input.Invalid("the verdict", "%s contradicts the reason %q; change one of them", label(r.Verdict), r.Reason)
	case r.Reason == reasonInNote && r.Note == "":
		return r, input.Invalid("the reason", "%q needs a note", r.Reason)
	case utf8.RuneCountInString(r.Note) > longestNote:
		return r, input.Invalid("the note", "may be at most %d characters long", longestNote)
	}
	return r, nil
}
