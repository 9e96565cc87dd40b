package phone

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/nyaruka/phonenumbers"
)

// plan is one region's numbering plan, from libphonenumber's metadata. The
// library's own functions copy and look up each pattern at every use, which
// takes far longer than matching it.
type plan struct {
	region string
	// trunk matches what is dialled before a national number, and leading the first
	// digits that tell the region from others of its calling code. Either may be nil.
	trunk, leading       *regexp.Regexp
	valid, fixed, mobile numbers
	// services are the ranges, such as premium rates and pagers, that outrank a line's.
	services []numbers
}

// numbers is a range of national numbers.
type numbers struct {
	lengths []int32
	pattern *regexp.Regexp
}

func (n numbers) has(national string) bool {
	return n.pattern != nil && (len(n.lengths) == 0 || slices.Contains(n.lengths, int32(len(national)))) && n.pattern.MatchString(national)
}

// plans holds each calling code's regions, the main one first. They are compiled when first used.
var plans = sync.OnceValue(func() map[string]func() []*plan {
	collection, err := phonenumbers.MetadataCollection()
	if err != nil {
		panic(err) // the library has already loaded it, or panicked
	}
	all, byCode := collection.GetMetadata(), map[string]func() []*plan{}
	for code := range phonenumbers.GetSupportedCallingCodes() {
		byCode[strconv.Itoa(code)] = sync.OnceValue(func() (regions []*plan) {
			for _, region := range phonenumbers.GetRegionCodesForCountryCode(code) {
				regions = append(regions, compile(all[slices.IndexFunc(all, func(m *phonenumbers.PhoneMetadata) bool {
					return m.GetId() == region && int(m.GetCountryCode()) == code
				})]))
			}
			return regions
		})
	}
	return byCode
})

func compile(m *phonenumbers.PhoneMetadata) *plan {
	anchored := func(pattern, end string) *regexp.Regexp {
		if pattern == "" {
			return nil
		}
		return regexp.MustCompile("^(?:" + pattern + ")" + end)
	}
	of := func(d *phonenumbers.PhoneNumberDesc) numbers {
		return numbers{d.GetPossibleLength(), anchored(d.GetNationalNumberPattern(), "$")}
	}
	p := &plan{
		region: m.GetId(), trunk: anchored(m.GetNationalPrefixForParsing(), ""), leading: anchored(m.GetLeadingDigits(), ""),
		valid: of(m.GetGeneralDesc()), fixed: of(m.GetFixedLine()), mobile: of(m.GetMobile()),
		services: []numbers{
			of(m.GetPremiumRate()), of(m.GetTollFree()), of(m.GetSharedCost()), of(m.GetVoip()),
			of(m.GetPersonalNumber()), of(m.GetPager()), of(m.GetUan()), of(m.GetVoicemail()),
		},
	}
	if m.GetSameMobileAndFixedLinePattern() {
		p.mobile = p.fixed
	}
	return p
}

// longestCallingCode is in digits (ITU-T E.164).
const longestCallingCode = 3

// split parts a number's digits into its calling code, if it has one, and its national number.
func split(digits string) (code, national string) {
	for n := 1; n <= min(longestCallingCode, len(digits)); n++ {
		regions, known := plans()[digits[:n]]
		if !known {
			continue
		}
		if trunk := regions()[0].trunk; trunk == nil || !trunk.MatchString(digits[n:]) {
			return digits[:n], digits[n:]
		}
		// The library knows when such digits are a prefix to drop or rewrite, as in +44 (0)7400.
		if parsed, err := phonenumbers.Parse("+"+digits, phonenumbers.UNKNOWN_REGION); err == nil {
			return digits[:n], phonenumbers.GetNationalSignificantNumber(parsed)
		}
	}
	return "", ""
}

// line is what a number reaches.
type line int

const (
	noLine line = iota
	mobileLine
	otherLine
)

// classify agrees with the library's GetRegionCodeForNumber and GetNumberType.
func classify(code, national string) (region string, reached line) {
	if code == "" {
		return "", noLine
	}
	regions := plans()[code]()
	for _, p := range regions {
		if len(regions) == 1 || p.leading != nil && p.leading.MatchString(national) {
			return p.region, p.line(national)
		}
		if p.leading == nil {
			if reached = p.line(national); reached != noLine {
				return p.region, reached
			}
		}
	}
	return "", noLine
}

func (p *plan) line(national string) line {
	switch {
	case !p.valid.has(national):
		return noLine
	case slices.ContainsFunc(p.services, func(n numbers) bool { return n.has(national) }):
		return otherLine
	case p.mobile.has(national):
		return mobileLine
	case p.fixed.has(national):
		return otherLine
	default:
		return noLine
	}
}
