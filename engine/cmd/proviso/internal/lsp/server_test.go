package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/proviso-verify/proviso/engine/internal/report"
)

const double = "fn dbl(x: int) -> int\n    ensures result > x\n{ return x * 2 }\n"

func message(d protocol.Diagnostic) string { return fmt.Sprint(d.Message) }

func TestACounterexampleIsShownAsOneTypes(t *testing.T) {
	e := startEditor(t, nil)
	e.write("a.ig", double)
	if d := e.errors("a.ig", 1)[0]; !strings.Contains(message(d), "dbl(0) fails ensures result > x") || e.text("a.ig", d.Range) != "result > x" {
		t.Errorf("got %+v", d)
	}
	if got := e.lenses("a.ig"); got != "dbl COUNTEREXAMPLE: dbl(0)" {
		t.Errorf("the lenses are %q", got)
	}
	link := e.action(e.at("a.ig", "result"), "playground").Command
	if got := must(e.ExecuteCommand(e.ctx, &protocol.ExecuteCommandParams{Command: link.Command, Arguments: link.Arguments})); string(got) != `"a.ig#dbl(0)"` {
		t.Errorf("the link is %s", got)
	}
	if e.apply(e.action(e.at("a.ig", "result"), "test").Edit); !strings.Contains(strings.TrimPrefix(e.texts["a.ig"], double), "dbl(0)") {
		t.Errorf("the counterexample was not kept in\n%s", e.texts["a.ig"])
	}
	e.write("a.ig", "fn part(all: int) -> int\n    ensures result >= 0\n{ return all / 2 }\n")
	e.apply(e.action(e.at("a.ig", "result"), "requires").Edit)
	if e.errors("a.ig", 0); e.lenses("a.ig") != "part PROVED" {
		t.Errorf("after the fix, the lenses are %q for\n%s", e.lenses("a.ig"), e.texts["a.ig"])
	}
}

func TestPositionsCountUTF16(t *testing.T) {
	e := startEditor(t, nil)
	for path, text := range map[string]string{
		"plain.ig":  "fn f() -> string { return \"😀😀§\" + missing }\n",
		"marked.ig": "\ufefffn f() -> string { return \"😀\" + missing }\n",
		"crlf.calr": "§M{m1:M}\r\n  §F{f1:F:pub} () -> str\r\n    §R (+ \"😀\" missing)\r\n",
	} {
		e.write(path, text)
		if got := e.text(path, e.errors(path, 1)[0].Range); got != "missing" {
			t.Errorf("%s: the error is on %q", path, got)
		}
	}
	at := e.at("plain.ig", "missing").Position
	e.versions["plain.ig"]++
	e.check(e.DidChange(e.ctx, &protocol.DidChangeTextDocumentParams{
		TextDocument: protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id("plain.ig"), Version: 2},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangePartial{
			Range: protocol.Range{Start: at, End: protocol.Position{Character: at.Character + 7}}, Text: `"x"`,
		}},
	}))
	e.errors("plain.ig", 0)
}

func TestAFileThatIsNotOpenIsCheckedUntilItIsDeleted(t *testing.T) {
	e := startEditor(t, map[string]string{"src/a.ig": double, ".hidden/b.ig": double})
	e.errors("src/a.ig", 1)
	e.check(os.Remove(filepath.Join(e.folder, "src/a.ig")))
	e.check(e.DidChangeWatchedFiles(e.ctx, &protocol.DidChangeWatchedFilesParams{}))
	if e.errors("src/a.ig", 0); len(e.shown) != 1 {
		t.Errorf("there are diagnostics for %d files", len(e.shown))
	}
	if hover := must(e.Hover(e.ctx, &protocol.HoverParams{TextDocumentPositionParams: e.at("src/a.ig", "dbl")})); hover != nil {
		t.Errorf("a deleted file has the hover %+v", hover)
	}
}

func TestBadMessagesGetErrorsAndTheServerGoesOn(t *testing.T) {
	e := startEditor(t, nil)
	e.check(e.conn.Notify(e.ctx, protocol.MethodTextDocumentDidOpen, map[string]int{"textDocument": 3}))
	e.check(e.conn.Notify(e.ctx, "no/such", nil))
	e.check(e.DidChange(e.ctx, &protocol.DidChangeTextDocumentParams{}))
	for method, params := range map[string]any{
		"no/such": nil, protocol.MethodTextDocumentHover: []int{1}, protocol.MethodInitialize: map[string]int{},
		protocol.MethodWorkspaceExecuteCommand: map[string]string{"command": linkCommand},
	} {
		if _, err := e.conn.Call(e.ctx, method, params, nil); !errors.As(err, new(*jsonrpc2.Error)) {
			t.Errorf("%s gave %v", method, err)
		}
	}
	e.write("a.ig", double)
	e.errors("a.ig", 1)
	far := protocol.TextDocumentPositionParams{TextDocument: e.id("a.ig"), Position: protocol.Position{Line: 1 << 30, Character: 1 << 30}}
	must(e.Completion(e.ctx, &protocol.CompletionParams{TextDocumentPositionParams: far}))
	e.check(e.Shutdown(e.ctx))
	e.check(e.Exit(e.ctx))
	e.check(<-e.ended)
}

func TestABrokenStreamEndsTheServer(t *testing.T) {
	for _, input := range []string{"", "Content-Length: 50\r\n\r\n{", "Content-Length: 3\r\n\r\n{{{", "nonsense\r\n\r\n"} {
		stream := struct {
			io.ReadCloser
			io.Writer
		}{io.NopCloser(strings.NewReader(input)), io.Discard}
		if err := Serve(stream, Config{}); err == nil {
			t.Errorf("%q was taken for a clean end", input)
		}
	}
}

func TestAPanicIsAnError(t *testing.T) {
	_, err := recovering(protocol.ServerHandler(nil, nil))(t.Context(), nil)
	if err == nil || !strings.Contains(err.Error(), "proviso has a bug") {
		t.Errorf("got %v", err)
	}
}

func TestMemoryStopsGrowing(t *testing.T) {
	e := startEditor(t, nil)
	heapAfter := func(from, to int) uint64 {
		for i := from; i < to; i++ {
			e.write("a.ail", fmt.Sprintf("func f(n: int) -> int ensures { result == %d } = %d -- %s\n", i, i, strings.Repeat("x", 4000)))
			e.errors("a.ail", 0)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	// Keeping every version would add 4 MB.
	if before, after := heapAfter(0, 200), heapAfter(200, 1200); after > before+1<<20 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

func TestAProgramsTextStaysTextInAHover(t *testing.T) {
	for sentence, want := range map[string]string{
		"`a * b` fails ![x](y) <b>": "`a * b` fails !\\[x](y) \\<b>",
		"`f(\"`\")` fails [x]":      "\\`f(\"\\`\")\\` fails \\[x]",
	} {
		if got := markdown(sentence); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

const (
	till  = "import \"lib/price\" as price\n\nfn total(n: int) -> int\n    requires n >= 0 && n < 9\n    ensures result >= 0\n{ return \"😀\".len() + price.net(n) }\n"
	price = "fn net(cents: int) -> int\n    ensures result >= 0\n{\n    if cents < 0 { return 0 }\n    return cents\n}\n"
)

func TestAnUnsavedEditReachesItsDependants(t *testing.T) {
	e := startEditor(t, map[string]string{"open.ig": till, "closed.ig": till, "lib/price.ig": price})
	e.write("open.ig", till)
	e.errors("open.ig", 0)
	e.write("lib/price.ig", strings.Replace(price, "return cents", "return cents - 1", 1))
	for _, path := range []string{"open.ig", "closed.ig"} {
		related := e.errors(path, 1)[0].RelatedInformation
		if len(related) != 2 || e.path(related[0].Location.URI) != "lib/price.ig" || e.text("lib/price.ig", related[0].Location.Range) != "result >= 0" {
			t.Errorf("%s: the failure leads to %+v", path, related)
		}
	}
	e.check(e.DidClose(e.ctx, &protocol.DidCloseTextDocumentParams{TextDocument: e.id("lib/price.ig")}))
	e.errors("open.ig", 0)
	e.errors("closed.ig", 0)
}

func TestNamesAreFollowedAcrossFiles(t *testing.T) {
	e := startEditor(t, map[string]string{"a.ig": till, "b.ig": till, "lib/price.ig": price})
	e.write("a.ig", till)
	at := e.at("a.ig", "net(")
	hover := must(e.Hover(e.ctx, &protocol.HoverParams{TextDocumentPositionParams: at})).Contents.(*protocol.MarkupContent).Value
	if !strings.Contains(hover, "fn net(cents: int) -> int\n    ensures result >= 0\n```\n\n- PROVED\n- Proved: ensures result >= 0\n  - ") {
		t.Errorf("the hover is\n%s", hover)
	}
	definition := must(e.Definition(e.ctx, &protocol.DefinitionParams{TextDocumentPositionParams: at})).(protocol.LocationSlice)[0]
	if e.path(definition.URI) != "lib/price.ig" || e.text("lib/price.ig", definition.Range) != "net" {
		t.Errorf("the definition is %+v", definition)
	}
	uses := must(e.References(e.ctx, &protocol.ReferenceParams{TextDocumentPositionParams: at}))
	if got := report.Each(uses, func(l protocol.Location) string { return e.path(l.URI) + " " + e.text(e.path(l.URI), l.Range) }); fmt.Sprint(got) != "[a.ig net b.ig net]" {
		t.Errorf("the references are %q", got)
	}
	if items := must(e.Completion(e.ctx, &protocol.CompletionParams{TextDocumentPositionParams: at})).(protocol.CompletionItemSlice); len(items) != 1 || items[0].Label != "net" {
		t.Errorf("the completions are %+v", items)
	}
	if outline := must(e.DocumentSymbol(e.ctx, &protocol.DocumentSymbolParams{TextDocument: at.TextDocument})).(protocol.DocumentSymbolSlice); len(outline) != 2 || outline[1].Name != "total" {
		t.Errorf("the outline is %+v", outline)
	}
	if found := must(e.Symbols(e.ctx, &protocol.WorkspaceSymbolParams{Query: "TOT"})); strings.Count(string(must(protocol.Marshal(found))), `"total"`) != 2 {
		t.Errorf("the workspace has %+v", found)
	}
	e.apply(must(e.Rename(e.ctx, &protocol.RenameParams{TextDocumentPositionParams: at, NewName: "bare"})))
	if e.texts["b.ig"] != strings.Replace(till, "net", "bare", 1) || e.lenses("a.ig") != "total PROVED" {
		t.Errorf("after the rename: %q", e.texts)
	}
}

func TestAWaitingRequestEndsWhenCancelledOrOvertaken(t *testing.T) {
	s := &server{life: t.Context()}
	s.current = newSnapshot(s.life, newWorkspace(nil), &document{path: "a.ig"})
	waiting := s.current
	ctx, cancel := context.WithCancel(t.Context())
	s.requests.Store(jsonrpc2.NewNumberID(7), cancel)
	if err := s.cancel([]byte(`{"id": 7}`)); err != nil {
		t.Fatal(err)
	}
	if _, err := waiting.result(ctx, "a.ig"); !errors.Is(err, protocol.ErrRequestCancelled) {
		t.Errorf("a cancelled request gave %v", err)
	}
	s.update("", nil)
	if _, err := waiting.result(t.Context(), "a.ig"); !errors.Is(err, errModified) {
		t.Errorf("an overtaken request gave %v", err)
	}
}
