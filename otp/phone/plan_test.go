package phone

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/nyaruka/phonenumbers"
)

// byLibrary is what split and classify must agree with.
func byLibrary(digits string) (n Number, reached line) {
	parsed, err := phonenumbers.Parse("+"+digits, phonenumbers.UNKNOWN_REGION)
	if err != nil {
		return n, noLine
	}
	switch phonenumbers.GetNumberType(parsed) {
	case phonenumbers.UNKNOWN:
		return n, noLine
	case phonenumbers.MOBILE, phonenumbers.FIXED_LINE_OR_MOBILE:
		reached = mobileLine
	default:
		reached = otherLine
	}
	return Number{phonenumbers.Format(parsed, phonenumbers.E164), phonenumbers.GetRegionCodeForNumber(parsed)}, reached
}

func agree(t *testing.T, digits string) line {
	code, national := split(digits)
	region, reached := classify(code, national)
	want, wantReached := byLibrary(digits)
	if reached != wantReached || reached != noLine && (Number{"+" + code + national, region}) != want {
		t.Fatalf("+%s is +%s %s in %q, line %d; want %s in %q, line %d", digits, code, national, region, reached, want.E164, want.Region, wantReached)
	}
	return reached
}

func TestEveryPlanAgreesWithTheLibrary(t *testing.T) {
	rng, seen := rand.New(rand.NewPCG(1, 2)), map[line]int{}
	slips := 12
	if testing.Short() {
		slips = 1
	}
	for _, region := range slices.Sorted(maps.Keys(phonenumbers.GetSupportedRegions())) {
		for kind := range phonenumbers.UNKNOWN {
			example := phonenumbers.GetExampleNumberForType(region, kind)
			if example == nil {
				continue
			}
			code, national := strconv.Itoa(int(example.GetCountryCode())), phonenumbers.GetNationalSignificantNumber(example)
			seen[agree(t, code+national)]++
			agree(t, code+phonenumbers.GetNddPrefixForRegion(region, true)+national)
			for range slips { // a digit is changed, added or lost
				digits := code + national
				at := rng.IntN(len(digits))
				seen[agree(t, digits[:at]+strconv.Itoa(rng.IntN(10))[rng.IntN(4)/3:]+digits[at+rng.IntN(2):])]++
			}
		}
	}
	if min(seen[noLine], seen[mobileLine], seen[otherLine]) < 200 {
		t.Errorf("too few of some kind were tried: %v", seen)
	}
}

func FuzzPlans(f *testing.F) {
	for _, digits := range []uint64{0, 44, 447400123456, 870301234567, 80012345678, 5491123456789} {
		f.Add(digits)
	}
	f.Fuzz(func(t *testing.T, digits uint64) { agree(t, strconv.FormatUint(digits, 10)) })
}
