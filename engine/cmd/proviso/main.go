// Proviso verifies the contracts of AILANG, Ingle and Calor programs.
//
// Run "proviso help" for its commands, or see the manual's page on the command line.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	_ "github.com/proviso-verify/proviso/engine/cmd/proviso/internal/heap" // for what it does when initialised
)

// The exit statuses.
const (
	exitOK       = 0
	exitFound    = 1 // a bad verdict, a fault or a diverged replay
	exitBadInput = 2 // bad usage, an unreadable file or a compile error
)

// gcPercent lets the heap grow to three times what is live. The collector would otherwise run every few milliseconds.
const gcPercent = 200

// version is set by the linker in a release.
var version string

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(execute(os.Args[1:]))
}

// An app is the state that one invocation's commands share.
type app struct {
	console
	dialect dialectFlag
	status  int
}

// A usageError is a mistake on the command line, as opposed to one in a file.
type usageError struct{ error }

func execute(args []string) int {
	a := &app{console: newConsole()}
	root := a.rootCommand()
	root.SetArgs(withAILANGSpellings(args))
	command, err := root.ExecuteC()
	if err == nil {
		err = a.writeError
	}
	if err == nil {
		return a.status
	}
	a.complain(err)
	isUsage := errors.As(err, new(usageError))
	if isUsage {
		a.printError(fmt.Sprintf("Run '%s --help' for usage.\n", command.CommandPath()))
	}
	if isUsage && root.Flags().Changed("emit") {
		return emitBadUsage
	}
	return exitBadInput
}

func (a *app) rootCommand() *cobra.Command {
	var mode string
	root := &cobra.Command{
		Use:   "proviso",
		Short: "Prove, test and replay the contracts of AILANG, Ingle and Calor programs",
		Example: `  proviso verify payroll.ail
  proviso run --call 'safeSub(2, 100)' safe_sub.ail
  proviso --emit=check bank.ig`,
		Version:       buildVersion(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case command.Flags().Changed("emit"):
				return a.emit(mode, args)
			case len(args) == 0:
				a.printError(command.UsageString())
				a.status = exitBadInput
				return nil
			}
			return unknownCommand(command, args[0])
		},
		SuggestionsMinimumDistance: 2,
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.Flags().StringVar(&mode, "emit", "", "act as Ingle's compiler does on FILE, in this `mode`: prove, check, replay or run")
	a.addDialectFlag(root)
	for _, command := range []*cobra.Command{
		a.verifyCommand(), a.proveCommand(), a.checkCommand(), a.runCommand(), a.replayCommand(), a.aiCheckCommand(), a.testCommand(), a.shareCommand(),
	} {
		a.addDialectFlag(command)
		root.AddCommand(command)
	}
	root.AddCommand(a.strengthCommand(), a.lspCommand(), a.mcpCommand(), a.benchCommand(), a.serveCommand(), a.buildCommand(), a.newCommand(), a.gradeCommand())
	addCompletions(root)
	return root
}

func unknownCommand(root *cobra.Command, word string) error {
	hint := ""
	if _, err := os.Stat(word); err == nil {
		hint = fmt.Sprintf("; did you mean 'proviso verify %s'?", word)
	} else if near := root.SuggestionsFor(word); len(near) > 0 {
		hint = fmt.Sprintf("; did you mean '%s'?", near[0])
	}
	return usageError{fmt.Errorf("unknown command %q%s", word, hint)}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}
