package message

import (
	"maps"
	"slices"

	locale "golang.org/x/text/language"
)

// The purposes that have wording of their own. Any other gets that of Other.
const (
	Login   = "login"
	Payment = "payment"
	Enrol   = "enrol"
	Other   = "other"
)

// Catalog holds a tenant's wording in every language.
type Catalog struct {
	languages []*language // the default first
	matcher   locale.Matcher
}

type language struct {
	tag                locale.Tag
	templates          map[string]Template // by purpose
	oneMinute, minutes string
}

// Wording replaces built-in templates or adds to them, by locale and then purpose.
type Wording map[locale.Tag]map[string]Template

// NewCatalog returns the built-in wording with a tenant's own on top. A locale
// of the tenant's own takes what it lacks from the nearest built-in one.
func NewCatalog(fallback locale.Tag, own Wording) *Catalog {
	c := catalogOf(builtIn())
	languages := slices.Clone(c.languages)
	// A language comes before its regions, so that they inherit its wording.
	for _, tag := range slices.SortedFunc(maps.Keys(own), func(a, b locale.Tag) int { return len(a.String()) - len(b.String()) }) {
		added := *c.nearest(tag)
		added.tag, added.templates = tag, maps.Clone(added.templates)
		maps.Copy(added.templates, own[tag])
		if i := slices.IndexFunc(languages, func(l *language) bool { return l.tag == tag }); i >= 0 {
			languages[i] = &added
		} else {
			languages = append(languages, &added)
		}
		c = catalogOf(slices.Clone(languages))
	}
	first := slices.Index(languages, c.nearest(fallback))
	languages[0], languages[first] = languages[first], languages[0]
	return catalogOf(languages)
}

func catalogOf(languages []*language) *Catalog {
	tags := make([]locale.Tag, len(languages))
	for i, l := range languages {
		tags[i] = l.tag
	}
	return &Catalog{languages, locale.NewMatcher(tags)}
}

// Speaks reports whether the catalog has wording in a locale's language.
func (c *Catalog) Speaks(tag locale.Tag) bool {
	_, _, confidence := c.matcher.Match(tag)
	return confidence >= locale.High
}

// Locale returns the locale in which a request for the given one, or for "", is written.
func (c *Catalog) Locale(tag string) locale.Tag { return c.language(tag).tag }

func (c *Catalog) nearest(tag locale.Tag) *language {
	_, i, confidence := c.matcher.Match(tag)
	if confidence == locale.No {
		i = 0
	}
	return c.languages[i]
}

func (c *Catalog) language(tag string) *language {
	if tag == "" {
		return c.languages[0]
	}
	return c.nearest(locale.Make(tag))
}

func (l *language) template(r Request) Template {
	if r.Transaction != nil {
		return l.templates[Payment]
	}
	if t, ok := l.templates[r.Purpose]; ok && r.Purpose != Payment {
		return t
	}
	return l.templates[Other]
}
