package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// detailIndent is the column of the lines under a function's verdict.
const detailIndent = 6

// Verdicts renders the verdicts on a file's functions, then a blank line. It
// renders nothing for a file that has none. To explain is to add the inferred
// invariants, and the bounds that would rule out an overflow.
func (p *Printer) Verdicts(file engine.File, explain bool) {
	if len(file.Functions) == 0 {
		return
	}
	const widestName = 28
	r := fileReport{Printer: p, file: file, explain: explain}
	var shown []engine.Function
	var silent []string
	for _, f := range file.Functions {
		if f.Status == engine.Uncontracted && len(f.Warnings)+len(f.Tests) == 0 {
			silent = append(silent, f.Name)
		} else {
			shown = append(shown, f)
			r.nameWidth = max(r.nameWidth, min(widestName, width(f.Name)))
		}
	}
	p.say(bold, "%s", file.Path).end()
	for _, f := range shown {
		r.function(f)
	}
	if len(silent) > 0 {
		p.say(dim, "  - no contract: %s", report.SomeOf(silent)).end()
	}
	p.end()
}

type fileReport struct {
	*Printer
	file      engine.File
	explain   bool
	nameWidth int
}

func (r fileReport) function(f engine.Function) {
	mark, s, words := verdict(f)
	r.say(plain, "  ").say(s, "%s", mark).say(plain, " %s%*s  ", f.Name, max(0, r.nameWidth-width(f.Name)), "")
	r.say(s, "%s", words).end()

	r.obligations(f)
	if reason := reasonLeft(f); reason == f.Reason {
		r.note("because", reason)
	} else {
		r.note("and", reason)
	}
	r.note("assuming", f.Assumes)
	if f.Status == engine.Tested || f.Status == engine.Unknown {
		r.note("runs", runs(f.Runs))
		r.unreached(f.Runs)
	}
	r.explanation(f.Why)
	if r.explain {
		for _, invariant := range f.Invariants {
			r.note("inferred", fmt.Sprintf("%s, for the loop on %s", invariant.Condition, report.Where(invariant.File, invariant.Line)))
		}
		for _, o := range f.Obligations {
			if o.Status == engine.Proved && len(o.Edits) > 0 && o.Edits[0].Kind != "invariant" {
				r.edits(o.Edits)
			}
		}
	}
	for _, w := range f.Warnings {
		r.warning(w)
	}
	r.tests(f.Tests)
}

func verdict(f engine.Function) (mark string, s style, words string) {
	mark, s = "-", dim
	switch {
	case f.Status == engine.Proved && report.Warns(f, "noreturn"):
		mark, s = "!", yellow
	case f.Status == engine.Proved:
		mark, s = "✓", green
	case f.Status == engine.Refuted:
		mark, s = "✗", red
	case f.Status == engine.Tested:
		mark, s = "~", yellow
	case f.Status == engine.Unknown:
		mark, s = "?", yellow
	case f.Status == engine.Vacuous:
		mark, s = "!", red
	}
	return mark, s, report.Verdict(f)
}

func (r fileReport) note(label, text string) { r.detail(detailIndent, label, text) }

// located writes a detail that ends with its place.
func (r fileReport) located(s style, label, text string, at engine.Range) {
	body := plain
	if s == dim {
		body = dim
	}
	r.label(detailIndent, s, label).say(body, "%s", text)
	r.place(at).end()
}

func (r fileReport) place(at engine.Range) *Printer {
	return r.say(dim, "  (%s:%d:%d)", cmp.Or(at.File, r.file.Path), at.Line, at.Column)
}

// obligations shows what fails, what is unproved and, on request, why the rest holds. Nothing is said twice running.
func (r fileReport) obligations(f engine.Function) {
	var lastProof *engine.Explanation
	routine := 0
	for i, o := range f.Obligations {
		switch {
		case o.Counterexample != nil:
			r.counterexample(o)
			lastProof = nil
		case o.Why != nil:
			r.located(green, "proved", report.Claim(o), o.Range)
			if sameProof(lastProof, o.Why) {
				r.label(detailIndent, cyan, "Why?").say(plain, "In the same way").end()
			} else {
				r.explanation(o.Why)
			}
			lastProof = o.Why
		case o.Status == engine.Proved:
			routine++
		case f.Status != engine.Vacuous && o.Status != engine.Vacuous:
			r.located(yellow, "unproved", report.Claim(o), o.Range)
			later := f.Obligations[i+1:]
			if next := slices.IndexFunc(later, isShown); next < 0 || later[next].Reason != o.Reason {
				r.note("because", o.Reason)
			}
			lastProof = nil
		}
		// What a finished proof found is shown with its explanation.
		if o.Status != engine.Proved {
			r.edits(o.Edits)
		}
	}
	if r.explain && routine > 0 {
		r.label(detailIndent, green, "proved").say(plain, "%s (calls, divisors, indexes)", count(routine, "routine check")).end()
	}
}

func isShown(o engine.Obligation) bool { return o.Status != engine.Proved || o.Why != nil }

func sameProof(x, y *engine.Explanation) bool {
	return x != nil && len(x.Assumptions)+len(x.Steps) > 1 && slices.Equal(x.Assumptions, y.Assumptions) && slices.Equal(x.Steps, y.Steps)
}

// reasonLeft is the part of a function's reason that none of its obligations has given.
func reasonLeft(f engine.Function) string {
	for _, o := range f.Obligations {
		if rest, found := strings.CutPrefix(f.Reason, o.Reason); found && o.Reason != "" && (rest == "" || rest[0] == ';') {
			return strings.TrimPrefix(rest, "; and ")
		}
	}
	return f.Reason
}

func (r fileReport) counterexample(o engine.Obligation) {
	particulars := func(early bool) {
		for _, fact := range report.Particulars(o) {
			switch {
			case fact.Early != early:
			case fact.At != nil:
				r.located(plain, fact.Label, fact.Text, *fact.At)
			default:
				r.note(fact.Label, fact.Text)
			}
		}
	}
	r.label(detailIndent, red, "call").say(bold, "%s", o.Counterexample.Call).end()
	particulars(true)
	r.located(red, "fails", report.Failure(o), o.Range)
	particulars(false)
}

func (r fileReport) edits(edits []engine.Edit) {
	for _, edit := range edits {
		label := "try adding"
		for line := range strings.SplitSeq(edit.Code, "\n") {
			r.label(detailIndent, cyan, label).say(plain, "%s", line)
			if len(edit.Changes) > 0 && edit.Kind != "requires" && label != "" {
				r.place(edit.Changes[0].Range)
			}
			r.end()
			label = ""
		}
	}
}

// runs says what the number of clean cases leaves out, if anything.
func runs(r *engine.Runs) string {
	if r == nil {
		return ""
	}
	parts := nonZero([]tally{
		{r.Overflowed, "overflowed"}, {r.Exited, "exited"}, {r.Limited, "hit a limit"}, {r.Invalid, "turned away by requires"},
	})
	if len(parts) == 0 && !r.Exhaustive {
		return ""
	}
	text := strings.Join(append([]string{fmt.Sprintf("%d clean", r.Clean)}, parts...), ", ")
	if r.Exhaustive {
		text += "; that is every valid input"
	}
	return text
}

func (r fileReport) unreached(runs *engine.Runs) {
	const most = 6
	if runs == nil {
		return
	}
	for _, b := range runs.Unreached[:min(most, len(runs.Unreached))] {
		r.located(plain, "untested", fmt.Sprintf("no run made %s %t", b.Condition, b.When), b.Range)
	}
	if more := len(runs.Unreached) - most; more > 0 {
		r.note("untested", fmt.Sprintf("and %d more", more))
	}
}

func (r fileReport) explanation(why *engine.Explanation) {
	if why == nil {
		return
	}
	label := "Why?"
	line := func(depth int, text string) {
		r.label(detailIndent, cyan, label).say(plain, "%*s%s", 2*depth, "", text).end()
		label = ""
	}
	for _, assumption := range why.Assumptions {
		line(0, "given "+assumption)
	}
	for _, step := range why.Steps {
		line(step.Depth, step.Text)
	}
	if why.Omitted > 0 {
		line(0, "("+count(why.Omitted, "step")+" left out; --explain-all shows more)")
	}
}

func (r fileReport) warning(w engine.Warning) {
	s, label := yellow, w.Kind
	switch w.Kind {
	case "overflow", "termination":
		s = dim // most programs have these
	case "noreturn":
		s, label = red, "NORETURN"
	}
	evidence := "; no witness"
	if w.Witness != "" {
		evidence = "; witness: " + w.Witness
	} else if w.Kind == "noreturn" {
		evidence = ""
	}
	r.located(s, label, w.Message+evidence, w.Range)
	if s != dim || r.explain {
		r.edits(w.Edits)
	}
}

func (r fileReport) tests(rows []engine.Test) {
	passed := 0
	for _, row := range rows {
		if row.Passed {
			passed++
			continue
		}
		r.label(detailIndent, red, "test fails").say(plain, "%s", report.Mismatch(row)).say(dim, "  (%s:%d)", r.file.Path, row.Line).end()
	}
	if len(rows) > 0 {
		r.note("tests", fmt.Sprintf("%d of %s passed", passed, count(len(rows), "row")))
	}
}
