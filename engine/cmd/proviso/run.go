package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
)

// A launch is what the command line says about one run.
type launch struct {
	call string
	tape string // the path of a recording to play
	seed uint64
	args []string
}

// newLaunch makes a launch whose random numbers differ from run to run.
func newLaunch(args []string) launch { return launch{seed: rand.Uint64(), args: args} }

const argumentsHint = "put the program's own arguments after FILE and --"

func (l *launch) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&l.call, "call", "", "run this `call`, such as 'safeSub(2, 100)', and not main")
	command.Flags().Var((*seedFlag)(&l.seed), "seed", "seed of the program's random numbers (default: a new one each run)")
	command.Flags().Lookup("seed").DefValue = "0" // keeps this run's own out of the help
	command.Args = func(command *cobra.Command, args []string) error {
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
	l := newLaunch(nil)
	command := &cobra.Command{
		Use:   "run FILE [-- ARG...]",
		Short: "Run a program, or one call, with its contracts checked",
		Long: `Run a program, or one call, with its contracts checked. It has your standard
input, files and clock, unless it plays a tape. With --call or --tape, the files
that it writes are kept in memory, and never reach the disk.`,
		RunE: func(_ *cobra.Command, args []string) error { return a.run(args[0], l) },
	}
	l.addFlags(command)
	command.Flags().StringVar(&l.tape, "tape", "", "play the recording in this `file`, with no access to the outside")
	return command
}

func (a *app) run(path string, l launch) error {
	job := driver.Job{Call: l.call}
	if l.tape != "" {
		var err error
		if job.Tape, err = system.ReadTape(l.tape); err != nil {
			return err
		}
		if len(l.args) > 0 && !system.TapeAllowsArgs(job.Tape, l.args) {
			return usageError{errors.New("the tape has other arguments for the program; leave them out here, or edit its args event")}
		}
	}
	unit := a.load(path)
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

// perform runs a job in the real world. The result is nil if it couldn't start.
func (a *app) perform(unit *driver.Unit, job driver.Job, l launch) *driver.Run {
	world := system.NewWorld(l.seed, l.args, os.Stdout, os.Stderr)
	world.Interactive = isTerminal(os.Stdout)
	world.WritesDisk = job.Call == "" && job.Tape == ""
	job.Host = world
	run := unit.Run(job)
	a.writeError = errors.Join(a.writeError, world.Flush())
	a.noteUnwritten(world)
	return run
}

// noteUnwritten says which files a run kept in memory.
func (a *app) noteUnwritten(world *system.World) {
	const mostNamed = 5
	names := world.Unwritten()
	if len(names) > mostNamed {
		names = append(names[:mostNamed:mostNamed], fmt.Sprintf("%d more", len(names)-mostNamed))
	}
	if len(names) > 0 {
		a.log("kept in memory and not written: " + strings.Join(names, ", ") + "; only a plain `proviso run` writes files")
	}
}

func (a *app) showViolation(unit *driver.Unit, run *driver.Run) {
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
	l := newLaunch(nil)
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

func (a *app) replay(path string, l launch, save string) error {
	toFile := save != "" && save != "-"
	if toFile {
		if err := system.TapeFile.Check(save); err != nil {
			return err
		}
	}
	unit := a.load(path)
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

// record replays a program in the real world, hiding its output.
func (a *app) record(unit *driver.Unit, l launch) *driver.Replay {
	world := system.NewWorld(l.seed, l.args, io.Discard, io.Discard)
	defer a.noteUnwritten(world)
	return unit.Replay(driver.Job{Call: l.call, Host: world})
}
