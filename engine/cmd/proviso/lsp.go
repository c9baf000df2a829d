package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/lsp"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/site"
	"github.com/proviso-verify/proviso/site/permalink"
)

func (a *app) lspCommand() *cobra.Command {
	var base string
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, by the Language Server Protocol",
		Long: `Serve an editor by the Language Server Protocol, on standard input and output:
errors, counterexamples and verdicts as you type, navigation, and quick fixes.
The editor starts this command; the manual's page on editors has its settings.`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			stream := struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout}
			err := lsp.Serve(stream, lsp.Config{Version: buildVersion(), Link: func(unit *driver.Unit, c report.Counterexample) (string, error) {
				return counterexampleLink(base, unit, c)
			}})
			if errors.Is(err, lsp.ErrNoShutdown) {
				a.status, err = exitFound, nil
			}
			return err
		},
	}
	command.Flags().StringVar(&base, "base", "http://"+site.DefaultAddr+"/", "the `URL` of the site that playground links lead to")
	command.Flags().Bool("stdio", true, "use standard input and output, as the server always does; some editors pass this")
	return command
}

// counterexampleLink is the link that opens the playground with a counterexample run.
func counterexampleLink(base string, unit *driver.Unit, c report.Counterexample) (string, error) {
	link := permalink.Link{Source: unit.File.Text, Dialect: string(unit.Dialect), Tape: c.Tape}
	var err error
	if link.Function, link.Args, err = target(unit, "", c.Call); err != nil {
		return "", err
	}
	if _, err = packModules(unit, &link); err != nil {
		return "", err
	}
	fragment, err := link.Fragment()
	return strings.TrimSuffix(base, "/") + "/play/#" + fragment, err
}
