package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

func (x *executor) here() Point { return Point{len(x.vc.Facts), x.path} }

// reached is the present point, or nil if no run gets here.
func (x *executor) reached() *Point {
	if x.dead {
		return nil
	}
	point := x.here()
	return &point
}

// add records a fact about the runs that get here.
func (x *executor) add(fact Fact) {
	if x.dead || fact.Claim.IsTrue() {
		return
	}
	fact.Guard = x.path.Term(x.b)
	*x.facts = append(*x.facts, fact)
}

func (x *executor) assume(claim *logic.Term) { x.add(Fact{Claim: claim}) }

func (x *executor) assumeLazily(claim *logic.Term) { x.add(Fact{Claim: claim, Lazy: true}) }

func (x *executor) assumeValue(e core.Expr) {
	if holds := x.eval(e); !x.dead {
		x.assume(holds.(*logic.Term))
	}
}

// group reserves this moment for facts that are worked out later.
func (x *executor) group() *Group {
	group := &Group{}
	*x.facts = append(*x.facts, Fact{Group: group})
	return group
}

// onTheSide runs code whose facts go to group and whose goals go nowhere.
func (x *executor) onTheSide(group *Group, code func()) {
	facts, offRecord := x.facts, x.offRecord
	x.facts, x.offRecord = &group.Facts, true
	code()
	x.facts, x.offRecord = facts, offRecord
}

// quietly runs code that is known to get through, or whose failure is looked for elsewhere.
func (x *executor) quietly(code func()) {
	f := x.frame
	quiet, offRecord := f.quiet, x.offRecord
	f.quiet, x.offRecord = true, true
	code()
	f.quiet, x.offRecord = quiet, offRecord
}

// placeOf is the obligation that a failure at site counts against.
func (x *executor) placeOf(site *core.Site) core.Place {
	if x.frame.parent != nil {
		return core.Place{Call: x.frame.root}
	}
	return core.Place{Site: site}
}

func (x *executor) watching() bool { return !x.dead && !x.frame.quiet && !x.offRecord }

// check records that a run fails at site unless ok, and goes on with those that don't.
// Library code has no site, and ensures ok itself.
func (x *executor) check(ok *logic.Term, site *core.Site) {
	if site == nil {
		x.assumeLazily(ok)
		return
	}
	if x.watching() {
		x.goal(Goal{Bad: x.b.Not(ok), Place: x.placeOf(site), Span: site.Span})
	}
	x.passed(ok, site)
}

// passed goes on with the runs on which ok held at site.
func (x *executor) passed(ok *logic.Term, site *core.Site) {
	// A callee's ensures or a loop's invariant may be all that is known of a value.
	informs := site.Kind == core.SiteInvariant || site.Kind == core.SiteEnsures && x.frame.parent != nil
	x.add(Fact{Claim: ok, Source: Source{FromClause, site.Span, x.frame.fn}, Lazy: !informs})
	x.dead = x.dead || ok.IsFalse()
}

func (x *executor) goal(goal Goal) {
	if !goal.Bad.IsFalse() {
		goal.Point = x.here()
		x.vc.Failures = append(x.vc.Failures, goal)
	}
}

// mayFail records that any run that gets here may fail at place, for all the prover can tell.
func (x *executor) mayFail(place core.Place, gap *symbolic.Origin) {
	if x.watching() {
		x.goal(Goal{Bad: x.b.Bool(true), Place: place, Span: gap.Span, Gap: gap})
	}
}

// mayOverflow records that a run earns an overflow warning unless fits.
func (x *executor) mayOverflow(fits *logic.Term, at source.Span) {
	// An overflow in the function's own requires only makes the input invalid.
	if x.dead || x.offRecord || fits.IsTrue() || x.vc.Valid == nil {
		return
	}
	if x.frame.inherited {
		at = x.frame.root.Span
	}
	if at = x.spanOf(at); !at.IsZero() {
		x.vc.Overflows = append(x.vc.Overflows, Goal{Point: x.here(), Bad: x.b.Not(fits), Span: at, Inherited: x.frame.inherited})
	}
}

// mustFit goes on with the runs that don't overflow here.
func (x *executor) mustFit(fits *logic.Term, at source.Span) {
	x.mayOverflow(fits, at)
	x.add(Fact{Claim: fits, Source: Source{Kind: FromNoOverflow, Span: x.spanOf(at)}, Lazy: true})
	x.dead = x.dead || fits.IsFalse()
}

// fresh is an unknown value that a run really holds.
func (x *executor) fresh(t *core.Type, name string, origin *symbolic.Origin) symbolic.Value {
	return x.held(t, x.space.Fresh(t, name, origin))
}

// held notes that a run holds v, which therefore meets its type's refinement.
// Elements and payloads wait until they are read, since they may not exist.
func (x *executor) held(t *core.Type, v symbolic.Value) symbolic.Value {
	if t.Refinement != nil && !x.dead && x.frame.depth < maxCallDepth {
		// A refinement is outside the call graph, so what it calls may not have been verified yet.
		summary := x.summary
		x.summary = func(*core.Func) Summary { return Summary{} }
		x.quietly(func() {
			if holds, _ := x.invoke(&core.Call{}, t.Refinement, nil, []symbolic.Value{v}); !x.dead {
				x.assume(holds.(*logic.Term))
			}
		})
		x.summary = summary
	}
	if t.Kind == core.KindRecord {
		for i, field := range t.Fields {
			x.held(field.Type, v.(symbolic.Record)[i])
		}
	}
	return v
}
