package surface

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Body is the tokens of the body of a function of file, without any braces around it.
func (sp *Spelling) Body(file *source.File, f *core.Func) []Token {
	tokens := sp.Tokens(file, f.Span)
	if from, to, _ := sp.bodyBounds(f, tokens); from < to {
		return sp.Tokens(file, tokens[from].To(tokens[to-1].Span))
	}
	return nil
}

// bodyBounds finds the body among the tokens of a whole declaration: after an equals
// sign, after the header tags, or in the last braces.
func (sp *Spelling) bodyBounds(f *core.Func, tokens []Token) (from, to int, found bool) {
	clauses := slices.Concat(f.Requires, f.Ensures)
	to = len(tokens)
	for i := 0; i < to; i = max(i, tokens[i].Partner) + 1 {
		switch t := tokens[i]; {
		case slices.ContainsFunc(clauses, func(c *core.Clause) bool { return c.Site.Span.Contains(t.Span) }):
		case t.Text == "=":
			return i + 1, to, true
		case strings.HasPrefix(t.Text, "§") && !slices.Contains(sp.headers, t.Text):
			if closer := slices.IndexFunc(tokens, func(t Token) bool { return t.Text == sp.closer }); closer >= 0 {
				to = closer
			}
			return i, to, true
		case t.Text == "{" && t.Partner == to-1 && sp.headers == nil:
			return i + 1, to - 1, true
		}
	}
	return 0, 0, false
}
