package page

import (
	"fmt"
	"html/template"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/login"
	"github.com/tacit/tacit/otp/message"
)

// screen is what the templates show.
type screen struct {
	login.Page
	*phrasebook
	// Title and Ending name phrases. Ending is "" while the customer can still act.
	Title, Ending string
	Notice        string
	Palette       template.CSS
	// Root leads from the request's path to Path.
	Root string
	// Token, Self and Stay are relative addresses: the bare page, this visit, and this visit kept on a desktop.
	Token, Self, Stay string
	// Back leads to the bank, or is "".
	Back template.URL
	// Handoff offers the QR code if the browser turns out to be a desktop's. Scanned is set on the phone that took over.
	Handoff, Scanned bool
	// Pickups is how many the customer is prompted for.
	Pickups int
}

// notices are the phrases that can interrupt the customer.
var notices = []string{"wrong", "incomplete", "resent", "resend_in", "cannot_send", "offline", "trouble"}

// enrolPickups is the most cues that evidence may hold.
const enrolPickups = 3

func newScreen(v *visit, framed bool) (*screen, error) {
	via := v.via()
	s := &screen{
		Page: *v.Page, phrasebook: phrasebookFor(v.Locale), Title: "title_other", Palette: palette(v.Settings.Colour),
		Token: v.token, Self: v.address(via, ""), Stay: v.address(viaDesktop, ""),
		Handoff: via == "" && !framed && v.Consent != login.Withheld, Scanned: via == viaQR,
	}
	switch {
	case v.Transaction != nil:
		s.Title = "title_payment"
	case v.Purpose == message.Login, v.Purpose == message.Enrol:
		s.Title = "title_" + v.Purpose
	}
	switch {
	case !v.Settings.Prompted || via == viaDesktop:
	case v.Purpose == message.Enrol:
		s.Pickups = enrolPickups
	default:
		s.Pickups = 1
	}
	if v.Stage != login.StageWaiting && v.Stage != login.StageSent {
		s.Ending = string(v.Stage)
		s.Title = s.Ending + "_title"
	}
	if notice := v.request.URL.Query().Get("notice"); slices.Contains(notices, notice) && !v.outdates(notice) {
		s.Notice = notice
	}
	// The bank's session is on the desktop, so the phone that took over stays away.
	if v.ReturnURL == "" || s.Scanned {
		return s, nil
	}
	back, err := url.Parse(v.ReturnURL)
	if err != nil {
		return nil, err
	}
	back.RawQuery = strings.TrimPrefix(back.RawQuery+"&verification_id="+v.caller.Verification, "&")
	s.Back = template.URL(back.String()) // the configuration allows an app's scheme, and none that runs
	return s, nil
}

// outdates reports whether a notice in the address has stopped being true.
func (v *visit) outdates(notice string) bool {
	return notice == "resent" && v.SendFailed || notice == "resend_in" && v.ResendIn == 0
}

// apology is the screen when there is no verification to show, in the browser's language.
func apology(r *http.Request, ending string) *screen {
	wanted, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	_, below, _ := strings.Cut(r.URL.EscapedPath(), Path+"/")
	return &screen{
		phrasebook: phrasebookFor(wanted...), Title: ending + "_title", Ending: ending,
		Palette: palette(config.DefaultColour), Root: strings.Repeat("../", strings.Count(below, "/")),
	}
}

// Say returns a phrase with its slots filled.
func (s *screen) Say(key string) (template.HTML, error) {
	return s.say(key, func(slot string) string {
		switch slot {
		case "name":
			return s.Name
		case "number":
			return "•••\u00a0" + s.NumberEnd
		case "digits":
			return strconv.Itoa(s.Digits)
		case "tries":
			return strconv.Itoa(s.AttemptsLeft)
		case "pickups":
			return strconv.Itoa(s.Pickups)
		case "time":
			seconds := int(math.Ceil(s.ResendIn.Seconds()))
			return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
		case "minutes":
			return strconv.Itoa(int(math.Ceil(s.BlockedFor.Minutes())))
		default:
			return "" // the script's to fill
		}
	})
}

// Notices lists the phrases that the script may show.
func (*screen) Notices() []string { return notices }
