package navigation

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Bounds on what a hover shows.
const (
	longestCode = 2000 // bytes
	mostNotes   = 24
)

func (x *Index) hover(use source.Use, verdicts Verdicts) *report.Hover {
	hover := &report.Hover{Range: x.Range(use.At), Notes: []string{}}
	symbol, f := x.symbols[use.Definition], x.funcs[use.Definition]
	switch {
	case f != nil:
		hover.Code = cmp.Or(surface.Of(x.Dialect).Header(x.FileAt(f.Span), f), x.signature(use.At, symbol.Detail))
		if path, line := x.Line(f.NameSpan); verdicts != nil {
			if verdict := verdicts(path, report.Heading{Name: f.Name, Line: line}); verdict != nil {
				hover.Notes = notes(*verdict)
			}
		}
	case symbol != nil && symbol.Kind == source.SymbolType && extentOf(symbol) != symbol.Name:
		hover.Code = x.text(symbol.Extent)
	case symbol != nil:
		hover.Code = x.signature(use.At, symbol.Detail)
	case use.Detail != nil:
		hover.Code = x.signature(use.At, use.Detail)
	default:
		return nil
	}
	hover.Code = compile.Clip(hover.Code, longestCode)
	return hover
}

// signature is a name with its type, unless what the front end gives already names it.
func (x *Index) signature(name source.Span, of func() string) string {
	text, about := x.text(name), detail(of)
	for _, declaring := range []string{text + "(", text + ":", text + "[", text + "<", " " + text + " "} {
		if i := strings.Index(about, declaring); i == 0 || i > 0 && (about[i] == ' ' || about[i-1] == ' ' || about[i-1] == '.') {
			return about
		}
	}
	if about == "" {
		return text
	}
	return text + ": " + about
}

// notes words a function's verdict, what was inferred for it, and the outline of its proof.
func notes(f report.Function) []string {
	lines := []string{report.Verdict(f)}
	if f.Reason != "" {
		lines[0] += ": " + f.Reason
	}
	for _, invariant := range f.Invariants {
		lines = append(lines, fmt.Sprintf("Inferred for the loop on %s: `%s`", report.Where(invariant.File, invariant.Line), invariant.Condition))
	}
	for _, o := range f.Obligations {
		switch {
		case o.Counterexample != nil:
			lines = append(lines, fmt.Sprintf("`%s` fails %s", o.Counterexample.Call, report.Failure(o)))
		case o.Why != nil:
			lines = append(lines, "Proved: "+report.Claim(o))
			for _, assumption := range o.Why.Assumptions {
				lines = append(lines, "  given "+assumption)
			}
			for _, step := range o.Why.Steps {
				if step.Depth == 0 {
					lines = append(lines, "  "+step.Text)
				}
			}
		}
	}
	if len(lines) > mostNotes {
		return append(lines[:mostNotes], "…")
	}
	return lines
}

// Find is the verdict on a function in a file's report, or nil.
func Find(file report.File, heading report.Heading) *report.Function {
	for i, f := range file.Functions {
		if f.Name == heading.Name && f.Line == heading.Line {
			return &file.Functions[i]
		}
	}
	return nil
}
