package vcgen

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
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
	if x.dead || x.formula || fact.Claim.IsTrue() {
		return
	}
	fact.Guard, fact.Premise = x.path.Term(x.b), x.premise
	x.vc.Facts = append(x.vc.Facts, fact)
}

func (x *executor) assume(claim term) { x.add(Fact{Claim: claim}) }

func (x *executor) assumeLazily(claim term) { x.add(Fact{Claim: claim, Lazy: true}) }

// reserve keeps the next place among the facts for what the search may guess, and is the point before it.
func (x *executor) reserve() Point {
	at, yes := x.here(), x.b.Bool(true)
	x.vc.Facts = append(x.vc.Facts, Fact{Guard: yes, Claim: yes, Lazy: true})
	return at
}

// in runs code in another mode.
func (x *executor) in(change func(*mode), code func()) {
	outer := x.mode
	change(&x.mode)
	code()
	x.mode = outer
}

// offTheRecord runs code that is known to get through, or whose failure is looked for elsewhere.
func (x *executor) offTheRecord(code func()) { x.in(func(m *mode) { m.offRecord = true }, code) }

// recording reports whether what happens here is a step of the run.
func (x *executor) recording() bool { return !x.dead && !x.offRecord && !x.formula }

// watching reports whether a failure here has to be ruled out.
func (x *executor) watching() bool { return x.recording() && !x.frame.safe }

// placeOf is the obligation that a failure at site counts against.
func (x *executor) placeOf(site *core.Site) core.Place {
	if x.frame.parent != nil {
		return core.Place{Call: x.frame.root}
	}
	return core.Place{Site: site}
}

// check records that a run fails at site unless ok, and goes on with those that don't.
// Library code has no site, and ensures ok itself.
func (x *executor) check(ok term, site *core.Site) {
	if site == nil {
		x.assumeLazily(x.b.Implies(x.fitsSoFar, ok))
		return
	}
	if x.watching() {
		x.goal(x.b.Not(ok), Goal{Place: x.placeOf(site), Span: site.Span})
	}
	if x.formula {
		x.path = x.path.and(ok)
	}
	x.passed(ok, site)
}

// passed goes on with the runs on which ok held at site.
func (x *executor) passed(ok term, site *core.Site) {
	// A callee's ensures or a loop's invariant may be all that is known of a value, and a hint is written to be used.
	informs := site.Kind == core.SiteInvariant || site.Kind == core.SiteEnsures && x.frame.parent != nil || site.Kind == core.SiteAssert && x.premise != nil
	x.add(Fact{Claim: ok, Source: Source{FromClause, site.Span, x.frame.fn}, Lazy: !informs})
	x.dead = x.dead || ok.IsFalse()
}

// goal records that a run fails here if bad holds. Inside a hint, the hint's premise needs that ruled out.
func (x *executor) goal(bad term, goal Goal) {
	if bad.IsFalse() && goal.Premise == nil {
		return
	}
	goal.Question = Question{x.here(), bad}
	x.vc.Failures = append(x.vc.Failures, goal)
	if x.premise != nil && !bad.IsFalse() {
		x.premise.Goals = append(x.premise.Goals, goal.Question)
	}
}

// mayFail records that any run that gets here may fail at place, for all the prover can tell.
func (x *executor) mayFail(place core.Place, gap *Origin) {
	if x.watching() {
		x.goal(x.b.Bool(true), Goal{Place: place, Span: gap.Span, Gap: gap})
	}
}

// mayOverflow records that a run earns an overflow warning unless fits.
func (x *executor) mayOverflow(fits term, at source.Span, gap *Origin) {
	// An overflow in the function's own requires only makes the input invalid.
	if !x.recording() || x.unbounded || fits.IsTrue() || x.vc.Valid == nil {
		return
	}
	inherited := x.frame.inherited && gap == nil
	if inherited {
		at = x.frame.root.Span
	}
	if at = x.spanOf(at); !at.IsZero() {
		x.vc.Overflows = append(x.vc.Overflows, Goal{Question: Question{x.here(), x.b.Not(fits)}, Span: at, Gap: gap, Inherited: inherited})
	}
}

// mustFit goes on with the runs that don't overflow here.
func (x *executor) mustFit(fits term, at source.Span) {
	if x.unbounded {
		return
	}
	x.mayOverflow(fits, at, nil)
	x.add(Fact{Claim: fits, Source: Source{Kind: FromNoOverflow, Span: x.spanOf(at)}, Lazy: true})
	x.dead = x.dead || fits.IsFalse()
}

// libraryNeeds notes, in unbounded code, a condition without which the library would have overflowed.
func (x *executor) libraryNeeds(fits term) {
	if x.unbounded {
		x.fitsSoFar = x.b.And(x.fitsSoFar, x.b.Implies(x.path.Term(x.b), fits))
	}
}

// libraryFact assumes what the library says of itself, which was tested only on numbers that fit.
func (x *executor) libraryFact(s *core.Fact) {
	if x.formula {
		return
	}
	x.offTheRecord(func() {
		x.aside(x.fitsSoFar, func() {
			if holds := x.through(func() term { return x.eval(s.Expr) }); !x.dead {
				x.assume(holds)
			}
		})
	})
}
