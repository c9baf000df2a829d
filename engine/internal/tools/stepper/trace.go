// Package stepper shows a run one step at a time, forward and back.
package stepper

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/tools/picture"
)

// stretch is how many steps in a row a Trace holds: at each end of the run, and in one place between.
const stretch = 4096

// A Trace is a run that can be looked at from any of its steps. It holds few of
// them, and reaches the others by running again.
type Trace struct {
	Run *launch.Run // nil if a diagnostic says why there was none
	// Count is the number of steps. A run that stops short has one more, for where it did, unless that was on a false clause.
	Count int

	unit         narrator
	runner       *launch.Runner
	options      launch.Options
	ends, middle vm.History
	album        *picture.Album
}

// New makes a run in a sandbox. Whatever goes wrong, now or later, is a diagnostic in each Window.
func New(unit *compile.Unit, options launch.Options) *Trace {
	t := &Trace{unit: narrator{unit}, runner: launch.New(unit), options: options}
	unit.Guard(func() {
		t.album = picture.NewAlbum(unit)
		conclude := t.follow(&t.ends, math.MaxInt, t.album.Survey())
		if conclude == nil {
			return
		}
		t.Run, t.Count = conclude(), t.ends.Count()
		if last := t.ends.Step(t.Count - 1); last == nil || t.ends.Last != nil && t.Run.Stopped() && !isFalseClause(last) {
			t.Count++
		}
	})
	return t
}

func isFalseClause(step *vm.Step) bool { return step.Kind == vm.StepClause && !step.Holds }

// follow makes the run again, for at most count steps.
func (t *Trace) follow(into *vm.History, count int, watcher vm.Watcher) (conclude func() *launch.Run) {
	job := launch.Job{Call: t.options.Call, Tape: t.options.Tape, Host: t.options.Sandbox()}
	*into, conclude = t.runner.Trace(job, 2*stretch, count, watcher)
	return conclude
}

// holding gives a history that has the step of this number.
func (t *Trace) holding(number int) *vm.History {
	if t.ends.Step(number) != nil {
		return &t.ends
	}
	// A short call under way must be seen to return.
	if t.middle.Step(number) == nil || t.middle.Step(number+vm.LongCall) == nil {
		t.follow(&t.middle, number+stretch/2, t.album.Around(number))
	}
	return &t.middle
}

// figures gives the pictures of a step, for which the run may have to be made again.
func (t *Trace) figures(number int) []report.Figure {
	if !t.album.Has(number) {
		t.follow(&t.middle, number+stretch/2, t.album.Around(number))
	}
	return t.album.At(number)
}

// Window describes count steps from one, or as many as there are. The first is 0.
func (t *Trace) Window(from, count int) report.TraceWindow {
	window := report.TraceWindow{Total: t.Count, Snapshots: []report.Snapshot{}}
	if t.Run != nil {
		window.StopKind, window.StopMessage = t.Run.Violation.Kind, t.Run.Violation.Message
	}
	t.unit.Guard(func() {
		made := []report.Snapshot{}
		for number := max(from, 0); number < min(from+count, t.Count); number++ {
			snapshot := t.snapshot(number)
			snapshot.Figures = t.figures(number)
			made = append(made, snapshot)
		}
		window.Snapshots = made
	})
	window.Diagnostics = t.unit.Problems()
	return window
}
