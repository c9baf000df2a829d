package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/tests"
)

type testFlags struct {
	tests.Options
	asJSON, verbose, keep bool
	exclude               system.Patterns
}

func (a *app) testCommand() *cobra.Command {
	f := &testFlags{}
	command := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run the tests and properties in some files",
		Long: `Run AILANG's test rows, test blocks and properties, and the functions of Ingle
and Calor whose names start with "test". A property is proved where it can be.
Tests run in a sandbox, with contracts checked.

The exit status is 2 for an unreadable file or a compile error, else 1 if a test
fails or can't be run to its end, else 0.`,
		Args: takes(1, -1, "files or folders, or - for standard input"),
		RunE: func(_ *cobra.Command, paths []string) error {
			if f.keep && slices.ContainsFunc(paths, func(path string) bool { return path == "-" || system.IsLink(path) }) {
				return usagef("--keep takes files and folders")
			}
			return a.test(system.Expand(paths, f.exclude).Inputs, f)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&f.asJSON, "json", false, "print the results as one JSON object")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the tests that pass too")
	flags.StringVar(&f.Name, "name", "", "run only the tests whose names contain this `text`")
	flags.BoolVar(&f.keep, "keep", false, "first add each counterexample to its file, as a test")
	addExcludeFlag(command, &f.exclude)
	addFuzzerFlags(command, &f.Seed, &f.Cases)
	return command
}

// A testedFile is one file's part of the JSON.
type testedFile struct {
	Path        string              `json:"path"`
	Dialect     report.Dialect      `json:"dialect"`
	Diagnostics []report.Diagnostic `json:"diagnostics"`
	Tests       []tests.Result      `json:"tests"`

	hasErrors bool
}

func (a *app) test(inputs []system.Input, f *testFlags) error {
	var keepError error
	if f.keep {
		keepError = a.keepCounterexamples(inputs, f)
	}
	files, line := []testedFile{}, startProgress()
	line.set("tested 0 of %d files", len(inputs))
	var all []tests.Result
	suite := tests.NewSuite(f.Options)
	for _, unit := range a.compileAll(inputs) {
		results := suite.Run(unit.Unit)
		files = append(files, testedFile{unit.File.Path, report.Dialect(unit.Dialect), unit.Problems(), results, unit.HasErrors()})
		all = append(all, results...)
		line.set("tested %d of %d files", len(files), len(inputs))
		if !f.asJSON {
			line.aside(func() {
				a.showProblems(unit)
				a.render(func(p *terminal.Printer) { p.TestResults(unit.File.Path, results, f.verbose) })
			})
		}
	}
	line.stop()
	if f.asJSON {
		a.print(string(report.JSON(struct {
			Version int          `json:"version"`
			Files   []testedFile `json:"files"`
		}{report.Version, files})) + "\n")
	} else {
		a.render(func(p *terminal.Printer) { p.TestSummary(all) })
	}
	switch {
	case slices.ContainsFunc(files, func(file testedFile) bool { return file.hasErrors }):
		a.status = exitBadInput
	case f.Name != "" && len(all) == 0:
		return usagef("no test's name contains %q", f.Name)
	case slices.ContainsFunc(all, func(r tests.Result) bool { return !r.OK() }):
		a.status = exitFound
	}
	return keepError
}
