package grade

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// When a proof stops, the likeliest cause is something that the learner has added and the prover leaves unused.

// unmarkedHint gives the comment's opener and the first word of a line that would be a hint, if its comment had an @.
// They are empty for any other line. Package regexp would add a fortieth to the browser's download.
func unmarkedHint(line string) (opener, word string) {
	if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "--") {
		return "", ""
	}
	rest := strings.TrimSpace(line[2:])
	word = rest[:check.Skip(rest, 0, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })]
	if !slices.Contains([]string{"invariant", "decreases", "ensures", "assert"}, word) {
		return "", ""
	}
	return line[:2], word
}

// unreadHint finds a comment that is meant for a specification, and isn't read as one.
func (g *grader) unreadHint() *Finding {
	p, lines := g.answer, strings.Split(g.answer.File.Text, "\n")
	isNew := func(line string) bool { return !strings.Contains(g.Starter, strings.TrimSpace(line)) }
	for _, d := range p.Diagnostics() {
		if found := p.at(d.Span, "In this answer, %s.", d.Message); d.Code == source.CodeContract && found.Line > 0 && isNew(lines[found.Line-1]) {
			return found.as(Unproved)
		}
	}
	for i, line := range lines {
		if opener, word := unmarkedHint(line); word != "" && isNew(line) {
			return &Finding{Status: Unproved, Line: i + 1, Message: fmt.Sprintf("This `%s` is in a plain comment, which isn't read. Start its line with `%s@ `.", word, opener)}
		}
	}
	return nil
}

// unmarkedAssertion finds an assertion that has been added as code, where the code is locked.
func (g *grader) unmarkedAssertion(before, after *core.Func) *Finding {
	p, given := g.answer, g.starter.assertions(before)
	for _, a := range p.assertions(after) {
		if g.Kind != Contract && !a.isHint && !slices.ContainsFunc(given, func(known assertion) bool { return known.text == a.text }) {
			return p.at(a.span, "An assertion is code, and the code of `%s` has to stay as it is. Start its line with `//@ `, which makes it a hint.", after.Name)
		}
	}
	return nil
}

// brokenHelper finds a function that the learner has added, and that can't help with the proof of goal.
// One that is at fault comes before one that is only out of place.
func (g *grader) brokenHelper(goal *core.Func) *Finding {
	var faults, places []probe
	for _, f := range g.answer.declared {
		if g.starter.named(f.Name) == nil {
			faults = append(faults, func() *Finding { return g.checkHelper(f) })
			places = append(places, func() *Finding { return g.checkSeen(f, goal) })
		}
	}
	if slices.Contains(g.claims, goal.Name) {
		faults = append(faults, func() *Finding { return g.checkEnds(goal.Name) })
	}
	return worst(append(faults, places...)...)
}

func (g *grader) checkHelper(f *core.Func) *Finding {
	p, verdict := g.answer, g.answer.verdict(f.Name)
	endless := warning(verdict, "termination")
	switch {
	case verdict.Status == verify.Refuted:
		return g.counterexample(verdict)
	case verdict.Status == verify.Vacuous:
		return p.at(f.NameSpan, "No input meets the requires of `%s`, so it can never be used.", f.Name)
	case endless != nil:
		found := p.at(endless.Span, "`%s` is no help until it is proved to end, since a function that never returns can promise anything. Here %s.", f.Name, endless.Message)
		return g.withMeasureAdvice(found).as(Unproved)
	case verdict.Status == verify.Tested || verdict.Status == verify.Unknown:
		found := g.stopped(verdict)
		found.Message = fmt.Sprintf("`%s` is no help until it is proved itself. %s", f.Name, found.Message)
		return found
	case warning(verdict, "noreturn") != nil:
		return p.at(f.NameSpan, "`%s` was never seen to return, so what it promises is never due.", f.Name)
	case verdict.NotTotal:
		return p.at(f.NameSpan, "`%s` is no help, since its proof counts on an overflow or an exit to stop the runs that would break it. A lemma has to hold without that.", f.Name).as(Unproved)
	}
	return nil
}

// checkSeen finds a lemma that nothing names, and that the prover won't take up unasked.
func (g *grader) checkSeen(f, goal *core.Func) *Finding {
	p := g.answer
	switch {
	case f.Result.Type.Kind != core.KindBool || slices.ContainsFunc(p.declared, func(other *core.Func) bool { return other != f && mentions(other, f) }):
		return nil
	case len(f.Ensures) == 0:
		return p.at(f.NameSpan, "`%s` has no ensures, so it promises nothing. A lemma states its law in an ensures.", f.Name).as(Unproved)
	case f.Span.Start > goal.Span.Start:
		return p.at(f.NameSpan, "A lemma serves only the functions below it. Move `%s` above `%s`.", f.Name, goal.Name).as(Unproved)
	}
	return nil
}

// mentions reports whether f calls other, or names it in a use.
func mentions(f, other *core.Func) bool {
	found := slices.ContainsFunc(slices.Concat(f.EntryUses, f.ExitUses), func(use *core.Use) bool { return use.Func == other })
	f.Walk(func(s core.Stmt) {
		use, isUse := s.(*core.Use)
		callee := referent(s)
		found = found || isUse && use.Func == other || callee != nil && *callee == other
	})
	return found
}

func (g *grader) withMeasureAdvice(found *Finding) *Finding {
	if g.SkipInference {
		found.Message += " It needs a `decreases` that falls each time."
	}
	return found
}

func lacksMarker(line string) bool {
	_, word := unmarkedHint(line)
	return word != ""
}
