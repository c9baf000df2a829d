package explain

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A node is one case of an argument. It splits in two, or else ends in a contradiction.
type node struct {
	situation
	condition       *logic.Term // that leads here from the parent
	proof           *proof.Certificate
	then, otherwise *node
}

// refute returns a case for s, cut down to the hypotheses that it needs, or nil if the work runs out.
func (e *explainer) refute(s situation) *node {
	if i := slices.IndexFunc(s.hyps, func(h hypothesis) bool { return h.term.IsFalse() }); i >= 0 {
		s.hyps = s.hyps[i : i+1]
		return &node{situation: s}
	}
	search := solver.New(s.b)
	search.Assert(s.terms()...)
	result := search.Solve(nil, max(0, e.budget))
	e.budget -= result.Steps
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
	inner.settled = slices.DeleteFunc(slices.Clone(n.settled), func(b binding) bool { return n.labels.namelessChoice(b.value) == nil })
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
			told := slices.DeleteFunc(slices.Clone(n.settled), func(b binding) bool { return n.labels.namelessChoice(b.value) != nil })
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

func (t *telling) say(depth int, text string) { t.lines = append(t.lines, Line{depth, text}) }

// body tells what follows in the case n.
func (t *telling) body(n *node, depth int) {
	if n.then == nil {
		t.ending(n, depth)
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

func (t *telling) branch(opening string, parent, n *node, depth int) {
	heading, joint := opening+parent.labels.printer().part(n.condition, true).string, ", then "
	if n == parent.otherwise {
		joint = ", so "
	}
	if values := n.values(); values != "" {
		heading, joint = heading+joint+values, ", and "
	}
	if verdict := n.verdict(); verdict != "" {
		t.say(depth, heading+joint+verdict)
		return
	}
	if t.outline && n.then == nil {
		_, steps := narrate(n.proof, n.labels, t.length)
		t.say(depth, heading+joint+"a failure leads to a contradiction")
		t.omitted += steps
		return
	}
	t.say(depth, heading+":")
	t.body(n, depth+1)
}

// values says what the choices made on the way into n came to.
func (n *node) values() string {
	var texts []string
	for _, b := range n.settled {
		if n.then == nil || n.labels.namelessChoice(b.value) == nil {
			texts = append(texts, b.name+" is "+n.labels.printer().term(b.value, ofOr))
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
			ground = n.labels.brief(h.term)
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

const tooLong = "Eliminating the unknowns ends in a contradiction; the steps are too long to show"

func (t *telling) ending(n *node, depth int) {
	if failure := n.only(fromFailure); n.needsFailure() && n.labels.brief(failure) != "" {
		t.say(depth, "Suppose the claim fails: "+n.labels.printer().supposition(failure))
	} else if n.needsFailure() {
		t.say(depth, "Suppose the claim fails")
	}
	lines, steps := narrate(n.proof, n.labels, t.length)
	if lines == nil || t.outline {
		t.say(depth, tooLong)
		t.omitted += steps
		return
	}
	for _, line := range lines {
		t.say(depth+line.Depth, line.Text)
	}
}
