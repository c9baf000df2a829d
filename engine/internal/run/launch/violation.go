package launch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// ArgumentsOf describes a call of f, with each value as spell writes it.
func ArgumentsOf(f *core.Func, values []value.Value, spell func(*core.Type, value.Value) string) []report.Argument {
	args := make([]report.Argument, 0, len(values))
	for i, v := range values {
		arg := report.Argument{Name: f.Params[i].Name, Value: spell(f.Params[i].Type, v)}
		if first := literal.SharedWith(f, values, i); first < i {
			arg.SameAs = f.Params[first].Name
		}
		args = append(args, arg)
	}
	return args
}

// Violation describes a run that didn't return.
func Violation(u *compile.Unit, outcome vm.Outcome) report.Violation {
	stop := outcome.Stop
	v := report.Violation{File: u.FileAt(stop.Span).Path, Range: u.Range(stop.Span), Args: []report.Argument{}, Route: route(u, stop)}
	v.Kind, v.Message = cause(outcome)
	if note := u.Program.Notation.OverflowNote; v.Kind == "overflow" && note != "" {
		v.Message += "; " + note
	}
	if v.Kind != "limit" {
		v.Condition = u.Excerpt(stop.Span)
	}
	if len(stop.Frames) == 0 {
		return v
	}
	frame := stop.Frames[0]
	v.Function = frame.Func.Name
	v.Args = ArgumentsOf(frame.Func, frame.Args, u.Show)
	if t := frame.Func.Result.Type; stop.Result != nil && t.Kind != core.KindUnit {
		v.Result = u.Show(t, *stop.Result)
	}
	return v
}

var clauseFailures = map[core.SiteKind]string{
	core.SiteRequires:  "precondition failed",
	core.SiteEnsures:   "postcondition failed",
	core.SiteAssert:    "assertion failed",
	core.SiteInvariant: "loop invariant failed",
}

var operationFailures = map[core.SiteKind]string{
	core.SiteDivision: "division by zero",
	core.SiteIndex:    "index out of range",
	core.SiteFault:    "the run failed",
}

func cause(outcome vm.Outcome) (kind, message string) {
	stop, site := outcome.Stop, outcome.Stop.Site
	switch {
	case outcome.End == vm.Exited:
		return "exit", fmt.Sprintf("the program exited with status %d", outcome.ExitCode)
	case stop.IO:
		return "io", stop.Message
	case outcome.End == vm.Limited:
		return "limit", stop.Message
	case site == nil && outcome.End == vm.Failed:
		return string(core.SiteFault), stop.Message
	case site == nil:
		return "overflow", "integer overflow"
	case stop.Endless:
		return string(site.Kind), "the run never ends: " + stop.Message
	case site.Kind == core.SiteTermination:
		return string(site.Kind), "the measure must fall: " + stop.Message
	}
	kind, message = string(site.Kind), clauseFailures[site.Kind]
	switch {
	case message == "":
		message = cmp.Or(stop.Message, site.Message, operationFailures[site.Kind])
	case site.Message != "":
		message += ": " + site.Message
	}
	return kind, message
}

// route keeps both ends of a deep recursion.
func route(u *compile.Unit, stop *vm.Stop) []report.Frame {
	frames, omitted := stop.Frames, stop.Depth-vm.InnerFrames-vm.OuterFrames
	if omitted > 0 {
		frames = slices.Concat(frames[:vm.InnerFrames], frames[len(frames)-vm.OuterFrames:])
	}
	route := report.Each(frames, func(frame vm.Frame) report.Frame {
		file, line := u.Line(frame.Span)
		return report.Frame{Function: frame.Func.Name, File: file, Line: line}
	})
	if omitted > 0 {
		route[vm.InnerFrames-1].Omitted = omitted
	}
	return route
}

// IsClause reports whether a site is one that the program's author wrote as a condition.
func IsClause(site *core.Site) bool { return clauseFailures[site.Kind] != "" }

// Events describes what a run read from outside.
func Events(u *compile.Unit, recorded tape.Tape) []report.Event {
	return report.Each(recorded, func(e tape.Event) report.Event {
		file, line := u.Line(e.Span)
		return report.Event{Kind: tape.Name(e.Kind), Subject: e.Subject, File: file, Line: line, Value: u.Show(e.Type, e.Value)}
	})
}
