package driver

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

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
	Value     string    // as a literal, if it returned anything but unit
	Violation Violation // if it Stopped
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
func (u *Unit) Run(job Job) (run *Run) {
	u.Guard(func() {
		s := u.prepare(job)
		switch {
		case s == nil:
		case s.call == nil:
			run = u.conclude(s, u.vm().RunMain(s.options))
		default:
			run = u.conclude(s, u.vm().Call(s.call, s.args, s.options))
		}
	})
	return run
}

// Replay does a job while recording it, then again from the recording. The
// result is nil if a diagnostic says why it couldn't.
func (u *Unit) Replay(job Job) (replay *Replay) {
	u.Guard(func() {
		if s := u.prepare(job); s != nil {
			r := u.vm().Replay(s.call, s.args, s.options)
			if r.Full != nil {
				u.refuse(source.CodeLimit, "replay a shorter run, or one call", "the run can't be recorded to its end: %v", r.Full)
				return
			}
			replay = &Replay{u.conclude(s, r.Outcome), r.Tape, tape.Encode(u.Program.Files, r.Tape), r.Used, r.Difference}
		}
	})
	return replay
}

// A start is a job that has been read and found fit to run.
type start struct {
	call    *core.Func // nil for the main function
	args    []value.Value
	options vm.Options
	player  *tape.Player // nil if there is no tape
}

func (u *Unit) prepare(job Job) *start {
	s := &start{options: vm.Options{Host: job.Host, Limits: vm.Limits{Steps: job.Steps}}}
	if u.Program == nil || job.Call == "" && !u.canRunMain() || job.Call != "" && !u.readCall(job.Call, s) {
		return nil
	}
	if job.Tape != "" {
		events, err := tape.Decode(job.Tape)
		if err != nil {
			u.refuse(CodeTape, "", "%v", err)
			return nil
		}
		s.player = &tape.Player{Host: job.Host, Tape: events, File: u.Program.Files}
		s.options.Host = s.player
	}
	return s
}

func (u *Unit) canRunMain() bool {
	switch main := u.Program.Main; {
	case u.HasErrors():
	case main == nil:
		u.refuse(CodeNoMain, "add one, or give a call to run, such as `f(1, 2)`", "there is no main function to run")
	case main.Broken != "":
		u.refuse(CodeNoMain, "", "`%s` can't be run: %s", main.Name, main.Broken)
	}
	return !u.HasErrors()
}

func (u *Unit) readCall(text string, s *start) bool {
	var err error
	if s.call, s.args, err = literal.ParseCall(u.Program, text); err != nil {
		u.refuse(CodeCall, "", "can't run the call: %v", err)
		return false
	}
	for i, param := range s.call.Params {
		if t := u.brokenRefinement(param.Type, s.args[i]); t != nil {
			u.refuse(CodeCall, "", "can't run the call: `%s` holds a value that is not a valid `%s`", param.Name, t.Name)
			return false
		}
	}
	return true
}

// brokenRefinement is the type of a part of v that no program could have made, or nil.
func (u *Unit) brokenRefinement(t *core.Type, v value.Value) *core.Type {
	type part struct {
		t *core.Type
		v value.Value
	}
	for pending := []part{{t, v}}; len(pending) > 0; pending = pending[1:] {
		t, v := pending[0].t, pending[0].v
		if t.Refinement != nil {
			if outcome := u.vm().Call(t.Refinement, []value.Value{v}, vm.Options{Limits: testLimits}); outcome.End != vm.Returned || !outcome.Value.Bool() {
				return t
			}
		}
		for i, item := range v.Items() {
			switch t.Kind {
			case core.KindSeq, core.KindArray:
				pending = append(pending, part{t.Elem, item})
			case core.KindRecord:
				pending = append(pending, part{t.Fields[i].Type, item})
			case core.KindSum:
				pending = append(pending, part{t.Variants[v.N].Fields[i].Type, item})
			}
		}
	}
	return nil
}

func (u *Unit) conclude(s *start, outcome vm.Outcome) *Run {
	run := &Run{Func: s.call, Outcome: outcome}
	if run.Func == nil {
		run.Func = u.Program.Main
	}
	if outcome.End != vm.Returned && outcome.End != vm.Exited {
		run.Violation = u.Violation(outcome)
	}
	if s.player != nil {
		u.noteParting(run, s.player)
	}
	if t := run.Func.Result.Type; outcome.End == vm.Returned && !run.Stopped() && t.Kind != core.KindUnit {
		run.Value = u.Literal(t, outcome.Value)
	}
	return run
}

func (u *Unit) noteParting(run *Run, player *tape.Player) {
	stoppedByTape := player.Parted != nil
	switch parting := player.Finish(); {
	case parting == nil:
	case run.Stopped() && !stoppedByTape:
		run.Violation.Message += "; " + parting.Error()
	default:
		run.Violation.Kind, run.Violation.Message, run.Violation.Range = "tape", parting.Error(), u.Range(player.Parted.Span)
	}
}
