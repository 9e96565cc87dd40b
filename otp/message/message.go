// Package message writes the text of the SMS.
package message

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tacit/tacit/otp"
)

// Client is where the customer will enter the code.
type Client string

// The clients. The zero value gets plain text.
const (
	Web     Client = "web"
	Android Client = "android"
	IOS     Client = "ios"
)

// Transaction is a payment that a code is bound to (PSD2 RTS article 5).
type Transaction struct {
	Amount   string `json:"amount"`
	Currency string `json:"currency"`
	Payee    string `json:"payee"`
}

// The patterns of a purpose and a currency, in a request and in the policy that matches it.
const (
	PurposePattern  = `^[a-z][a-z0-9_]{0,31}$`
	CurrencyPattern = `^[A-Z]{3}$`
)

// Request is what the bank says about a message.
type Request struct {
	Purpose     string
	Transaction *Transaction
	// Locale is a BCP 47 tag, or "" for the tenant's default.
	Locale string
	Client Client
	// AppHash is the Android app's hash for the SMS Retriever API.
	AppHash string
}

// Writer writes one tenant's messages.
type Writer struct {
	// Name is how customers know the tenant.
	Name string
	// Host is where web customers enter the code.
	Host    string
	Catalog *Catalog
}

// retrieverBytes is the longest message that Android's SMS Retriever API takes.
const retrieverBytes = 140

// Write returns the text for a code with the given life left.
func (w Writer) Write(r Request, code otp.Code, life time.Duration) string {
	language := w.Catalog.language(r.Locale)
	f := fields{code: string(code), name: OneLine(w.Name), life: language.life(life)}
	if t := r.Transaction; t != nil {
		f.amount, f.payee = OneLine(t.Amount+" "+t.Currency), OneLine(t.Payee)
	}
	text := language.template(r).render(f)
	switch {
	case r.AppHash != "":
		return fitRetriever(text, f, "\n"+r.AppHash)
	case r.Client == Web:
		// WebOTP reads only the last line, and nothing may follow it.
		return text + "\n\n@" + w.Host + " #" + f.code
	default:
		return text
	}
}

// fitRetriever keeps a message within one SMS. If the sentence does not fit, the
// words go first, then the end of the longer name; the code and the amount never do.
func fitRetriever(text string, f fields, hashLine string) string {
	for len(text+hashLine) > retrieverBytes || Measure(text+hashLine).Parts > 1 {
		bare := f.code + " " + f.name
		if f.amount != "" {
			bare += ": " + f.amount + " > " + f.payee
		}
		if text == bare {
			longer := &f.name
			if len(f.payee) > len(f.name) {
				longer = &f.payee
			}
			kept := []rune(strings.TrimSuffix(*longer, "..."))
			if len(kept) == 0 {
				break
			}
			*longer = string(kept[:len(kept)-1]) + "..."
		}
		text = bare
	}
	return text + hashLine
}

// OneLine keeps a caller's text from starting a new line or reordering the words around it.
func OneLine(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		default:
			return r
		}
	}, text)), " ")
}

// life rounds down, so that the text does not promise time that the code lacks,
// but forgives the few seconds that a send takes.
func (l *language) life(left time.Duration) string {
	minutes := int((left + 10*time.Second) / time.Minute)
	if minutes <= 1 {
		return l.oneMinute
	}
	return strconv.Itoa(minutes) + l.minutes
}
