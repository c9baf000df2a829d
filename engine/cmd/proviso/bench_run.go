package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/claude"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
)

func (a *app) bench(command *cobra.Command, suite bench.Suite, o *benchOptions) error {
	if err := o.checkOutput(); err != nil {
		return err
	}
	solver, err := o.newProvider(suite, command.Flags().Changed)
	if err != nil {
		return err
	}
	if o.dryRun {
		a.showEstimate(suite, solver, o, command.Flags().Changed("input-price"))
		return nil
	}
	show := a.print
	if o.output == "-" {
		show = a.printError
	}
	run := bench.Run{Suite: command.Name(), Provider: o.provider}
	model, paid := solver.(*claude.Provider)
	if paid {
		run.Model, run.Usage = o.model, &provider.Usage{}
	}
	stopped := a.solveAll(&run, suite, solver, o.verbose, show)

	judgedAny := run.Pending < len(suite.Assignments())
	if judgedAny {
		show(suite.Table())
	}
	switch {
	case o.provider == "reference":
		show("These are the shipped solutions, not a solver's results.\n")
	case o.provider == "dir" && run.Suite == "contracts":
		show("A folder doesn't show whether its author used the verifier, so no use is counted.\n")
	}
	if run.Resumed > 0 {
		show(fmt.Sprintf("answers kept from an earlier run: %d\n", run.Resumed))
	}
	if run.Resumed > 0 && !o.refresh {
		show("To ask for them again, add --refresh-cache.\n")
	}
	if paid {
		show(fmt.Sprintf("spent $%.4f of a budget of $%g\n", model.Spent, model.Budget))
	}
	if stopped != nil {
		a.explainStop(stopped, run, len(suite.Assignments()))
	}
	// An empty report is no reason to lose an earlier one.
	if _, err := os.Stat(o.output); !judgedAny && err == nil && o.output != "-" {
		return nil
	}
	if err := a.writeResults(suite.Report(run), o.output); err != nil || !run.Complete {
		return err
	}
	if agent, ok := solver.(*provider.Command); ok {
		err = agent.Forget()
	}
	return errors.Join(err, o.store.EndRefresh())
}

func (a *app) explainStop(why error, run bench.Run, total int) {
	a.complain(fmt.Errorf("stopped with %d of %d tasks left: %s", run.Pending, total, run.Stopped))
	advice := "Run the same command again to resume.\n"
	switch {
	case errors.Is(why, context.Canceled):
		a.status = exitInterrupted
	case errors.Is(why, provider.ErrBudget):
		a.status, advice = exitFound, "Run it again to resume, with a --budget that allows that request.\n"
	default:
		a.status = exitBadInput
	}
	a.printError(advice)
}

// solveAll does a run until it ends or is interrupted. It leaves no progress on the screen.
func (a *app) solveAll(run *bench.Run, suite bench.Suite, solver provider.Provider, verbose bool, show func(string)) error {
	// An agent has a process group of its own, so none of these would reach it.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(interrupted, func() {
		stop() // so that a second Ctrl-C ends the process at once
		if _, paid := solver.(*claude.Provider); paid {
			a.printError("\nWaiting for any reply that is being paid for. Interrupt again to give it up.\n")
		}
	})()

	line, total := startProgress(), len(suite.Assignments())
	defer line.stop()
	line.set("%s: 0 of %d tasks", run.Suite, total)
	return run.Do(interrupted, suite, solver, func(outcome bench.Outcome) {
		line.set("%s: %d of %d tasks", run.Suite, total-run.Pending, total)
		text := outcome.Brief
		if verbose {
			text = outcome.Full
		}
		line.aside(func() { show(text) })
	})
}

func (a *app) writeResults(report any, path string) error {
	if path == "" {
		return nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	if path == "-" {
		a.print(text.String())
		return nil
	}
	return bench.ResultsFile.Write(path, text.Bytes())
}

func (a *app) showEstimate(suite bench.Suite, solver provider.Provider, o *benchOptions, priceGiven bool) {
	model, paid := solver.(*claude.Provider)
	var total provider.Usage
	reserve := 0.0 // what the budget must still hold for a request to be sent
	for _, assignment := range suite.Assignments() {
		a.print(bench.Describe(assignment, o.verbose))
		if paid {
			total.Add(model.Estimate(assignment))
			reserve = max(reserve, model.Ceiling(len(assignment.Prompt)))
		}
	}
	a.print(fmt.Sprintf("dry run with the provider %s; nothing was run or written\ntasks: %d\n", o.provider, len(suite.Assignments())))
	if !paid {
		a.print("estimated cost: $0.00, as proviso itself would call no model\n")
		return
	}
	source := claude.PriceSource
	if priceGiven {
		source = "as given"
	}
	a.print(fmt.Sprintf("%s costs $%g and $%g per million input and output tokens (%s)\n", terminal.Escape(o.model), o.price.Input, o.price.Output, source))
	a.print(fmt.Sprintf("estimated cost: $%.4f, for about %d input and %d output tokens\n", total.Dollars, total.InputTokens, total.OutputTokens))
	if total.Dollars > 0 && total.Dollars+reserve > o.budget {
		a.print(fmt.Sprintf("A budget of $%g may stop the run early: a request is sent only while about $%.2f is left.\n", o.budget, reserve))
	}
}
