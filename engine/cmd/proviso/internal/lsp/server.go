// Package lsp is the language server. It keeps the editor's documents, verifies them as
// they change (checker.go), and answers questions about names from package navigation.
//
// Notifications are handled in order, and each makes a new immutable snapshot. A request
// takes the snapshot of its moment and runs beside the rest, so none holds up an edit.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// Config is what the command gives the server.
type Config struct {
	Version string
	// Link is the playground link that repeats a counterexample of a unit.
	Link func(*driver.Unit, report.Counterexample) (string, error)
}

type server struct {
	protocol.UnimplementedServer
	config Config
	conn   jsonrpc2.Conn
	client protocol.Client
	life   context.Context // ends with the server
	exit   context.CancelFunc

	mu           sync.Mutex
	current      *snapshot // nil until the client has initialized
	capabilities protocol.ClientCapabilities
	shutDown     bool

	requests   sync.Map // the means to cancel each one under way, by its id
	publishing sync.Mutex
	published  map[uri.URI]publication
}

// ErrNoShutdown is the error of a client that leaves without the shutdown request, for which the protocol asks exit status 1.
var ErrNoShutdown = errors.New("the client left without asking the server to shut down")

// Serve speaks the protocol on a stream until the client exits or closes it.
func Serve(stream io.ReadWriteCloser, config Config) error {
	life, stop := context.WithCancel(context.Background())
	defer stop()
	s := &server{config: config, life: life, exit: stop, published: map[uri.URI]publication{}}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(s.conn)
	s.conn.Go(life, s.handle)
	select {
	case <-life.Done():
	case <-s.conn.Done():
		if err := s.conn.Err(); err != nil {
			return fmt.Errorf("the connection to the editor failed: %w", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

// codec is the protocol's JSON, which knows its union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

type snapshotKey struct{}

func snapshotOf(ctx context.Context) *snapshot { return ctx.Value(snapshotKey{}).(*snapshot) }

// handle takes each message in turn. The connection reuses ctx once the handler returns,
// which a derived context would outlive, so nothing derives from it. That rules out the
// library's CancelHandler.
func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	result, err := recovering(s.route)(ctx, request)
	if request.IsCall() {
		return result, err
	}
	// A notification has no answer, and its error would end the connection.
	if err != nil && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		s.log(request.Method() + ": " + err.Error())
	}
	return nil, nil
}

func (s *server) route(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	dispatch := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	s.mu.Lock()
	current, shutDown := s.current, s.shutDown
	s.mu.Unlock()
	switch method := request.Method(); {
	case method == protocol.MethodExit || method == protocol.MethodInitialize && current == nil:
	case current == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server has not been initialized")
	case shutDown || method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "it is too late for "+method)
	case method == protocol.MethodCancelRequest:
		return nil, s.cancel(request.Params())
	case request.IsCall() && method != protocol.MethodShutdown:
		own, cancel := context.WithCancel(context.WithValue(s.life, snapshotKey{}, current))
		defer cancel()
		s.requests.Store(request.ID(), cancel)
		defer s.requests.Delete(request.ID())
		jsonrpc2.Async(ctx)
		return dispatch(own, request)
	}
	return dispatch(s.life, request)
}

func (s *server) cancel(params []byte) error {
	var named protocol.CancelParams
	if err := protocol.Unmarshal(params, &named); err != nil {
		return err
	}
	id := jsonrpc2.NewStringID(fmt.Sprint(named.ID))
	if number, isNumber := named.ID.(protocol.Integer); isNumber {
		id = jsonrpc2.NewNumberID(int64(number))
	}
	if cancel, underWay := s.requests.Load(id); underWay {
		cancel.(context.CancelFunc)()
	}
	return nil
}

func recovering(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "proviso has a bug: %v", cause)
			}
		}()
		return handler(ctx, request)
	}
}

// notify sends a notification. If the connection has failed, Serve reports that.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.life, method, params) }

func (s *server) log(message string) {
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: message})
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	var folders []uri.URI
	listed, _ := params.WorkspaceFolders.Get()
	for _, folder := range listed {
		folders = append(folders, folder.URI)
	}
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // older clients send nothing else
		folders = append(folders, *root)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current, s.capabilities = newSnapshot(s.life, newWorkspace(folders)), params.Capabilities
	s.startCheckers()
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "proviso", Version: protocol.NewOptional(s.config.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:          &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			HoverProvider:             yes,
			DefinitionProvider:        yes,
			ReferencesProvider:        yes,
			DocumentHighlightProvider: yes,
			DocumentSymbolProvider:    yes,
			WorkspaceSymbolProvider:   yes,
			CodeActionProvider:        yes,
			RenameProvider:            &protocol.RenameOptions{PrepareProvider: new(true)},
			CompletionProvider:        &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
			CodeLensProvider:          &protocol.CodeLensOptions{ResolveProvider: new(false)},
			ExecuteCommandProvider:    protocol.ExecuteCommandOptions{Commands: []string{linkCommand}},
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}
