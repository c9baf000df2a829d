package launch

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// Options say what to run, and are all that the program sees of the world.
// Its clock is virtual, and the files it writes are dropped when it ends.
type Options struct {
	Seed  uint64            // of the program's random numbers
	Input string            // its standard input
	Files map[string]string // the files it can read, by path
	Call  string            // such as "safeSub(2, 100)"; empty for main
	// Tape is a recording from Replay or a Counterexample. If it is set, the
	// program reads from it and not from Seed, Input, Files or the clock.
	Tape string
}

// Sandbox is a fresh world that holds what the options give.
func (o Options) Sandbox() *tape.Sandbox {
	return &tape.Sandbox{Dice: tape.Dice(o.Seed), Input: o.Input, Files: o.Files}
}

// RunSandboxed is Run in the options' sandbox, as a report.
func (u *Runner) RunSandboxed(o Options) report.RunResult {
	world := o.Sandbox()
	return u.result(u.Run(Job{Call: o.Call, Tape: o.Tape, Host: world}), world)
}

// ReplaySandboxed is Replay in the options' sandbox, as a report.
func (u *Runner) ReplaySandboxed(o Options) report.ReplayResult {
	world := o.Sandbox()
	return u.replayResult(u.Replay(Job{Call: o.Call, Tape: o.Tape, Host: world}), world)
}

// result describes a run that printed to world; a nil one couldn't start.
func (u *Runner) result(run *Run, world *tape.Sandbox) report.RunResult {
	result := report.RunResult{Path: u.File.Path, Dialect: report.Dialect(u.Dialect), Diagnostics: u.Problems(), End: report.Rejected}
	if run == nil {
		return result
	}
	result.Output, result.ErrorOutput = world.Output.String(), world.Errors.String()
	switch {
	case run.Stopped():
		violation := run.Violation
		result.End, result.Violation = report.Stopped, &violation
	case run.Outcome.End == vm.Exited:
		result.End, result.ExitCode = report.Exited, run.Outcome.ExitCode
	default:
		result.End, result.Value = report.Returned, run.Value
	}
	return result
}

func (u *Runner) replayResult(replay *Replay, world *tape.Sandbox) report.ReplayResult {
	if replay == nil {
		return report.ReplayResult{Run: u.result(nil, world), Events: []report.Event{}, Counts: []report.EventCount{}}
	}
	const mostListed = 1000
	result := report.ReplayResult{
		Run: u.result(replay.Run, world), Identical: replay.Difference == "", Difference: replay.Difference,
		Events: Events(u.Unit, replay.Events[:min(mostListed, len(replay.Events))]), Counts: []report.EventCount{}, Tape: replay.Tape,
	}
	places := map[core.EffectKind]int{}
	for _, event := range replay.Events {
		if _, seen := places[event.Kind]; !seen {
			places[event.Kind] = len(result.Counts)
			result.Counts = append(result.Counts, report.EventCount{Kind: tape.Name(event.Kind)})
		}
		result.Counts[places[event.Kind]].Count++
	}
	return result
}
