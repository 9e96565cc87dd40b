package page

import (
	"encoding/hex"
	"fmt"
	"html/template"
	"math"
	"strings"
)

// colour is sRGB.
type colour [3]byte

var (
	black, white = colour{}, colour{255, 255, 255}
	// The backgrounds in page.css that leave an accent the least contrast, in each scheme.
	lightPanel, darkPanel = colour{0xf2, 0xf4, 0xf7}, colour{0x22, 0x28, 0x31}
)

// readable is the contrast that WCAG 2.2 criterion 1.4.3 asks of text.
const readable = 4.5

// palette returns the style rule that fits the page to a brand's #rrggbb: the
// colour itself for buttons, text to go on it, and an accent for each scheme.
func palette(brandHex string) template.CSS {
	var brand colour
	_, _ = hex.Decode(brand[:], []byte(strings.TrimPrefix(brandHex, "#"))) // the configuration has checked it
	return template.CSS(fmt.Sprintf(":root{--brand:%s;--on-brand:%s;--accent-light:%s;--accent-dark:%s}",
		brand, brand.ink(), brand.readableOn(lightPanel), brand.readableOn(darkPanel)))
}

func (c colour) String() string { return "#" + hex.EncodeToString(c[:]) }

// ink is black or white, whichever reads better on c. One of them always reaches 4.58.
func (c colour) ink() colour {
	if contrast(c, white) >= contrast(c, black) {
		return white
	}
	return black
}

// readableOn darkens or lightens c no more than it takes to read on a background.
func (c colour) readableOn(background colour) colour {
	const steps = 20
	ink, mixed := background.ink(), c
	for step := 1; step <= steps && contrast(mixed, background) < readable; step++ {
		for i := range mixed {
			mixed[i] = byte((int(c[i])*(steps-step) + int(ink[i])*step) / steps)
		}
	}
	return mixed
}

// contrast and luminance are as WCAG 2.2 defines them.
func contrast(a, b colour) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x/y, y/x)
}

func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if v := float64(c[i]) / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}
