package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

// addCompletions tells shells what each command's arguments and flags take.
// Cobra itself supplies the "completion" command, and the names of commands and flags.
func addCompletions(command *cobra.Command) {
	programs := cobra.FixedCompletions([]string{"ail", "ig", "calr"}, cobra.ShellCompDirectiveFilterFileExt)
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	oneOf := func(words ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	}
	flags := map[string]cobra.CompletionFunc{
		"dialect": oneOf("ailang", "ingle", "calor"),
		"emit":    oneOf("prove", "check", "replay", "run"),
		"format":  oneOf("text", "json", "sarif", "github"),
		"out":     folders, "data": folders,
		"addr": oneOf(), "base": oneOf(), "call": oneOf(), "cases": oneOf(), "function": oneOf(), "name": oneOf(), "seed": oneOf(), "share-rate": oneOf(), "trust-proxy": oneOf(),
	}
	command.InitDefaultCompletionCmd()
	if c, _, err := command.Find([]string{"completion"}); err == nil {
		// Left alone, it answers an unknown shell with its help, which a redirection would install.
		c.Short, c.Args = "Print the completion script for bash, zsh, fish or powershell", cobra.ArbitraryArgs
		c.RunE = func(*cobra.Command, []string) error {
			return usageError{errors.New("completion takes bash, zsh, fish or powershell")}
		}
	}
	for _, c := range append([]*cobra.Command{command}, command.Commands()...) {
		switch {
		case c.ValidArgsFunction != nil:
		case strings.Contains(c.Use, "FILE"), strings.Contains(c.Use, "PATH"):
			c.ValidArgsFunction = programs
		case strings.Contains(c.Use, "BOOK"):
			c.ValidArgsFunction = folders
		}
		for name, complete := range flags {
			if c.Flags().Lookup(name) != nil {
				_ = c.RegisterFlagCompletionFunc(name, complete) // it fails only if the flag has its own already
			}
		}
	}
}
