package site

import (
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/proviso-verify/proviso/site/internal/manifest"
	"github.com/proviso-verify/proviso/site/internal/tex"
)

// formula writes TeX as MathML, or records its fault in the book.
func (r blockRenderer) formula(w util.BufWriter, node ast.Node) error {
	source, display := "", true
	switch node := node.(type) {
	case *tex.Formula:
		source, display = node.TeX, node.Display
	case *ast.FencedCodeBlock:
		source = r.page.fence(node).body
	case *tex.Display:
		if source = node.TeX; !node.Closed {
			r.book.problemf(r.page.file, r.page.line(node), "this `$$` is never closed")
			return nil
		}
	}
	markup, err := r.book.tex.MathML(source, display)
	if err != nil {
		r.book.problemf(r.page.file, r.page.line(node), "this TeX can't be read: %v. For a dollar sign, write \\$", err)
		return nil
	}
	if display {
		// A wide formula scrolls, by keyboard too.
		markup = `<span class="formula" tabindex="0">` + markup + "</span>"
	}
	_, err = w.WriteString(markup)
	return err
}

// formulaStyles lists the style sheets of the formulas rendered since the last page was written.
func (g *generator) formulaStyles() []string {
	css, used := g.book.tex.TakeStyles()
	if !used {
		return nil
	}
	sheets := []string{g.assets.MathStyle}
	if css != nil {
		name := fmt.Sprintf("%s/formulas-%s.css", manifest.Hashed, digest(css)[:10])
		g.site[name], sheets = css, append(sheets, name)
	}
	return sheets
}
