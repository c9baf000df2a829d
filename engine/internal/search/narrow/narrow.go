// Package narrow looks for structured inputs that meet a condition on recursive functions, by running those on inputs with holes in them.
//
// It follows Cruanes's SMBC ("Satisfiability modulo bounded checking"). Evaluation is lazy, so a hole is filled only when
// the condition is blocked on it, and any false part of a conjunction decides it, even while the others are blocked. Each
// value carries the choices that it rests on, and a failure undoes the last of those (Prosser's conflict-directed
// backjumping). The depth of the inputs grows from round to round.
//
// Its numbers are unbounded and its calls lazy, which a program's are not. So it only proposes inputs, for the machine to run.
package narrow

import (
	"iter"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

type term = *logic.Term

// Inputs yields arguments for the function of vc that may lead a run to q, for about the given steps. It tells pay of its work as it goes.
// It yields none unless the arguments hold a list or a tree, and q depends on them alone.
func Inputs(vc *vcgen.VC, q vcgen.Question, steps int, pay func(steps int)) iter.Seq[fuzz.Input] {
	return func(yield func(fuzz.Input) bool) {
		s := &search{machine: machine{g: vc.Generator, routines: map[*logic.Symbol]*routine{}}, vc: vc, limit: steps, pay: pay}
		if !s.pose(q) {
			return
		}
		defer s.settleUp()
		const deepest = 48
		for s.depth, s.cut = 1, true; s.depth <= deepest && s.cut && s.steps < s.limit; s.depth += 1 + s.depth/4 {
			s.cut = false
			if !s.round(yield) {
				return
			}
		}
	}
}

type search struct {
	machine
	vc       *vcgen.VC
	unknowns []term
	inputs   []*node // for each of those
	goal     *node

	decisions []decision // the one at index i has level i+1
	depth     int        // of this round
	cut       bool       // whether the depth has ruled out a choice

	limit, paid int
	pay         func(steps int)
}

// A decision fills a hole.
type decision struct {
	hole    *hole
	choice  int
	against levels // the earlier decisions that ruled out its earlier choices
}

// pose sets the goal, and reports whether it is one for narrowing.
func (s *search) pose(q vcgen.Question) bool {
	conds := q.Path.Conds(nil)
	for i := range s.vc.Facts[:q.Facts] {
		if fact := &s.vc.Facts[i]; fact.Source.Kind == vcgen.FromRequires {
			conds = append(conds, fact.Term(s.g.Builder))
		}
	}
	goal, structured := s.g.Builder.And(append(conds, q.Bad)...), false
	logic.Walk(s.vc.Params, func(t term) {
		if t.IsUnknown() {
			s.unknowns, s.inputs = append(s.unknowns, t), append(s.inputs, &newHole(t.Sort, 0).node)
			structured = structured || t.Sort.Kind == logic.KindData || t.Sort.Kind == logic.KindSeq && !t.Sort.Text
		}
	})
	isForeign := func(t term) bool {
		return t.Op == logic.OpForall || t.Sort == logic.Ref || t.Op == logic.OpApp && t.Symbol.Born > 0 && !slices.Contains(s.unknowns, t)
	}
	if !structured || logic.Any(goal, isForeign) {
		return false
	}
	r := s.compile(s.unknowns, goal, nil)
	s.goal = s.enter(r, s.inputs).at(r.result)
	return true
}

// round tries all inputs within the present depth. It reports whether to go on to the next.
func (s *search) round(yield func(fuzz.Input) bool) bool {
	const payEvery = 50_000
	for s.steps < s.limit {
		if s.steps-s.paid > payEvery {
			s.settleUp()
		}
		s.force(s.goal)
		conflict := upTo(len(s.decisions))
		switch goal := s.goal; {
		case goal.state == known && goal.number == 0:
			conflict = goal.why
		case goal.state == known:
			if input, ok := s.input(); ok && !yield(input) {
				return false
			}
		case goal.blocker != nil && len(s.decisions) < maxLevel:
			if s.decide(decision{hole: goal.blocker}) {
				continue
			}

		}
		if !s.backjump(conflict) {
			s.undo(0)
			return true
		}
	}
	return false
}

func (s *search) settleUp() {
	s.pay(s.steps - s.paid)
	s.paid = s.steps
}

// decide makes the first choice, from that of d on, that the depth allows. It reports whether there is one.
func (s *search) decide(d decision) bool {
	for ; ; d.choice++ {
		v, fit := d.hole.option(d.choice, s.depth)
		if s.cut = s.cut || fit == tooDeep || fit == pastDepth; fit == pastDepth || fit == pastLast {
			return false
		}
		if fit == fits {
			s.decisions = append(s.decisions, d)
			s.fill(d.hole, v, len(s.decisions))
			return true
		}
	}
}

// backjump changes the last decision of those that can't all stand. It is false if no choice is left.
func (s *search) backjump(conflict levels) bool {
	for level := conflict.last(); level > 0; level = conflict.last() {
		d := s.decisions[level-1]
		conflict.remove(level)
		d.against.include(&conflict)
		d.choice++
		if s.undo(level - 1); s.decide(d) {
			return true
		}
		conflict = d.against
	}
	return false
}

// undo leaves so many decisions.
func (s *search) undo(level int) {
	for ; len(s.decisions) > level; s.decisions = s.decisions[:len(s.decisions)-1] {
		s.empty(s.decisions[len(s.decisions)-1].hole)
	}
}

// input is the present one, with the simplest value in each hole that is left.
func (s *search) input() (input fuzz.Input, ok bool) {
	const cost = 20_000 // of the run that follows
	s.steps += cost
	m, with := model.New(nil), map[term]term{}
	for i, unknown := range s.unknowns {
		with[unknown] = s.inputs[i].blocker.spell(s.g, m)
	}
	reader := prove.NewReader(s.vc, m)
	for i, param := range s.g.Builder.Substitute(s.vc.Params, with) {
		arg, ok := reader.Read(s.vc.Func.Params[i].Type, param)
		if !ok {
			return input, false
		}
		input.Args = append(input.Args, arg)
	}
	return input, true
}
