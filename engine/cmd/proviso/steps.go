package main

import (
	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

func (a *app) proveCommand() *cobra.Command {
	var options verify.Options
	command := &cobra.Command{
		Use:   "prove FILE",
		Short: "Say of each ensures whether it is proved",
		Args:  oneFile,
		Run:   func(_ *cobra.Command, args []string) { a.step(args[0], options, compat.Ingle.Prove) },
	}
	addFunctionFlag(command, &options.Function)
	return command
}

func (a *app) checkCommand() *cobra.Command {
	var options verify.Options
	command := &cobra.Command{
		Use:   "check FILE",
		Short: "Run each contract on many inputs, even if it can be proved",
		Args:  oneFile,
		Run:   func(_ *cobra.Command, args []string) { a.step(args[0], options, compat.Ingle.Check) },
	}
	addFuzzerFlags(command, &options.Seed, &options.Cases)
	addFunctionFlag(command, &options.Function)
	return command
}

// step runs half of verify on a file, and prints Ingle's lines for it.
func (a *app) step(path string, options verify.Options, half func(compat.Ingle, verify.Options) (string, bool)) {
	unit := a.load(path)
	lines, refuted := half(compat.Ingle{Unit: unit}, options)
	a.showProblems(unit)
	a.print(lines)
	a.finish(unit, refuted)
}

// load compiles a file or a link.
func (a *app) load(path string) *driver.Unit { return a.compile(system.One(path)) }

func (a *app) compile(in system.Input) *driver.Unit {
	return driver.LoadIn(in.Tree(), in.Source(a.dialect.name))
}

func (a *app) compileAll(inputs []system.Input) (units []*driver.Unit) {
	for _, group := range system.ByTree(inputs) {
		units = append(units, driver.LoadAll(group[0].Tree(), a.read(group))...)
	}
	return units
}

func (a *app) showProblems(unit *driver.Unit) {
	a.renderError(func(p *terminal.Printer) { p.Problems(unit) })
}

// finish sets the exit status of a command on one file.
func (a *app) finish(unit *driver.Unit, found bool) {
	if unit.HasErrors() {
		a.status = exitBadInput
	} else if found {
		a.status = exitFound
	}
}
