package main

import (
	"context"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/strength"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// exitInterrupted is what a shell reports for a command that Ctrl-C ended.
const exitInterrupted = 130

func (a *app) strengthCommand() *cobra.Command {
	var options strength.Options
	var asJSON, strict bool
	command := &cobra.Command{
		Use:   "strength FILE",
		Short: "Find small changes to the code that its contracts don't notice",
		Long: `Make small changes to each function and to the helpers it calls, and verify each.
A survivor still meets the file's contracts, yet gives another result on the
input shown. Ctrl-C stops early, and prints what has been found.

The exit status is 2 for an unreadable file or a compile error, else 1 if a
function is refuted, vacuous or unknown before any change, else 0.`,
		Args: oneFile,
		Run:  func(_ *cobra.Command, args []string) { a.strength(args[0], options, asJSON, strict) },
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	command.Flags().BoolVar(&strict, "strict", false, "fail on a survivor too")
	addFuzzerFlags(command, &options.Seed, &options.Cases)
	addFunctionFlag(command, &options.Function)
	a.addDialectFlag(command)
	return command
}

func (a *app) strength(path string, options strength.Options, asJSON, strict bool) {
	unit := a.load(path)
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(interrupted, stop) // so that a second Ctrl-C ends the process at once
	study := strength.New(unit.Unit, options)
	runStudy(interrupted, study)

	if asJSON {
		a.print(string(host.JSON(study.Report())) + "\n")
	} else {
		a.showProblems(unit)
		a.render(func(p *terminal.Printer) { p.Strength(study) })
	}
	a.finish(unit, slices.ContainsFunc(study.Functions, func(f report.StudiedFunction) bool {
		return f.Status == verify.Refuted || f.Status == verify.Vacuous || f.Status == verify.Unknown || strict && len(f.Survivors) > 0
	}))
	if study.Done() < study.Total() {
		a.status = exitInterrupted
	}
}

// runStudy tries changes until there are no more or ctx is cancelled.
func runStudy(ctx context.Context, study *strength.Study) {
	line := startProgress()
	defer line.stop()
	for ctx.Err() == nil && study.Done() < study.Total() {
		line.set("change %d of %d; Ctrl-C to stop", study.Done()+1, study.Total())
		study.Next()
	}
}
