package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Trace is a run that can be stepped through, forward and back. It takes
// little memory however long the run is. It belongs to one goroutine.
type Trace struct {
	unit  *driver.Unit
	trace *driver.Trace // nil if there was no run
}

// NewTrace makes the run that engine.Run would. Whatever goes wrong, now or
// later, is a diagnostic in each Window.
func NewTrace(src engine.Source, options engine.RunOptions) *Trace {
	unit := driver.Load(src.Path, src.Text, dialect.Name(src.Dialect))
	return &Trace{unit, unit.Trace(driver.Job{Call: options.Call, Tape: options.Tape}, func() tape.Host {
		return &tape.Sandbox{Dice: tape.Dice(options.Seed), Input: options.Input, Files: options.Files}
	})}
}

// Window describes count steps as JSON, starting with the one numbered from.
// The first is 0. With no run, the total is 0.
func (t *Trace) Window(from, count int) []byte {
	var e encoder
	e.object(func() {
		var scenes []driver.Scene
		total := 0
		if t.trace != nil {
			total, scenes = t.trace.Count, t.trace.Scenes(from, count)
			e.textIfAny("stopKind", t.trace.Run.Violation.Kind)
			e.textIfAny("stopMessage", t.trace.Run.Violation.Message)
		}
		e.number("total", total)
		list(&e, "scenes", scenes, e.scene)
		e.unitDiagnostics(t.unit)
	})
	return e.bytes
}

func (e *encoder) unitDiagnostics(unit *driver.Unit) {
	list(e, "diagnostics", unit.Diagnostics(), func(d source.Diagnostic) {
		e.diagnostic(engine.Diagnostic{
			Severity: driver.Severity(d), Code: string(d.Code), Message: d.Message, Range: engine.Range(unit.Range(d.Span)), Hint: d.Hint,
		})
	})
}

func (e *encoder) scene(s driver.Scene) {
	e.object(func() {
		e.key("step").note(s.Note)
		list(e, "comparisons", s.Comparisons, e.comparison)
		list(e, "operands", s.Operands, e.namedValue)
		list(e, "notes", s.Notes, e.note)
		list(e, "variables", s.Variables, e.namedValue)
		list(e, "stack", s.Stack, e.stackCall)
	})
}

func (e *encoder) namedValue(a driver.Argument) { e.argument(engine.Argument(a)) }

func (e *encoder) note(n driver.Note) {
	e.object(func() {
		e.text("kind", n.Kind)
		e.position(engine.Range(n.Range))
		e.text("code", n.Code)
		e.text("value", n.Value)
		e.flag("old", n.Old)
	})
}

func (e *encoder) comparison(c driver.Comparison) {
	e.object(func() {
		e.text("code", c.Code)
		e.text("operator", c.Operator)
		list(e, "sides", c.Sides[:], e.namedValue)
		e.flag("holds", c.Holds)
	})
}

func (e *encoder) stackCall(c driver.StackCall) {
	e.object(func() {
		e.text("call", c.Call)
		e.number("line", c.Line)
		e.number("start", c.Start)
		e.numberIfAny("end", c.End)
		e.numberIfAny("omitted", c.Omitted)
	})
}
