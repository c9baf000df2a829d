package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"github.com/proviso-verify/proviso/site/internal/manifest"
)

// A passage is what search finds: an exercise, or the rest of the text from one heading to the next.
type passage struct {
	URL     string `json:"url"` // from the site's root
	Page    string `json:"page"`
	Chapter int    `json:"chapter,omitempty"` // its number, on the opening of a chapter
	Heading string `json:"heading"`           // "" for the opening of a page
	Text    string `json:"text"`
	Code    string `json:"code"`
}

// addSearchIndex names the index by its contents, so a page always searches its own edition.
func (g *generator) addSearchIndex() error {
	passages := []passage{}
	for _, p := range g.book.pagesInOrder() {
		passages = append(passages, g.book.passages(p)...)
	}
	index, err := json.Marshal(passages)
	g.searchIndex = fmt.Sprintf("%s/search-%s.json", manifest.Hashed, digest(index)[:10])
	g.site[g.searchIndex] = index
	return err
}

func (b *book) passages(p *page) []passage {
	address := p.Href()
	list := []passage{{URL: address, Page: p.Title, Chapter: p.Number}}
	eachNode(p.document, func(node ast.Node) {
		last := &list[len(list)-1]
		switch node := node.(type) {
		case *ast.Heading:
			if title := p.plainText(node); node.Level > 1 || title != p.Title {
				list = append(list, passage{URL: address + "#" + headingID(node), Page: p.Title, Heading: title})
			}
		case *ast.Paragraph, *ast.TextBlock:
			last.Text += " " + calloutMarker.ReplaceAllString(p.plainText(node), "")
		case *extast.TableCell:
			last.Text += " " + p.plainText(node) + " ·"
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			if f := p.fence(node); f.kind().search != nil {
				last.Code += " " + f.kind().search(b, f)
			}
		}
	})
	for _, e := range p.exercises {
		found := passage{URL: address + "#exercise-" + e.ID, Page: p.Title, Heading: e.Title, Text: "Exercise.", Code: cmp.Or(e.Program, e.Starter)}
		for _, part := range b.passages(exerciseText(e.Exercise, e.Prompt, p.URL)) {
			found.Text += " " + part.Text
		}
		list = append(list, found)
	}
	for i := range list {
		list[i].Text = strings.Join(strings.Fields(list[i].Text), " ")
		list[i].Code = strings.Join(strings.Fields(list[i].Code), " ")
	}
	return list
}
