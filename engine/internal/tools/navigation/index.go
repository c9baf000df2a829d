// Package navigation answers an editor's questions about names: what one means,
// where it is defined and used, what could be typed, and how to rename it. It
// reads what the front ends recorded as they resolved each name (source.Names).
package navigation

import (
	"cmp"
	"slices"
	"sort"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An Index knows the names of one file, of what it imports, and of any files that were
// compiled with it. Its ranges are as that file's report has them. It belongs to one goroutine.
type Index struct {
	*compile.Unit
	units       []*compile.Unit
	symbols     map[source.Span]*source.Symbol // by Name
	funcs       map[source.Span]*core.Func     // the declared ones, by NameSpan
	occurrences []source.Use                   // in order; a definition is a use of itself
}

// New compiles a unit that has been read, with some others that may import it.
func New(reader *load.Reader, unit *compile.Unit, others ...*compile.Unit) *Index {
	x := &Index{Unit: unit, units: []*compile.Unit{unit}, symbols: map[source.Span]*source.Symbol{}, funcs: map[source.Span]*core.Func{}}
	if unit.HasErrors() {
		return x
	}
	taken := map[string]bool{reader.Name(unit.File.Path): true}
	for _, u := range others {
		if name := reader.Name(u.File.Path); u.Dialect == unit.Dialect && !u.HasErrors() && !taken[name] {
			taken[name], x.units = true, append(x.units, u)
		}
	}
	project := reader.NewProject()
	project.Names = &source.Names{}
	if compile.Together(project, x.units...) && unit.Program != nil {
		x.record(project.Names)
	}
	return x
}

func (x *Index) record(names *source.Names) {
	for _, f := range x.Program.Funcs {
		if f.Role == core.RoleDeclared {
			// A front end may give up on a function before it records it.
			x.funcs[f.NameSpan] = f
			names.Define(source.Symbol{Kind: source.SymbolFunction, Name: f.NameSpan, Extent: f.Span})
		}
	}
	// The first record of a place wins: later ones are of a generic function's instances.
	for _, symbol := range names.Symbols {
		if x.symbols[symbol.Name] == nil {
			x.symbols[symbol.Name] = &symbol
			x.occurrences = append(x.occurrences, source.Use{At: symbol.Name, Definition: symbol.Name})
		}
	}
	x.occurrences = append(x.occurrences, names.Uses...)
	slices.SortStableFunc(x.occurrences, func(a, b source.Use) int { return cmp.Or(a.At.Start-b.At.Start, a.At.End-b.At.End) })
	x.occurrences = slices.CompactFunc(x.occurrences, func(a, b source.Use) bool { return a.At == b.At })
}

// within lists the occurrences that start in a span.
func (x *Index) within(s source.Span) []source.Use {
	from := func(offset int) int {
		return sort.Search(len(x.occurrences), func(i int) bool { return x.occurrences[i].At.Start >= offset })
	}
	return x.occurrences[from(s.Start):from(s.End)]
}

// at is the name that an offset is in, or just after.
func (x *Index) at(offset int) (source.Use, bool) {
	before := x.within(source.Span{End: offset + 1})
	if last := len(before) - 1; last >= 0 && offset <= before[last].At.End {
		return before[last], true
	}
	return source.Use{}, false
}

func (x *Index) text(s source.Span) string { return x.FileAt(s).Slice(s) }

func detail(of func() string) string {
	if of == nil {
		return ""
	}
	return of()
}

// Verdicts gives the report on the function declared on a line of a file, or nil. The path is a Range's.
type Verdicts func(path string, heading report.Heading) *report.Function

// Describe says what is known of the name at a position. verdicts may be nil.
func (x *Index) Describe(at source.Position, verdicts Verdicts) report.Navigation {
	found := report.Navigation{References: []report.Range{}}
	use, isName := x.at(x.File.Offset(at))
	if !isName {
		return found
	}
	found.Hover = x.hover(use, verdicts)
	if symbol := x.symbols[use.Definition]; symbol != nil {
		found.Definition, found.References = new(x.Range(symbol.Name)), report.Each(x.uses(symbol), x.Range)
	} else if !use.Definition.IsZero() {
		found.Definition = new(x.Range(use.Definition))
	}
	return found
}

// uses lists the places that name a symbol, its definition too.
func (x *Index) uses(symbol *source.Symbol) (spans []source.Span) {
	for _, use := range x.occurrences {
		if use.Definition == symbol.Name {
			spans = append(spans, use.At)
		}
	}
	return spans
}

// Symbols is the outline of a file: the index's own, or with all, every one that it knows.
func (x *Index) Symbols(all bool) []report.Symbol {
	if x.Program == nil {
		return []report.Symbol{}
	}
	whole, files := x.File.Span(), x.Program.Files.All()
	if all {
		whole = files[0].Span().To(files[len(files)-1].Span())
	}
	return x.outline(x.declarations(whole))
}

// declarations lists the symbols in a span that aren't local, in order.
func (x *Index) declarations(in source.Span) (symbols []*source.Symbol) {
	for _, use := range x.within(in) {
		if symbol := x.symbols[use.At]; symbol != nil && !isLocal(symbol) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

func isLocal(symbol *source.Symbol) bool {
	return !symbol.Scope.IsZero() || symbol.Kind == source.SymbolParameter || symbol.Kind == source.SymbolVariable
}

func extentOf(symbol *source.Symbol) source.Span {
	if symbol.Extent.Contains(symbol.Name) {
		return symbol.Extent
	}
	return symbol.Name
}

func (x *Index) outline(symbols []*source.Symbol) []report.Symbol {
	outline := []report.Symbol{}
	for len(symbols) > 0 {
		symbol, extent, end := symbols[0], extentOf(symbols[0]), 1
		for end < len(symbols) && extent.Contains(symbols[end].Name) {
			end++
		}
		outline = append(outline, report.Symbol{
			Name: x.text(symbol.Name), Kind: string(symbol.Kind), Detail: detail(symbol.Detail),
			At: x.Range(symbol.Name), Extent: x.Range(extent), Children: x.outline(symbols[1:end]),
		})
		symbols = symbols[end:]
	}
	return outline
}
