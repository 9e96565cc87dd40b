// Package phone reads phone numbers as people write them, and decides which
// may be sent an SMS.
package phone

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/typed"
)

// Number is a valid mobile number.
type Number struct {
	// E164 is the number's one spelling, such as "+447400123456".
	E164 string
	// Region is its ISO 3166-1 alpha-2 country.
	Region string
}

// String hides the number, so that it cannot reach a log by accident.
func (n Number) String() string { return "[a number in " + n.Region + "]" }

// LogValue hides the number from structured logs.
func (n Number) LogValue() slog.Value { return slog.StringValue(n.String()) }

// longestInput, in bytes, leaves room for fifteen digits of any script and their punctuation.
const longestInput = 128

// Parse reads a number in international form. It refuses anything that it would
// have to guess at, and numbers that cannot take an SMS.
func Parse(text string) (Number, error) {
	if len(text) > longestInput {
		return Number{}, refusal.New(refusal.InvalidPhone, "phone is too long to be a phone number")
	}
	digits, international := strings.CutPrefix(typed.Digits(text), "+")
	if strings.Trim(digits, "0123456789") != "" {
		return Number{}, refusal.New(refusal.InvalidPhone, "phone must hold only digits, with no letters or extension")
	}
	if !international {
		return Number{}, refusal.New(refusal.InvalidPhone, "phone must start with + and the country's calling code")
	}
	// Mexico dropped the 1 before its ten-digit mobile numbers in 2019, but address books keep it.
	if national, ok := strings.CutPrefix(digits, "521"); ok && len(national) == 10 {
		digits = "52" + national
	}
	code, national := split(digits)
	switch region, reached := classify(code, national); reached {
	case mobileLine:
		return Number{E164: "+" + code + national, Region: region}, nil
	case noLine:
		return Number{}, refusal.New(refusal.InvalidPhone, "phone is not a valid number in its country; check for a missing or extra digit")
	default:
		return Number{}, refusal.New(refusal.NotMobile, "phone is not a mobile number, so it cannot take an SMS")
	}
}

// Countries is the set of regions that may be sent an SMS. It is by region, not
// by calling code, because many countries share +1, +7 or +44.
type Countries map[string]bool

// ParseCountries reads ISO 3166-1 alpha-2 codes, or the one word "all". Even
// "all" leaves out satellite and other networks that belong to no country.
func ParseCountries(codes []string) (Countries, error) {
	if len(codes) == 1 && strings.EqualFold(codes[0], "all") {
		return phonenumbers.GetSupportedRegions(), nil
	}
	countries := Countries{}
	for _, code := range codes {
		region, err := ParseRegion(code)
		if err != nil {
			return nil, err
		}
		countries[region] = true
	}
	if len(countries) == 0 {
		return nil, errors.New("no country is listed; give codes such as GB,US, or all")
	}
	return countries, nil
}

// ParseRegion reads one ISO 3166-1 alpha-2 code.
func ParseRegion(code string) (string, error) {
	region := strings.ToUpper(strings.TrimSpace(code))
	switch {
	case region == "UK":
		return "", fmt.Errorf("%q is not a country code; the United Kingdom's is GB", code)
	case !phonenumbers.GetSupportedRegions()[region]:
		return "", fmt.Errorf("%q is not a two-letter country code such as GB or US", code)
	}
	return region, nil
}

// Allow refuses a number outside the set.
func (c Countries) Allow(n Number) error {
	if !c[n.Region] {
		return refusal.New(refusal.CountryNotAllowed, "phone is in region %s, which this service does not send to", n.Region)
	}
	return nil
}
