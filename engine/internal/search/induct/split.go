package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A choice is something to split on: a condition, or a value's constructor.
type choice struct {
	on    term
	call  term // that waits on it, if any
	votes int
}

// openChoice is a split that the goal spells out itself, and that there is no way round. It is nil if there is none.
func (w *waterfall) openChoice(g *goal) term {
	own := g.own()
	parts := w.parts(own...)
	for _, t := range slices.Backward(parts) {
		if t.Op == logic.OpIte || isJunction(t) {
			if t.Op == logic.OpIte {
				t = t.Args[0]
			}
			atom := w.firstAtom(t)
			if subject := subjectOf(atom); subject != nil {
				return subject
			}
			return atom
		}
	}
	for _, t := range parts {
		if (isDestructor(t) || t.Op == logic.OpTag) && wholeOf(t.Args[0]) != nil {
			return wholeOf(t.Args[0])
		}
	}
	for _, t := range own {
		if atom, _ := atomOf(t); atom.Op != logic.OpEq && subjectOf(atom) != nil && isVariable(subjectOf(atom)) {
			return subjectOf(atom)
		}
	}
	return nil
}

// choices lists what the calls in g wait on, the most wanted first.
func (w *waterfall) choices(g *goal) (all []choice) {
	const byCall, byOperator = 4, 1
	w.assume(g.literals, nil)
	vote := func(on, call term, votes int) {
		i := slices.IndexFunc(all, func(c choice) bool { return c.on == on })
		if i < 0 {
			i, all = len(all), append(all, choice{on: on})
		}
		if all[i].votes += votes; all[i].call == nil || call != nil && call == g.focus {
			all[i].call = call
		}
	}
	for _, t := range w.parts(g.own()...) {
		switch t.Op {
		case logic.OpConcat, logic.OpSize, logic.OpLen, logic.OpCount:
			if isVariable(t.Args[0]) {
				vote(t.Args[0], nil, byOperator)
			}
		case logic.OpApp:
			if on := w.awaited(t); on != nil {
				vote(on, t, byCall)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y choice) int { return y.votes - x.votes })
	return all
}

// awaited is the variable or the condition that a call waits on, unless that is the result of another.
func (w *waterfall) awaited(call term) term {
	if !w.isCall(call) {
		return nil
	}
	test := w.blocker(call)
	if test == nil || test == call {
		return nil
	}
	switch subject := subjectOf(test); {
	case subject == nil:
		return test
	case isVariable(subject):
		return subject
	}
	return nil
}

// measuresFor lists what to try induction on: for each split, the measure of the call that waits on it. The size of all the unknowns breaks ties.
func (w *waterfall) measuresFor(root *goal, unknowns []term) (measures [][]term) {
	const most = 3
	b, total := w.b, w.b.Int(0)
	for _, unknown := range unknowns {
		if isRecursive(unknown.Sort) {
			total = b.Add(total, b.Size(unknown))
		}
	}
	add := func(measure ...term) {
		measure = append(slices.Clip(measure), total)
		if len(measures) < most && !slices.ContainsFunc(measures, func(other []term) bool { return slices.Equal(other, measure) }) {
			measures = append(measures, measure)
		}
	}
	for _, c := range w.choices(root) {
		var measure []term
		if c.call != nil {
			d := w.definitions[c.call.Symbol]
			for _, part := range d.measure {
				if part = w.replace(part, d.keys, c.call.Args); part.Op != logic.OpConst {
					measure = append(measure, part)
				}
			}
		}
		switch {
		case len(measure) > 0 && len(w.calls(measure...)) == 0 && (c.on.IsBool() || w.occurs(c.on, measure...)):
			add(measure...)
		case !c.on.IsBool():
			add(b.Size(c.on))
		}
	}
	if len(measures) == 0 {
		add()
	}
	return measures
}

// choose tries each choice in turn.
func (in *induction) choose(g *goal, log *step, choices []choice, nesting int) *step {
	if g.splits >= maxSplits {
		return nil
	}
	deeper := *g
	deeper.splits++
	for _, c := range choices {
		if plan := in.split(&deeper, log, c, nesting); plan != nil {
			return plan
		}
	}
	return nil
}

// split refutes each case of g, and completes log.
func (in *induction) split(g *goal, log *step, c choice, nesting int) *step {
	b := in.b
	var cases []branch
	if c.on.IsBool() {
		for _, cond := range []term{c.on, b.Not(c.on)} {
			plan := in.refute(g.with(cond), nesting)
			if plan == nil {
				return nil
			}
			cases = append(cases, branch{step: plan})
		}
	}
	for _, shape := range in.shapes(c.on, g.taken) {
		child := g.with(b.Eq(c.on, shape.made))
		child.taken = slices.Concat(g.taken, shape.variables)
		if c.call != nil {
			child.focus = in.replace(c.call, []term{c.on}, []term{shape.made})
		}
		if shape.step = in.refute(child, nesting); shape.step == nil {
			return nil
		}
		cases = append(cases, shape.branch)
	}
	log.cases = cases
	return log
}

// A shape is a constructor, holding new variables.
type shape struct {
	made term
	branch
}

func (w *waterfall) shapes(t term, taken []term) (all []shape) {
	b := w.b
	standFor := func(parts ...term) (variables []term) {
		for _, part := range parts {
			variables = append(variables, w.fresh(part.Sort, slices.Concat(taken, variables)))
		}
		return variables
	}
	if t.Sort.Kind == logic.KindSeq {
		parts := []term{b.Element(t, b.Int(0)), b.Tail(t)}
		v := standFor(b.Default(t.Sort.Elem), t)
		return []shape{
			{b.List(t.Sort), branch{law: new(axiom.Of(axiom.Empty, t))}},
			{b.Cons(v[0], v[1]), branch{law: new(axiom.Of(axiom.NonEmpty, t)), variables: v, parts: parts}},
		}
	}
	for _, constructor := range t.Sort.Constructors {
		var parts []term
		for _, field := range constructor.Fields {
			parts = append(parts, b.Payload(t, field))
		}
		v := standFor(parts...)
		all = append(all, shape{b.Construct(constructor, v...), branch{law: new(axiom.Of(axiom.Constructor, t, b.Int(int64(constructor.Index)))), variables: v, parts: parts}})
	}
	return all
}
