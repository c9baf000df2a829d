// Package explain words a proof for a beginner, and writes terms as a program would.
//
// The solver's certificate is a graph of clauses, in the order in which its search stumbled on them.
// A reader thinks in the program's own branches. So an explanation starts from just the hypotheses that the
// certificate used, splits on the conditions of the choices that it looked into, and has each case, now
// plain arithmetic, refuted and checked afresh. Nothing here bears on a verdict.
package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// These keep an explanation short enough to read, and quick to make.
const (
	maxLines   = 24
	maxOutline = 8 // lines, once the steps inside cases are left out
	maxWidth   = 240
	maxBrief   = 120
	maxSplits  = 15
	maxWork    = 2_000_000 // solver steps
)

// A Length bounds the lines of an explanation, their width, and the terms in each.
type Length struct{ lines, width, terms int }

var (
	// Short is for reading at a glance.
	Short = Length{maxLines, maxWidth, maxTerms}
	// Full leaves out only what is too large for anyone to read.
	Full = Length{10_000, 10_000, 2_000}
)

// An Argument shows that Failure can't happen where the Premises hold. With no Failure, it shows that they never hold.
type Argument struct {
	Heading  string // tells it from the other arguments for the same claim
	Premises []Premise
	Failure  *logic.Term
}

// A Premise is something known, at least where Guard holds.
type Premise struct {
	Guard, Claim *logic.Term // Guard may be nil
	// Cite words the premise as an assumption, given its text and whether that is easy to read.
	// It is nil for the condition of a branch taken.
	Cite func(text string, brief bool) source.Text
}

// An Explanation is some arguments in words.
type Explanation struct {
	Assumptions []source.Text
	Steps       []Line
	Omitted     int  // steps left out to keep it short
	Obvious     bool // whether the claim only repeats what is known
}

// A Line is one step of an explanation, inside Depth cases.
type Line struct {
	Depth int
	Text  string
}

type explainer struct {
	*copier
	Explanation
	length Length
	budget int
}

// Explain words the arguments for one claim, which are in terms of b and have been proved.
func Explain(b *logic.Builder, length Length, arguments ...Argument) Explanation {
	e := &explainer{copier: newCopier(b), length: length, budget: maxWork}
	var terms []*logic.Term
	for _, a := range arguments {
		terms = append(terms, a.Failure)
		for _, p := range a.Premises {
			terms = append(terms, p.Guard, p.Claim)
		}
	}
	e.copyAll(slices.DeleteFunc(terms, func(t *logic.Term) bool { return t == nil }))
	e.Obvious = true
	for i, a := range arguments {
		if len(e.Steps) >= length.lines {
			e.Steps = append(e.Steps, Line{0, fmt.Sprintf("The other ways to get here (%d) are proved too", len(arguments)-i)})
			break
		}
		depth := 0
		if a.Heading != "" {
			depth, e.Steps = 1, append(e.Steps, Line{0, a.Heading + ":"})
		}
		for _, line := range e.argue(a) {
			e.Steps = append(e.Steps, Line{depth + line.Depth, line.Text})
		}
	}
	if len(arguments) == 0 {
		e.Steps = []Line{{0, "It holds on every path, once the values are filled in"}}
	}
	if slices.ContainsFunc(e.Assumptions, func(t source.Text) bool { return Primed(t.Words()) }) || slices.ContainsFunc(e.Steps, func(l Line) bool { return Primed(l.Text) }) {
		e.Steps = slices.Insert(e.Steps, 0, Line{0, Legend})
	}
	return e.Explanation
}

func (e *explainer) argue(a Argument) []Line {
	start, t := e.situationOf(a), &telling{length: e.length}
	e.state(a, t)
	root := e.refute(e.withCallsClosed(start))
	if root == nil {
		root = e.refute(start)
	}
	if root == nil {
		e.Obvious = false
		t.say(0, tooLong)
		return t.lines
	}
	if values := root.values(); values != "" {
		t.say(0, "Here "+clipped(values))
	}
	if e.Obvious = e.Obvious && root.immediate(); !root.immediate() || a.Failure == nil {
		return e.conclude(root, t)
	}
	if claim := root.labels.brief(e.b.Not(root.only(fromFailure))); claim != "" && root.proof != nil && root.needsFailure() {
		t.say(0, "The claim comes to "+claim+", which follows at once")
	} else if root.needsFailure() {
		t.say(0, "The claim follows at once")
	} else {
		t.say(0, "No run gets here")
	}
	return t.lines
}

// withCallsClosed returns s knowing only the range of each call's result, which often spares a tour of the callee's branches.
func (e *explainer) withCallsClosed(s situation) situation {
	closed := map[*logic.Term]*logic.Term{}
	logic.Walk(s.terms(), func(t *logic.Term) {
		if name := s.labels[t]; t.Op == logic.OpIte && t.Closed() && strings.Contains(name, "(") {
			sort := t.Sort
			if t.IsInt() {
				sort = &logic.Sort{Range: t.Range()}
			}
			closed[t] = e.b.App(&logic.Symbol{Name: name, Sort: sort})
		}
	})
	s.hyps, s.labels = slices.Clone(s.hyps), maps.Clone(s.labels)
	var named []*logic.Term
	logic.Walk(s.terms(), func(t *logic.Term) {
		if s.labels[t] != "" && closed[t] == nil {
			named = append(named, t)
		}
	})
	for i, t := range e.b.Substitute(named, closed) {
		if t.Op == logic.OpIte {
			s.labels[t] = s.labels[named[i]]
		}
	}
	for i, t := range e.b.Substitute(s.terms(), closed) {
		s.hyps[i].term = t
	}
	return s
}

func (e *explainer) situationOf(a Argument) situation {
	var hyps []hypothesis
	for i, p := range a.Premises {
		t := e.copy(p.Claim)
		if p.Guard != nil {
			t = e.b.Implies(e.copy(p.Guard), t)
		}
		hyps = append(hyps, hypothesis{t, i})
	}
	if a.Failure != nil {
		hyps = append(hyps, hypothesis{e.copy(a.Failure), fromFailure})
	}
	return situation{b: e.b, labels: e.labels}.with(hyps...)
}

// state lists the premises: facts as assumptions, and the branches taken as a first step.
func (e *explainer) state(a Argument, t *telling) {
	var taken []*logic.Term
	for _, p := range a.Premises {
		if p.Cite == nil {
			taken = append(taken, e.copy(p.Claim))
			continue
		}
		claim, when := e.copy(p.Claim), ""
		if p.Guard != nil && !p.Guard.IsTrue() && !onTheWay(p.Guard, a) {
			when = " when " + clipped(e.labels.printer().term(e.copy(p.Guard), ofChoice))
		}
		text := clipped(e.labels.printer().term(claim, ofChoice))
		if cited := p.Cite(text+when, e.labels.brief(claim) != ""); !slices.ContainsFunc(e.Assumptions, cited.Equal) {
			e.Assumptions = append(e.Assumptions, cited)
		}
	}
	if len(taken) > 0 {
		t.say(0, "To get here, "+clipped(e.labels.printer().term(e.b.And(taken...), ofChoice)))
	}
}

// onTheWay reports whether guard says only that branches were taken which lead to a's claim.
func onTheWay(guard *logic.Term, a Argument) bool {
	if slices.ContainsFunc(a.Premises, func(p Premise) bool { return p.Cite == nil && p.Claim == guard }) {
		return true
	}
	return guard.Op == logic.OpAnd && !slices.ContainsFunc(guard.Args, func(part *logic.Term) bool { return !onTheWay(part, a) })
}

// conclude adds to t the fullest account of root that is short enough.
func (e *explainer) conclude(root *node, t *telling) []Line {
	if root.proof == nil {
		t.say(0, "That is impossible")
		return t.lines
	}
	room := maxSplits
	e.split(root, &room)
	for _, outline := range []bool{false, true} {
		account, limit := &telling{length: e.length, outline: outline}, e.length.lines
		if outline {
			limit = maxOutline
		}
		account.body(root, 0)
		tooWide := func(l Line) bool { return utf8.RuneCountInString(l.Text) > e.length.width }
		if len(account.lines) <= limit && (outline || account.omitted == 0) && !slices.ContainsFunc(account.lines, tooWide) {
			e.Omitted += account.omitted
			return append(t.lines, account.lines...)
		}
	}
	root.then, t.outline = nil, true
	t.ending(root, 0)
	e.Omitted += t.omitted
	return t.lines
}

func clipped(text string) string {
	if runes := []rune(text); len(runes) > maxWidth {
		return string(runes[:maxWidth]) + "…"
	}
	return text
}

// brief writes t if that is short and spells out no choice, and is otherwise empty.
func (l labels) brief(t *logic.Term) string {
	p := l.printer()
	if text := p.term(t, ofChoice); p.room >= 0 && len(text) <= maxBrief && l.namelessChoice(t) == nil {
		return text
	}
	return ""
}

// supposition writes an inequality as the eliminations will, and any other condition as it is.
func (p *printer) supposition(t *logic.Term) string {
	denied := t.Op == logic.OpNot
	atom := t
	if denied {
		atom = t.Args[0]
	}
	if atom.Op != logic.OpNonNeg {
		return p.term(t, ofChoice)
	}
	parts, k := p.summands(atom.Args[0])
	if denied {
		for i := range parts {
			parts[i].coef = parts[i].coef.Neg()
		}
		k = k.Add(one).Neg()
	}
	return atLeastZero(parts, k)
}
