package page

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tacit/tacit/internal/testbed/seeded"
)

func TestEveryLanguageHasEveryPhraseAndSlot(t *testing.T) {
	slots := func(phrase string) string {
		return strings.Join(slices.Sorted(slices.Values(slotForm.FindAllString(phrase, -1))), "")
	}
	english := phrasebooks[0].phrases
	for _, book := range phrasebooks[1:] {
		if !slices.Equal(slices.Sorted(maps.Keys(book.phrases)), slices.Sorted(maps.Keys(english))) {
			t.Errorf("%s has other keys than English", book.Language)
		}
		for key, phrase := range book.phrases {
			if phrase == "" || slots(phrase) != slots(english[key]) {
				t.Errorf("%s %s: %q", book.Language, key, phrase)
			}
		}
	}
}

func TestAnyBrandColourIsReadable(t *testing.T) {
	if got := contrast(colour{0x76, 0x76, 0x76}, white); got < 4.54 || got > 4.55 {
		t.Errorf("the lightest grey that reads on white has a contrast of %v", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		brand := colour(rapid.SliceOfN(rapid.Byte(), 3, 3).Draw(t, "brand"))
		for _, pair := range [][2]colour{{brand.ink(), brand}, {brand.readableOn(lightPanel), lightPanel}, {brand.readableOn(darkPanel), darkPanel}} {
			if contrast(pair[0], pair[1]) < readable {
				t.Fatalf("%s on %s", pair[0], pair[1])
			}
		}
	})
}
