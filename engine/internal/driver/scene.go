package driver

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Scene is a run as it stands after one step.
type Scene struct {
	Note
	Comparisons []Comparison // those that a false clause made
	Operands    Arguments    // of an operation that stopped the run
	// Notes are the latest that happened at each place in the innermost call, oldest first.
	Notes     []Note
	Variables Arguments   // of the innermost call, as last assigned
	Stack     []StackCall // innermost first
}

// A Note is one step in the program's own words.
type Note struct {
	// Kind is "call", "assign", "branch", "guard", "arm", "turn", "effect", "return", "stop", or a clause's keyword.
	Kind  string
	Range Range
	Code  string // the call, variable, condition or operation
	Value string // what that gave; of a call, its arguments by name
	Old   bool   // whether it is left from an earlier turn of a loop
}

// A Comparison is one with its two sides, in the order in which they were written.
type Comparison struct {
	Code, Operator string
	Sides          [2]Argument // a side has no name if it is a constant
	Holds          bool
}

// A StackCall is a call under way.
type StackCall struct {
	Call       string
	Line       int // how far it has got
	Start, End int // as in vm.Activation
	Omitted    int // calls left out after this one
}

// Bounds on a scene, of which the page asks for many at once.
const (
	mostNotes   = 100
	longestNote = 200 // bytes
)

func (t *Trace) scene(number int) Scene {
	if number == t.ends.Count() {
		return t.stopScene()
	}
	u, history := t.unit, t.holding(number)
	step := history.Step(number)
	scene := u.setScene(u.note(step), step.In, history.Standing(step.In, number))
	for i, call := range scene.Stack {
		scene.Stack[i].End = cmp.Or(call.End, t.ends.Returns[call.Start])
	}
	if step.Kind == vm.StepReturn {
		scene.Notes = append(scene.Notes, scene.Note)
	}
	for _, c := range step.Comparisons {
		if comparison, isWritten := u.comparison(c); isWritten {
			scene.Comparisons = append(scene.Comparisons, comparison)
		}
	}
	return scene
}

// stopScene is the scene of a stop that was no step: an overflow, say, or a limit.
func (t *Trace) stopScene() Scene {
	v, in := t.Run.Violation, t.ends.Last
	note := Note{Kind: "stop", Range: v.Range, Code: clip(v.Condition)}
	if in == nil {
		return Scene{Note: note}
	}
	scene := t.unit.setScene(note, in, t.ends.Standing(in, t.ends.Count()-1))
	scene.Notes, scene.Operands = append(scene.Notes, note), t.unit.operands(t.ends.Operands, v.Range)
	return scene
}

// setScene surrounds a note with what was standing in its call, which comes newest first.
func (u *Unit) setScene(note Note, in *vm.Activation, standing []*vm.Step) Scene {
	scene := Scene{Note: note, Variables: u.variables(in, standing), Stack: u.stack(in, note.Range.Line)}
	loopLine := 0 // of the outermost loop that has turned since
	for _, step := range standing[:min(len(standing), mostNotes)] {
		note := u.note(step)
		if step.Kind == vm.StepReturn {
			note.Range = u.Range(step.In.From)
		}
		if step.Kind == vm.StepTurn {
			loopLine = min(cmp.Or(loopLine, note.Range.Line), note.Range.Line)
			continue
		}
		note.Old = loopLine > 0 && note.Range.Line > loopLine && step.Kind != vm.StepClause
		scene.Notes = append(scene.Notes, note)
	}
	slices.Reverse(scene.Notes)
	return scene
}

// variables lists a call's variables as last assigned. The core has no scopes, so
// those that share a name are all listed, each but a parameter with a line that set it.
func (u *Unit) variables(in *vm.Activation, standing []*vm.Step) (listed Arguments) {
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
func (u *Unit) operands(data []vm.Datum, span Range) (listed Arguments) {
	for _, d := range data {
		if d.Name == "" && !d.Span.IsZero() && u.Range(d.Span) != span {
			d.Name = clip(u.Excerpt(d.Span))
		}
		listed = append(listed, u.spellAll([]vm.Datum{d})...)
	}
	return slices.Compact(listed)
}

// outlet is where an expression's value appears: for a block, on its one line or else at its closing brace.
func (u *Unit) outlet(span source.Span) source.Span {
	text := u.File.Text[span.Start:span.End]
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

func (u *Unit) note(step *vm.Step) Note {
	// Code that the reader didn't write, such as a wrapper, stands where it was called from.
	note := Note{Range: u.Range(cmp.Or(step.Span, step.In.From))}
	switch values := step.Values; step.Kind {
	case vm.StepCall:
		note.Kind, note.Code, note.Value = "call", u.spellCall(step.In.Func.Name, values), u.spellAll(values).String()
	case vm.StepReturn:
		note.Kind, note.Code, note.Value = "return", u.spellCall(step.In.Func.Name, step.In.Args), u.spellResult(values[0])
	case vm.StepAssign:
		note.Kind, note.Code, note.Value = "assign", values[0].Name, u.spell(values[0])
		if values[0].Var == step.In.Func.Result && !step.Span.IsZero() {
			note.Range = u.Range(u.outlet(step.Span))
		}
	case vm.StepArm:
		note = Note{Kind: "arm", Range: u.Range(u.outlet(step.Span)), Code: clip(u.Excerpt(step.Span)), Value: u.spell(values[0])}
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
		if clauseFailures[step.Site.Kind] != "" {
			note.Kind, note.Value = string(step.Site.Kind), strconv.FormatBool(step.Holds)
		}
	}
	return note
}

// stack keeps both ends of a deep recursion.
func (u *Unit) stack(in *vm.Activation, line int) (calls []StackCall) {
	const inner, outer = 6, 2
	for ; in != nil; line, in = u.File.Line(in.From.Start), in.Caller {
		if len(calls) >= inner && in.Depth >= outer {
			calls[inner-1].Omitted++
			continue
		}
		calls = append(calls, StackCall{Call: u.spellCall(in.Func.Name, in.Args), Line: line, Start: in.Start, End: in.End})
	}
	return calls
}

var comparisonOperators = [...][2]string{{"==", "=="}, {"!=", "!="}, {"<", ">"}, {"<=", ">="}}

// comparison reports false for one that a front end made up for its own ends.
func (u *Unit) comparison(c vm.Comparison) (Comparison, bool) {
	made := Comparison{Code: clip(u.Excerpt(c.Span)), Holds: c.Holds}
	between := []byte(u.File.Text[c.Span.Start:c.Span.End])
	for i, side := range []vm.Datum{c.Left, c.Right} {
		made.Sides[i] = Argument{Name: side.Name, Value: u.spell(side)}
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
		made.Operator, made.Sides = operators[1], [2]Argument{made.Sides[1], made.Sides[0]}
	}
	return made, true
}

func isInside(inner, outer source.Span) bool {
	return !inner.IsZero() && outer.Start <= inner.Start && inner.End <= outer.End
}

func clip(text string) string {
	if len(text) <= longestNote {
		return text
	}
	return text[:runeStart(text, longestNote)] + "…"
}

func (u *Unit) spell(d vm.Datum) string {
	text := u.Literal(d.Type, d.Value)
	if d.Clipped {
		text += " (cut short)"
	}
	return clip(text)
}

func (u *Unit) spellResult(d vm.Datum) string {
	if d.Type.Kind == core.KindUnit {
		return ""
	}
	return u.spell(d)
}

func (u *Unit) spellAll(data []vm.Datum) (args Arguments) {
	for _, d := range data {
		if d.Name != "" {
			args = append(args, Argument{Name: d.Name, Value: u.spell(d)})
		}
	}
	return args
}

func (u *Unit) spellCall(name string, args []vm.Datum) string {
	spelled := make([]string, len(args))
	for i, arg := range args {
		spelled[i] = u.spell(arg)
	}
	return name + "(" + clip(strings.Join(spelled, ", ")) + ")"
}
