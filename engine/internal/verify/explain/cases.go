package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/search/theory"
	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// A node is one case of an argument. It splits in two, or else ends in a contradiction.
type node struct {
	situation
	condition       *logic.Term // that leads here from the parent
	proof           *proof.Certificate
	then, otherwise *node
	open            bool // it hasn't been refuted, and may be once it is split
}

// refute returns a case for s, cut down to the hypotheses that it needs, or nil if the work runs out.
func (e *explainer) refute(s situation) *node {
	if i := slices.IndexFunc(s.hyps, func(h hypothesis) bool { return h.term.IsFalse() }); i >= 0 {
		s.hyps = s.hyps[i : i+1]
		return &node{situation: s}
	}
	result := e.solve(s, nil)
	// Putting values in may have simplified a law away from the terms that it was about.
	if result.Answer == solver.Sat && s.cited {
		result = e.solve(s, theory.New(s.b, theory.NewRules()))
	}
	if result.Answer != solver.Unsat {
		return nil
	}
	p := &proof.Certificate{}
	last := result.Certify(p)
	if _, err := kernel.Check(s.b, p); err != nil || len(p.Steps[last].Lits) > 0 {
		return nil
	}
	p.Steps = p.Steps[:last+1]
	s.keep(p)
	return &node{situation: s, proof: p}
}

func (e *explainer) solve(s situation, laws solver.Theory) solver.Result {
	if e.budget <= 0 {
		return solver.Result{}
	}
	search := solver.New(s.b)
	search.Theory = laws
	search.Assert(s.terms()...)
	budget := e.budget
	if laws != nil {
		budget = min(budget, e.length.work/20)
	}
	result := search.Solve(nil, budget)
	e.budget -= result.Steps
	return result
}

// split divides n by the program's own conditions, and reports whether that took no more than *room splits.
func (e *explainer) split(n *node, room *int) bool {
	if n.proof == nil {
		return true
	}
	condition := n.question(n.proof)
	if condition == nil {
		return true
	}
	if *room--; *room < 0 {
		return false
	}
	inner := n.situation
	inner.settled = slices.DeleteFunc(slices.Clone(n.settled), func(b binding) bool { return n.namelessChoice(b.value) == nil })
	var sides [2]*node
	for i, side := range []*logic.Term{condition, n.b.Not(condition)} {
		if sides[i] = e.refute(inner.with(hypothesis{side, fromCase})); sides[i] == nil || !e.split(sides[i], room) {
			return false
		}
		sides[i].condition = side
	}
	// A side that the cases around it rule out isn't worth a line.
	for i, side := range sides {
		if other := sides[1-i]; side.immediate() && !slices.ContainsFunc(side.hyps, func(h hypothesis) bool { return h.origin != fromCase }) {
			told := slices.DeleteFunc(slices.Clone(n.settled), func(b binding) bool { return n.namelessChoice(b.value) != nil })
			other.condition, other.settled = n.condition, append(told, other.settled...)
			*n = *other
			return true
		}
	}
	// The side that splits again comes second, so that the cases read as one chain of "else if".
	if n.then, n.otherwise = sides[0], sides[1]; n.then.then != nil && n.otherwise.then == nil {
		n.then, n.otherwise = n.otherwise, n.then
	}
	return true
}

// A telling is the lines for one argument.
type telling struct {
	length  Length
	lines   []Line
	omitted int
	outline bool // whether to leave out the steps inside cases
}

func (t *telling) say(depth int, text string) { t.sayAs("", depth, text) }

func (t *telling) sayAs(role Role, depth int, text string) {
	t.lines = append(t.lines, Line{depth, text, role})
}

// body tells what follows in the case n.
func (t *telling) body(n *node, depth int) {
	if n.then == nil {
		t.ending(n, depth)
		return
	}
	if conditions, leaves := n.alike(nil); t.outline && len(leaves) > 1 {
		t.say(depth, fmt.Sprintf("There are %d cases, by whether %s", len(leaves), strings.Join(conditions, ", and whether ")))
		t.say(depth, "In each, the claim follows by arithmetic")
		for _, leaf := range leaves {
			_, steps := narrate(leaf, t.length)
			t.omitted += steps
		}
		return
	}
	for opening := "If "; ; opening, n = "Else if ", n.otherwise {
		t.branch(opening, n, n.then, depth)
		if n.otherwise.then == nil || n.otherwise.values() != "" {
			t.branch("Else ", n, n.otherwise, depth)
			return
		}
	}
}

// alike adds the conditions that n splits on to a list, and gives its cases if an outline would say the same of each.
func (n *node) alike(conditions []string) ([]string, []*node) {
	if n.then == nil {
		if n.values() != "" || n.verdict() != "" || !n.needsFailure() {
			return nil, nil
		}
		return conditions, []*node{n}
	}
	if condition := n.printer().Part(n.then.condition, true).Words; !slices.Contains(conditions, condition) {
		conditions = append(conditions, condition)
	}
	conditions, first := n.then.alike(conditions)
	conditions, second := n.otherwise.alike(conditions)
	if first == nil || second == nil {
		return nil, nil
	}
	return conditions, append(first, second...)
}

func (t *telling) branch(opening string, parent, n *node, depth int) {
	heading, joint := opening+parent.printer().Part(n.condition, true).Words, ", then "
	if n == parent.otherwise {
		joint = ", so "
	}
	if values := n.values(); values != "" {
		heading, joint = heading+joint+values, ", and "
	}
	if verdict := n.verdict(); verdict != "" {
		t.sayAs(Case, depth, heading+joint+verdict)
		return
	}
	if t.outline && n.then == nil {
		_, steps := narrate(n, t.length)
		t.sayAs(Case, depth, heading+joint+n.outcome())
		t.omitted += steps
		return
	}
	t.sayAs(Case, depth, heading+":")
	t.body(n, depth+1)
}

// outcome ends a case whose steps are left out.
func (n *node) outcome() string {
	if n.needsFailure() {
		return "the claim follows by arithmetic"
	}
	return "arithmetic shows that this can't be"
}

// values says what the choices made on the way into n came to.
func (n *node) values() string {
	var texts []string
	for _, b := range n.settled {
		if n.then == nil || n.namelessChoice(b.value) == nil {
			texts = append(texts, b.name+" is "+n.printer().Term(b.value, phrase.OfOr))
		}
	}
	return strings.Join(texts, " and ")
}

// verdict ends a case that takes no steps, and is empty for any other.
func (n *node) verdict() string {
	if n.then != nil || !n.immediate() {
		return ""
	}
	ground := ""
	for _, h := range n.hyps {
		if h.origin != fromFailure && h.term != n.condition && n.proof != nil {
			ground = n.brief(h.term)
		}
	}
	switch {
	case n.needsFailure() && ground != "":
		return "the claim holds, since " + ground
	case n.needsFailure():
		return "the claim holds"
	case ground != "":
		return "that contradicts " + ground
	}
	return "that contradicts what is given"
}

func (n *node) needsFailure() bool {
	return slices.ContainsFunc(n.hyps, func(h hypothesis) bool { return h.origin == fromFailure })
}

// immediate reports whether n supposes something plainly false, or two things that plainly clash.
func (n *node) immediate() bool {
	return n.proof == nil || len(n.hyps) <= 2 && !slices.ContainsFunc(n.proof.Steps, func(step proof.Step) bool {
		return step.Rule == proof.Product || step.Rule == proof.Congruence || step.Rule == proof.Definition && !step.Term.IsBool()
	})
}

const tooLong = "The rest was checked, but is too long to put in words"

func (t *telling) ending(n *node, depth int) {
	lines, steps := narrate(n, t.length)
	if lines == nil || t.outline {
		t.say(depth, "From there, "+n.outcome())
		t.omitted += steps
		return
	}
	if failure := n.only(fromFailure); n.needsFailure() && n.brief(failure) != "" {
		t.say(depth, "Suppose the claim fails: "+supposition(n.printer(), failure))
	} else if n.needsFailure() {
		t.say(depth, "Suppose the claim fails")
	}
	for _, line := range lines {
		t.say(depth+line.Depth, line.Text)
	}
}
