package compat

import (
	"cmp"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// An AIPolicy says which outcomes of AICheck pass.
type AIPolicy struct{ Strict, AllowInconclusive bool }

type aiError struct {
	Code       string `json:"code"`
	Message    string `json:"message"`
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitempty"`
	Column     int    `json:"column,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
}

type aiVerify struct {
	Outcome        string     `json:"outcome"`
	Obligations    int        `json:"obligations"`
	Available      bool       `json:"available"`
	Verified       int        `json:"verified"`
	Counterexample int        `json:"counterexample"`
	Inconclusive   int        `json:"inconclusive"`
	Skipped        int        `json:"skipped"`
	Errors         int        `json:"errors"`
	Results        []aiResult `json:"results"`
}

type aiResult struct {
	Function   string      `json:"function"`
	File       string      `json:"file,omitempty"` // only in the report on a folder
	Status     string      `json:"status"`
	Reason     string      `json:"reason,omitempty"`
	ReasonCode string      `json:"reason_code,omitempty"`
	Model      []aiBinding `json:"model,omitempty"`
}

type aiBinding struct {
	Name  string `json:"name"`
	Sort  string `json:"sort"`
	Value string `json:"value"`
}

// An AIReport is what AILANG's ai-check says of a file or a folder.
type AIReport struct {
	File  string `json:"file"`
	Check struct {
		Passed     bool      `json:"passed"`
		ErrorCount int       `json:"error_count"`
		Errors     []aiError `json:"errors"`
	} `json:"check"`
	Verify aiVerify `json:"verify"`
}

// AICheck verifies a file, or those of a folder, which it then names in each result.
// As in AILANG, a file with an error has no results.
func AICheck(path string, units ...*driver.Unit) *AIReport {
	report := &AIReport{File: path, Verify: aiVerify{Available: true, Results: []aiResult{}}}
	report.Check.Errors = []aiError{}
	for i, results := range driver.VerifyAll(units, verify.Options{}) {
		unit, before := units[i], report.Verify
		if !unit.Guard(func() { report.Verify.fill(unit, results, unit.File.Path != path) }) {
			report.Verify = before
		}
		report.Check.Errors = append(report.Check.Errors, aiErrors(unit)...)
	}
	return report
}

// JSON counts the results, and gives the report's text and whether AILANG's command would pass it.
func (r AIReport) JSON(policy AIPolicy) (text string, passed bool, err error) {
	v := &r.Verify
	counts := map[string]*int{"verified": &v.Verified, "counterexample": &v.Counterexample, "inconclusive": &v.Inconclusive, "skipped": &v.Skipped, "error": &v.Errors}
	for _, result := range v.Results {
		*counts[result.Status]++
	}
	v.Outcome, passed = v.outcome(policy)
	r.Check.ErrorCount, r.Check.Passed = len(r.Check.Errors), len(r.Check.Errors) == 0
	if !r.Check.Passed && len(v.Results) == 0 {
		v.Outcome = "not_run"
	}
	text, err = encode(r, "  ")
	return text, passed && r.Check.Passed, err
}

func aiErrors(unit *driver.Unit) []aiError {
	found := []aiError{}
	for _, d := range unit.Diagnostics() {
		if d.Warning {
			continue
		}
		e := aiError{Code: string(d.Code), Message: d.Message, File: unit.File.Path, Suggestion: d.Hint}
		if !d.Span.IsZero() {
			at := unit.Range(d.Span)
			e.Line, e.Column = at.Line, at.Column
		}
		found = append(found, e)
	}
	return found
}

func (v *aiVerify) fill(unit *driver.Unit, results []verify.Result, inFolder bool) {
	rows := map[verify.Status]struct{ status, code string }{
		verify.Proved:  {"verified", ""},
		verify.Refuted: {"counterexample", "counterexample"},
		verify.Tested:  {"inconclusive", "solver_unknown"},
		verify.Unknown: {"skipped", "unsupported_encoding"},
		verify.Vacuous: {"error", "vacuous_precondition"},
	}
	for _, result := range results {
		row, contracted := rows[result.Status]
		if !contracted {
			continue
		}
		if len(result.Func.Ensures) > 0 || result.Func.Broken != "" {
			v.Obligations++
		}
		r := aiResult{Function: result.Func.Name, Status: row.status, Reason: unit.Say(result.Reason), ReasonCode: row.code}
		if result.Status == verify.Proved {
			r.Reason = provisoOf(result)
		}
		if inFolder {
			r.File = unit.File.Path
		}
		r.addModel(unit, result)
		v.Results = append(v.Results, r)
	}
}

func (v *aiVerify) outcome(policy AIPolicy) (outcome string, passed bool) {
	unproved := v.Skipped > 0 && v.Verified == 0
	switch {
	case v.Counterexample > 0:
		return "counterexample", false
	case v.Errors > 0:
		return "error", false
	case v.Inconclusive > 0:
		return "inconclusive", policy.AllowInconclusive && !policy.Strict && !unproved
	case unproved:
		return "unproved", false
	case v.Skipped > 0:
		return "partial", !policy.Strict
	case v.Verified > 0:
		return "verified", true
	}
	return "no_obligations", true
}

// addModel adds the function's first counterexample, if it has one.
func (r *aiResult) addModel(unit *driver.Unit, result verify.Result) {
	for _, o := range result.Obligations {
		if o.Counterexample == nil {
			continue
		}
		violation := unit.Violation(o.Counterexample.Outcome)
		r.Reason = violation.Message + ": " + violation.Condition
		if o.Place.Kind() == "requires" {
			r.ReasonCode = "requires_violation"
		}
		for i, param := range result.Func.Params {
			r.Model = append(r.Model, aiBinding{param.Name, smtSort(param.Type), smtValue(unit, param.Type, o.Counterexample.Input.Args[i])})
		}
		return
	}
}

func smtSort(t *core.Type) string {
	switch t.Kind {
	case core.KindBool:
		return "Bool"
	case core.KindInt, core.KindOpaque:
		return "Int"
	case core.KindFloat:
		return "Real"
	case core.KindString:
		return "String"
	case core.KindSeq, core.KindArray:
		return "(Seq " + smtSort(t.Elem) + ")"
	case core.KindRecord:
		return cmp.Or(t.Name, "Record")
	case core.KindUnit:
		return "Unit"
	case core.KindFunc:
		return "Function"
	}
	return cmp.Or(t.Name, "Datatype")
}

// smtValue spells a number as SMT-LIB does, and any other value as a source literal.
func smtValue(unit *driver.Unit, t *core.Type, v value.Value) string {
	text := unit.Literal(t, v)
	if magnitude, negative := strings.CutPrefix(text, "-"); negative {
		return "(- " + magnitude + ")"
	}
	return text
}
