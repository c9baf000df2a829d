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

type aiReport struct {
	File  string `json:"file"`
	Check struct {
		Passed     bool      `json:"passed"`
		ErrorCount int       `json:"error_count"`
		Errors     []aiError `json:"errors"`
	} `json:"check"`
	Verify aiVerify `json:"verify"`
}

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

// AICheck verifies a program and gives the JSON of AILANG's ai-check, and
// whether that command would pass it.
func AICheck(unit *driver.Unit, policy AIPolicy) (text string, passed bool, err error) {
	notRun := aiVerify{Outcome: "not_run", Available: true, Results: []aiResult{}}
	report := aiReport{File: unit.File.Path, Verify: notRun}
	if !unit.HasErrors() {
		results := unit.Verify(verify.Options{})
		unit.Guard(func() { passed = report.Verify.fill(unit, results, policy) })
	}
	if unit.HasErrors() {
		report.Verify, passed = notRun, false
	}
	report.Check.Errors = aiErrors(unit)
	report.Check.ErrorCount = len(report.Check.Errors)
	report.Check.Passed = report.Check.ErrorCount == 0
	text, err = encode(report, "  ")
	return text, passed, err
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

func (v *aiVerify) fill(unit *driver.Unit, results []verify.Result, policy AIPolicy) (passed bool) {
	rows := map[verify.Status]struct {
		count        *int
		status, code string
	}{
		verify.Proved:  {&v.Verified, "verified", ""},
		verify.Refuted: {&v.Counterexample, "counterexample", "counterexample"},
		verify.Tested:  {&v.Inconclusive, "inconclusive", "solver_unknown"},
		verify.Unknown: {&v.Skipped, "skipped", "unsupported_encoding"},
		verify.Vacuous: {&v.Errors, "error", "vacuous_precondition"},
	}
	for _, result := range results {
		row, contracted := rows[result.Status]
		if !contracted {
			continue
		}
		*row.count++
		if len(result.Func.Ensures) > 0 || result.Func.Broken != "" {
			v.Obligations++
		}
		r := aiResult{Function: result.Func.Name, Status: row.status, Reason: unit.Say(result.Reason), ReasonCode: row.code}
		r.addModel(unit, result)
		v.Results = append(v.Results, r)
	}
	v.Outcome, passed = v.outcome(policy)
	return passed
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
