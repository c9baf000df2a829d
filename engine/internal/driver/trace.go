package driver

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// stretch is how many steps in a row a Trace holds: at each end of the run, and in one place between.
const stretch = 4096

// A Trace is a run that can be looked at from any of its steps. It holds few of
// them, and reaches the others by running again.
type Trace struct {
	Run *Run
	// Count is the number of steps. A run that stops short has one more, for where it did, unless that was on a false clause.
	Count int

	unit         *Unit
	job          Job
	newHost      func() tape.Host
	ends, middle vm.History
}

// Trace does a job step by step. Each host from newHost must act as the others
// do. The result is nil if a diagnostic says why the job couldn't be done.
func (u *Unit) Trace(job Job, newHost func() tape.Host) (trace *Trace) {
	u.Guard(func() {
		t := &Trace{unit: u, job: job, newHost: newHost}
		s := t.follow(&t.ends, math.MaxInt)
		if s == nil {
			return
		}
		t.Run, t.Count = u.conclude(s, t.ends.Outcome), t.ends.Count()
		if last := t.ends.Step(t.Count - 1); last == nil || t.ends.Last != nil && t.Run.Stopped() && !isFalseClause(last) {
			t.Count++
		}
		trace = t
	})
	return trace
}

func isFalseClause(step *vm.Step) bool { return step.Kind == vm.StepClause && !step.Holds }

// follow runs the job for at most count steps.
func (t *Trace) follow(into *vm.History, count int) *start {
	job := t.job
	job.Host = t.newHost()
	s := t.unit.prepare(job)
	if s != nil {
		*into = t.unit.vm().TraceUntil(s.call, s.args, s.options, 2*stretch, count)
	}
	return s
}

// holding gives a history that has the step of this number.
func (t *Trace) holding(number int) *vm.History {
	if t.ends.Step(number) != nil {
		return &t.ends
	}
	// A short call under way must be seen to return.
	if t.middle.Step(number) == nil || t.middle.Step(number+vm.LongCall) == nil {
		t.follow(&t.middle, number+stretch/2)
	}
	return &t.middle
}

// Scenes describes count steps from one, or as many as there are. It is empty if a diagnostic says why.
func (t *Trace) Scenes(from, count int) (scenes []Scene) {
	t.unit.Guard(func() {
		var made []Scene
		for number := max(from, 0); number < min(from+count, t.Count); number++ {
			made = append(made, t.scene(number))
		}
		scenes = made
	})
	return scenes
}
