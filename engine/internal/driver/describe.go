package driver

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Range is a span as lines and columns.
type Range struct{ Line, Column, EndLine, EndColumn int }

// Range places a span. One that points nowhere is empty, at the file's start.
func (u *Unit) Range(s source.Span) Range {
	start, end := u.File.Position(s.Start), u.File.Position(s.End)
	return Range{start.Line, start.Column, end.Line, end.Column}
}

// PlaceSpan is where an obligation stands in its own function's text.
func PlaceSpan(place core.Place) source.Span {
	if place.Call != nil {
		return place.Call.Span
	}
	return place.Site.Span
}

// longestText bounds, in bytes, what is shown of a condition or a value. Without
// it the n overlapping operations of a long chain would make a quadratic report.
const longestText = 2000

// Excerpt is a span's text on one line, without its middle if it is very long.
func (u *Unit) Excerpt(s source.Span) string {
	if s.End-s.Start <= longestText {
		return u.File.Excerpt(s)
	}
	const kept = 60
	head := source.Span{Start: s.Start, End: runeStart(u.File.Text, s.Start+kept)}
	tail := source.Span{Start: runeStart(u.File.Text, s.End-kept), End: s.End}
	return u.File.Excerpt(head) + " … " + u.File.Excerpt(tail)
}

func runeStart(text string, offset int) int {
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

// Literal spells a value in full, unless sharing has made it far larger written
// out than it is in memory.
func (u *Unit) Literal(t *core.Type, v value.Value) string {
	const budget = 4 << 20
	size := 0
	for pending := []value.Value{v}; len(pending) > 0; {
		next := pending[len(pending)-1]
		if size += len(next.Items()) + len(next.Text()); size > budget {
			return "<too large to show>"
		}
		pending = append(pending[:len(pending)-1], next.Items()...)
	}
	return literal.Format(u.Program.Notation, t, v)
}

// Show spells a value for reading, cut short if it is very long.
func (u *Unit) Show(t *core.Type, v value.Value) string {
	text := u.Literal(t, v)
	if len(text) > longestText {
		return text[:runeStart(text, longestText)] + "…"
	}
	return text
}

// A Violation says, in the program's own words, where and why a run stopped short.
type Violation struct {
	Kind      string // a site's kind, "overflow", "limit", "io" or "tape"
	Message   string
	Range     Range
	Function  string
	Condition string
	Args      Arguments
	Result    string
	Route     Route
}

// An Argument is a parameter's value.
type Argument struct {
	Name, Value string
	SameAs      string // an earlier parameter that holds this very array
}

// Arguments are those of one call.
type Arguments []Argument

// ArgumentsOf describes a call of f, with each value as spell writes it.
func ArgumentsOf(f *core.Func, values []value.Value, spell func(*core.Type, value.Value) string) (args Arguments) {
	for i, v := range values {
		arg := Argument{Name: f.Params[i].Name, Value: spell(f.Params[i].Type, v)}
		if first := literal.SharedWith(f, values, i); first < i {
			arg.SameAs = f.Params[first].Name
		}
		args = append(args, arg)
	}
	return args
}

// String spells the arguments as in "a = 1, b = 2".
func (args Arguments) String() string {
	pairs := make([]string, len(args))
	for i, arg := range args {
		pairs[i] = arg.Name + " = " + cmp.Or(arg.SameAs, arg.Value)
	}
	return strings.Join(pairs, ", ")
}

// A Route is the calls under way, innermost first.
type Route []Frame

// A Frame is a call under way.
type Frame struct {
	Function string
	Line     int
	Omitted  int // calls left out after this one
}

// String spells the route as in "g (line 2) <- main (line 5)".
func (r Route) String() string {
	var steps []string
	for _, frame := range r {
		steps = append(steps, fmt.Sprintf("%s (line %d)", frame.Function, frame.Line))
		if frame.Omitted > 0 {
			steps = append(steps, fmt.Sprintf("… %d more", frame.Omitted))
		}
	}
	return strings.Join(steps, " <- ")
}

// Violation describes a run that didn't return.
func (u *Unit) Violation(outcome vm.Outcome) Violation {
	stop := outcome.Stop
	v := Violation{Range: u.Range(stop.Span), Route: u.route(stop.Frames)}
	v.Kind, v.Message = cause(outcome)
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
func (u *Unit) route(frames []vm.Frame) Route {
	const inner, outer = 12, 4
	var route Route
	for i, frame := range frames {
		if i >= inner && i < len(frames)-outer {
			route[inner-1].Omitted++
			continue
		}
		route = append(route, Frame{Function: frame.Func.Name, Line: u.File.Line(frame.Span.Start)})
	}
	return route
}
