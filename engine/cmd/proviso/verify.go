package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/ci"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/spf13/cobra"
)

// verifyFlags are what the command line says about a verification.
type verifyFlags struct {
	driver.Options
	given                   func(flag string) bool
	format                  formatFlag
	strict, quiet, watch    bool
	exclude                 system.Patterns
	baseline, writeBaseline string
}

func (a *app) verifyCommand() *cobra.Command {
	f := &verifyFlags{format: formatText}
	var asJSON bool
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Prove each contract, and fuzz what can't be proved",
		Long: `Prove each contract, and fuzz what can't be proved. A folder stands for the
.ail, .ig and .calr files under it, and - for standard input. A PATH may also be
a permalink or a short link.

The exit status is 2 for an unreadable file or a compile error, else 1 if any
function is refuted, vacuous or unknown, else 0.`,
		Args: takes(1, -1, "files or folders, or - for standard input"),
		RunE: func(command *cobra.Command, paths []string) error {
			f.given, f.Explain = command.Flags().Changed, f.Explain || f.AllSteps
			if err := f.check(asJSON); err != nil {
				return err
			}
			if f.watch {
				return a.watch(command.Context(), paths, f)
			}
			return a.verify(paths, f)
		},
	}
	flags := command.Flags()
	flags.Var(&f.format, "format", "text, json, sarif or github")
	flags.BoolVar(&asJSON, "json", false, "the same as --format json")
	flags.BoolVar(&f.strict, "strict", false, "also fail on a merely tested function, a warning, a failed test row, or no contract at all")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show only what fails")
	flags.BoolVar(&f.watch, "watch", false, "verify again whenever a file changes")
	flags.StringVar(&f.baseline, "baseline", "", "fail only on a failure that this `file` lacks, or on losing a proof that it has")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "record today's failures and proofs in this `file`")
	flags.BoolVar(&f.Explain, "explain", false, "show why each proof holds, and the loop invariants inferred")
	flags.BoolVar(&f.AllSteps, "explain-all", false, "as --explain, but with every step of a long proof")
	flags.IntVar(&f.Effort, "effort", 1, "let the prover take this many times its usual steps")
	addExcludeFlag(command, &f.exclude)
	addFuzzerFlags(command, &f.Seed, &f.Cases)
	addFunctionFlag(command, &f.Function)
	return command
}

func (f *verifyFlags) check(asJSON bool) error {
	if f.Effort < 1 || f.Effort > driver.MaxEffort {
		return usagef("--effort must be from 1 to %d", driver.MaxEffort)
	}
	if asJSON && f.given("format") && f.format != formatJSON {
		return usagef("--json and --format %s ask for different things", f.format)
	} else if asJSON {
		f.format = formatJSON
	}
	for _, other := range []string{"baseline", "watch", "function"} {
		if f.given("write-baseline") && f.given(other) {
			return usagef("--write-baseline can't be used with --%s", other)
		}
	}
	for flag, path := range map[string]string{"baseline": f.baseline, "write-baseline": f.writeBaseline} {
		if f.given(flag) && (path == "" || path == "-") {
			return usagef("--%s takes the name of a file", flag)
		}
	}
	return nil
}

func (a *app) verify(paths []string, f *verifyFlags) error {
	out, err := a.newVerifyOutput(f)
	if err != nil {
		return err
	}
	inputs, line := system.Expand(paths, f.exclude).Inputs, startProgress()
	var files, functions atomic.Int64
	count := func(more int) {
		line.set("verified %d functions, and %d of %d files", functions.Add(int64(more)), files.Load(), len(inputs))
	}
	count(0)
	for _, group := range system.ByTree(inputs) {
		driver.VerifyCounting(group[0].Tree(), a.read(group), f.optionsFor(group[0]), count, func(result driver.Result) {
			files.Add(1)
			count(0)
			line.aside(func() { out.add(result) })
		})
	}
	line.stop()
	return out.finish()
}

func (a *app) read(inputs []system.Input) []driver.Input {
	return report.Each(inputs, func(in system.Input) driver.Input { return in.Source(a.dialect.name) })
}

// optionsFor lets a link bring its own settings for the fuzzer, unless a flag gives them.
func (f *verifyFlags) optionsFor(in system.Input) driver.Options {
	options, link := f.Options, in.Link
	if link == nil {
		return options
	}
	// In a link that runs or replays, the seed is that of the program's random numbers.
	if !f.given("seed") && link.Seed != nil && cmp.Or(link.Action, "verify") == "verify" {
		options.Seed = uint64(*link.Seed)
	}
	if !f.given("cases") {
		options.Cases = cmp.Or(int(link.Cases), options.Cases)
	}
	return options
}

// conclude sets the exit status once every file has been added.
func (o *verifyOutput) conclude() error {
	t := o.totals
	switch {
	case slices.ContainsFunc(o.findings, func(f ci.Finding) bool { return f.Fails && f.IsError() }):
		o.status = exitBadInput
	case o.Function != "" && t.Functions == 0:
		return fmt.Errorf("no file has a function `%s`", o.Function)
	case slices.ContainsFunc(o.findings, func(f ci.Finding) bool { return f.Fails }), o.strict && o.checkedNothing():
		o.status = exitFound
	default:
		o.status = exitOK
	}
	switch {
	case o.written == nil:
		return nil
	case o.status == exitBadInput:
		return errors.New("the baseline was not written, since some file has no report")
	}
	if err := o.written.Write(); err != nil {
		return err
	}
	failures, proofs := o.written.Counts()
	o.note(fmt.Sprintf("wrote the baseline %s: %d failing, %d proved", o.writeBaseline, failures, proofs))
	return nil
}
