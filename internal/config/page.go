package config

import (
	"net/url"
	"path/filepath"
	"strings"
)

// DefaultColour is the colour of a page whose tenant has chosen none.
const DefaultColour = "#1d4ed8"

// Page is how the hosted page looks and behaves for a tenant.
type Page struct {
	// Logo is an image of the media type LogoType, or nil.
	Logo     []byte
	LogoType string
	// Colour is the brand's, as #rrggbb.
	Colour string
	// PrivacyURL is the tenant's privacy notice, or nil.
	PrivacyURL *url.URL
	// Prompted asks the customer to put the phone down and pick it up, if the SMS is waiting.
	Prompted bool
}

var (
	logoTypes = map[string]string{".svg": "image/svg+xml", ".png": "image/png", ".webp": "image/webp", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
	colour    = matching(`^#[0-9A-Fa-f]{6}$`, `a # and six hexadecimal digits in quotes, such as "#0b5c4d"`)
)

func (d *draft) pageKeys() section {
	return section{
		"logo_file":   optional(anyText).at(&d.logoFile, &d.set),
		"colour":      colour.at(&d.Page.Colour, &d.set),
		"privacy_url": optional(webURL).at(&d.Page.PrivacyURL, &d.set),
		"capture":     either("natural", "prompted").at(&d.Page.Prompted, &d.set),
	}
}

func (d *draft) finishPage() {
	if d.logoFile == "" {
		return
	}
	at := d.set.last(d.start, &d.logoFile)
	if d.Page.LogoType = logoTypes[strings.ToLower(filepath.Ext(d.logoFile))]; d.Page.LogoType == "" {
		at.refuse("must be a .svg, .png, .webp or .jpg file")
		return
	}
	d.Page.Logo, _ = at.readFile(d.logoFile)
}
