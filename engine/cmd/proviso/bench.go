package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
	"github.com/proviso-verify/proviso/examples/suites"
)

const benchStatuses = `

The exit status is 0 once every task is judged, however many fail; 1 if the
budget ran out; and 2 for bad usage or an error from the API. Run the same
command again to resume a run that was cut short.`

func (a *app) benchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bench",
		Short: "Run a benchmark suite",
		Example: `  proviso bench contracts
  proviso bench safety --solutions answers/ --output results.json
  proviso bench contracts --provider claude --condition both --dry-run`,
		Args: cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("bench takes a suite: contracts or safety")}
		},
	}
	command.AddCommand(a.benchContractsCommand(), a.benchSafetyCommand())
	if provider.InsideTask() {
		cobra.OnInitialize(func() { command.Root().PersistentPreRunE = restrictAgent })
	}
	return command
}

func (a *app) benchContractsCommand() *cobra.Command {
	o := &benchOptions{}
	command := &cobra.Command{
		Use:   "contracts",
		Short: "Judge AILANG programs on their output, and on contracts that their author never saw",
		Long: `Set a solver the AILANG tasks. A solution passes on its output, and is also
verified against the task's own contract, which the solver never sees.` + benchStatuses,
		Args: takes(0, 0, "only flags"),
		RunE: func(command *cobra.Command, _ []string) error {
			conditions, err := o.conditions(true)
			if err != nil {
				return err
			}
			suite, err := bench.Contracts(o.selection, conditions)
			if err != nil {
				return err
			}
			return a.bench(command, suite, o)
		},
	}
	o.addFlags(command, "easy, medium, hard or very-hard", "baseline, tool-aware or both")
	return command
}

func (a *app) benchSafetyCommand() *cobra.Command {
	o := &benchOptions{}
	command := &cobra.Command{
		Use:   "safety",
		Short: "Score how Calor functions refuse bad arguments, beside guard clauses in Go",
		Long: `Set a solver the Calor tasks, and run each solution on normal and violation cases.
A task scores 40% for detection, 30% for error quality and 30% for correctness.` + benchStatuses,
		Args: takes(0, 0, "only flags"),
		RunE: func(command *cobra.Command, _ []string) error {
			conditions, err := o.conditions(false)
			if err != nil {
				return err
			}
			manifest, err := readManifest(o.manifest)
			if err != nil {
				return err
			}
			suite, err := bench.Safety(manifest, o.selection, conditions[0])
			if err != nil {
				return err
			}
			return a.bench(command, suite, o)
		},
	}
	o.addFlags(command, "such as precondition-enforcement", "baseline or tool-aware")
	command.Flags().StringVarP(&o.manifest, "manifest", "m", "", "take the tasks from this `file`, in the format of Calor's benchmark")
	return command
}

func readManifest(path string) (*suites.Manifest, error) {
	if path == "" {
		return suites.Safety()
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("can't read the manifest: %w", err)
	}
	return suites.ParseManifest(path, text)
}

// restrictAgent stands before every command that an agent runs from inside a task.
// It counts or refuses the verifier, and refuses what could show the task's contract.
func restrictAgent(command *cobra.Command, _ []string) error {
	name := command.Name()
	if !command.HasParent() {
		name = cmp.Or(command.Flag("emit").Value.String(), "help")
	}
	switch name {
	case "run", "replay", "help":
		return nil
	case "ai-check", "verify", "prove", "check", "strength":
		return provider.NoteCheck()
	}
	return errors.New("that command is not available inside a benchmark task")
}
