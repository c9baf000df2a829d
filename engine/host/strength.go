package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/tools/strength"
)

// A Strength measures a program's contracts one change at a time, so that its
// caller can show progress, and stop whenever it likes. It belongs to one goroutine.
type Strength struct{ study *strength.Study }

// NewStrength verifies a program and plans the changes to it. Whatever goes
// wrong, now or later, is a diagnostic in the Result.
func NewStrength(src engine.Source, options engine.Options) *Strength {
	unit := driver.Load(src.Path, src.Text, dialect.Name(src.Dialect))
	return &Strength{strength.New(unit, strength.Options{Seed: options.Seed, Cases: options.Cases, Function: options.Function})}
}

// Total is the number of changes planned.
func (s *Strength) Total() int { return s.study.Total() }

// Done is the number of changes tried so far.
func (s *Strength) Done() int { return s.study.Done() }

// Next tries one more change. It reports false, and does nothing, if none is left.
func (s *Strength) Next() bool { return s.study.Next() }

// Result is the findings so far, as the JSON that "proviso strength --json" prints.
func (s *Strength) Result() []byte { return StrengthJSON(s.study) }

// StrengthJSON is Result for the command line, which holds the study itself.
func StrengthJSON(study *strength.Study) []byte {
	var e encoder
	e.object(func() {
		e.number("version", engine.ReportVersion)
		list(&e, "files", []*strength.Study{study}, e.study)
	})
	return e.bytes
}

func (e *encoder) study(s *strength.Study) {
	unit := s.Unit
	e.object(func() {
		e.text("path", unit.File.Path)
		e.text("dialect", string(unit.Dialect))
		e.unitDiagnostics(unit)
		e.number("total", s.Total())
		e.number("done", s.Done())
		list(e, "functions", s.Functions, e.studied)
	})
}

func (e *encoder) studied(f strength.Function) {
	e.object(func() {
		e.text("name", f.Name)
		e.number("line", f.Line)
		e.text("status", string(f.Status))
		e.textIfAny("counterexample", f.Counterexample)
		e.textIfAny("skipped", f.Skipped)
		e.number("caught", f.Caught)
		list(e, "survivors", f.Survivors, e.survivor)
		e.numberIfAny("omitted", f.Omitted)
	})
}

func (e *encoder) survivor(s strength.Survivor) {
	e.object(func() {
		e.text("kind", string(s.Kind))
		e.position(engine.Range(s.Range))
		e.text("replacement", s.Replacement)
		e.text("before", s.Before)
		e.text("after", s.After)
		e.text("status", string(s.Status))
		e.text("call", s.Call)
		list(e, "args", s.Args, e.namedValue)
		listIfAny(e, "events", s.Events, func(event strength.Event) { e.event(engine.Event(event)) })
		e.text("original", s.Original)
		e.text("changed", s.Changed)
	})
}
