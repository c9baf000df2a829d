package compat

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// faultMessages holds the faults that Ingle's compiler reports with a code and a place.
var faultMessages = map[string]string{
	"integer_overflow":       "integer overflow",
	"division_by_zero":       "division by zero",
	"modulo_by_zero":         "modulo by zero",
	"index_out_of_bounds":    "array index out of bounds",
	"slice_out_of_range":     "slice bounds out of range",
	"remove_at_out_of_range": "remove_at index out of range",
	"shift_out_of_range":     "shift amount out of range",
	"value_out_of_range":     "value out of range for the target integer type",
	"unhandled_error":        "an Err returned by main was never handled",
	"unhandled_none":         "a None returned by main was never handled",
}

// Fault is what Ingle's compiler writes to standard error when a run stops short.
func (in Ingle) Fault(run *launch.Run) string {
	var out lines
	v := run.Violation
	code, message := in.contractFailure(run.Outcome.Stop)
	showsValues := code == ""
	if code == "" {
		code = faultCode(run)
		message = faultMessages[code]
	}
	if message == "" {
		out.addf("inglec: runtime error: %s", bareFault(run))
		return out.String()
	}
	out.addf("error[%s]: %s", code, message)
	out.addf("  --> %s:%d:%d (in %s)", in.Unit.File.Path, v.Line, v.Column, v.Function)
	if showsValues && len(v.Args) > 0 {
		out.addf("  values: %s", report.Pairs(v.Args))
	}
	if len(v.Route) > 1 {
		out.addf("  route:  %s", report.Chain(v.Route))
	}
	return out.String()
}

// contractFailure is the code and message of a false clause, assertion or
// refinement, or of a panic. They are empty for any other stop.
func (in Ingle) contractFailure(stop *vm.Stop) (code, message string) {
	if stop == nil || stop.Site == nil || len(stop.Frames) == 0 {
		return "", ""
	}
	site, name, line := stop.Site, stop.Frames[0].Func.Name, in.Unit.File.Line(stop.Span.Start)
	if in.Exact {
		name = name[strings.LastIndex(name, ".")+1:] // a method goes without its struct here
	}
	switch {
	case site.Kind == core.SiteRequires:
		return "precondition_failed", fmt.Sprintf("precondition failed in '%s' (requires, line %d)", name, line)
	case site.Kind == core.SiteEnsures:
		return "postcondition_failed", fmt.Sprintf("postcondition failed in '%s' (ensures, line %d)", name, line)
	case site.Kind == core.SiteInvariant:
		return "invariant_failed", fmt.Sprintf("loop invariant failed in '%s' (invariant, line %d)", name, line)
	case site.Kind == core.SiteAssert:
		return "assertion_failed", cmp.Or(site.Message, fmt.Sprintf("assertion failed (line %d)", line))
	case site.Code == "refinement_violation", site.Code == "panic":
		return site.Code, site.Message
	}
	return "", ""
}

func faultCode(run *launch.Run) string {
	kind := run.Violation.Kind
	if kind == "overflow" {
		if isConversion(run.Outcome.Stop) {
			return "value_out_of_range"
		}
		return "integer_overflow"
	}
	if stop := run.Outcome.Stop; stop != nil && stop.Site != nil && stop.Site.Code+stop.Site.Message != "" {
		return stop.Site.Code
	}
	return map[string]string{"division": "division_by_zero", "index": "index_out_of_bounds"}[kind]
}

// isConversion reports whether an overflow came from converting, not from arithmetic.
func isConversion(stop *vm.Stop) (found bool) {
	if len(stop.Frames) > 0 {
		stop.Frames[0].Func.Walk(func(s core.Stmt) {
			if assign, ok := s.(*core.Assign); ok && assign.Span == stop.Span {
				found = found || assign.Op == core.OpConvert || assign.Op == core.OpToInt
			}
		})
	}
	return found
}

func bareFault(run *launch.Run) string {
	if strings.Contains(run.Violation.Message, "call depth") || strings.Contains(run.Violation.Message, "same call") {
		return "call depth exceeded"
	}
	return run.Violation.Message
}
