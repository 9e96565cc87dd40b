package config

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/otp/message"
)

// Numbers are plain decimals. A separator or a leading zero means different
// things to different readers, so both are refused.
var (
	wholeForm    = regexp.MustCompile(`^(0|[1-9][0-9]*)$`)
	decimalForm  = regexp.MustCompile(`^[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]{1,8})?$`)
	durationForm = regexp.MustCompile(`^(?:([0-9]{1,5})d)?((?:[0-9]{1,6}(?:\.[0-9]{1,2})?[hms])*)$`)
)

func whole(least, most int) form[int] {
	return form[int]{
		parse: func(text string) (int, error) {
			n, err := strconv.Atoi(text)
			if err != nil || !wholeForm.MatchString(text) || n < least || n > most {
				return 0, fmt.Errorf("must be a whole number from %d to %d, in digits alone, not %q", least, most, text)
			}
			return n, nil
		},
		show: func(n int) any { return n },
	}
}

func decimal(least, most float64) form[float64] {
	return form[float64]{
		parse: func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			if err != nil || !decimalForm.MatchString(text) || x < least || x > most {
				return 0, fmt.Errorf("must be a number from %v to %v, in digits with an optional point, not %q", least, most, text)
			}
			if x == 0 {
				return 0, nil // never -0, which would be another policy version
			}
			return x, nil
		},
		show: func(x float64) any { return spellDecimal(x) },
	}
}

func spellDecimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func duration(least, most time.Duration) form[time.Duration] {
	return form[time.Duration]{
		parse: func(text string) (time.Duration, error) {
			parts := durationForm.FindStringSubmatch(text)
			if parts == nil {
				return 0, fmt.Errorf("must be a number and a unit (s, m, h or d), such as 90s, 5m or 30d, not %q", text)
			}
			days, _ := strconv.Atoi(parts[1]) // 0 if there are none
			rest, err := time.ParseDuration(cmp.Or(parts[2], "0s"))
			d := time.Duration(days)*day + rest
			if err != nil || rest > most || d < least || d > most {
				return 0, fmt.Errorf("must be from %s to %s, not %s", spellDuration(least), spellDuration(most), text)
			}
			return d, nil
		},
		show: func(d time.Duration) any { return spellDuration(d) },
	}
}

// ParseDuration reads a duration as the file spells it, up to a year.
func ParseDuration(text string) (time.Duration, error) { return duration(0, 365*day).parse(text) }

func spellDuration(d time.Duration) string {
	switch {
	case d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	default:
		return spellDecimal(d.Seconds()) + "s"
	}
}

// either is a choice of two words, in any case.
func either(no, yes string) form[bool] {
	return form[bool]{
		parse: func(text string) (bool, error) {
			if !strings.EqualFold(text, no) && !strings.EqualFold(text, yes) {
				return false, fmt.Errorf("must be %s or %s, not %q", no, yes, text)
			}
			return strings.EqualFold(text, yes), nil
		},
		show: func(chosen bool) any {
			if chosen {
				return yes
			}
			return no
		},
	}
}

// checked is text that is kept as written.
func checked(check func(string) error) form[string] {
	return form[string]{
		parse: func(text string) (string, error) { return text, check(text) },
		show: func(text string) any {
			if text == "" {
				return nil
			}
			return text
		},
	}
}

func matching(pattern, want string) form[string] {
	compiled := regexp.MustCompile(pattern)
	return checked(func(text string) error {
		if !compiled.MatchString(text) {
			return fmt.Errorf("must be %s, not %q", want, text)
		}
		return nil
	})
}

var (
	anyText      = checked(func(string) error { return nil })
	displayName  = matching(`^[^\p{Cc}\x{FFFD}]{1,64}$`, "one line of up to 64 characters")
	hostName     = matching(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`, "a host name in lower case, with no https://, port or path")
	purposeName  = matching(message.PurposePattern, "a purpose of up to 32 lower-case letters, digits and underscores")
	currencyCode = matching(message.CurrencyPattern, "an ISO 4217 code in capitals, such as GBP")
	versionLabel = matching(`^[A-Za-z0-9][A-Za-z0-9._-]{0,39}$`, "up to 40 letters, digits, dots, dashes and underscores")

	webURL = form[*url.URL]{ParseURL, func(u *url.URL) any { return u.Redacted() }}

	// returnURL also takes an app's own scheme, but none that a browser would run.
	returnURL = checked(func(text string) error {
		u, err := url.Parse(text)
		if err != nil || u.Scheme == "" || u.Host == "" || u.Scheme == "javascript" || u.Scheme == "data" || strings.ContainsAny(text, "* ") {
			return errors.New("must be one whole URL with no wildcard, such as https://bank.example/done or bankapp://done")
		}
		return nil
	})

	localeTag = form[language.Tag]{
		parse: func(text string) (language.Tag, error) {
			tag, err := language.Parse(text)
			if err != nil || tag.IsRoot() {
				return tag, fmt.Errorf("must be a BCP 47 language tag such as en or pt-BR, not %q", text)
			}
			return tag, nil
		},
		show: func(tag language.Tag) any { return tag.String() },
	}

	amount = form[*big.Rat]{
		parse: func(text string) (*big.Rat, error) {
			if !decimalForm.MatchString(text) || text[0] == '-' {
				return nil, fmt.Errorf("must be digits with an optional point and no separators, such as 1000 or 999.50, not %q", text)
			}
			parsed, _ := new(big.Rat).SetString(text)
			return parsed, nil
		},
		show: func(r *big.Rat) any {
			if r == nil {
				return nil
			}
			return spellAmount(r)
		},
	}
)

func spellAmount(r *big.Rat) string {
	places, _ := r.FloatPrec()
	if places == len("000") {
		places++ // so that it cannot be taken for thousands
	}
	return r.FloatString(places)
}
