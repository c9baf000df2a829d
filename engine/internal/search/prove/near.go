package prove

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// In a long function, most claims follow from what was checked just before, and from the invariants
// of the loops that they speak of. Asking about that slice alone keeps the cost of each question
// from growing with the function.
const (
	longFunction = 96 // facts
	nearSteps    = 20_000
	firstConds   = 4 // the branches at the top of a function, which often serve as a requires
)

// reaches are how many of the latest facts and branches a slice has, in the order tried.
var reaches = []int{6, 32}

// isFar reports whether q is far enough into a function for slices to be worth trying.
func (q *Question) isFar() bool {
	return (q.at.Facts > longFunction || q.c.Shortsighted) && q.c.Plan.Turns == 0 && !q.farReaching
}

// askNearby is Ask with slices of the function. A refutation stands, but a model may break what was left out.
func (q *Question) askNearby(conds []term) (answer Answer) {
	c, conds, tried := q.c, slices.Concat(q.given, conds), reaches
	if c.Shortsighted {
		tried = reaches[len(reaches)-1:]
	}
	for _, reach := range tried {
		s := c.sliceAt(q.at, reach, conds)
		if answer = s.ask(conds, nearSteps*max(1, len(s.loops))); answer.Refuted() {
			break
		}
	}
	return answer
}

// askAsNextStep is for a claim that needs the whole history. It splits the latest branch, knowing only
// the latest checks. That takes steps in proportion to the history, so it waits until sessions take more.
func (q *Question) askAsNextStep(conds []term) Answer {
	const stepsPerFact = 500
	c, steps := q.c, stepsPerFact*q.at.Facts
	if c.far.steps <= steps*c.far.questions {
		return Answer{}
	}
	conds = slices.Concat(q.given, conds)
	s := c.sliceAt(q.at, reaches[0], conds)
	s.horizon, s.LatestFirst = 0, true
	return s.ask(conds, steps)
}

func (s *slice) ask(conds []term, steps int) Answer {
	result := s.Solve(slices.Concat(s.summaries, s.given, conds), min(s.c.Budget, steps))
	s.c.Charge(result.Steps + 2*s.reach)
	return Answer{Model: result.Model, result: result}
}

// A slice is a solver that has been given what bears most on one question.
type slice struct {
	*session
	c         *Conditions
	reach     int
	horizon   int           // the terms before this ID that would bring in their whole history are left as unknowns
	loops     []*vcgen.Loop // those that the question speaks of, in order
	given     []term        // of the path
	summaries []term        // conjunctions of the path, which are given but not looked into
}

func (c *Conditions) sliceAt(at vcgen.Point, reach int, conds []term) *slice {
	s, from := &slice{session: c.newSession(true), c: c, reach: reach}, max(0, at.Facts-reach)
	c.EachFact(max(0, from-reach/2), from, func(fact *vcgen.Fact) {
		if fact.Source.Kind != vcgen.FromInference {
			s.horizon = max(s.horizon, fact.Claim.ID)
		}
	})
	s.Opaque, s.theory.Effort = s.isOpaque, c.Effort
	s.Assert(c.Theorems...)
	s.findLoops(at.Path, conds)
	s.takePath(at.Path, reach)

	done := 0
	take := func(from, to int) {
		c.EachFact(max(from, done), min(to, at.Facts), s.takeFact)
		done = max(done, to)
	}
	if c.Valid != nil {
		take(c.Valid.Facts-reaches[len(reaches)-1], c.Valid.Facts)
	}
	for _, loop := range s.loops {
		if loop.Entry.Facts < from {
			take(loop.Entry.Facts, min(from, loop.Entry.Facts+reach/2))
		}
	}
	take(from, at.Facts)
	return s
}

func (s *slice) isOpaque(t term) bool {
	switch {
	case t.Op == logic.OpAnd:
		return slices.Contains(s.summaries, t)
	case t.ID >= s.horizon || !t.IsInt():
		return false
	case t.Op == logic.OpApp:
		return slices.ContainsFunc(t.Args, func(arg term) bool { return arg.IsInt() && len(arg.Args) > 0 })
	}
	return t.Op == logic.OpIte || t.IsWide()
}

// loopOf is the loop whose state is the youngest unknown in t, or nil.
func (c *Conditions) loopOf(t term) *vcgen.Loop {
	i, found := slices.BinarySearchFunc(c.Loops, t.Born(), func(loop *vcgen.Loop, born int32) int { return int(loop.Born - born) })
	if !found {
		return nil
	}
	return c.Loops[i]
}

// findLoops lists the loops whose state is in conds, in the last branch, or in the branches of the youngest of those.
func (s *slice) findLoops(path *vcgen.Path, conds []term) {
	if len(s.c.Loops) == 0 {
		return
	}
	var seen logic.Table[bool]
	visit := func(pending ...term) {
		for pending = slices.Clone(pending); len(pending) > 0; pending = pending[1:] {
			if t := pending[0]; t.Born() >= s.c.Loops[0].Born && !*seen.At(t) && !s.isOpaque(t) {
				*seen.At(t), pending = true, append(pending, t.Args...)
				if loop := s.c.loopOf(t); loop != nil && !slices.Contains(s.loops, loop) {
					s.loops = append(s.loops, loop)
				}
			}
		}
		slices.SortFunc(s.loops, func(a, b *vcgen.Loop) int { return int(a.Born - b.Born) })
	}
	if visit(conds...); path != nil {
		visit(path.Cond)
	}
	for ; len(s.loops) > 0 && path != nil && path.Cond.Born() >= s.loops[len(s.loops)-1].Born; path = path.Parent {
		visit(path.Cond)
	}
}

// bears reports whether a fact or a branch is about no loop, or about one that the question speaks of.
func (s *slice) bears(t term) bool {
	loop := s.c.loopOf(t)
	return loop == nil || slices.Contains(s.loops, loop)
}

// takePath gives the first and the latest branches, and those of the slice's loops.
func (s *slice) takePath(path *vcgen.Path, reach int) {
	steps := s.c.route.moveTo(path)
	take := func(from, to int) {
		for _, step := range steps[max(from, 0):min(to, len(steps))] {
			if s.bears(step.Cond) {
				s.supply(step.Cond)
			}
		}
	}
	take(0, firstConds)
	for _, loop := range s.loops {
		take(min(loop.Entry.Path.Len(), len(steps)), loop.Entry.Path.Len()+firstConds)
	}
	take(len(steps)-reach, len(steps))
}

// supply gives as much of a guard as the path implies.
func (s *slice) supply(guard term) {
	switch isCond, isSummary := s.c.route.implies(guard); {
	case slices.Contains(s.given, guard) || slices.Contains(s.summaries, guard):
	case isCond:
		s.given = append(s.given, guard)
	case isSummary && guard.Op == logic.OpAnd:
		s.summaries = append(s.summaries, guard)
	case guard.Op == logic.OpAnd:
		for _, part := range guard.Args {
			s.supply(part)
		}
	}
}

func (s *slice) takeFact(fact *vcgen.Fact) {
	if s.bears(fact.Claim) {
		s.supply(fact.Guard)
		s.take(s.c, fact)
	}
}
