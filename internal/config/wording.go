package config

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/language"

	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
)

// template is one of the tenant's own, with its text and its place in the file.
type template struct {
	parsed message.Template
	text   string
	at     value
}

var builtInPurposes = []string{message.Login, message.Payment, message.Enrol, message.Other}

// typicalPayment fills a template that is being measured.
var typicalPayment = message.Transaction{Amount: "1250.00", Currency: "EUR", Payee: "Northfield Lettings"}

func (d *draft) readTemplates(v value) {
	canonical := func(text string) (string, error) {
		tag, err := localeTag.parse(text)
		return tag.String(), err
	}
	for _, locale := range v.entriesBy(canonical) {
		tag := language.Make(locale.key)
		for _, purpose := range locale.entriesBy(purposeName.parse) {
			text, ok := purpose.text()
			if !ok {
				continue
			}
			warnIfMisspelt(purpose.value, purpose.key)
			parsed, err := message.ParseTemplate(purpose.key, text)
			if !purpose.check(err) {
				continue
			}
			if d.templates[tag] == nil {
				d.templates[tag] = map[string]template{}
			}
			d.templates[tag][purpose.key] = template{parsed, text, purpose.value}
		}
	}
}

func (d *draft) showTemplates() any {
	shown := map[string]map[string]string{}
	for tag, templates := range d.templates {
		shown[tag.String()] = map[string]string{}
		for purpose, t := range templates {
			shown[tag.String()][purpose] = t.text
		}
	}
	return shown
}

// finishWording builds the catalog, and warns of messages that cost more than one SMS.
func (d *draft) finishWording() {
	own := message.Wording{}
	for tag, templates := range d.templates {
		own[tag] = map[string]message.Template{}
		for purpose, t := range templates {
			own[tag][purpose] = t.parsed
		}
	}
	d.Catalog = message.NewCatalog(d.locale, own)
	if !d.Catalog.Speaks(d.locale) {
		d.set.last(d.start, &d.locale).refuse("there is no wording in %s; choose a built-in language, or add templates for it", d.locale)
		return
	}
	measured := map[string]bool{}
	for tag, templates := range d.templates {
		for purpose, t := range templates {
			text := d.sample(tag, purpose)
			measured[text] = true
			d.warnIfLong(t.at, "this template", text)
		}
	}
	for _, purpose := range builtInPurposes {
		if text := d.sample(d.locale, purpose); !measured[text] {
			d.warnIfLong(d.set.last(d.start, &d.locale, &d.Name), fmt.Sprintf("the built-in %s template in %s", purpose, d.locale), text)
		}
	}
}

// sample is a message as a customer would get it, before any autofill line.
func (d *draft) sample(tag language.Tag, purpose string) string {
	request := message.Request{Purpose: purpose, Locale: tag.String()}
	if purpose == message.Payment {
		request.Transaction = &typicalPayment
	}
	writer := message.Writer{Name: d.sampleName(), Catalog: d.Catalog}
	return writer.Write(request, otp.Code(strings.Repeat("0", d.Rules.Digits)), d.Rules.Life)
}

func (d *draft) sampleName() string { return cmp.Or(d.Name, d.tenant, "Your Bank") }

func (d *draft) warnIfLong(at value, what, text string) {
	size := message.Measure(text)
	if size.Parts == 1 {
		return
	}
	var cause string
	for _, r := range text {
		if message.Measure(string(r)).Encoding == "UCS-2" {
			cause = fmt.Sprintf(", which %q (%U) forces", r, r)
			break
		}
	}
	at.warn("with the name %q, %s takes %d SMS parts in %s%s", d.sampleName(), what, size.Parts, size.Encoding, cause)
}

// warnIfMisspelt catches a slip in a built-in purpose, which would be taken for one of the tenant's own.
func warnIfMisspelt(at value, purpose string) {
	for _, known := range builtInPurposes {
		if distance := levenshtein.ComputeDistance(purpose, known); distance > 0 && distance <= len(known)/3 {
			at.warn("%s is not a built-in purpose; did you mean %s?", purpose, known)
		}
	}
}
