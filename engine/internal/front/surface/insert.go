package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An Addition is something to add to a function's specification.
type Addition struct {
	Kind  string // "requires", "ensures", "decreases", "invariant" or "lemma"
	Func  *core.Func
	Loop  source.Span // the header of the loop that an invariant or a measure is for
	Code  string      // the condition, the measure or the lemma's claim
	Lemma *Lemma
	// Commented puts a requires or ensures in a specification comment, as the other kinds always are.
	Commented bool
	// First puts a requires before the others, which may count on it.
	First bool
}

// An Insertion replaces the blanks at a span, which may be empty, with a text.
type Insertion struct {
	At   source.Span
	Text string
}

// Write is an addition as the dialect writes it, without a comment's marker.
func (sp *Spelling) Write(a Addition) string {
	switch keyword := cmp.Or(sp.keywords[a.Kind], a.Kind); {
	case a.Kind == "lemma":
		return sp.declaration(a.Lemma, a.Code)
	case sp.braced:
		return keyword + " { " + a.Code + " }"
	default:
		return keyword + " " + a.Code
	}
}

// Insert makes an addition to a function of file. A requires goes after the others,
// since it may count on them. tokens are the function's. It reports false if it finds no place.
func (sp *Spelling) Insert(file *source.File, tokens []Token, a Addition) (Insertion, bool) {
	code := sp.Write(a)
	if a.Func.Ghost && a.Kind != "lemma" {
		return sp.intoComment(file, tokens, a, code)
	}
	if a.Commented = a.Commented || a.Kind != "requires" && a.Kind != "ensures"; a.Commented {
		code = sp.marker + strings.ReplaceAll(code, "\n", "\n"+sp.marker)
	}
	switch {
	case a.Kind == "lemma":
		return linesBefore(file, a.Func.Span.Start, indentAt(file, a.Func.Span.Start), code).then("\n"), true
	case !a.Loop.IsZero():
		return sp.intoLoop(file, tokens, a.Loop, code)
	}
	clauses := written(a.Func, a.Func.Requires)
	if a.Kind == "ensures" {
		clauses = written(a.Func, a.Func.Ensures)
	}
	if a.First && len(clauses) > 0 {
		return sp.before(file, tokens, clauses[0], a), true
	}
	if last := len(clauses) - 1; sp.braced && !a.Commented && last >= 0 && !clauses[last].Hint {
		// AILANG's own compiler takes only one list of each kind.
		if open := indexAt(tokens, clauses[last].Site.Keyword.End); open < len(tokens) && tokens[open].Partner > open {
			final := tokens[tokens[open].Partner-1]
			if final.Text == "," {
				return Insertion{emptyAt(final.End), " " + a.Code}, true
			}
			return Insertion{emptyAt(final.End), ", " + a.Code}, true
		}
	}
	return sp.intoHeader(file, tokens, a, clauses, code)
}

// before puts a requires ahead of another, and in a comment if that is in one.
func (sp *Spelling) before(file *source.File, tokens []Token, other *core.Clause, a Addition) Insertion {
	if open := indexAt(tokens, other.Site.Keyword.End); sp.braced && open+1 < len(tokens) {
		return Insertion{emptyAt(tokens[open+1].Start), a.Code + ", "}
	}
	return ahead(file, other.Site.Keyword.Start, sp.Write(a))
}

// intoComment adds a clause to a function that is itself in a specification comment.
func (sp *Spelling) intoComment(file *source.File, tokens []Token, a Addition, code string) (Insertion, bool) {
	body, found := sp.headerEnd(a.Func, tokens)
	switch requires := written(a.Func, a.Func.Requires); {
	case !a.Loop.IsZero() || !found:
		return Insertion{}, false
	case a.First && len(requires) > 0:
		return sp.before(file, tokens, requires[0], a), true
	}
	return ahead(file, tokens[body].Start, code), true
}

// ahead inserts code before an offset: on a line of its own, with the same margin and marker, if the offset opens one.
func ahead(file *source.File, offset int, code string) Insertion {
	if !opensLine(file, offset) {
		return Insertion{emptyAt(offset), code + " "}
	}
	return linesBefore(file, offset, file.Slice(source.Span{Start: file.LineStart(file.Line(offset)), End: offset}), code)
}

// written lists the clauses that are in f's own text, unlike those of a type's invariant.
func written(f *core.Func, clauses []*core.Clause) []*core.Clause {
	return slices.DeleteFunc(slices.Clone(clauses), func(c *core.Clause) bool {
		return c.Site.Keyword.IsZero() || !f.Span.Contains(c.Site.Keyword)
	})
}

// intoHeader puts a clause before the body or, if it is a requires, before the ensures that follow its kind.
func (sp *Spelling) intoHeader(file *source.File, tokens []Token, a Addition, alike []*core.Clause, code string) (Insertion, bool) {
	f := a.Func
	from, found := sp.headerEnd(f, tokens)
	if !found {
		return Insertion{}, false
	}
	anchor, all := tokens[from].Start, written(f, slices.Concat(f.Requires, f.Ensures))
	for _, c := range written(f, f.Ensures) {
		if at := c.Site.Keyword.Start; a.Kind == "requires" && (len(alike) == 0 || at > alike[len(alike)-1].Site.Span.Start) {
			anchor = min(anchor, at)
		}
	}
	outer := indentAt(file, f.Span.Start)
	indent := outer + sp.indent
	if sp.headers != nil {
		indent = indentAt(file, anchor)
	} else if len(all) > 0 && opensLine(file, all[0].Site.Keyword.Start) {
		indent = indentAt(file, all[0].Site.Keyword.Start)
	}
	switch last := from+1 == len(tokens) || tokens[from+1].Breaks; {
	case opensLine(file, anchor):
		return linesBefore(file, anchor, indent, code), true
	case a.Commented || anchor == tokens[from].Start && last:
		before := file.Slice(source.Span{Start: file.Base, End: anchor})
		blanks := source.Span{Start: file.Base + len(strings.TrimRight(before, " \t")), End: anchor}
		return Insertion{blanks, "\n" + indent + code + "\n" + outer}, true
	}
	return Insertion{emptyAt(anchor), code + " "}, true
}

// intoLoop makes code the first line of a loop's body.
func (sp *Spelling) intoLoop(file *source.File, tokens []Token, header source.Span, code string) (Insertion, bool) {
	first := indexAt(tokens, header.End)
	for first < len(tokens) && (sp.headers == nil && tokens[first-1].Text != "{" || sp.headers != nil && !tokens[first].Breaks) {
		first++
	}
	if first == len(tokens) {
		return Insertion{}, false
	}
	indent, open := indentAt(file, header.Start)+sp.indent, tokens[first-1]
	if sp.headers != nil {
		indent = indentAt(file, tokens[first].Start)
	}
	if tokens[first].Breaks {
		return linesBefore(file, file.LineStart(file.Line(open.End)+1), indent, code), true
	}
	return Insertion{source.Span{Start: open.End, End: tokens[first].Start}, "\n" + indent + code + "\n" + indent}, true
}

// Merged puts some insertions in the order of the text, and joins those that are for one place.
func Merged(insertions []Insertion) (merged []Insertion) {
	slices.SortStableFunc(insertions, func(x, y Insertion) int { return x.At.Start - y.At.Start })
	for _, next := range insertions {
		switch last := len(merged) - 1; {
		case last < 0 || merged[last].At != next.At:
			merged = append(merged, next)
		case strings.HasPrefix(next.Text, "\n"):
			// Each breaks the line that it goes into, which need be done only once.
			merged[last].Text = strings.TrimRight(merged[last].Text, " \t\n") + next.Text
		default:
			merged[last].Text += next.Text
		}
	}
	return merged
}

func (i Insertion) then(more string) Insertion { return Insertion{i.At, i.Text + more} }

func emptyAt(offset int) source.Span { return source.Span{Start: offset, End: offset} }

// linesBefore inserts whole lines above the line of an offset.
func linesBefore(file *source.File, offset int, indent, code string) Insertion {
	return Insertion{emptyAt(file.LineStart(file.Line(offset))), indent + strings.ReplaceAll(code, "\n", "\n"+indent) + "\n"}
}

func indentAt(file *source.File, offset int) string {
	line := file.LineText(file.Line(offset))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// opensLine reports whether only blanks and a specification comment's marker come before offset on its line.
func opensLine(file *source.File, offset int) bool {
	before := strings.TrimSpace(file.Slice(source.Span{Start: file.LineStart(file.Line(offset)), End: offset}))
	return before == "" || before == "//@" || before == "--@"
}

// indexAt is the index of the first token that starts at offset or later.
func indexAt(tokens []Token, offset int) int {
	i, _ := slices.BinarySearchFunc(tokens, offset, func(t Token, offset int) int { return t.Start - offset })
	return i
}
