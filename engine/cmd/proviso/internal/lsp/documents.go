package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
)

// A document is one version of a text that is open in the editor.
type document struct {
	uri      uri.URI
	path     string
	version  int32
	text     string
	language dialect.Name // as the editor has it
}

func (d *document) input() driver.Input {
	return driver.Input{Path: d.path, Raw: d.text, Dialect: cmp.Or(dialect.OfPath(d.path), d.language)}
}

// isProgram is false for a manifest, or any other text that the editor sends besides programs.
func (d *document) isProgram() bool { return d.input().Dialect != "" }

// A snapshot is the workspace at one moment.
type snapshot struct {
	*workspace
	documents []*document // the latest to change first

	life    context.Context // ends when a later snapshot replaces this one
	replace context.CancelFunc

	results map[string]*pendingResult // by an open program's path
}

// A pendingResult may be read once ready is closed.
type pendingResult struct {
	driver.Result
	ready chan struct{}
}

func newSnapshot(server context.Context, w *workspace, documents ...*document) *snapshot {
	s := &snapshot{workspace: w, documents: documents, results: map[string]*pendingResult{}}
	s.life, s.replace = context.WithCancel(server)
	for _, d := range documents {
		s.results[d.path] = &pendingResult{ready: make(chan struct{})}
	}
	return s
}

// files is the disk, with the documents in place of their files.
func (s *snapshot) files() load.Tree {
	tree := s.tree
	tree.Unsaved = map[string]string{}
	for _, d := range slices.Backward(s.documents) {
		tree.Unsaved[d.path] = d.text
	}
	return tree
}

// open is the document of a path, or nil.
func (s *snapshot) open(path string) *document {
	if i := slices.IndexFunc(s.documents, func(d *document) bool { return d.path == path }); i >= 0 {
		return s.documents[i]
	}
	return nil
}

// input is the file at a path: its document, or else what the disk has.
func (s *snapshot) input(path string) driver.Input {
	if d := s.open(path); d != nil {
		return d.input()
	}
	return driver.ReadInputs(s.tree, []string{path})[0]
}

func (s *snapshot) uriOf(path string) uri.URI {
	if d := s.open(path); d != nil {
		return d.uri
	}
	return s.uri(path)
}

var errModified = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the text has changed")

// result waits for the verdicts on an open program. For any other path there are none.
func (s *snapshot) result(ctx context.Context, path string) (driver.Result, error) {
	if d := s.open(path); d == nil || !d.isProgram() {
		return driver.Result{}, nil
	}
	pending := s.results[path]
	select {
	case <-pending.ready:
		return pending.Result, nil
	case <-s.life.Done():
		return driver.Result{}, errModified
	case <-ctx.Done():
		return driver.Result{}, protocol.ErrRequestCancelled
	}
}

// update replaces the snapshot with one in which a document, if any, has a new version, or none.
func (s *server) update(changed uri.URI, version *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.current
	documents := slices.DeleteFunc(slices.Clone(old.documents), func(d *document) bool { return d.uri == changed })
	if version != nil {
		documents = slices.Insert(documents, 0, version)
	}
	s.current = newSnapshot(s.life, old.workspace, documents...)
	old.replace()
}

func (s *server) latest() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	s.update(item.URI, &document{item.URI, s.latest().path(item.URI), item.Version, item.Text, dialect.Named(string(item.LanguageID))})
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	documents, changed := s.latest().documents, params.TextDocument.URI
	i := slices.IndexFunc(documents, func(d *document) bool { return d.uri == changed })
	if i < 0 {
		return fmt.Errorf("%s is not open", changed)
	}
	d := *documents[i]
	d.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			text := newLines(d.text)
			start := text.offset(change.Range.Start)
			d.text = d.text[:start] + change.Text + d.text[max(start, text.offset(change.Range.End)):]
		}
	}
	s.update(changed, &d)
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.update(params.TextDocument.URI, nil)
	return nil
}

// DidSave looks at the disk again, for an editor that watches no files.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.update("", nil)
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.update("", nil)
	return nil
}
