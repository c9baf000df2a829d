package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/claude"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
)

// benchOptions are the flags of both suites.
type benchOptions struct {
	selection                   bench.Selection
	manifest, condition, output string
	verbose, dryRun, refresh    bool

	provider, solutions, command, model string
	timeout                             limitFlag
	budget                              float64
	price                               claude.Price
	store                               provider.Store
}

func (o *benchOptions) addFlags(command *cobra.Command, categories, conditions string) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVarP(&o.selection.Categories, "category", "c", nil, "only the tasks with these `names`: "+categories)
	flags.StringSliceVarP(&o.selection.IDs, "tasks", "t", nil, "only the tasks with these `ids`, separated by commas")
	flags.VarP((*casesFlag)(&o.selection.Sample), "sample", "s", "only this many tasks, drawn at random")
	flags.Uint64Var(&o.selection.Seed, "seed", 42, "seed of the sample")
	flags.StringVar(&o.condition, "condition", string(provider.Baseline), "the `name` of the condition: "+conditions)
	flags.StringVarP(&o.output, "output", "o", "", "write the results as JSON to this `file`, or - for standard output")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "show every task in full, and not only what failed")
	flags.BoolVar(&o.dryRun, "dry-run", false, "list the tasks (with -v, their prompts) and estimate the cost; run nothing")

	flags.StringVarP(&o.provider, "provider", "p", "reference", "the `name` of the solver: reference (or mock), dir, command or claude")
	flags.StringVar(&o.solutions, "solutions", "", "dir: the `folder` of solutions, each named for its task's id")
	flags.StringVar(&o.command, "command", "", "command: the agent's shell command `line`, run in a scratch folder")
	o.timeout = limitFlag(10 * time.Minute)
	flags.Var(&o.timeout, "timeout", "command: the time limit for one task")
	flags.StringVar(&o.model, "model", claude.DefaultModel, "claude: the model's `id`")
	flags.Float64VarP(&o.budget, "budget", "b", 5, "claude: stop before spending more than this many `dollars`")
	flags.Float64Var(&o.price.Input, "input-price", 0, "claude: `dollars` per million input tokens (default: the list price)")
	flags.Float64Var(&o.price.Output, "output-price", 0, "claude: `dollars` per million output tokens (default: the list price)")
	flags.StringVar(&o.store.Dir, "cache", "", "keep answers for resuming in this `folder` (default: in your cache folder)")
	flags.BoolVar(&o.refresh, "refresh-cache", false, "ask again, even where an answer is kept")
}

// A limitFlag is the value of --timeout: a duration, or a number of seconds.
type limitFlag time.Duration

func (l *limitFlag) String() string { return time.Duration(*l).String() }
func (l *limitFlag) Type() string   { return "duration" }

func (l *limitFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("use a time such as 90s or 10m")
	}
	*l = limitFlag(limit)
	return nil
}

func (o *benchOptions) conditions(allowBoth bool) ([]provider.Condition, error) {
	switch condition := provider.Condition(o.condition); {
	case condition == provider.Baseline || condition == provider.ToolAware:
		return []provider.Condition{condition}, nil
	case !allowBoth:
		return nil, usagef("there is no condition %q here; use baseline or tool-aware", o.condition)
	case condition != "both":
		return nil, usagef("there is no condition %q; use baseline, tool-aware or both", o.condition)
	}
	return []provider.Condition{provider.Baseline, provider.ToolAware}, nil
}

// chooseProvider lets --solutions or --command stand for its provider, and
// refuses one that would be ignored.
func (o *benchOptions) chooseProvider(given func(flag string) bool) error {
	named := given("provider")
	for _, pair := range []struct{ flag, provider string }{{"solutions", "dir"}, {"command", "command"}} {
		if given(pair.flag) && !named {
			o.provider, named = pair.provider, true
		}
		if given(pair.flag) && o.provider != pair.provider {
			return usagef("--%s goes with --provider %s, not %s", pair.flag, pair.provider, o.provider)
		}
	}
	// Calor's scripts pass these to its mock, so only the default provider refuses them.
	for _, flag := range []string{"model", "input-price", "output-price"} {
		if given(flag) && !given("provider") {
			return usagef("--%s goes with --provider claude", flag)
		}
	}
	if o.provider == "mock" {
		o.provider = "reference"
	}
	return nil
}

func (o *benchOptions) newProvider(suite bench.Suite, given func(flag string) bool) (provider.Provider, error) {
	if err := o.chooseProvider(given); err != nil {
		return nil, err
	}
	for _, dollars := range []float64{o.budget, o.price.Input, o.price.Output} {
		if !(dollars >= 0) || math.IsInf(dollars, 1) {
			return nil, usagef("a budget or a price must be 0 or more dollars, not %v", dollars)
		}
	}
	switch o.provider {
	case "reference":
		return suite.Reference(), nil
	case "dir":
		if o.solutions == "" {
			return nil, usagef("--provider dir needs the folder of solutions in --solutions")
		}
		if info, err := os.Stat(o.solutions); err != nil || !info.IsDir() {
			return nil, usagef("there is no folder %q to take solutions from", o.solutions)
		}
		return provider.Dir(o.solutions), nil
	case "command":
		if o.command == "" {
			return nil, usagef("--provider command needs the agent's command line in --command")
		}
		self, err := os.Executable()
		err = errors.Join(err, o.prepareStore(suite))
		return &provider.Command{Line: o.command, Limit: time.Duration(o.timeout), Proviso: self, Store: o.store}, err
	case "claude":
		if err := o.choosePrice(given); err != nil {
			return nil, err
		}
		err := o.prepareStore(suite)
		return &claude.Provider{Model: o.model, Price: o.price, Budget: o.budget, Store: o.store}, err
	}
	return nil, usagef("there is no provider %q; use reference, mock, dir, command or claude", o.provider)
}

func (o *benchOptions) choosePrice(given func(flag string) bool) error {
	listed, known := claude.PriceOf(o.model)
	switch {
	case given("input-price") != given("output-price"):
		return usagef("--input-price and --output-price go together")
	case given("input-price"):
	case !known:
		return usagef("no price is built in for the model %q; give --input-price and --output-price, from %s", o.model, claude.PriceSource)
	default:
		o.price = listed
	}
	return nil
}

func (o *benchOptions) prepareStore(suite bench.Suite) error {
	if o.store.Dir == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return usagef("can't find your cache folder (%v); give one with --cache", err)
		}
		o.store.Dir = filepath.Join(dir, "proviso", "bench")
	}
	if o.refresh {
		o.store = o.store.Refreshing(provider.KeyOf("refresh", o.provider, o.model, o.command, fmt.Sprint(suite.Assignments())))
	}
	if o.dryRun {
		return nil
	}
	if err := o.store.Prepare(); err != nil {
		return fmt.Errorf("%w; give another with --cache", err)
	}
	return nil
}

// checkOutput finds a mistake in --output before the run, and not after it.
func (o *benchOptions) checkOutput() error {
	if o.output == "" || o.output == "-" {
		return nil
	}
	return bench.ResultsFile.Check(o.output)
}
