package stepper

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A narrator puts steps into the program's own words.
type narrator struct{ *compile.Unit }

// Bounds on a snapshot, of which the page asks for many at once.
const (
	mostNotes   = 100
	longestNote = 200 // bytes
)

func (t *Trace) snapshot(number int) report.Snapshot {
	if number == t.ends.Count() {
		return t.stopSnapshot()
	}
	u, history := t.unit, t.holding(number)
	step := history.Step(number)
	snapshot := u.surround(u.note(step), step.In, history.Standing(step.In, number))
	for i, call := range snapshot.Stack {
		snapshot.Stack[i].End = cmp.Or(call.End, t.ends.Returns[call.Start])
	}
	for in := step.In; in != nil; in = in.Caller {
		if in.ForClause {
			snapshot.ClauseCall = &report.StackCall{Start: in.Start, End: cmp.Or(in.End, t.ends.Returns[in.Start])}
		}
	}
	if step.Kind == vm.StepReturn {
		snapshot.Notes = append(snapshot.Notes, snapshot.Note)
	}
	if step.Kind == vm.StepClause {
		snapshot.Witnesses = u.spellAll(step.Values)
	}
	for _, c := range step.Comparisons {
		if comparison, isWritten := u.comparison(c); isWritten {
			snapshot.Comparisons = append(snapshot.Comparisons, comparison)
		}
	}
	return snapshot
}

// stopSnapshot is the snapshot of a stop that was no step: an overflow, say, or a limit.
func (t *Trace) stopSnapshot() report.Snapshot {
	v, in := t.Run.Violation, t.ends.Last
	note := report.Note{Kind: "stop", Range: v.Range, Code: clip(v.Condition)}
	if in == nil {
		return t.unit.surround(note, nil, nil)
	}
	snapshot := t.unit.surround(note, in, t.ends.Standing(in, t.ends.Count()-1))
	snapshot.Notes, snapshot.Operands = append(snapshot.Notes, note), t.unit.operands(t.ends.Operands, v.Range)
	return snapshot
}

// surround surrounds a note with what was standing in its call, which comes newest first.
func (u narrator) surround(note report.Note, in *vm.Activation, standing []*vm.Step) report.Snapshot {
	snapshot := report.Snapshot{
		Note: note, Comparisons: []report.Comparison{}, Operands: []report.Argument{}, Notes: []report.Note{}, Variables: []report.Argument{}, Stack: []report.StackCall{},
	}
	if in != nil {
		snapshot.Variables, snapshot.Stack = u.variables(in, standing), u.stack(in, note.File, note.Line)
	}
	loopLine := 0 // of the outermost loop that has turned since
	for _, step := range standing[:min(len(standing), mostNotes)] {
		note := u.note(step)
		if step.Kind == vm.StepReturn {
			note.Range = u.Range(step.In.From)
		}
		if step.Kind == vm.StepTurn {
			loopLine = min(cmp.Or(loopLine, note.Line), note.Line)
			continue
		}
		note.Old = loopLine > 0 && note.Line > loopLine && step.Kind != vm.StepClause
		snapshot.Notes = append(snapshot.Notes, note)
	}
	slices.Reverse(snapshot.Notes)
	return snapshot
}

// variables lists a call's variables as last assigned. The core has no scopes, so
// those that share a name are all listed, each but a parameter with a line that set it.
func (u narrator) variables(in *vm.Activation, standing []*vm.Step) []report.Argument {
	listed := []report.Argument{}
	data, lines := slices.Clone(in.Args), make([]int, len(in.Args))
	for _, step := range slices.Backward(standing) {
		if step.Kind != vm.StepAssign {
			continue
		}
		d := step.Values[0]
		if i := slices.IndexFunc(data, func(old vm.Datum) bool { return old.Var == d.Var }); i >= 0 {
			data[i] = d
		} else if len(data) < mostNotes {
			data, lines = append(data, d), append(lines, u.Range(step.Span).Line)
		}
	}
	for i, d := range data {
		if lines[i] > 0 && slices.ContainsFunc(data, func(other vm.Datum) bool { return other.Name == d.Name && other.Var != d.Var }) {
			d.Name += " (line " + strconv.Itoa(lines[i]) + ")"
		}
		listed = append(listed, u.spellAll([]vm.Datum{d})...)
	}
	return listed
}

// operands names what it can of the values that an operation at span was given.
func (u narrator) operands(data []vm.Datum, span report.Range) []report.Argument {
	listed := []report.Argument{}
	for _, d := range data {
		if d.Name == "" && !d.Span.IsZero() && u.Range(d.Span) != span {
			d.Name = clip(u.Excerpt(d.Span))
		}
		listed = append(listed, u.spellAll([]vm.Datum{d})...)
	}
	return slices.Compact(listed)
}

// outlet is where an expression's value appears: for a block, on its one line or else at its closing brace.
func (u narrator) outlet(span source.Span) source.Span {
	text := u.FileAt(span).Slice(span)
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return span
	}
	if inside := strings.TrimSpace(text[1 : len(text)-1]); inside != "" && !strings.Contains(inside, "\n") {
		span.Start += strings.Index(text[1:], inside) + 1
		span.End = span.Start + len(inside)
	} else {
		span.Start = span.End - 1
	}
	return span
}

var unrecordedEffects = [...]string{
	core.EffectPrint: "print", core.EffectPrintError: "print_error", core.EffectExit: "exit",
	core.EffectSeed: "seed", core.EffectSleep: "sleep", core.EffectWriteFile: "write_file",
	core.EffectAppendFile: "append_file", core.EffectMakeChannel: "channel",
	core.EffectSend: "send", core.EffectReceive: "receive", core.EffectTryReceive: "try_receive", core.EffectClose: "close",
}

func (u narrator) note(step *vm.Step) report.Note {
	// Code that the reader didn't write, such as a wrapper, stands where it was called from.
	note := report.Note{Range: u.Range(cmp.Or(step.Span, step.In.From))}
	switch values := step.Values; step.Kind {
	case vm.StepCall:
		note.Kind, note.Code, note.Value = "call", u.spellCall(step.In.Func.Name, values), report.Pairs(u.spellAll(values))
	case vm.StepReturn:
		note.Kind, note.Code, note.Value = "return", u.spellCall(step.In.Func.Name, step.In.Args), u.spellResult(values[0])
	case vm.StepAssign:
		note.Kind, note.Code, note.Value = "assign", values[0].Name, u.spell(values[0])
		if values[0].Var == step.In.Func.Result && !step.Span.IsZero() {
			note.Range = u.Range(u.outlet(step.Span))
		}
	case vm.StepArm:
		note = report.Note{Kind: "arm", Range: u.Range(u.outlet(step.Span)), Code: clip(u.Excerpt(step.Span)), Value: u.spell(values[0])}
	case vm.StepGuard:
		note.Kind, note.Code, note.Value = "guard", clip(u.Excerpt(step.Span)), strconv.FormatBool(step.Holds)
	case vm.StepEffect:
		name, last := cmp.Or(tape.Name(step.Effect), unrecordedEffects[step.Effect]), len(values)-1
		note.Kind, note.Code, note.Value = "effect", u.spellCall(name, values[:last]), u.spellResult(values[last])
	case vm.StepTurn:
		note.Kind = "turn"
	case vm.StepBranch:
		note.Kind, note.Code, note.Value = "branch", clip(u.Excerpt(step.Span)), strconv.FormatBool(step.Holds)
	case vm.StepClause:
		note.Kind, note.Code = "stop", clip(u.Excerpt(step.Span))
		if launch.IsClause(step.Site) {
			note.Kind, note.Value = string(step.Site.Kind), strconv.FormatBool(step.Holds)
		}
	}
	return note
}

// stack keeps both ends of a deep recursion.
func (u narrator) stack(in *vm.Activation, file string, line int) (calls []report.StackCall) {
	const inner, outer = 6, 2
	for ; in != nil; in = in.Caller {
		if len(calls) >= inner && in.Depth >= outer {
			calls[inner-1].Omitted++
		} else {
			calls = append(calls, report.StackCall{Call: u.spellCall(in.Func.Name, in.Args), File: file, Line: line, Start: in.Start, End: in.End})
		}
		file, line = u.Line(in.From)
	}
	return calls
}

var comparisonOperators = [...][2]string{{"==", "=="}, {"!=", "!="}, {"<", ">"}, {"<=", ">="}}

// comparison reports false for one that a front end made up for its own ends.
func (u narrator) comparison(c vm.Comparison) (report.Comparison, bool) {
	made := report.Comparison{Code: clip(u.Excerpt(c.Span)), Holds: c.Holds}
	between := []byte(u.FileAt(c.Span).Slice(c.Span))
	for i, side := range []vm.Datum{c.Left, c.Right} {
		made.Sides[i] = report.Argument{Name: side.Name, Value: u.spell(side)}
		if s := side.Span; s == c.Span {
			return made, false
		} else if isInside(s, c.Span) {
			made.Sides[i].Name = clip(u.Excerpt(s))
			clear(between[s.Start-c.Span.Start : s.End-c.Span.Start])
		}
	}
	// The core has only < and <=. Either way round says the same, so a wrong guess here misleads no one.
	operators := comparisonOperators[c.Op-core.OpEq]
	made.Operator = operators[0]
	if text := string(between); c.Op >= core.OpLt && strings.Contains(text, ">") && !strings.Contains(text, "<") {
		made.Operator, made.Sides = operators[1], [2]report.Argument{made.Sides[1], made.Sides[0]}
	}
	return made, true
}

func isInside(inner, outer source.Span) bool {
	return !inner.IsZero() && outer.Start <= inner.Start && inner.End <= outer.End
}

func clip(text string) string { return compile.Clip(text, longestNote) }

func (u narrator) spell(d vm.Datum) string {
	// A tree whose parts are shared may be vast when written out, and only its start is shown.
	text, fits := literal.FormatWithin(u.Program.Notation, d.Type, d.Value, 8*longestNote)
	if d.Clipped || !fits {
		text += " (cut short)"
	}
	return clip(text)
}

func (u narrator) spellResult(d vm.Datum) string {
	if d.Type.Kind == core.KindUnit {
		return ""
	}
	return u.spell(d)
}

func (u narrator) spellAll(data []vm.Datum) []report.Argument {
	args := []report.Argument{}
	for _, d := range data {
		if d.Name != "" {
			args = append(args, report.Argument{Name: d.Name, Value: u.spell(d)})
		}
	}
	return args
}

func (u narrator) spellCall(name string, args []vm.Datum) string {
	spelled := make([]string, len(args))
	for i, arg := range args {
		spelled[i] = u.spell(arg)
	}
	return name + "(" + clip(strings.Join(spelled, ", ")) + ")"
}
