package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A probe is a place in the bytecode where a step is taken.
type probe struct {
	kind     StepKind
	variable *core.Var      // of an assignment
	span     source.Span    // if it isn't the statement's
	sides    [2]source.Span // of a comparison
}

// A watch is what the compiler needs to know of a function to place its probes.
type watch struct {
	conditions []source.Span // those whose comparisons a trace keeps
	guards     map[*core.If]bool
	counts     map[core.Stmt]source.Span // the statements that step a loop's counter, with its header
	producers  map[*core.Var]source.Span
	hasArrays  bool
	// quantifiers counts those around the code being compiled. Their turns are no steps.
	quantifiers int
}

func (c *compiler) tracing() bool { return c.mode&tracing != 0 }

func (c *compiler) watchConditions() {
	if !c.tracing() {
		return
	}
	w := watch{
		guards: map[*core.If]bool{}, counts: map[core.Stmt]source.Span{}, producers: producers(c.source),
		hasArrays: slices.ContainsFunc(c.source.Vars, isNamedArray),
	}
	clauses := slices.Concat(c.source.Requires, c.source.Ensures)
	measures := []*core.Measure{c.source.Measure}
	c.source.Walk(func(s core.Stmt) {
		switch s := s.(type) {
		case *core.Check:
			if w.conditions = append(w.conditions, s.Site.Span); isContract(s.Site.Kind) {
				c.specifications = append(c.specifications, s.Site.Span)
			}
		case *core.If:
			// A match arm's guard is tested last under its pattern, and has the same span.
			if guard, ok := lastOf(s.Then).(*core.If); ok && guard.Span == s.Span {
				w.guards[guard] = true
			}
		case *core.Loop:
			clauses, measures = append(clauses, s.Invariants...), append(measures, s.Measure)
			if count, ok := lastOf(s.Body).(*core.Assign); ok && count.Span.IsZero() {
				w.counts[count] = s.Span
			}
		}
	})
	for _, clause := range clauses {
		w.conditions, c.specifications = append(w.conditions, clause.Site.Span), append(c.specifications, clause.Site.Span)
	}
	for _, measure := range measures {
		if measure != nil {
			c.specifications = append(c.specifications, measure.Site.Span)
		}
	}
	c.watched = w
}

func lastOf(code []core.Stmt) core.Stmt {
	if len(code) == 0 {
		return nil
	}
	return code[len(code)-1]
}

func isNamedArray(v *core.Var) bool { return v.Name != "" && v.Type.Kind == core.KindArray }

// producers finds the expression that each temporary holds, where there is just one.
func producers(f *core.Func) map[*core.Var]source.Span {
	spans := map[*core.Var]source.Span{}
	note := func(v *core.Var, span source.Span) {
		if _, again := spans[v]; again || v.Name != "" {
			span = source.Span{}
		}
		spans[v] = span
	}
	f.Walk(func(s core.Stmt) {
		switch s := s.(type) {
		case *core.Assign:
			note(s.Dst, s.Span)
		case *core.Call:
			note(s.Dst, s.Span)
		case *core.Apply:
			note(s.Dst, s.Span)
		}
	})
	return spans
}

func (c *compiler) probe(p probe) {
	if c.tracing() {
		c.emit(opTrace, 0, int32(len(c.probes)), 0)
		c.probes = append(c.probes, p)
	}
}

func (c *compiler) probeBranch(s *core.If) {
	if c.watched.guards[s] {
		c.probe(probe{kind: StepGuard})
	} else {
		c.probe(probe{kind: StepBranch})
	}
}

// probeAssigned follows a statement that has written to vars.
func (c *compiler) probeAssigned(vars ...*core.Var) {
	for _, v := range vars {
		if v.Name != "" && v.Type.Kind != core.KindUnit && c.watched.quantifiers == 0 {
			c.probe(probe{kind: StepAssign, variable: v, span: c.watched.counts[c.at.stmt]})
		}
	}
	switch s := c.at.stmt.(type) {
	case *core.Assign:
		if c.isWatched(s) {
			c.probe(probe{kind: stepCompared})
		} else if c.endsArm(s) {
			c.probe(probe{kind: StepArm, variable: s.Dst})
		}
	case *core.Store, *core.Call:
		if c.watched.hasArrays {
			c.probe(probe{kind: stepArrays})
		}
	}
}

// endsArm reports whether s gives an `if` or a `match` the value of one of its arms.
func (c *compiler) endsArm(s *core.Assign) bool {
	return s.Op == core.OpMove && s.Dst.Name == "" && s.Dst != c.source.Result && s.Dst.Type.Kind != core.KindUnit &&
		!s.Span.IsZero() && c.writes[s.Dst.Index] > 1
}

func within(inner, outer source.Span) bool {
	return !inner.IsZero() && outer.Start <= inner.Start && inner.End <= outer.End
}

// isWatched reports whether s is a comparison inside a watched condition.
func (c *compiler) isWatched(s *core.Assign) bool {
	return core.OpEq <= s.Op && s.Op <= core.OpLe &&
		slices.ContainsFunc(c.watched.conditions, func(span source.Span) bool { return within(s.Span, span) })
}

// probeOperands precedes an operation.
func (c *compiler) probeOperands(s *core.Assign) {
	if s.Op == core.OpIndex && !s.Args[0].TypeOf().Cell {
		c.probe(probe{kind: stepReaching})
	}
	if !c.isWatched(s) {
		return
	}
	p := probe{kind: stepComparison}
	for i, x := range s.Args {
		if v, ok := x.(*core.Var); ok {
			p.sides[i] = c.watched.producers[v]
		}
	}
	c.probe(p)
}
