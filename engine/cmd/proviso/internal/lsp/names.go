package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/tools/navigation"
)

// A query is a question about a document's names.
type query struct {
	*view
	index *navigation.Index
	at    source.Position
}

// ask indexes a document and its imports, and also the files at some other paths.
func ask(ctx context.Context, document uri.URI, at protocol.Position, others ...string) query {
	current := snapshotOf(ctx)
	v := current.view(current.path(document))
	return query{v, current.index(v.path, others), v.lines("").toEngine(at)}
}

func (s *snapshot) index(path string, others []string) *navigation.Index {
	read := func(path string) *compile.Unit {
		in := s.input(path)
		return compile.Read(in.Path, in.Raw, in.Dialect)
	}
	return navigation.New(load.NewReader(s.files()), read(path), report.Each(others, read)...)
}

// everyPath lists the open programs and the workspace's. It reports false if there are too many for that.
func (s *snapshot) everyPath() (paths []string, whole bool) {
	paths, whole = s.sources()
	for _, d := range s.documents {
		if d.isProgram() {
			paths = append(paths, d.path)
		}
	}
	return paths, whole
}

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	q := ask(ctx, params.TextDocument.URI, params.Position)
	hover := q.index.Describe(q.at, func(path string, f report.Heading) *report.Function {
		return q.explain(ctx, cmp.Or(path, q.path), f)
	}).Hover
	if hover == nil {
		return nil, nil
	}
	fence := strings.Repeat("`", 3+strings.Count(hover.Code, "`"))
	text := fmt.Sprintf("%s%s\n%s\n%[1]s\n", fence, q.index.Dialect, hover.Code)
	for _, note := range hover.Notes {
		words := strings.TrimLeft(note, " ")
		text += "\n" + note[:len(note)-len(words)] + "- " + markdown(words)
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}, Range: new(q.rangeOf(hover.Range))}, nil
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "&", `\&`, "~", `\~`, "\n", " ")

// markdown escapes a sentence, so that a program's text can't become a link or an image. Its
// code stays code, unless some of that holds a backtick or a backslash of its own.
func markdown(sentence string) string {
	parts := strings.Split(sentence, "`")
	if len(parts)%2 == 0 || slices.Contains(parts[1:max(1, len(parts)-1)], "") {
		return strings.ReplaceAll(markdownEscaper.Replace(sentence), "`", "\\`")
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markdownEscaper.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// explain verifies one function with its proof in words. It gives nil if that takes too long for a hover.
func (s *snapshot) explain(ctx context.Context, path string, f report.Heading) (verdict *report.Function) {
	ctx, stop := context.WithTimeout(ctx, 2*time.Second)
	defer stop()
	if known, err := s.result(ctx, path); err == nil {
		// With no proof to word, the checker has said it all.
		if verdict = navigation.Find(known.Report, f); verdict != nil && verdict.Status != report.Proved {
			return verdict
		}
	}
	session := driver.Session{Pause: func(func() report.File) bool { return ctx.Err() != nil }}
	session.Verify(s.files(), []driver.Input{s.input(path)}, driver.Options{Function: f.Name, Explain: true}, func(r driver.Result) {
		verdict = navigation.Find(r.Report, f)
	})
	return verdict
}

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	q := ask(ctx, params.TextDocument.URI, params.Position)
	if definition := q.index.Describe(q.at, nil).Definition; definition != nil {
		return protocol.LocationSlice{q.location(*definition)}, nil
	}
	return protocol.LocationSlice{}, nil
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	paths, _ := snapshotOf(ctx).everyPath()
	q := ask(ctx, params.TextDocument.URI, params.Position, paths...)
	found := q.index.Describe(q.at, nil)
	if !params.Context.IncludeDeclaration {
		found.References = slices.DeleteFunc(found.References, func(r report.Range) bool { return r == *found.Definition })
	}
	return report.Each(found.References, q.location), nil
}

func (s *server) DocumentHighlight(ctx context.Context, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	q := ask(ctx, params.TextDocument.URI, params.Position)
	here := slices.DeleteFunc(q.index.Describe(q.at, nil).References, func(r report.Range) bool { return r.File != "" })
	return report.Each(here, func(r report.Range) protocol.DocumentHighlight {
		return protocol.DocumentHighlight{Range: q.rangeOf(r)}
	}), nil
}

func (s *server) PrepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	q := ask(ctx, params.TextDocument.URI, params.Position)
	name, err := q.index.Renamable(q.at)
	if err != nil {
		return nil, refusal(err)
	}
	return new(q.rangeOf(name)), nil
}

func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	paths, whole := snapshotOf(ctx).everyPath()
	if !whole {
		return nil, refusal(fmt.Errorf("the workspace is past the limit of %d source files or %d entries, so some uses could be missed", mostFiles, mostEntries))
	}
	q := ask(ctx, params.TextDocument.URI, params.Position, paths...)
	changes, err := q.index.Rename(q.at, params.NewName)
	if err != nil {
		return nil, refusal(err)
	}
	return q.edit(changes), nil
}

var kinds = map[string]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
}{
	"function":  {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction},
	"method":    {protocol.SymbolKindMethod, protocol.CompletionItemKindMethod},
	"type":      {protocol.SymbolKindStruct, protocol.CompletionItemKindStruct},
	"variant":   {protocol.SymbolKindEnumMember, protocol.CompletionItemKindEnumMember},
	"field":     {protocol.SymbolKindField, protocol.CompletionItemKindField},
	"constant":  {protocol.SymbolKindConstant, protocol.CompletionItemKindConstant},
	"module":    {protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	"parameter": {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	"variable":  {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	"keyword":   {protocol.SymbolKindKey, protocol.CompletionItemKindKeyword},
}

func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	q, items := ask(ctx, params.TextDocument.URI, params.Position), protocol.CompletionItemSlice{}
	for i, c := range q.index.Complete(q.at) {
		items = append(items, protocol.CompletionItem{
			Label: c.Name, Kind: kinds[c.Kind].completion, Detail: protocol.NewOptional(c.Detail), SortText: protocol.NewOptional(fmt.Sprintf("%05d", i)),
		})
	}
	return items, nil
}

func (s *server) DocumentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	q := ask(ctx, params.TextDocument.URI, protocol.Position{})
	return protocol.DocumentSymbolSlice(report.Each(q.index.Symbols(false), q.symbol)), nil
}

func (v *view) symbol(s report.Symbol) protocol.DocumentSymbol {
	return protocol.DocumentSymbol{
		Name: s.Name, Detail: &s.Detail, Kind: kinds[s.Kind].symbol,
		Range: v.rangeOf(s.Extent), SelectionRange: v.rangeOf(s.At), Children: report.Each(s.Children, v.symbol),
	}
}

func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	current, found := snapshotOf(ctx), protocol.SymbolInformationSlice{}
	paths, _ := current.everyPath()
	for _, name := range []dialect.Name{dialect.AILANG, dialect.Ingle, dialect.Calor} {
		own := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return dialect.OfPath(path) != name })
		if len(own) == 0 {
			continue
		}
		v, symbols := current.view(own[0]), current.index(own[0], own[1:]).Symbols(true)
		for i := 0; i < len(symbols); i++ {
			symbol := symbols[i]
			if symbols = append(symbols, symbol.Children...); strings.Contains(strings.ToLower(symbol.Name), strings.ToLower(params.Query)) {
				match := protocol.SymbolInformation{Location: v.location(symbol.At)}
				match.Name, match.Kind = symbol.Name, kinds[symbol.Kind].symbol
				found = append(found, match)
			}
		}
	}
	return found, nil
}
