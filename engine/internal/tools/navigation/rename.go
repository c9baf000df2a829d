package navigation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Renamable is the range of the name at a position, or an error that says why it can't be renamed.
func (x *Index) Renamable(at source.Position) (report.Range, error) {
	use, _, err := x.renamable(at)
	return x.Range(use.At), err
}

func (x *Index) renamable(at source.Position) (source.Use, *source.Symbol, error) {
	use, _ := x.at(x.File.Offset(at))
	symbol := x.symbols[use.Definition]
	switch {
	case symbol == nil:
		return use, nil, errors.New("there is no name of the program's own here")
	case x.text(use.At) != x.text(symbol.Name):
		return use, nil, fmt.Errorf("this is another name for `%s`", x.text(symbol.Name))
	}
	return use, symbol, nil
}

// Rename gives the changes that rename the symbol at a position. It tries them first, and
// refuses unless the program then has no new error and every name means what it did.
func (x *Index) Rename(at source.Position, name string) ([]report.Change, error) {
	_, symbol, err := x.renamable(at)
	if err != nil {
		return nil, err
	}
	if !isName(name) {
		return nil, fmt.Errorf("%q is not a name", name)
	}
	old := x.text(symbol.Name)
	spans := slices.DeleteFunc(x.uses(symbol), func(s source.Span) bool { return x.text(s) != old })
	if err := x.checkUnresolved(symbol, old); err != nil {
		return nil, err
	}
	before, after := x.replaced(nil, ""), x.replaced(spans, name)
	for i, u := range after.units {
		if problems := u.Problems(); len(problems) > len(before.units[i].Problems()) {
			p := problems[max(0, slices.IndexFunc(problems, func(p report.Diagnostic) bool { return strings.Contains(p.Message, name) }))]
			return nil, fmt.Errorf("with that name, %s would have an error: %s", report.Where(u.File.Path, p.Line), p.Message)
		}
	}
	if !slices.Equal(before.meanings(), after.meanings()) {
		return nil, fmt.Errorf("`%s` is already in use, and some name would change its meaning", name)
	}
	return report.Each(spans, func(s source.Span) report.Change { return report.Change{Range: x.Range(s), Text: name} }), nil
}

// checkUnresolved refuses a name that may be used where an error kept the front end from resolving it.
func (x *Index) checkUnresolved(symbol *source.Symbol, name string) error {
	for _, f := range x.Program.Funcs {
		if f.Broken == "" || x.funcs[f.NameSpan] != f || isLocal(symbol) && !f.Span.Contains(symbol.Name) {
			continue
		}
		for _, t := range surface.Of(x.Dialect).Tokens(x.FileAt(f.Span), f.Span) {
			if t.Text == name && len(x.within(t.Span)) == 0 {
				return fmt.Errorf("`%s` may be used on %s, in `%s`, which has an error: mend that first", name, report.Where(x.Line(t.Span)), f.Name)
			}
		}
	}
	return nil
}

// replaced indexes all the source files again, with a text in place of some spans, which are in order.
func (x *Index) replaced(spans []source.Span, text string) *Index {
	var units []*compile.Unit
	for _, file := range x.Program.Files.All() {
		var edited strings.Builder
		rest := file.Span()
		for ; len(spans) > 0 && rest.Contains(spans[0]); spans = spans[1:] {
			edited.WriteString(file.Slice(source.Span{Start: rest.Start, End: spans[0].Start}) + text)
			rest.Start = spans[0].End
		}
		if !x.Project.IsManifest(file) {
			units = append(units, compile.Read(file.Path, edited.String()+file.Slice(rest), x.Dialect))
		}
	}
	return New(x.Project.Reader, units[0], units[1:]...)
}

// meanings gives, for each occurrence, the index of its definition, or -1 if that is outside the program.
func (x *Index) meanings() []int {
	indexes := map[source.Span]int{}
	for i, use := range x.occurrences {
		indexes[use.At] = i + 1
	}
	return report.Each(x.occurrences, func(use source.Use) int { return indexes[use.Definition] - 1 })
}
