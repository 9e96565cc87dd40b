package phone_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/otp/phone"
)

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"+52 1 222 123 4567":           "+522221234567",
		"+52 222 123 4567":             "+522221234567",
		"+52 56 1234 5678":             "+525612345678",
		"+44 07400 123456":             "+447400123456",
		"+44 (0)7400-123456":           "+447400123456",
		"+225 01 23 45 67 89":          "+2250123456789", // Côte d'Ivoire keeps its zero
		"+5511961234567":               "+5511961234567",
		"+1 (201) 555-0123":            "+12015550123",
		"+٩٦٦٥١٢٣٤٥٦٧٨":                "+966512345678",
		"＋８１ ９０－１２３４－５６７８":             "+819012345678",
		"\u202d+44 7400 123456\u202c":  "+447400123456",
		"+44\u00a07400\u2011123456 \n": "+447400123456",
	} {
		if got, err := phone.Parse(text); err != nil || got.E164 != want {
			t.Errorf("%q: got %s, %v; want %s", text, got.E164, err, want)
		}
	}
}

func TestRefusedNumbers(t *testing.T) {
	for text, want := range map[string]refusal.Kind{
		"+551161234567":         refusal.InvalidPhone,
		"+1 800 FLOWERS":        refusal.InvalidPhone,
		"+1 201 555 0123 ext 9": refusal.InvalidPhone,
		"+1 201 555 0123,9":     refusal.InvalidPhone,
		"+44 7400 12345":        refusal.InvalidPhone,
		"+44+7400123456":        refusal.InvalidPhone,
		"07400 123456":          refusal.InvalidPhone,
		"+":                     refusal.InvalidPhone,
		"":                      refusal.InvalidPhone,
		"+44 121 234 5678":      refusal.NotMobile,
		"+44 901 234 5678":      refusal.NotMobile,
	} {
		if _, err := phone.Parse(text); !refusal.Is(err, want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestCountriesGoByRegion(t *testing.T) {
	some, err := phone.ParseCountries([]string{"gb", " US"})
	if err != nil {
		t.Fatal(err)
	}
	all, _ := phone.ParseCountries([]string{"all"})
	for _, c := range []struct {
		countries phone.Countries
		number    string
		allowed   bool
	}{
		{some, "+447400123456", true},
		{some, "+12015550123", true},
		{some, "+18762101234", false},  // Jamaica shares +1
		{some, "+447797712345", false}, // Jersey shares +44
		{all, "+18762101234", true},
		{all, "+881612345678", false}, // a satellite phone
	} {
		n, err := phone.Parse(c.number)
		if err != nil || (c.countries.Allow(n) == nil) != c.allowed {
			t.Errorf("%s: allowed should be %t (%v)", c.number, c.allowed, err)
		}
	}
	for _, codes := range [][]string{nil, {"UK"}, {"GB", "all"}, {"44"}} {
		if _, err := phone.ParseCountries(codes); err == nil {
			t.Errorf("%q was accepted", codes)
		}
	}
}

func TestANumberPrintsHidden(t *testing.T) {
	n, _ := phone.Parse("+447400123456")
	if text := fmt.Sprintf("%v %+v", n, struct{ N phone.Number }{n}); strings.Contains(text, "7400") {
		t.Error(text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("+44 (0)7400-123456")
	f.Add("+٩٦٦٥١٢٣٤٥٦٧٨")
	f.Add("+52 1 222 123 4567")
	f.Fuzz(func(t *testing.T, text string) {
		n, err := phone.Parse(text)
		if err != nil {
			return
		}
		if again, err := phone.Parse(n.E164); err != nil || again != n {
			t.Errorf("%q is %s, which reads as %s, %v", text, n.E164, again.E164, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := phone.Parse("+447400123456"); err != nil {
			b.Fatal(err)
		}
	}
}
