package navigation

import (
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isName(text string) bool {
	return text != "" && strings.TrimLeftFunc(text, isNameRune) == "" && strings.TrimLeftFunc(text, unicode.IsDigit) == text
}

// A completer gathers names. Of two alike, the first offered stays.
type completer struct {
	*Index
	offered map[string]bool
	list    []report.Completion
}

// Complete lists the names that could be typed at a position, nearest first. The editor
// filters them by what has been typed. After a dot they are members.
func (x *Index) Complete(at source.Position) []report.Completion {
	c := &completer{Index: x, offered: map[string]bool{}, list: []report.Completion{}}
	if x.Program == nil {
		return c.list
	}
	offset := x.File.Offset(at)
	before := strings.TrimRightFunc(x.File.Slice(source.Span{Start: x.File.Base, End: offset}), isNameRune)
	if qualifier, isMember := strings.CutSuffix(before, "."); isMember && !strings.HasSuffix(qualifier, ".") {
		c.members(qualifier[len(strings.TrimRightFunc(qualifier, isNameRune)):])
		return c.list
	}
	c.locals(offset)
	c.globals()
	for _, word := range surface.Of(x.Dialect).Keywords {
		c.offer(word, "keyword", nil)
	}
	return c.list
}

func (c *completer) offer(name string, kind source.SymbolKind, about func() string) {
	if !c.offered[name] {
		c.offered[name], c.list = true, append(c.list, report.Completion{Name: name, Kind: string(kind), Detail: detail(about)})
	}
}

func (c *completer) offerSymbol(s *source.Symbol) { c.offer(c.text(s.Name), s.Kind, s.Detail) }

func isMember(s *source.Symbol) bool {
	return s.Kind == source.SymbolField || s.Kind == source.SymbolMethod
}

func (c *completer) locals(offset int) {
	here := source.Span{Start: offset, End: offset}
	for _, use := range slices.Backward(c.within(source.Span{Start: c.File.Base, End: offset})) {
		if s := c.symbols[use.At]; s != nil && !s.Scope.IsZero() && s.Scope.Contains(here) {
			c.offerSymbol(s)
		}
	}
	// Half-typed code may not parse, and then has no symbols. Its own words are the best guess.
	i := slices.IndexFunc(c.Funcs, func(f *core.Func) bool { return f.Broken != "" && f.Span.Contains(here) })
	if i < 0 {
		return
	}
	c.globals()
	spelling := surface.Of(c.Dialect)
	for _, t := range spelling.Tokens(c.File, c.Funcs[i].Span) {
		if t.End < offset && isName(t.Text) && !slices.Contains(spelling.Keywords, t.Text) {
			c.offer(t.Text, source.SymbolVariable, nil)
		}
	}
}

// globals offers the file's declarations, and the names from elsewhere that it uses unqualified.
func (c *completer) globals() {
	for _, s := range c.declarations(c.File.Span()) {
		if !isMember(s) {
			c.offerSymbol(s)
		}
	}
	for _, use := range c.within(c.File.Span()) {
		name, s := c.text(use.At), c.symbols[use.Definition]
		switch {
		case !isName(name) || use.At.Start > c.File.Base && c.File.Text[use.At.Start-c.File.Base-1] == '.':
		case s != nil && !isLocal(s) && !isMember(s):
			c.offer(name, s.Kind, s.Detail)
		case use.Detail != nil:
			c.offer(name, source.SymbolFunction, use.Detail)
		}
	}
}

// members offers what a module or type of that name declares or, for any other name, every field and method.
func (c *completer) members(qualifier string) {
	for _, s := range c.declarations(c.File.Span()) {
		switch {
		case c.text(s.Name) != qualifier:
		case s.Kind == source.SymbolModule:
			c.exports(s)
			return
		case s.Kind == source.SymbolType:
			for _, member := range c.declarations(source.Span{Start: s.Name.End, End: extentOf(s).End}) {
				c.offerSymbol(member)
			}
			return
		}
	}
	for _, file := range c.Program.Files.All() {
		for _, s := range c.declarations(file.Span()) {
			if isMember(s) {
				c.offerSymbol(s)
			}
		}
	}
}

// exports offers the names of the file that is imported on the line of an alias.
func (c *completer) exports(alias *source.Symbol) {
	line := source.Span{Start: c.File.LineStart(c.File.Line(alias.Name.Start)), End: alias.Name.End}
	for _, use := range c.within(line) {
		file := c.FileAt(use.Definition)
		if use.Definition.IsZero() || use.Definition != file.Start() {
			continue
		}
		for _, s := range c.declarations(file.Span()) {
			if !isMember(s) && s.Kind != source.SymbolModule && surface.Of(c.Dialect).Public(c.text(s.Name), c.funcs[s.Name]) {
				c.offerSymbol(s)
			}
		}
	}
}
