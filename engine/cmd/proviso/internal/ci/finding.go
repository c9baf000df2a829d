// Package ci turns a report into what a build needs: a flat list of findings, their
// comparison with a baseline, and their forms for SARIF and GitHub Actions.
package ci

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Finding is one thing in a report that a reader may have to act on.
type Finding struct {
	Rule     string `json:"rule"` // a group and a kind, such as "counterexample/ensures"
	Path     string `json:"path"`
	Function string `json:"function,omitempty"`
	// Subject is the clause or expression concerned. With the fields above, it identifies the finding wherever it moves.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message,omitempty"`
	// Range has no columns for a finding about a whole function.
	Range report.Range `json:"range,omitzero"`

	Fails bool `json:"-"` // whether it fails the command
	Known bool `json:"-"` // whether it would, but for the baseline

	Counterexample *report.Counterexample `json:"-"`
	Edits          []report.Edit          `json:"-"`
}

// The groups of rules, and the rules that stand alone.
const (
	groupCompile        = "compile"
	groupCounterexample = "counterexample"
	groupVerdict        = "verdict"
	groupWarning        = "warning"
	ruleFailedTest      = "test/failed"
	ruleLostProof       = "baseline/lost-proof"
)

func (f Finding) group() string {
	group, _, _ := strings.Cut(f.Rule, "/")
	return group
}

// IsError reports whether the finding is an error in a file's text, and not a verdict.
func (f Finding) IsError() bool { return f.group() == groupCompile }

// IsVerdict reports whether the finding is that a whole function is vacuous, unknown or merely tested.
func (f Finding) IsVerdict() bool { return f.group() == groupVerdict }

// IsQuiet is true of a warning that most functions have.
func (f Finding) IsQuiet() bool { return f.Rule == groupWarning+"/overflow" }

// file is the path of the file that Range is in.
func (f Finding) file() string { return cmp.Or(f.Range.File, f.Path) }

// A level is how loudly a finding is shown, as SARIF spells it.
type level string

func (f Finding) level() level {
	switch {
	case f.Fails:
		return "error"
	case f.IsQuiet():
		return "note"
	}
	return "warning"
}

// Findings lists a file's findings, in order. With strict, all of them fail.
func Findings(file report.File, strict bool) []Finding {
	var found []Finding
	for _, d := range file.Diagnostics {
		f := Finding{Rule: groupWarning + "/" + d.Code, Subject: d.Message, Message: sentences(d.Message, d.Hint), Range: d.Range}
		if d.Severity == "error" {
			f.Rule, f.Fails = groupCompile+"/"+d.Code, true
		}
		found = append(found, f)
	}
	for _, function := range file.Functions {
		for _, f := range slices.Concat(verdictFindings(function), otherFindings(function)) {
			f.Function = function.Name
			found = append(found, f)
		}
	}
	for i := range found {
		found[i].Path, found[i].Fails = file.Path, found[i].Fails || strict
	}
	return found
}

func verdictFindings(f report.Function) (found []Finding) {
	switch f.Status {
	case report.Refuted:
		for _, o := range f.Obligations {
			if o.Counterexample != nil {
				found = append(found, Finding{
					Rule: groupCounterexample + "/" + o.Kind, Subject: o.Condition, Message: describeFailure(o), Range: o.Range,
					Fails: true, Counterexample: o.Counterexample, Edits: o.Edits,
				})
			}
		}
	case report.Vacuous, report.Unknown, report.Tested:
		verdict := Finding{
			Rule: groupVerdict + "/" + string(f.Status), Range: report.Range{Line: f.Line}, Fails: f.Status != report.Tested,
			Message: fmt.Sprintf("%s is %s: %s", f.Name, report.Verdict(f), f.Reason),
		}
		for _, o := range f.Obligations {
			verdict.Edits = append(verdict.Edits, o.Edits...)
		}
		found = append(found, verdict)
	}
	return found
}

func otherFindings(f report.Function) (found []Finding) {
	for _, w := range f.Warnings {
		// A message's first quotation is its code; the rest may change with the witness or the wording.
		_, code, _ := strings.Cut(w.Message, "`")
		code, _, _ = strings.Cut(code, "`")
		finding := Finding{Rule: groupWarning + "/" + w.Kind, Subject: code, Message: w.Message, Range: w.Range, Edits: w.Edits}
		if w.Witness != "" {
			finding.Message += "; witness: " + w.Witness
		}
		found = append(found, finding)
	}
	for _, test := range f.Tests {
		if !test.Passed {
			message := fmt.Sprintf("the test %s of %s gives %s", test.Row, f.Name, test.Got)
			found = append(found, Finding{Rule: ruleFailedTest, Subject: test.Row, Message: message, Range: report.Range{Line: test.Line}})
		}
	}
	return found
}

// describeFailure says what a refuted obligation's counterexample does, a fact a line.
func describeFailure(o report.Obligation) string {
	lines := []string{o.Counterexample.Call + " fails " + report.Failure(o)}
	for _, fact := range report.Particulars(o) {
		if fact.Label == "returns" {
			lines[0] += ": it returns " + fact.Text
		} else {
			lines = append(lines, fact.Label+": "+fact.Text)
		}
	}
	return strings.Join(lines, "\n")
}

func sentences(message, hint string) string {
	if hint == "" {
		return message
	}
	return message + "\nhint: " + hint
}

// OnlyFailing is the part of a file's report that has the failing ones among its findings.
func OnlyFailing(file report.File, findings []Finding) report.File {
	functions, places := map[string]bool{}, map[report.Range]bool{}
	for _, f := range findings {
		if f.Fails && f.Function != "" {
			functions[f.Function] = true
		} else if f.Fails {
			places[f.Range] = true
		}
	}
	file.Diagnostics = slices.DeleteFunc(slices.Clone(file.Diagnostics), func(d report.Diagnostic) bool { return !places[d.Range] })
	file.Functions = slices.DeleteFunc(slices.Clone(file.Functions), func(f report.Function) bool { return !functions[f.Name] })
	return file
}
