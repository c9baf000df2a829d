package lsp

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// An editor is a client, with a folder of files.
type editor struct {
	protocol.Server
	t        testing.TB
	ctx      context.Context
	conn     jsonrpc2.Conn
	folder   string
	texts    map[string]string
	versions map[string]int32
	ended    chan error

	mu    sync.Mutex
	shown map[uri.URI]*protocol.PublishDiagnosticsParams
	news  chan struct{}
}

func startEditor(t testing.TB, files map[string]string) *editor {
	t.Helper()
	e := &editor{
		t: t, folder: t.TempDir(), texts: map[string]string{}, versions: map[string]int32{}, ended: make(chan error, 1),
		shown: map[uri.URI]*protocol.PublishDiagnosticsParams{}, news: make(chan struct{}, 1),
	}
	var stop context.CancelFunc
	e.ctx, stop = context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	for path, text := range files {
		e.save(path, text)
	}
	near, far := net.Pipe()
	t.Cleanup(func() { _ = near.Close() })
	go func() {
		e.ended <- Serve(far, Config{Link: func(u *driver.Unit, c report.Counterexample) (string, error) { return u.File.Path + "#" + c.Call, nil }})
	}()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(near), jsonrpc2.WithCodec(codec{}))
	e.conn.Go(e.ctx, e.receive)
	e.Server = protocol.ServerDispatcher(e.conn)
	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(e.folder)}})
	must(e.Initialize(e.ctx, params))
	e.check(e.Initialized(e.ctx, &protocol.InitializedParams{}))
	return e
}

func (e *editor) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	if request.Method() != protocol.MethodTextDocumentPublishDiagnostics {
		return nil, nil
	}
	var params protocol.PublishDiagnosticsParams
	err := protocol.Unmarshal(request.Params(), &params)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.shown[params.URI] = &params
	select {
	case e.news <- struct{}{}:
	default:
	}
	return nil, err
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (e *editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) id(path string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, path))}
}

func (e *editor) save(path, text string) {
	e.texts[path], path = text, filepath.Join(e.folder, path)
	e.check(os.MkdirAll(filepath.Dir(path), 0o750))
	e.check(os.WriteFile(path, []byte(text), 0o600))
}

// write opens a document with a text, or changes it to that.
func (e *editor) write(path, text string) {
	e.texts[path] = text
	if e.versions[path]++; e.versions[path] == 1 {
		e.check(e.DidOpen(e.ctx, &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.id(path).URI, Version: 1, Text: text}}))
		return
	}
	e.check(e.DidChange(e.ctx, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(path), Version: e.versions[path]},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

// errors waits until a file's present version has n errors, and gives them.
func (e *editor) errors(path string, n int) []protocol.Diagnostic {
	e.t.Helper()
	for {
		e.mu.Lock()
		shown := e.shown[e.id(path).URI]
		e.mu.Unlock()
		var found []protocol.Diagnostic
		if shown != nil {
			for _, d := range shown.Diagnostics {
				if d.Severity == protocol.DiagnosticSeverityError {
					found = append(found, d)
				}
			}
			if version, _ := shown.Version.Get(); version == e.versions[path] && len(found) == n {
				return found
			}
		}
		select {
		case <-e.news:
		case <-e.ctx.Done():
			e.t.Fatalf("%s never had %d errors; the last were %+v", path, n, found)
		}
	}
}

// at is the position of the first place where a file has some text.
func (e *editor) at(path, text string) protocol.TextDocumentPositionParams {
	e.t.Helper()
	before, _, found := strings.Cut(e.texts[path], text)
	if !found {
		e.t.Fatalf("%s has no %q", path, text)
	}
	line := utf16.Encode([]rune(before[strings.LastIndex(before, "\n")+1:]))
	return protocol.TextDocumentPositionParams{
		TextDocument: e.id(path), Position: protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(line))},
	}
}

// text is what a file has in a range of one line.
func (e *editor) text(path string, r protocol.Range) string {
	line := utf16.Encode([]rune(strings.Split(e.texts[path], "\n")[r.Start.Line]))
	return string(utf16.Decode(line[r.Start.Character:r.End.Character]))
}

func (e *editor) path(of uri.URI) string {
	return filepath.ToSlash(must(filepath.Rel(e.folder, of.FsPath())))
}

func (e *editor) apply(edit *protocol.WorkspaceEdit) {
	for file, changes := range edit.Changes {
		text := e.texts[e.path(file)]
		for i := len(changes) - 1; i >= 0; i-- {
			l := newLines(text)
			text = text[:l.offset(changes[i].Range.Start)] + changes[i].NewText + text[l.offset(changes[i].Range.End):]
		}
		e.write(e.path(file), text)
	}
}

// action is the one on offer at a place whose title has some words.
func (e *editor) action(at protocol.TextDocumentPositionParams, words string) *protocol.CodeAction {
	e.t.Helper()
	actions := must(e.CodeAction(e.ctx, &protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}}))
	for _, offered := range actions {
		if action, ok := offered.(*protocol.CodeAction); ok && strings.Contains(action.Title, words) {
			return action
		}
	}
	e.t.Fatalf("none of %d actions is %q", len(actions), words)
	return nil
}

func (e *editor) lenses(path string) string {
	lenses := must(e.CodeLens(e.ctx, &protocol.CodeLensParams{TextDocument: e.id(path)}))
	return strings.Join(report.Each(lenses, func(l protocol.CodeLens) string { return e.text(path, l.Range) + " " + l.Command.Title }), "; ")
}
