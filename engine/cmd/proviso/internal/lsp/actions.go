package lsp

import (
	"context"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/tests"
)

// linkCommand gives a counterexample's playground link. Its one argument is a linkTarget.
const linkCommand = "proviso.playgroundLink"

type linkTarget struct {
	URI  uri.URI `json:"uri"`
	Call string  `json:"call"`
}

// verdicts waits for the report on a document.
func verdicts(ctx context.Context, document uri.URI) (*view, report.File, error) {
	current := snapshotOf(ctx)
	v := current.view(current.path(document))
	result, err := current.result(ctx, v.path)
	return v, result.Report, err
}

func (s *server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	v, file, err := verdicts(ctx, params.TextDocument.URI)
	lenses := []protocol.CodeLens{}
	for _, f := range file.Functions {
		title := report.Verdict(f)
		if i := slices.IndexFunc(f.Obligations, func(o report.Obligation) bool { return o.Counterexample != nil }); i >= 0 {
			title += ": " + f.Obligations[i].Counterexample.Call
		}
		if f.Status != report.Uncontracted {
			lenses = append(lenses, protocol.CodeLens{Range: v.rangeOf(v.nameOf(f)), Command: protocol.Command{Title: title}})
		}
	}
	return lenses, err
}

// CodeAction offers the actions of each finding on the lines asked about, or of the function declared on one.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	v, file, err := verdicts(ctx, params.TextDocument.URI)
	first, last := int(params.Range.Start.Line)+1, int(params.Range.End.Line)+1
	offer := &offer{view: v, actions: []protocol.CommandOrCodeAction{}, titles: map[string]bool{}}
	for _, f := range file.Functions {
		asked := func(r report.Range) bool {
			return first <= f.Line && f.Line <= last || r.File == "" && r.Line <= last && first <= r.EndLine
		}
		for _, o := range f.Obligations {
			if asked(o.Range) {
				offer.edits(o.Edits...)
				offer.counterexample(o.Counterexample)
			}
		}
		for _, w := range f.Warnings {
			if asked(w.Range) {
				offer.edits(w.Edits...)
			}
		}
	}
	return offer.actions, err
}

// An offer gathers actions, each once.
type offer struct {
	*view
	actions []protocol.CommandOrCodeAction
	titles  map[string]bool
	unit    *driver.Unit // compiled when first needed
}

func (o *offer) add(action *protocol.CodeAction) {
	if !o.titles[action.Title] {
		action.Kind = new(protocol.CodeActionKindQuickFix)
		o.titles[action.Title], o.actions = true, append(o.actions, action)
	}
}

func (o *offer) edits(edits ...report.Edit) {
	for _, edit := range edits {
		if len(edit.Changes) > 0 {
			o.add(&protocol.CodeAction{Title: edit.Title, Edit: o.edit(edit.Changes)})
		}
	}
}

func (o *offer) counterexample(c *report.Counterexample) {
	if c == nil {
		return
	}
	if o.unit == nil {
		o.unit = o.compile()
	}
	// One that can't be kept, or already is, has no such action.
	if kept, err := tests.Keep(o.unit.Unit, c.Call, c.Tape); err == nil {
		o.edits(kept)
	}
	title, target := "Get the playground link of `"+c.Call+"`", report.JSON(linkTarget{o.uriOf(o.path), c.Call})
	o.add(&protocol.CodeAction{Title: title, Command: protocol.Command{Title: title, Command: linkCommand, Arguments: []protocol.LSPAny{target}}})
}

func (v *view) compile() *driver.Unit { return driver.LoadIn(v.files(), v.input(v.path)) }

// ExecuteCommand shows a link and returns it. It opens nothing, so the program stays on this machine.
func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var target linkTarget
	if params.Command != linkCommand || len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &target) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the one command is %s, with a uri and a call", linkCommand)
	}
	v, file, err := verdicts(ctx, target.URI)
	if err != nil {
		return nil, err
	}
	for _, f := range file.Functions {
		for _, o := range f.Obligations {
			if c := o.Counterexample; c != nil && c.Call == target.Call {
				link, err := s.config.Link(v.compile(), *c)
				if err != nil {
					return nil, refusal(err)
				}
				s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: link})
				return report.JSON(link), nil
			}
		}
	}
	return nil, refusal(errors.New(target.Call + " is no longer a counterexample"))
}

// refusal is the answer to a request that was understood, but can't be met.
func refusal(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}
