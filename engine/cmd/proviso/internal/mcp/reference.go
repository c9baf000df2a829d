package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/proviso-verify/proviso/chapters"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

type referenceRequest struct {
	Dialect string `json:"dialect,omitempty" jsonschema:"ailang, ingle or calor."`
	Page    string `json:"page,omitempty" jsonschema:"Another page of the manual, such as prover, errors or limits."`
}

func reference(_ context.Context, _ *sdk.CallToolRequest, r referenceRequest) (*sdk.CallToolResult, any, error) {
	name := cmp.Or(strings.TrimSuffix(r.Page, ".md"), string(dialect.Named(r.Dialect)))
	text, err := fs.ReadFile(chapters.Files, "reference/"+name+".md")
	if err != nil {
		pages, _ := fs.Glob(chapters.Files, "reference/*.md") // the pattern is well formed
		names := report.Each(pages, func(page string) string { return strings.TrimSuffix(path.Base(page), ".md") })
		return nil, nil, fmt.Errorf("give a dialect (ailang, ingle or calor), or one of these pages: %s", strings.Join(names, ", "))
	}
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}}, nil, nil
}
