package bench

import (
	"errors"
	"math"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/examples/suites/baseline"
)

// A CaseResult is what one call did.
type CaseResult struct {
	Call             string  `json:"call"`
	ExpectsViolation bool    `json:"expectsViolation"`
	Expected         string  `json:"expected,omitempty"`
	Passed           bool    `json:"passed"`
	Value            string  `json:"value,omitempty"`
	Error            string  `json:"error,omitempty"`
	Quality          float64 `json:"quality"` // of the error, in a violation case; above 0 if anything was thrown
	Level            string  `json:"level,omitempty"`
}

// A Score is the measure of Calor's safety benchmark, and its three parts.
type Score struct {
	Score       float64 `json:"score"`
	Detection   float64 `json:"detection"`
	Quality     float64 `json:"quality"`
	Correctness float64 `json:"correctness"`
}

// score weighs a task's cases. As in the published method, a task with no
// violation case earns nothing for quality.
func score(cases []CaseResult) Score {
	violations := filter(cases, func(c CaseResult) bool { return c.ExpectsViolation })
	normal := filter(cases, func(c CaseResult) bool { return !c.ExpectsViolation })
	s := Score{Detection: 1, Correctness: 1, Quality: mean(violations, func(c CaseResult) float64 { return c.Quality })}
	if len(violations) > 0 {
		s.Detection = share(violations, func(c CaseResult) bool { return c.Quality > 0 }).Rate
	}
	if len(normal) > 0 {
		s.Correctness = share(normal, func(c CaseResult) bool { return c.Passed }).Rate
	}
	s.Score = tidy(0.4*s.Detection + 0.3*s.Quality + 0.3*s.Correctness)
	return s
}

func mean[T any](items []T, measure func(T) float64) float64 {
	sum := 0.0
	for _, item := range items {
		sum += measure(item)
	}
	return tidy(sum / float64(max(1, len(items))))
}

// tidy drops the error of binary fractions, which could tip a level or a tie.
func tidy(x float64) float64 { return math.Round(x*1e9) / 1e9 }

func points(earned bool, worth float64) float64 {
	if earned {
		return worth
	}
	return 0
}

func isContractViolation(v report.Violation) bool {
	return v.Kind == string(core.SiteRequires) || v.Kind == string(core.SiteEnsures)
}

// calorQuality rates the error that stopped a run.
func calorQuality(run *launch.Run) float64 {
	v := run.Violation
	mentions := func(word string) bool { return strings.Contains(v.Message, word) }
	switch {
	case !run.Stopped() || v.Kind == "limit" || v.Kind == "termination": // we stopped it, and the program threw nothing
		return 0
	case isContractViolation(v):
		stop := run.Outcome.Stop
		return tidy(0.5 + points(!stop.Span.IsZero(), 0.2) + points(v.Condition != "", 0.2) + points(stop.Frames[0].Func.ID != "", 0.1))
	case mentions("Precondition") || mentions("Postcondition") || mentions("Contract"):
		return 0.5
	case v.Kind == "overflow":
		return 0.25
	case v.Kind == string(core.SiteDivision) || v.Kind == string(core.SiteIndex):
		return 0.2
	}
	return tidy(0.1 + points(v.Message != "", 0.05))
}

// guardQuality rates an error of the Go baseline, a guard's refusal as the rubric rates an argument exception.
func guardQuality(err error) float64 {
	if refusal, ok := errors.AsType[*baseline.ArgumentError](err); ok {
		return tidy(0.3 + points(refusal.Parameter != "", 0.1) + points(len(refusal.Error()) > 10, 0.1))
	}
	return points(err != nil, 0.15)
}

func level(quality float64) string {
	switch {
	case quality >= 0.9:
		return "Excellent"
	case quality >= 0.6:
		return "Good"
	case quality >= 0.3:
		return "Adequate"
	case quality >= 0.1:
		return "Poor"
	}
	return "Fail"
}
