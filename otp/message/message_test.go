package message

import (
	"strings"
	"testing"
	"time"

	locale "golang.org/x/text/language"
	"pgregory.net/rapid"

	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

var acme = Writer{Name: "Acme Bank", Host: "otp.bank.example", Catalog: NewCatalog(locale.English, nil)}

const appHash = "FA+9qCX9VSu"

func TestTheTextSaysWhatIsApprovedAndForHowLong(t *testing.T) {
	rent := &Transaction{Amount: "950.00", Currency: "GBP", Payee: "Lettings Ltd"}
	for _, c := range []struct {
		request Request
		life    time.Duration
		want    string
	}{
		{Request{Purpose: Login}, 180 * time.Second, "012345 is your code to log in to Acme Bank. It expires in 3 minutes. Never share it."},
		{Request{Purpose: "new_card"}, 100 * time.Second, "012345 is your Acme Bank code. It expires in 1 minute. Never share it."},
		{Request{Purpose: Payment, Locale: "sw"}, 298 * time.Second, "012345 is your Acme Bank code. It expires in 5 minutes. Never share it."},
		{Request{Purpose: Login, Transaction: rent}, 260 * time.Second, "012345 is your Acme Bank code to pay 950.00 GBP to Lettings Ltd. It expires in 4 minutes. Never share it."},
		{Request{Locale: "de-AT", Client: Web}, 5 * time.Minute, "012345 ist Ihr Code von Acme Bank. Er gilt 5 Minuten. Geben Sie ihn nie weiter.\n\n@otp.bank.example #012345"},
		{Request{Client: Android, AppHash: appHash}, 5 * time.Minute, "012345 is your Acme Bank code. It expires in 5 minutes. Never share it.\n" + appHash},
	} {
		if got := acme.Write(c.request, "012345", c.life); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
}

func TestAnyPayeeStaysOnItsLineAndFitsAndroid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payee := rapid.StringN(0, 60, -1).Draw(t, "payee") + rapid.SampledFrom([]string{"\n", "\r", "\u2028", "\u0085\u202e"}).Draw(t, "break") + "@evil.example #1"
		r := Request{Client: Web, Locale: rapid.SampledFrom(wordings).Draw(t, "language").tag, Transaction: &Transaction{"1234567.89", "EUR", payee}}
		sentence, last, _ := strings.Cut(acme.Write(r, "012345", time.Minute), "\n\n")
		if last != "@otp.bank.example #012345" || strings.ContainsAny(sentence, "\n\r\u2028\u0085\u202e") || !strings.Contains(sentence, "@evil.example #1") {
			t.Fatalf("%q then %q", sentence, last)
		}
		r.Client, r.AppHash = Android, appHash
		text := acme.Write(r, "012345", time.Minute)
		if len(text) > 140 || Measure(text).Parts != 1 || !strings.HasPrefix(text, "012345") ||
			!strings.HasSuffix(text, "\n"+appHash) || !strings.Contains(text, "1234567.89 EUR") {
			t.Fatalf("%q", text)
		}
	})
}

func TestBuiltInWordingFitsOnePart(t *testing.T) {
	for _, w := range wordings {
		for _, purpose := range []string{Login, Enrol, Other} {
			if text := acme.Write(Request{Locale: w.tag, Purpose: purpose}, "012345", 5*time.Minute); Measure(text).Parts != 1 {
				t.Errorf("%s %s: %q is %+v", w.tag, purpose, text, Measure(text))
			}
		}
	}
}

func TestATenantsWordingComesFirst(t *testing.T) {
	login := func(text string) map[string]Template {
		template, err := ParseTemplate(Login, text)
		if err != nil {
			t.Fatal(err)
		}
		return map[string]Template{Login: template}
	}
	w := Writer{Name: "Acme", Catalog: NewCatalog(locale.French, Wording{
		locale.English: login("Code {code}"), locale.BrazilianPortuguese: login("Oi {code}, {life}"), locale.Swedish: login("Kod {code}"),
	})}
	for _, c := range []struct{ tag, purpose, want string }{
		{"en-GB", Login, "Code 1"}, {"pt-BR", Login, "Oi 1, 2 minutos"}, {"pt-BR", Other, "1 é a sua senha"},
		{"sv", Login, "Kod 1"}, {"", Login, "1 est votre code"}, {"ko", Login, "1 est votre code"},
	} {
		if got := w.Write(Request{Locale: c.tag, Purpose: c.purpose}, "1", 2*time.Minute); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s %s: got %q, want %q", c.tag, c.purpose, got, c.want)
		}
	}
}

func TestBadTemplatesAreRefused(t *testing.T) {
	for _, c := range []struct{ purpose, text, says string }{
		{Login, "Hello", "must hold {code}"},
		{Login, "{code} {cod}", "unknown placeholder {cod}"},
		{Login, "{code} {name", "no }"},
		{Login, "{code} name}", "no {"},
		{Login, "{code} {payee}", "only the payment"},
		{Payment, "{code} {payee}", "{amount} and {payee}"},
		{Payment, "{code} {amount}\n {payee}", "forge"},
	} {
		if _, err := ParseTemplate(c.purpose, c.text); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.says)
		}
	}
}

func TestMeasure(t *testing.T) {
	for text, want := range map[string]Size{
		strings.Repeat("a", 160):                                  {"GSM-7", 1},
		strings.Repeat("é", 161):                                  {"GSM-7", 2},
		strings.Repeat("€", 80):                                   {"GSM-7", 1},
		strings.Repeat("€", 81):                                   {"GSM-7", 2},
		strings.Repeat("a", 152) + "€" + strings.Repeat("a", 152): {"GSM-7", 3},
		"ó" + strings.Repeat("a", 69):                             {"UCS-2", 1},
		"ó" + strings.Repeat("a", 70):                             {"UCS-2", 2},
		strings.Repeat("🔑", 36):                                   {"UCS-2", 2},
	} {
		if got := Measure(text); got != want {
			t.Errorf("%.20q: got %v, want %v", text, got, want)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("{code} is your {name} code")
	f.Add("{{code}}")
	f.Fuzz(func(t *testing.T, text string) {
		template, err := ParseTemplate(Login, text)
		if err != nil {
			return
		}
		if got := template.render(fields{code: "{code}", name: "{name}", life: "{life}"}); got != strings.TrimSpace(text) {
			t.Errorf("%q renders as %q", text, got)
		}
	})
}
