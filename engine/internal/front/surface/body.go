package surface

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Body is the tokens of the body of a function of file, without any braces around it, or specification comments.
func (sp *Spelling) Body(file *source.File, f *core.Func) []Token {
	tokens := sp.Tokens(file, f.Span)
	if from, to, _ := sp.bodyBounds(f, tokens); from < to {
		return withoutComments(tokens[from:to])
	}
	return nil
}

// Header is the text of a function of file before its body: its signature and its contract.
func (sp *Spelling) Header(file *source.File, f *core.Func) string {
	tokens := sp.Tokens(file, f.Span)
	end, found := sp.headerEnd(f, tokens)
	if !found || end == 0 {
		return ""
	}
	return strings.ReplaceAll(file.Slice(tokens[0].To(tokens[end-1].Span)), "\n"+indentAt(file, f.Span.Start), "\n")
}

// headerEnd is the index of the token that opens the body: a brace, an equals sign or the first statement's tag.
func (sp *Spelling) headerEnd(f *core.Func, tokens []Token) (index int, found bool) {
	index, _, found = sp.bodyBounds(f, tokens)
	if sp.headers == nil {
		index--
	}
	return index, found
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
