package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
)

// A dialectFlag is the value of --dialect.
type dialectFlag struct{ name dialect.Name }

func (d *dialectFlag) String() string { return string(d.name) }
func (d *dialectFlag) Type() string   { return "name" }

func (d *dialectFlag) Set(word string) error {
	if d.name = dialect.Named(word); d.name == "" {
		return errors.New("use ailang, ingle or calor")
	}
	return nil
}

func (a *app) addDialectFlag(command *cobra.Command) {
	command.Flags().Var(&a.dialect, "dialect", "ailang, ingle or calor (default: by the extension, else by the text)")
}

// A casesFlag is the value of --cases.
type casesFlag int

func (c *casesFlag) String() string { return strconv.Itoa(int(*c)) }
func (c *casesFlag) Type() string   { return "int" }

func (c *casesFlag) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return errors.New("use a whole number from 1 to 2147483647")
	}
	*c = casesFlag(n)
	return nil
}

// A seedFlag is the value of --seed.
type seedFlag uint64

func (s *seedFlag) String() string { return strconv.FormatUint(uint64(*s), 10) }
func (s *seedFlag) Type() string   { return "uint" }

func (s *seedFlag) Set(text string) error {
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		return errors.New("use a whole number from 0 to 2^64 - 1")
	}
	*s = seedFlag(n)
	return nil
}

func addFuzzerFlags(command *cobra.Command, seed *uint64, cases *int) {
	*cases = fuzz.DefaultCases
	command.Flags().Var((*seedFlag)(seed), "seed", "seed of the fuzzer")
	command.Flags().Var((*casesFlag)(cases), "cases", "valid inputs to try on each function")
}

func addFunctionFlag(command *cobra.Command, name *string) {
	command.Flags().StringVar(name, "function", "", "report only on the function of this `name`")
}

func addExcludeFlag(command *cobra.Command, patterns *system.Patterns) {
	command.Flags().Var(patterns, "exclude", "leave out the files and folders that match; may be repeated")
}

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// takes checks the number of arguments; a negative most means any number.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError{fmt.Errorf("%s takes %s", command.Name(), what)}
		}
		return nil
	}
}

var oneFile = takes(1, 1, "one file, or - for standard input")
