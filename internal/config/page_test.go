package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPageSettings(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"logo.SVG": "<svg/>", "huge.png": strings.Repeat("x", largestFile+1)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(dir, "tacit.yaml")
	c, _, err := parse(path, []byte(`
defaults: {page: {logo_file: logo.SVG, colour: "#0B5C4D", privacy_url: "https://bank.example/privacy"}}
tenants: {a: {page: {logo_file: none, capture: natural}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if p := c.Defaults.Page; string(p.Logo) != "<svg/>" || p.LogoType != "image/svg+xml" || !p.Prompted {
		t.Errorf("%+v", p)
	}
	if p := c.For("a").Page; p.Logo != nil || p.Prompted || p.Colour != "#0B5C4D" || p.PrivacyURL.Path != "/privacy" {
		t.Errorf("%+v", p)
	}
	for setting, want := range map[string]string{
		`colour: "red;x:y"`:                  "six hexadecimal digits",
		`logo_file: logo.html`:               "must be a .svg",
		`logo_file: huge.png`:                "larger than 100 KiB",
		`logo_file: lost.png`:                "lost.png",
		`privacy_url: "javascript:alert(1)"`: "https://",
	} {
		if _, _, err := parse(path, []byte("defaults: {page: {"+setting+"}}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", setting, err)
		}
	}
}
