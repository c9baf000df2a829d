package main

import (
	"errors"
	"fmt"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// The exit statuses of Ingle's compiler.
const (
	emitBadUsage   = 64
	emitFailed     = 65
	emitUnreadable = 66
)

// An emitMode does one job on a program that compiled, and reports whether it failed.
type emitMode func(a *app, ingle compat.Ingle, l runFlags) (failed bool)

var emitModes = map[string]emitMode{
	"prove": func(a *app, ingle compat.Ingle, _ runFlags) bool {
		lines, _ := ingle.Prove(verify.Options{})
		a.print(lines)
		return false
	},
	"check": func(a *app, ingle compat.Ingle, _ runFlags) bool {
		lines, refuted := ingle.Check(verify.Options{})
		a.print(lines)
		return refuted
	},
	"replay": func(a *app, ingle compat.Ingle, l runFlags) bool {
		replay := a.record(ingle.Unit, l)
		if replay != nil {
			a.print(ingle.Replay(replay))
		}
		return replay == nil || replay.Difference != ""
	},
	"run": func(a *app, ingle compat.Ingle, l runFlags) bool {
		run := a.perform(ingle.Unit, launch.Job{}, l)
		switch {
		case run == nil:
			return true
		case run.Stopped():
			a.printError(ingle.Fault(run))
			return true
		case run.Outcome.End == vm.Returned:
			a.print(compat.Trailer(run))
		}
		a.status = run.Outcome.ExitCode
		return false
	},
}

// emit stands in for Ingle's compiler, with its output and its exit statuses.
func (a *app) emit(name string, args []string) error {
	mode := emitModes[name]
	switch {
	case mode == nil:
		return usageError{fmt.Errorf("there is no --emit=%s; use prove, check, replay or run", name)}
	case len(args) == 0, len(args) > 1 && (name == "prove" || name == "check"):
		return usageError{errors.New("--emit takes one file")}
	}
	l := newRunFlags(args[1:])
	unit := a.loadToRun(args[0], &l)
	ingle := compat.Ingle{Unit: unit, Exact: true}
	if unit.HasErrors() || mode(a, ingle, l) || unit.HasErrors() {
		a.status = emitFailed
	}
	if unit.HasErrors() && unit.Diagnostics()[0].Code == compile.CodeUnreadable {
		a.status = emitUnreadable
	}
	a.printError(ingle.Diagnostics())
	return nil
}
