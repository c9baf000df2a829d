package site

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/proviso-verify/proviso/site/internal/tex"
)

// onlyQuotes has quotation marks curled, and leaves alone the dashes of a --flag and the like.
var onlyQuotes = extension.WithTypographicSubstitutions(map[extension.TypographicPunctuation][]byte{
	extension.EnDash: nil, extension.EmDash: nil, extension.Ellipsis: nil,
	extension.LeftAngleQuote: nil, extension.RightAngleQuote: nil,
})

func newMarkdown(idPrefix string, options ...goldmark.Option) goldmark.Markdown {
	// A table's alignment would otherwise be an inline style, which the security policy forbids.
	table := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	footnotes := extension.NewFootnote(extension.WithFootnoteIDPrefix(idPrefix))
	return goldmark.New(append(options,
		goldmark.WithExtensions(table, extension.Strikethrough, extension.Linkify, footnotes, extension.NewTypographer(onlyQuotes)))...)
}

// eachNode visits the nodes under root, in order.
func eachNode(root ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it fails only if this does
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}

// parse fills in the page's document, title, summary, headings and anchors.
func (p *page) parse() {
	parser := newMarkdown(p.idPrefix, goldmark.WithParserOptions(tex.Syntax()...)).Parser()
	p.document = parser.Parse(text.NewReader(p.source))
	if source := withoutLeadingComments(p.source, p.document); len(source) < len(p.source) {
		p.source, p.document = source, parser.Parse(text.NewReader(source))
	}
	p.anchors = map[string]ast.Node{}
	eachNode(p.document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Heading:
			p.nameHeading(node)
			if node.Level == 1 && p.Title == "" {
				p.Title = p.plainText(node)
			} else if node.Level == 2 {
				p.Headings = append(p.Headings, heading{p.plainText(node), headingID(node)})
			}
		case *ast.Paragraph:
			if p.Summary == "" && node.Parent() == p.document {
				p.Summary = firstSentence(p.plainText(node))
			}
		}
	})
}

var notInAnchor = lazyRegexp(`[^\pL\pM\pN_ -]`)

// nameHeading gives a heading the id that GitHub does, so that a link works in both places.
func (p *page) nameHeading(heading ast.Node) {
	name := p.idPrefix + cmp.Or(strings.ReplaceAll(notInAnchor().ReplaceAllString(strings.ToLower(p.plainText(heading)), ""), " ", "-"), "heading")
	id := name
	for n := 1; p.anchors[id] != nil; n++ {
		id = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors[id] = heading
	heading.SetAttributeString("id", []byte(id))
}

// claimAnchor gives an id to a node. A heading that had it takes the next one.
func (p *page) claimAnchor(id string, node ast.Node) {
	holder, isHeading := p.anchors[id].(*ast.Heading)
	if p.anchors[id] = node; !isHeading {
		return
	}
	p.nameHeading(holder)
	for i := range p.Headings {
		if p.Headings[i].ID == id {
			p.Headings[i].ID = headingID(holder)
		}
	}
}

// plainText gives the words of a heading, paragraph or cell.
func (p *page) plainText(root ast.Node) string {
	var words strings.Builder
	eachNode(root, func(node ast.Node) {
		if mark, ok := node.(*ast.String); ok {
			words.WriteString(html.UnescapeString(string(mark.Value)))
		}
		if formula, ok := node.(*tex.Formula); ok {
			words.WriteString(formula.TeX)
		}
		t, ok := node.(*ast.Text)
		if !ok {
			return
		}
		if t.IsRaw() {
			words.Write(t.Value(p.source))
		} else {
			words.WriteString(html.UnescapeString(string(util.UnescapePunctuations(t.Value(p.source)))))
		}
		if t.SoftLineBreak() || t.HardLineBreak() {
			words.WriteByte(' ')
		}
	})
	return words.String()
}

// line is the number of the line on which a node starts.
func (p *page) line(node ast.Node) int {
	for node.Pos() < 0 && node.Parent() != nil {
		node = node.Parent()
	}
	return p.lineAt(max(node.Pos(), 0))
}

func (p *page) lineAt(offset int) int { return 1 + bytes.Count(p.source[:offset], []byte("\n")) }

// render gives a page's body, and records its faults in the book.
func (b *book) render(p *page) (template.HTML, error) {
	b.resolveLinks(p)
	b.checkReferences(p)
	b.typeset(p)
	blocks := util.Prioritized(blockRenderer{b, p}, 0)
	var body bytes.Buffer
	markdown := newMarkdown(p.idPrefix, goldmark.WithRendererOptions(renderer.WithNodeRenderers(blocks)))
	err := markdown.Renderer().Render(&body, p.source, p.document)
	return template.HTML(tableMarkup.Replace(body.String())), err
}

// A blockRenderer takes over from goldmark for code, formulas and raw HTML.
type blockRenderer struct {
	book *book
	page *page
}

// RegisterFuncs implements renderer.NodeRenderer.
func (r blockRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	register := func(kind ast.NodeKind, render func(util.BufWriter, ast.Node) error) {
		registry.Register(kind, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			return ast.WalkSkipChildren, render(w, node)
		})
	}
	register(ast.KindFencedCodeBlock, r.code)
	register(ast.KindCodeBlock, r.code)
	register(tex.KindFormula, r.formula)
	register(tex.KindDisplay, r.formula)
	register(ast.KindHTMLBlock, r.rawHTML)
	register(ast.KindRawHTML, r.rawHTML)
}

func (p *page) fence(block ast.Node) fence {
	f := fence{page: p, line: p.line(block), body: string(block.Lines().Value(p.source))}
	if fenced, ok := block.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		f.info = strings.Fields(string(fenced.Info.Value(p.source)))
	}
	return f
}

// isUnclosed reports whether a block is a fence that has swallowed the rest of its page.
func (p *page) isUnclosed(node ast.Node) bool {
	lines := node.Lines()
	return node.Kind() == ast.KindFencedCodeBlock && lines.Len() > 0 && lines.At(lines.Len()-1).Stop >= len(p.source)
}

func (r blockRenderer) code(w util.BufWriter, node ast.Node) error {
	if r.page.isUnclosed(node) {
		r.book.problemf(r.page.file, r.page.line(node), "this fence is never closed")
		return nil
	}
	f := r.page.fence(node)
	if f.word() == "math" { // as on GitHub
		return r.formula(w, node)
	}
	return r.book.renderFence(w, f)
}

// rawHTML drops comments and shows any other HTML as text, so that a stray
// List<T> in a sentence is not lost.
func (r blockRenderer) rawHTML(w util.BufWriter, node ast.Node) error {
	var raw []byte
	switch node := node.(type) {
	case *ast.RawHTML:
		raw = node.Segments.Value(r.page.source)
	case *ast.HTMLBlock:
		if raw = node.Lines().Value(r.page.source); node.HasClosure() {
			raw = append(raw, node.ClosureLine.Value(r.page.source)...)
		}
	}
	raw = bytes.TrimSpace(comments.ReplaceAll(raw, nil))
	if bytes.HasPrefix(raw, []byte("<!--")) {
		r.book.problemf(r.page.file, r.page.line(node), "this comment is never closed")
	}
	if len(raw) == 0 {
		return nil
	}
	if raw = util.EscapeHTML(raw); node.Kind() == ast.KindHTMLBlock {
		raw = fmt.Appendf(nil, "<p>%s</p>\n", raw)
	}
	_, err := w.Write(raw)
	return err
}
