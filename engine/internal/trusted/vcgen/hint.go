package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A hint changes no run, so nothing follows from having got past one. It is evaluated over
// unbounded integers, and all that it gives rests on a premise: that each of its own checks is proved.

// premiseAt makes the premise of a hint that starts here. It is nil if nothing could establish one.
func (x *executor) premiseAt(at source.Span) *Premise {
	if x.dead || x.formula || x.offRecord && !x.frame.safe {
		return nil
	}
	return x.resting(at, x.premise, x.frame.premise)
}

// resting makes a premise that rests on those that aren't nil.
func (x *executor) resting(at source.Span, on ...*Premise) *Premise {
	p := &Premise{Span: at, Rests: slices.DeleteFunc(on, func(p *Premise) bool { return p == nil })}
	x.vc.Premises = append(x.vc.Premises, p)
	return p
}

// newPremise is premiseAt for a clause, and nil for one that is code.
func (x *executor) newPremise(clause *core.Clause) *Premise {
	if !clause.Hint {
		return nil
	}
	return x.premiseAt(clause.Site.Span)
}

// hint runs code under p, and goes on with all the runs that came.
func (x *executor) hint(p *Premise, code func()) {
	path := x.path
	x.in(func(m *mode) { m.unbounded, m.premise = true, p }, func() {
		code()
		through := x.b.Bool(false)
		if !x.dead {
			through = x.since(path)
		}
		x.path, x.dead = path, false
		x.assume(through)
	})
}

// doubt withholds all that the hint being run would give, unless no run gets here.
func (x *executor) doubt() {
	if x.premise != nil && !x.dead && !x.formula {
		x.premise.Goals = append(x.premise.Goals, Question{x.here(), x.b.Bool(true)})
	}
}

func (x *executor) hintStatement(s *core.Hint) {
	ghosts := slices.DeleteFunc(flow.Assigned(s), func(v *core.Var) bool { return !v.Ghost })
	p := x.premiseAt(source.Span{})
	if p == nil {
		for _, v := range ghosts {
			x.set(v, x.arbitrary(v.Type, v.Name, x.now("", source.Span{}), false))
		}
		return
	}
	heaps := x.heaps
	x.hint(p, func() { x.run(s.Body) })
	if !slices.ContainsFunc(slices.Concat(ghosts, flow.Read(s)), func(v *core.Var) bool { return v.Ghost && v.Type.Contains(isShared) }) {
		x.heaps = heaps
	}
}

// specify runs the code of a clause: under p if it is a hint, and not at all if it is a hint with no premise.
func (x *executor) specify(clause *core.Clause, p *Premise, then func(holds term)) {
	evaluate := func() {
		if holds := x.eval(clause.Expr); !x.dead {
			then(holds)
		}
	}
	switch {
	case x.dead:
	case !clause.Hint:
		evaluate()
	case p != nil:
		heaps := x.heaps
		x.hint(p, evaluate)
		x.heaps = heaps
	}
}

// condition is the value of a clause, wherever its evaluation gets through.
func (x *executor) condition(clause *core.Clause, p *Premise) term {
	value := x.b.Bool(true)
	x.specify(clause, p, func(holds term) { value = holds })
	return value
}

// clause checks a clause.
func (x *executor) clause(clause *core.Clause, p *Premise) {
	x.specify(clause, p, func(holds term) { x.check(holds, clause.Site) })
}

func (x *executor) clauses(clauses []*core.Clause) {
	for _, clause := range clauses {
		x.clause(clause, x.newPremise(clause))
	}
}

// old evaluates an expression in the state on entry.
func (x *executor) old(s *core.Old) {
	f, heaps := x.frame, x.heaps
	params := slices.Concat(f.fn.Params, f.fn.Captures)
	present := make([]term, len(params))
	for i, param := range params {
		present[i], f.vars[param.Index] = f.vars[param.Index], f.entry[i]
	}
	x.heaps = f.entryHeaps
	value := x.eval(s.Expr)
	for i, param := range params {
		f.vars[param.Index] = present[i]
	}
	x.heaps = heaps
	x.set(s.Dst, value)
}

// use assumes a total lemma's claim at some arguments. A lemma that is total only by
// the induction hypothesis is as good as called here, so its measure has to fall.
func (x *executor) use(s *core.Use) {
	known := x.summary(s.Func)
	if !x.recording() || known.Total == Machine {
		return
	}
	var args, keys []term
	var requires, ensures term
	path := x.path
	x.in(func(m *mode) { m.formula, m.unbounded = true, true }, func() {
		x.aside(x.b.Bool(true), func() {
			if x.run(s.Code); !x.dead {
				args = x.values(s.Args)
				keys = x.keys(s.Func, args)
				requires, ensures = x.claim(s.Func, args, known.Total)
				// Nothing checks the arguments, and they mean nothing where they would fail.
				requires = x.b.And(x.since(path), requires)
			}
		})
	})
	if requires == nil || !x.validArguments(s.Func, args) {
		return
	}
	p := x.resting(s.Span, x.premise)
	x.hint(p, func() {
		x.aside(requires, func() {
			if known.Assumed {
				p.Callee = s.Func
				x.vc.Unseen = append(x.vc.Unseen, Call{Point: x.here(), Func: s.Func, Keys: keys, Span: x.outerSpan(s.Span), Valid: true})
			}
			x.add(Fact{Claim: ensures, Source: Source{FromUse, s.Span, s.Func}})
		})
	})
}

// outerSpan is where code at the given span is, as seen from the function being verified.
func (x *executor) outerSpan(at source.Span) source.Span {
	if x.frame.parent != nil {
		return x.frame.root.Span
	}
	return at
}
