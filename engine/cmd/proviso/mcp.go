package main

import (
	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Give a coding agent the verifier, over the Model Context Protocol",
		Long: `Serve the tools verify, run, explain, strength and reference on standard input
and output. They read only source files and manifests inside the current folder,
and write nothing.`,
		Args: takes(0, 0, "no arguments; start it in the project's folder"),
		RunE: func(command *cobra.Command, _ []string) error { return mcp.Serve(command.Context(), buildVersion()) },
	}
}
