// Package mcp gives a coding agent the verifier, as tools of the Model Context Protocol.
//
// No tool writes a file, reaches the network or reads the environment. A program runs
// in the sandbox, and files are read through an os.Root, which no path or link can leave.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

const instructions = `proviso verifies the contracts (requires, ensures, invariants) of AILANG (.ail), Ingle (.ig) and Calor (.calr) programs.
Call verify after each edit, and follow the "next" of each answer. A counterexample is an input that was really run, and failed: mend the body, and don't weaken the contract to pass.
Call reference before writing a dialect that you don't know.`

// A server answers one client. The engine does one call's work at a time.
type server struct {
	root      *os.Root
	timeLimit time.Duration
	turn      chan struct{} // full while the engine is at work
	session   driver.Session
}

func newServer(root *os.Root) *server {
	return &server{root: root, timeLimit: 30 * time.Second, turn: make(chan struct{}, 1)}
}

// Serve answers on standard input and output until the client goes. Paths lie inside the working folder.
func Serve(ctx context.Context, version string) error {
	root, err := os.OpenRoot(".")
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it was only read
	if err := newServer(root).protocol(version).Run(ctx, &sdk.StdioTransport{}); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("the MCP session ended: %w", err)
	}
	return nil
}

func (s *server) protocol(version string) *sdk.Server {
	p := sdk.NewServer(&sdk.Implementation{Name: "proviso", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	addTool(p, s, "verify", s.verify,
		"Prove each function's contract, or find the simplest input that breaks it. Takes source, or the path of a file or folder.")
	addTool(p, s, "run", s.run,
		"Run main, or one call such as a counterexample's, with contracts checked. It runs in a sandbox: no real file, network or environment.")
	addTool(p, s, "explain", s.explain,
		"Say why one function's verdict is what it is: the steps of its proof, the invariants inferred, or what stands in the way.")
	addTool(p, s, "strength", s.strength,
		"Find small bugs that a file's contracts would not notice. Use it once verify passes, to learn whether the contracts say enough.")
	sdk.AddTool(p, tool("reference", "Read the manual: a dialect's syntax and library, or another page."), reference)
	return p
}

func tool(name, description string) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false),
	}}
}

// addTool adds a tool that uses the engine. Its context ends when the call is cancelled or runs out of time.
func addTool[In, Out any](p *sdk.Server, s *server, name string, work func(context.Context, In) (Out, error), description string) {
	sdk.AddTool(p, tool(name, description), func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		var none, out Out
		err := s.inTurn(ctx, func(ctx context.Context) (err error) {
			out, err = work(ctx, in)
			return err
		})
		if err != nil {
			return nil, none, err
		}
		// The SDK's own text would spell each < and & of a condition as an escape.
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(report.JSON(out))}}}, out, nil
	})
}

// inTurn does some work when the engine is free. It returns as soon as ctx ends, though the work may take a moment to notice.
func (s *server) inTurn(ctx context.Context, work func(context.Context) error) error {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		limited, cancel := context.WithTimeout(ctx, s.timeLimit)
		defer cancel()
		defer func() {
			if r := recover(); r != nil {
				s.session = driver.Session{}
				done <- fmt.Errorf("proviso has a bug, and can give no answer on this program: %v", r)
			}
			<-s.turn
		}()
		done <- work(limited)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
