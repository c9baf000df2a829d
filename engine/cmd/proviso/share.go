package main

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/site"
	"github.com/proviso-verify/proviso/site/permalink"
)

func (a *app) shareCommand() *cobra.Command {
	var base, function, call string
	command := &cobra.Command{
		Use:   "share FILE",
		Short: "Print a link that opens a program in the playground",
		Long: `Print a link that opens a program in the playground. The link holds the program
itself and the files that it imports, which are listed; nothing is uploaded. The
program need not compile, except for the function of a --call.`,
		Args: oneFile,
		RunE: func(_ *cobra.Command, args []string) error { return a.share(args[0], base, function, call) },
	}
	command.Flags().StringVar(&base, "base", "http://"+site.DefaultAddr+"/", "the `URL` of the site's home page")
	command.Flags().StringVar(&function, "function", "", "open on the function of this `name`")
	command.Flags().StringVar(&call, "call", "", "open with this `call` run, such as 'safeSub(2, 100)'")
	command.MarkFlagsMutuallyExclusive("function", "call")
	return command
}

func (a *app) share(path, base, function, call string) error {
	root, err := url.Parse(base)
	if err != nil || strings.ContainsAny(base, "?#") || root.Host == "" || root.Scheme != "http" && root.Scheme != "https" {
		return usageError{fmt.Errorf("the base %q must be a URL such as https://example.org/book/", base)}
	}
	unit := a.load(path)
	if unit.Project == nil { // it isn't even text of a known dialect
		a.showProblems(unit)
		a.status = exitBadInput
		return nil
	}
	link := permalink.Link{Source: unit.File.Text, Dialect: string(unit.Dialect)}
	if function != "" || call != "" {
		if link.Function, link.Args, err = target(unit, function, call); err != nil {
			return err
		}
	}
	packed, err := packModules(unit, &link)
	if err != nil {
		return err
	}
	fragment, err := link.Fragment()
	if err != nil {
		return err
	}
	if len(packed) > 0 {
		a.printError(fmt.Sprintf("The link holds these %d files:\n", len(packed)))
	}
	for _, path := range packed {
		a.printError("  " + terminal.Escape(path) + "\n")
	}
	a.print(root.JoinPath("play/").String() + "#" + fragment + "\n")
	return nil
}

// target checks --function or --call against the program, so that no one is sent a link to a misspelt name.
func target(unit *driver.Unit, function, call string) (name string, args []string, err error) {
	if unit.Program == nil {
		return "", nil, fmt.Errorf("no function of %s compiles", unit.File.Path)
	}
	if call == "" {
		if !slices.ContainsFunc(unit.Funcs, func(f *core.Func) bool { return f.Name == function }) {
			err = fmt.Errorf("%s has no function %q", unit.File.Path, function)
		}
		return function, nil, err
	}
	f, values, err := literal.ParseCall(unit.Program, call)
	if err != nil {
		return "", nil, fmt.Errorf("can't read the call: %w", err)
	}
	args = make([]string, len(values))
	for i, arg := range launch.ArgumentsOf(f, values, unit.Literal) {
		args[i] = cmp.Or(arg.SameAs, arg.Value)
	}
	return f.Name, args, nil
}
