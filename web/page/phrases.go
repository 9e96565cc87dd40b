package page

import (
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"
)

// phrasebook is the page's text in one language. A phrase may hold slots, such as {name}.
type phrasebook struct {
	Language language.Tag
	phrases  map[string]string
}

var phrasebooks, matcher = loadPhrasebooks()

// loadPhrasebooks puts English first, which makes it the matcher's fallback.
func loadPhrasebooks() (books []*phrasebook, _ language.Matcher) {
	const english = "text/en.json"
	names, _ := fs.Glob(files, "text/*.json")
	var tags []language.Tag
	for _, name := range slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == english }), 0, english) {
		book := &phrasebook{Language: language.MustParse(strings.TrimSuffix(path.Base(name), ".json"))}
		content, _ := files.ReadFile(name)
		if err := json.Unmarshal(content, &book.phrases); err != nil {
			panic(name + ": " + err.Error())
		}
		books, tags = append(books, book), append(tags, book.Language)
	}
	return books, language.NewMatcher(tags)
}

func phrasebookFor(wanted ...language.Tag) *phrasebook {
	_, i, confidence := matcher.Match(wanted...)
	if confidence == language.No {
		i = 0
	}
	return phrasebooks[i]
}

// Direction is the value of HTML's dir attribute.
func (b *phrasebook) Direction() string {
	if b.Language == language.Arabic {
		return "rtl"
	}
	return "ltr"
}

// Plain returns a phrase that has no slots, for a title or an attribute.
func (b *phrasebook) Plain(key string) (string, error) {
	phrase, ok := b.phrases[key]
	if !ok {
		return "", fmt.Errorf("there is no phrase %q in %s", key, b.Language)
	}
	return phrase, nil
}

var slotForm = regexp.MustCompile(`\{[a-z]+\}`)

// say isolates each slot's value, so that its direction cannot reorder the sentence.
func (b *phrasebook) say(key string, fill func(slot string) string) (template.HTML, error) {
	phrase, err := b.Plain(key)
	return template.HTML(slotForm.ReplaceAllStringFunc(template.HTMLEscapeString(phrase), func(slot string) string {
		slot = strings.Trim(slot, "{}")
		return `<bdi data-slot="` + slot + `">` + template.HTMLEscapeString(fill(slot)) + `</bdi>`
	})), err
}
