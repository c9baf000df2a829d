// Package launch runs a compiled file's main function, or one call, and says in
// the program's own words how the run ended.
package launch

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Runner runs the functions of one unit. It belongs to one goroutine.
type Runner struct {
	*compile.Unit
	machine *vm.Machine // made when first needed
}

// New is a runner of a unit.
func New(unit *compile.Unit) *Runner { return &Runner{Unit: unit} }

// For is a runner of another unit of the same program, on the same machine.
func (u *Runner) For(unit *compile.Unit) *Runner { return &Runner{unit, u.Machine()} }

// Machine is the machine that has the unit's program loaded.
func (u *Runner) Machine() *vm.Machine {
	if u.machine == nil {
		u.machine = vm.New(vm.Compile(u.Program))
	}
	return u.machine
}

// guard is Guard, for work that could leave the machine halfway.
func (u *Runner) guard(work func()) {
	if !u.Guard(work) {
		u.machine = nil
	}
}

// A Job says what to run, and where.
type Job struct {
	Call  string // empty for the main function
	Tape  string // the text of a recording to play, if any
	Host  tape.Host
	Steps int64 // the budget, if not the usual one
}

// A Run is how a job ended.
type Run struct {
	Func      *core.Func
	Outcome   vm.Outcome
	Value     string           // as a literal, if it returned anything but unit
	Violation report.Violation // if it Stopped
}

// Stopped reports whether the run ended otherwise than by returning or exiting.
func (r *Run) Stopped() bool { return r.Violation.Kind != "" }

// A Replay is a recorded run, and how a second one fared on its tape.
type Replay struct {
	Run        *Run
	Events     tape.Tape
	Tape       string // the events as text
	Consumed   int    // how many of them the second run read
	Difference string // where the two part; empty if they are identical
}

// Run does a job. The result is nil if a diagnostic says why it couldn't.
func (u *Runner) Run(job Job) (run *Run) {
	u.guard(func() {
		s := u.prepare(job)
		switch {
		case s == nil:
		case s.call == nil:
			run = u.conclude(s, u.Machine().RunMain(s.options))
		default:
			run = u.conclude(s, u.Machine().Call(s.call, s.args, s.options))
		}
	})
	return run
}

// Replay does a job while recording it, then again from the recording. The
// result is nil if a diagnostic says why it couldn't.
func (u *Runner) Replay(job Job) (replay *Replay) {
	u.guard(func() {
		if s := u.prepare(job); s != nil {
			r := u.Machine().Replay(s.call, s.args, s.options)
			if r.Full != nil {
				u.Refuse(source.CodeLimit, "replay a shorter run, or one call", "the run can't be recorded to its end: %v", r.Full)
				return
			}
			replay = &Replay{u.conclude(s, r.Outcome), r.Tape, tape.Encode(u.Program.Files, r.Tape), r.Used, r.Difference}
		}
	})
	return replay
}

// Trace does a job for at most count steps, and keeps some of them as vm.Machine.TraceUntil
// does. conclude describes a run that got to its end; it is nil if a diagnostic says why there was none.
func (u *Runner) Trace(job Job, kept, count int, watcher vm.Watcher) (history vm.History, conclude func() *Run) {
	s := u.prepare(job)
	if s == nil {
		return history, nil
	}
	history = u.Machine().TraceUntil(s.call, s.args, s.options, kept, count, watcher)
	return history, func() *Run { return u.conclude(s, history.Outcome) }
}

// A start is a job that has been read and found fit to run.
type start struct {
	call    *core.Func // nil for the main function
	args    []value.Value
	options vm.Options
	player  *tape.Player // nil if there is no tape
}

func (u *Runner) prepare(job Job) *start {
	s := &start{options: vm.Options{Host: job.Host, Limits: vm.Limits{Steps: job.Steps}}}
	if u.Program == nil || job.Call == "" && !u.canRunMain() || job.Call != "" && !u.readCall(job.Call, s) {
		return nil
	}
	if job.Tape != "" {
		events, err := tape.Decode(job.Tape)
		if err != nil {
			u.Refuse(compile.CodeTape, "", "%v", err)
			return nil
		}
		s.player = &tape.Player{Host: job.Host, Tape: events, File: u.Program.Files}
		s.options.Host = s.player
	}
	return s
}

func (u *Runner) canRunMain() bool {
	switch main := u.Program.Main; {
	case u.HasErrors():
	case main == nil:
		u.Refuse(compile.CodeNoMain, "add one, or give a call to run, such as `f(1, 2)`", "there is no main function to run")
	case main.Broken != "":
		u.Refuse(compile.CodeNoMain, "", "`%s` can't be run: %s", main.Name, main.Broken)
	}
	return !u.HasErrors()
}

func (u *Runner) readCall(text string, s *start) bool {
	var err error
	if s.call, s.args, err = literal.ParseCall(u.Program, text); err != nil {
		u.Refuse(compile.CodeCall, "", "can't run the call: %v", err)
		return false
	}
	for i, param := range s.call.Params {
		if t, _ := u.Machine().Unmet(param.Type, s.args[i], TestLimits); t != nil {
			u.Refuse(compile.CodeCall, "", "can't run the call: `%s` holds a value that is not a valid `%s`", param.Name, t.Name)
			return false
		}
	}
	return true
}

func (u *Runner) conclude(s *start, outcome vm.Outcome) *Run {
	run := &Run{Func: s.call, Outcome: outcome, Violation: report.Violation{Args: []report.Argument{}, Route: []report.Frame{}}}
	if run.Func == nil {
		run.Func = u.Program.Main
	}
	if outcome.End != vm.Returned && outcome.End != vm.Exited {
		run.Violation = Violation(u.Unit, outcome)
	}
	if s.player != nil {
		u.noteParting(run, s.player)
	}
	if t := run.Func.Result.Type; outcome.End == vm.Returned && !run.Stopped() && t.Kind != core.KindUnit {
		run.Value = u.Literal(t, outcome.Value)
	}
	return run
}

func (u *Runner) noteParting(run *Run, player *tape.Player) {
	stoppedByTape := player.Parted != nil
	switch parting := player.Finish(); {
	case parting == nil:
	case run.Stopped() && !stoppedByTape:
		run.Violation.Message += "; " + parting.Error()
	default:
		run.Violation.Kind, run.Violation.Message, run.Violation.Range = "tape", parting.Error(), u.Range(player.Parted.Span)
		run.Violation.File = u.FileAt(player.Parted.Span).Path
	}
}
