// Package explain words a proof for a beginner.
//
// The solver's certificate is a graph of clauses, in the order in which its search stumbled on them.
// A reader thinks in the program's own branches. So an explanation starts from just the hypotheses that the
// certificate used, splits on the conditions of the choices that it looked into, and has each case, now
// plain arithmetic, refuted and checked afresh. Nothing here bears on a verdict.
package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

const (
	maxOutline = 12 // lines, once the steps inside cases are left out
	maxBrief   = 120
)

// A Length bounds the lines of an explanation, their width, the terms in each, its cases, and the solver steps that it takes to make.
type Length struct{ lines, width, terms, splits, work int }

var (
	// Short is for reading at a glance.
	Short = Length{24, 240, phrase.MaxTerms, 15, 2_000_000}
	// Full leaves out only what is too large for anyone to read.
	Full = Length{10_000, 10_000, 2_000, 40, 20_000_000}
)

// A Setting is what the arguments for one claim share.
type Setting struct {
	Style  phrase.Style
	Inputs phrase.Names // of the values that the claim is about
	Length Length
	// Spent, if set, counts the solver steps of all the explanations that share it. Once they have had twice
	// the steps of one, the rest are left out. A long function could otherwise take minutes.
	Spent *int
}

// An Argument shows that Failure can't happen where the Premises hold. With no Failure, it shows that they never hold.
type Argument struct {
	Heading  string // tells it from the other arguments for the same claim
	Opening  string // says what induction it goes by, if any
	Premises []Premise
	Laws     []axiom.Instance
	Failure  *logic.Term
}

// A Premise is something known, at least where Guard holds.
type Premise struct {
	Guard, Claim *logic.Term // Guard may be nil
	// Cite words the premise as an assumption, given its text and whether that is easy to read.
	// It is nil for the condition of a branch taken, and gives nothing for what goes without saying.
	Cite func(text string, brief bool) source.Text
	// Name is what a step that uses the premise calls it, such as "the invariant". It may be empty.
	Name string
	// Unsaid marks a branch that isn't worth mentioning.
	Unsaid bool
}

// An Explanation is some arguments in words.
type Explanation struct {
	Assumptions []source.Text
	Steps       []Line
	Omitted     int  // steps left out to keep it short
	Obvious     bool // whether the claim only repeats what is known
}

// Append adds the arguments of another explanation.
func (x *Explanation) Append(more Explanation) {
	x.Obvious = more.Obvious && len(x.Steps) == 0
	for _, assumption := range more.Assumptions {
		if !slices.ContainsFunc(x.Assumptions, assumption.Equal) {
			x.Assumptions = append(x.Assumptions, assumption)
		}
	}
	x.Steps, x.Omitted = append(x.Steps, more.Steps...), x.Omitted+more.Omitted
}

// A Line is one step of an explanation, inside Depth cases.
type Line struct {
	Depth int
	Text  string
	Role  Role
}

// A Role is the part that a line plays, for a picture of the proof. Most have none.
type Role string

// The roles.
const (
	Induction Role = "induction"  // opens a proof by induction
	Goal      Role = "goal"       // says what is left to show
	Case      Role = "case"       // heads a case, or is the whole of a short one
	Inductive Role = "hypothesis" // uses the induction hypothesis
)

// Hypothesis is the Name of a premise that an induction grants.
const Hypothesis = "the induction hypothesis"

type explainer struct {
	*copier
	Explanation
	inputs phrase.Names
	length Length
	budget int
}

// Explain words the arguments for one claim, which have been proved.
func Explain(setting Setting, arguments ...Argument) Explanation {
	const stepsPerTerm = 10
	if setting.Spent != nil && *setting.Spent > 2*setting.Length.work {
		return Explanation{Steps: []Line{{Text: "This was checked too, but the function has too many proofs to put them all in words"}}}
	}
	var terms []*logic.Term
	laws := make([][]law, len(arguments))
	for i, a := range arguments {
		terms, laws[i] = append(terms, a.Failure), lawsOf(setting.Style.Builder, a.Laws)
		for _, p := range a.Premises {
			terms = append(terms, p.Guard, p.Claim)
		}
		for _, l := range laws[i] {
			terms = append(terms, l.terms()...)
		}
	}
	terms = slices.DeleteFunc(terms, func(t *logic.Term) bool { return t == nil })
	length := setting.Length
	e := &explainer{copier: newCopier(setting.Style.Infix(), setting.Inputs, terms), inputs: setting.Inputs, length: length, budget: length.work}
	if setting.Spent != nil {
		defer func() { *setting.Spent += length.work - e.budget + stepsPerTerm*e.b.Work }()
	}
	e.Obvious = true
	for i, a := range arguments {
		if len(e.Steps) >= length.lines && i > 1 {
			e.Omitted += len(arguments) - i
			e.Steps = append(e.Steps, Line{Text: fmt.Sprintf("The other ways to get here (%d) are proved too", len(arguments)-i)})
			break
		}
		depth := 0
		if a.Heading != "" {
			depth, e.Steps = 1, append(e.Steps, Line{Text: a.Heading})
		}
		for _, line := range e.argue(a, laws[i]) {
			e.Steps = append(e.Steps, Line{depth + line.Depth, line.Text, line.Role})
		}
	}
	if len(arguments) == 0 {
		e.Steps = []Line{{Text: "It holds on every path, once the values are filled in"}}
	}
	return e.Explanation
}

func (e *explainer) argue(a Argument, laws []law) []Line {
	t := &telling{length: e.length}
	if e.state(a, t, len(laws) == 0); len(laws) > 0 {
		if e.Obvious = false; a.Opening != "" {
			t.lines = slices.Insert(t.lines, 0, Line{0, a.Opening, Induction})
		}
		e.teach(a, laws, t)
		e.Omitted += t.omitted
		return t.lines
	}
	start := e.premised(a)
	if a.Failure != nil {
		start.hyps = append(start.hyps, hypothesis{e.copy(a.Failure), fromFailure})
	}
	start = e.withoutWraps(start.with())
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
		t.say(0, "Here "+clipped(values, e.length))
	}
	if e.Obvious = e.Obvious && root.immediate(); !root.immediate() || a.Failure == nil {
		return e.conclude(root, t)
	}
	if claim := root.brief(e.b.Not(root.only(fromFailure))); claim != "" && root.proof != nil && root.needsFailure() {
		t.say(0, "The claim comes to "+claim+", which follows at once")
	} else if root.needsFailure() {
		t.say(0, "The claim follows at once")
	} else {
		t.say(0, "No run gets here")
	}
	return t.lines
}

// withoutWraps returns s knowing which numbers fit their types, wherever its premises show that. Such cases would only be noise.
func (e *explainer) withoutWraps(s situation) situation {
	const most = 16
	tried := map[*logic.Term]bool{}
	for range most {
		choice := first(oldestFirst(s.terms()), func(t *logic.Term) bool {
			return t.Op == logic.OpIte && t.Args[0].Closed() && !tried[t.Args[0]] && phrase.Unwrapped(s.b, t.Args[0], nil) != t.Args[0]
		})
		if choice == nil {
			break
		}
		fits := choice.Args[0]
		tried[fits] = true
		if usual := phrase.Unwrapped(s.b, fits, nil); usual.IsFalse() {
			fits = s.b.Not(fits)
		} else if !usual.IsTrue() {
			continue
		}
		wrapping := s
		wrapping.hyps = append(slices.DeleteFunc(slices.Clone(s.hyps), func(h hypothesis) bool { return h.origin == fromFailure }), hypothesis{s.b.Not(fits), fromCase})
		if e.solve(wrapping, nil).Answer == solver.Unsat {
			s = s.with(hypothesis{fits, fromCase})
		}
	}
	return s
}

// withCallsClosed returns s knowing only the range of each call's result, which often spares a tour of the callee's branches.
func (e *explainer) withCallsClosed(s situation) situation {
	closed := map[*logic.Term]*logic.Term{}
	logic.Walk(s.terms(), func(t *logic.Term) {
		if name := s.labels[t]; t.Op == logic.OpIte && t.Closed() && strings.HasSuffix(name, ")") && !strings.HasPrefix(name, "later") {
			sort := t.Sort
			if t.IsInt() {
				sort = &logic.Sort{Range: t.Range()}
			}
			closed[t] = e.b.App(&logic.Symbol{Name: name, Sort: sort})
		}
	})
	return s.substituted(closed)
}

// premised is a's premises, not yet simplified.
func (e *explainer) premised(a Argument) situation {
	s := situation{b: e.b, style: e.style, labels: e.labels, inputs: e.inputs}
	for i, p := range a.Premises {
		t := e.copy(p.Claim)
		if p.Guard != nil {
			t = e.b.Implies(e.copy(p.Guard), t)
		}
		if p.Cite == nil && len(a.Laws) > 0 {
			i = fromCase
		}
		s.hyps = append(s.hyps, hypothesis{t, i})
	}
	return s
}

// state lists the premises: facts as assumptions, and the branches taken as a first step.
// Unless restated is set, a fact is quoted, since the steps will say what it comes to.
func (e *explainer) state(a Argument, t *telling, restated bool) {
	s := e.premised(Argument{})
	write := func(t *logic.Term) string { return clipped(s.printer().Term(t, phrase.OfChoice), e.length) }
	var taken []*logic.Term
	for _, p := range a.Premises {
		if p.Cite == nil {
			if !p.Unsaid {
				taken = append(taken, e.copy(p.Claim))
			}
			continue
		}
		claim, when := e.copy(p.Claim), ""
		if p.Guard != nil && !p.Guard.IsTrue() && !onTheWay(p.Guard, a) {
			when = " when " + write(e.copy(p.Guard))
		}
		cited := p.Cite(write(claim)+when, restated && s.brief(claim) != "")
		if write(claim) != "true" && !cited.IsZero() && !slices.ContainsFunc(e.Assumptions, cited.Equal) {
			e.Assumptions = append(e.Assumptions, cited)
		}
	}
	if len(taken) > 0 {
		t.say(0, "To get here, "+write(e.b.And(taken...)))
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
	room := e.length.splits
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

func clipped(text string, length Length) string {
	if runes := []rune(text); len(runes) > length.width {
		return string(runes[:length.width]) + "…"
	}
	return text
}

// brief writes t if that is short and spells out no choice, and is otherwise empty.
func (s *situation) brief(t *logic.Term) string {
	p := s.printer()
	if text := p.Term(t, phrase.OfChoice); p.Room >= 0 && len(text) <= maxBrief && s.namelessChoice(t) == nil {
		return text
	}
	return ""
}

// supposition writes an inequality as the eliminations will, and any other condition as it is.
func supposition(p *phrase.Printer, t *logic.Term) string {
	denied := t.Op == logic.OpNot
	atom := t
	if denied {
		atom = t.Args[0]
	}
	if atom.Op != logic.OpNonNeg {
		return p.Term(t, phrase.OfChoice)
	}
	parts, k := p.Summands(atom.Args[0])
	if denied {
		for i := range parts {
			parts[i].Coef = parts[i].Coef.Neg()
		}
		k = k.Add(one).Neg()
	}
	return p.AtLeastZero(parts, k)
}
