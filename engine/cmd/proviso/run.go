package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/site/permalink"
)

// runFlags are what the command line says about one run.
type runFlags struct {
	call   string
	tape   string // the path of a recording to play
	seed   uint64
	args   []string
	seeded bool            // whether --seed was given
	link   *permalink.Link // that holds the program, if one does
}

// newRunFlags sets up a run whose random numbers differ from run to run.
func newRunFlags(args []string) runFlags { return runFlags{seed: rand.Uint64(), args: args} }

const argumentsHint = "put the program's own arguments after FILE and --"

func (l *runFlags) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&l.call, "call", "", "run this `call`, such as 'safeSub(2, 100)', and not main")
	command.Flags().Var((*seedFlag)(&l.seed), "seed", "seed of the program's random numbers (default: a new one each run)")
	command.Flags().Lookup("seed").DefValue = "0" // keeps this run's own out of the help
	command.Args = func(command *cobra.Command, args []string) error {
		l.seeded = command.Flags().Changed("seed")
		if dash := command.ArgsLenAtDash(); dash > 0 {
			args, l.args = args[:dash], args[dash:]
		}
		if len(args) > 1 {
			return usageError{fmt.Errorf("%s takes one file; %s", command.Name(), argumentsHint)}
		}
		return oneFile(command, args)
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if errors.As(err, new(*pflag.NotExistError)) {
			err = fmt.Errorf("%w; %s", err, argumentsHint)
		}
		return usageError{err}
	})
}

func (a *app) runCommand() *cobra.Command {
	l := newRunFlags(nil)
	command := &cobra.Command{
		Use:   "run FILE [-- ARG...]",
		Short: "Run a program, or one call, with its contracts checked",
		Long: `Run a program, or one call, with its contracts checked. It has your standard
input, files and clock, unless it plays a tape. With --call or --tape, the files
that it writes are kept in memory, and never reach the disk.

FILE may be a link. Its program then has only the input and files in the link.`,
		RunE: func(_ *cobra.Command, args []string) error { return a.run(args[0], l) },
	}
	l.addFlags(command)
	command.Flags().StringVar(&l.tape, "tape", "", "play the recording in this `file`, with no access to the outside")
	return command
}

func (a *app) run(path string, l runFlags) error {
	var job launch.Job
	if l.tape != "" {
		var err error
		if job.Tape, err = system.ReadTape(l.tape); err != nil {
			return err
		}
		if len(l.args) > 0 && !system.TapeAllowsArgs(job.Tape, l.args) {
			return usageError{errors.New("the tape has other arguments for the program; leave them out here, or edit its args event")}
		}
	}
	unit := a.loadToRun(path, &l)
	run := a.perform(unit, job, l)
	a.showProblems(unit)
	if run != nil {
		if l.call != "" && run.Value != "" {
			a.print(terminal.Escape(run.Value) + "\n")
		}
		a.status = run.Outcome.ExitCode
		a.showViolation(unit, run)
	}
	a.finish(unit, run != nil && run.Stopped())
	return nil
}

// loadToRun compiles a file or a link. A link brings its own call, unless a flag gives one.
func (a *app) loadToRun(path string, l *runFlags) *driver.Unit {
	// The machine counts what the program keeps. This makes Go collect the rest before the process outgrows the limit.
	debug.SetMemoryLimit(vm.RunLimits.Memory)
	in := system.One(path)
	if l.link = in.Link; l.link != nil && l.link.Args != nil && l.call == "" {
		l.call = l.link.Function + "(" + strings.Join(l.link.Args, ", ") + ")"
	}
	return a.compile(in)
}

// sandboxed completes a job for a link's program, which gets nothing but what came with it.
func (l runFlags) sandboxed(job launch.Job) (launch.Job, *tape.Sandbox) {
	if !l.seeded {
		l.seed = uint64(*cmp.Or(l.link.Seed, new(permalink.Seed)))
	}
	world := &tape.Sandbox{Dice: tape.Dice(l.seed), Input: l.link.Input, Files: l.link.Files, Args: l.args}
	return launch.Job{Call: l.call, Tape: cmp.Or(job.Tape, l.link.Tape), Host: world}, world
}

// escapeLines keeps a stranger's program from steering the terminal.
func escapeLines(text string, to *os.File) string {
	if !isTerminal(to) {
		return text
	}
	return strings.Join(report.Each(strings.Split(text, "\n"), terminal.Escape), "\n")
}

// perform runs a job: a file's in the real world. The result is nil if it couldn't start.
func (a *app) perform(unit *driver.Unit, job launch.Job, l runFlags) *launch.Run {
	if job.Call = l.call; l.link != nil {
		job, world := l.sandboxed(job)
		run := unit.Run(job)
		a.print(escapeLines(world.Output.String(), os.Stdout))
		a.printError(escapeLines(world.Errors.String(), os.Stderr))
		a.noteUnwritten(slices.Sorted(maps.Keys(world.Written)))
		return run
	}
	world := system.NewWorld(l.seed, l.args, os.Stdout, os.Stderr)
	world.Interactive = isTerminal(os.Stdout)
	world.WritesDisk = job.Call == "" && job.Tape == ""
	job.Host = world
	run := unit.Run(job)
	a.writeError = errors.Join(a.writeError, world.Flush())
	a.noteUnwritten(world.Unwritten())
	return run
}

// noteUnwritten says which files a run kept in memory.
func (a *app) noteUnwritten(names []string) {
	const mostNamed = 5
	if len(names) > mostNamed {
		names = append(names[:mostNamed:mostNamed], fmt.Sprintf("%d more", len(names)-mostNamed))
	}
	if len(names) > 0 {
		a.log("kept in memory and not written: " + strings.Join(names, ", ") + "; only a plain `proviso run FILE` writes files")
	}
}

func (a *app) showViolation(unit *driver.Unit, run *launch.Run) {
	if !run.Stopped() {
		return
	}
	if unit.Dialect == dialect.Calor {
		if text, isContract := compat.CalorViolation(unit, run); isContract {
			a.printError(text)
			return
		}
	}
	a.renderError(func(p *terminal.Printer) { p.Violation(unit, run.Violation) })
}

func (a *app) replayCommand() *cobra.Command {
	l := newRunFlags(nil)
	var save string
	command := &cobra.Command{
		Use:   "replay FILE [-- ARG...]",
		Short: "Record a run, run it again from the recording, and compare the two",
		RunE:  func(_ *cobra.Command, args []string) error { return a.replay(args[0], l, save) },
	}
	l.addFlags(command)
	command.Flags().StringVar(&save, "save", "", "keep the recording in this `file`, for run --tape; - is standard output")
	return command
}

func (a *app) replay(path string, l runFlags, save string) error {
	toFile := save != "" && save != "-"
	if toFile {
		if err := system.TapeFile.Check(save); err != nil {
			return err
		}
	}
	unit := a.loadToRun(path, &l)
	replay := a.record(unit, l)
	a.showProblems(unit)
	a.finish(unit, replay != nil && replay.Difference != "")
	if replay == nil {
		return nil
	}
	verdict := compat.Ingle{Unit: unit}.Replay(replay)
	if save == "-" {
		a.print(replay.Tape)
		a.printError(verdict)
	} else {
		a.print(verdict)
	}
	a.showViolation(unit, replay.Run)
	if toFile {
		return system.TapeFile.Write(save, []byte(replay.Tape))
	}
	return nil
}

// record replays a program, hiding its output.
func (a *app) record(unit *driver.Unit, l runFlags) *launch.Replay {
	if l.link != nil {
		job, world := l.sandboxed(launch.Job{})
		replay := unit.Replay(job)
		a.noteUnwritten(slices.Sorted(maps.Keys(world.Written)))
		return replay
	}
	world := system.NewWorld(l.seed, l.args, io.Discard, io.Discard)
	replay := unit.Replay(launch.Job{Call: l.call, Host: world})
	a.noteUnwritten(world.Unwritten())
	return replay
}
