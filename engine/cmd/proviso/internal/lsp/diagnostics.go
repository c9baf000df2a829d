package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/proviso-verify/proviso/engine/internal/report"
)

func (v *view) diagnostics(file report.File) []protocol.Diagnostic {
	all := []protocol.Diagnostic{}
	for _, d := range file.Diagnostics {
		severity, message := protocol.DiagnosticSeverityError, d.Message
		if d.Severity == "warning" {
			severity = protocol.DiagnosticSeverityWarning
		}
		if d.Hint != "" {
			message += "\nhint: " + d.Hint
		}
		all = append(all, v.diagnostic(d.Range, severity, d.Code, message))
	}
	for _, f := range file.Functions {
		all = append(all, v.findings(f)...)
	}
	return all
}

func (v *view) diagnostic(at report.Range, severity protocol.DiagnosticSeverity, code, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: v.rangeOf(at), Severity: severity, Code: protocol.String(code),
		Source: protocol.NewOptional("proviso"), Message: protocol.String(message),
	}
}

// inFile is a range of f's report, or f's name if that is in another file, as an imported type's invariant is.
func (v *view) inFile(f report.Function, r report.Range) report.Range {
	if r.File != "" {
		return v.nameOf(f)
	}
	return r
}

func (v *view) findings(f report.Function) (found []protocol.Diagnostic) {
	switch f.Status {
	case report.Vacuous:
		found = append(found, v.diagnostic(v.nameOf(f), protocol.DiagnosticSeverityError, "vacuous", "VACUOUS: "+f.Reason))
	case report.Unknown:
		found = append(found, v.diagnostic(v.nameOf(f), protocol.DiagnosticSeverityWarning, "unknown", "UNKNOWN: "+f.Reason))
	}
	for _, o := range f.Obligations {
		switch {
		case o.Counterexample != nil:
			found = append(found, v.counterexample(f, o))
		case o.Status == report.Tested && f.Status == report.Tested:
			message := fmt.Sprintf("%s, but not proved: %s\nbecause %s", report.Verdict(f), report.Claim(o), o.Reason)
			found = append(found, v.diagnostic(v.inFile(f, o.Range), protocol.DiagnosticSeverityInformation, "tested", message))
		}
	}
	for _, w := range f.Warnings {
		severity, message := protocol.DiagnosticSeverityWarning, w.Message
		if w.Kind == "overflow" || w.Kind == "termination" {
			severity = protocol.DiagnosticSeverityHint // most programs have these
		}
		if w.Witness != "" {
			message += "; witness: " + w.Witness
		}
		found = append(found, v.diagnostic(v.inFile(f, w.Range), severity, w.Kind, message))
	}
	for _, row := range f.Tests {
		if !row.Passed {
			found = append(found, v.diagnostic(v.wholeLine("", row.Line), protocol.DiagnosticSeverityError, "test", "test fails: "+report.Mismatch(row)))
		}
	}
	return found
}

func (v *view) counterexample(f report.Function, o report.Obligation) protocol.Diagnostic {
	c, stop := o.Counterexample, o.Counterexample.Violation
	message := fmt.Sprintf("COUNTEREXAMPLE: %s fails %s", c.Call, report.Failure(o))
	for _, fact := range report.Particulars(o) {
		message += "\n" + fact.Label + " " + fact.Text
	}
	d := v.diagnostic(v.inFile(f, o.Range), protocol.DiagnosticSeverityError, o.Kind, message)
	if stop.Range != o.Range {
		d.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: v.location(stop.Range), Message: stop.Message}}
		for i := 1; i < len(stop.Route); i++ {
			frame := stop.Route[i]
			d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: v.location(v.wholeLine(frame.File, frame.Line)), Message: "called from " + frame.Function,
			})
		}
	}
	return d
}
