package main

import (
	"cmp"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (a *app) verifyCommand() *cobra.Command {
	var options engine.Options
	var asJSON, strict bool
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Prove each contract, and fuzz what can't be proved",
		Long: `Prove each contract, and fuzz what can't be proved. A folder stands for the
.ail, .ig and .calr files under it, and - for standard input. A PATH may also be
a permalink or a short link.

The exit status is 2 for an unreadable file or a compile error, else 1 if any
function is refuted, vacuous or unknown, else 0.`,
		Args: takes(1, -1, "files or folders, or - for standard input"),
		Run: func(command *cobra.Command, paths []string) {
			options.Explain = options.Explain || options.AllSteps
			inputs := system.Expand(paths)
			// A flag that is given overrides what a link says.
			for i := range inputs {
				if command.Flags().Changed("seed") {
					inputs[i].Seed = options.Seed
				}
				if command.Flags().Changed("cases") || inputs[i].Cases == 0 {
					inputs[i].Cases = options.Cases
				}
			}
			a.status = verifyStatus(a.verify(inputs, options, asJSON), strict)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	command.Flags().BoolVar(&strict, "strict", false, "fail on a merely tested function, a warning or a failed test row too")
	command.Flags().BoolVar(&options.Explain, "explain", false, "show why each proof holds, and the loop invariants inferred")
	command.Flags().BoolVar(&options.AllSteps, "explain-all", false, "as --explain, but with every step of a long proof")
	addFuzzerFlags(command, &options.Seed, &options.Cases)
	addFunctionFlag(command, &options.Function)
	return command
}

// A verified file is its report, and its text for showing diagnostics.
type verified struct {
	report engine.File
	text   *source.File
}

func (a *app) verify(inputs []system.Input, options engine.Options, asJSON bool) terminal.Totals {
	var totals terminal.Totals
	var reports []engine.File
	work := func(input system.Input) verified { return a.verifyOne(input, options) }
	for file := range system.InOrder(inputs, runtime.GOMAXPROCS(0), work) {
		totals.Add(file.report)
		if asJSON {
			reports = append(reports, file.report)
			continue
		}
		a.renderError(func(p *terminal.Printer) { p.Diagnostics(file.text, file.report.Diagnostics) })
		a.render(func(p *terminal.Printer) { p.Verdicts(file.report, options.Explain) })
	}
	if asJSON {
		a.print(string(host.ReportJSON(reports...)) + "\n")
	} else {
		a.render(func(p *terminal.Printer) { p.Summary(totals) })
	}
	return totals
}

func (a *app) verifyOne(input system.Input, options engine.Options) (file verified) {
	raw, err := input.Read()
	options.Seed, options.Cases = input.Seed, input.Cases
	inputs := []driver.Input{{Path: input.Name(), Raw: raw, Dialect: cmp.Or(a.dialect.name, input.Dialect), Err: err}}
	driver.Verify(input.Tree(), inputs, options, func(r driver.Result) { file = verified{r.Report, r.Text} })
	return file
}

func verifyStatus(t terminal.Totals, strict bool) int {
	switch {
	case t.Errors > 0:
		return exitBadInput
	case t.Refuted+t.Vacuous+t.Unknown > 0, strict && t.Tested+t.Warnings+t.FailedTests > 0:
		return exitFound
	}
	return exitOK
}
