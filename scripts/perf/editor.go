package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// An editor is a client of the language server.
type editor struct {
	protocol.UnimplementedClient
	published chan *protocol.PublishDiagnosticsParams
}

func (e editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.published <- params
	return nil
}

// await waits for the diagnostics of a version of a module, which must show its one false contract.
func (e editor) await(ctx context.Context, file uri.URI, version int32) error {
	refutes := func(d protocol.Diagnostic) bool { return d.Code == protocol.String("ensures") }
	for {
		select {
		case <-ctx.Done():
			return fmt.Errorf("the language server showed no counterexample in version %d", version)
		case news := <-e.published:
			if got, _ := news.Version.Get(); news.URI == file && got == version && slices.ContainsFunc(news.Diagnostics, refutes) {
				return nil
			}
		}
	}
}

// languageServer takes the time from an edit to its diagnostics, and compares the memory after few edits and after many.
func (s *suite) languageServer(p project) ([]row, error) {
	few, fewErr := s.typeEdits(p, 1000)
	many, manyErr := s.typeEdits(p, 10_000)
	if err := errors.Join(fewErr, manyErr); err != nil {
		return nil, err
	}
	rows := []row{within("lsp: from an edit to its diagnostics", many.time, 50*time.Millisecond)}
	if few.memory > 0 {
		rows = append(rows, row{"lsp: peak memory, 10,000 edits", megabytes(many), "1,000: " + megabytes(few), ratio(many.memory, few.memory), 1.2, false})
	}
	return rows, nil
}

// typeEdits makes edits in a new server, to each module of a project in turn, with only that one open. The time is their median.
func (s *suite) typeEdits(p project, edits int) (sample, error) {
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Minute)
	defer stop()
	cmd := exec.CommandContext(ctx, s.proviso, "lsp")
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return sample{}, err
	}
	e := editor{published: make(chan *protocol.PublishDiagnosticsParams, 1000)}
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}), jsonrpc2.WithCodec(codec{}))
	conn.Go(ctx, protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	server := protocol.ServerDispatcher(conn)

	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(p.folder)}})
	_, err := server.Initialize(ctx, params)
	err = errors.Join(err, server.Initialized(ctx, &protocol.InitializedParams{}))
	var times []time.Duration
	for i, n := 0, len(p.paths); i < n && err == nil; i++ {
		file := protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(p.folder, p.paths[i]))}
		err = server.DidOpen(ctx, &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: file.URI, Text: module(i, n, 0)}})
		for version := int32(1); int(version) <= edits/n && err == nil; version++ {
			start := time.Now()
			err = errors.Join(server.DidChange(ctx, &protocol.DidChangeTextDocumentParams{
				TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: file, Version: version},
				ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: module(i, n, int(version))}},
			}), e.await(ctx, file.URI, version))
			times = append(times, time.Since(start))
		}
		err = errors.Join(err, server.DidClose(ctx, &protocol.DidCloseTextDocumentParams{TextDocument: file}))
	}
	if err = errors.Join(err, server.Shutdown(ctx), server.Exit(ctx), cmd.Wait()); err != nil {
		return sample{}, err
	}
	return sample{median(times), peakMemory(cmd.ProcessState)}, nil
}

// codec is the protocol's JSON, which knows its union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
