package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
)

func (a *app) aiCheckCommand() *cobra.Command {
	var policy compat.AIPolicy
	command := &cobra.Command{
		Use:   "ai-check PATH",
		Short: "Verify a file or a folder, with the JSON and exit status of AILANG's ai-check",
		Args:  takes(1, 1, "one file or folder, or - for standard input"),
		RunE: func(_ *cobra.Command, args []string) error {
			report, passed, err := a.aiCheck(args[0]).JSON(policy)
			a.print(report)
			if !passed {
				a.status = exitFound
			}
			return err
		},
	}
	flags := command.Flags()
	flags.BoolVar(&policy.Strict, "strict", false, "fail unless every contract is verified")
	flags.BoolVar(&policy.AllowInconclusive, "allow-inconclusive", false, "pass a contract that is tested but not proved")
	flags.Duration("timeout", 5*time.Second, "accepted and ignored: budgets count steps, not time")
	flags.Int("verify-recursive-depth", 2, "accepted and ignored: the prover picks its own depth")
	flags.Bool("relax-modules", false, "accepted and ignored: a module's path is never compared with its file's")
	return command
}

func (a *app) aiCheck(path string) *compat.AIReport {
	listing := system.Expand([]string{path}, nil)
	if len(listing.Folders) == 0 {
		path = listing.Inputs[0].Name()
	}
	return compat.AICheck(path, a.compileAll(listing.Inputs)...)
}

// withAILANGSpellings reads "check --verify" as "ai-check", and its "-strict" as "--strict", as AILANG does.
func withAILANGSpellings(args []string) []string {
	if at := slices.IndexFunc(args, func(arg string) bool { return arg == "--verify" || arg == "-verify" || arg == "--" }); at > 0 && args[0] == "check" && args[at] != "--" {
		args = slices.Concat([]string{"ai-check"}, args[1:at], args[at+1:])
	}
	if len(args) == 0 || args[0] != "ai-check" {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if len(arg) > 2 && arg[0] == '-' && !strings.HasPrefix(arg, "--") {
			args[i] = "-" + arg
		}
	}
	return args
}
