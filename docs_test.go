package tacit

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is what a Markdown file links to, and the anchors that it offers.
type page struct{ links, anchors []string }

// notInAnchor is what GitHub drops from a heading to make its anchor.
var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

func readPage(source []byte) (p page, err error) {
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	err = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p, err
}

func readPages(t *testing.T) map[string]page {
	t.Helper()
	pages := map[string]page{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "node_modules", "dist"}, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case path.Ext(name) != ".md":
			return nil
		}
		source, err := os.ReadFile(name)
		if err == nil {
			pages[name], err = readPage(source)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func TestRelativeLinksLeadSomewhere(t *testing.T) {
	pages := readPages(t)
	for name, p := range pages {
		for _, link := range p.links {
			u, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if u.IsAbs() {
				continue
			}
			target := name
			if u.Path != "" {
				target = path.Join(path.Dir(name), u.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if u.Fragment != "" && !slices.Contains(pages[target].anchors, u.Fragment) {
				t.Errorf("%s links to %s, but there is no such heading", name, link)
			}
		}
	}
}

func TestTheReadmeListsEveryGuide(t *testing.T) {
	pages := readPages(t)
	for name := range pages {
		if path.Dir(name) == "docs" && !slices.Contains(pages["README.md"].links, name) {
			t.Errorf("README.md has no link to %s", name)
		}
	}
}
