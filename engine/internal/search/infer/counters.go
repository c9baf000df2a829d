package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// counterBounds proposes that the counter of a counted loop stays between where it started and the limit that it is compared with.
func counterBounds(b *logic.Builder, loop *vcgen.Loop) pool {
	p := &candidates{b: b, loop: loop}
	counter := counterOf(loop)
	if counter == nil {
		return p
	}
	scope := loopScope(loop)
	for _, c := range loop.State {
		if !c.Term.IsInt() || b.Sub(c.Next, c.Term).Op != logic.OpConst || c.Name != counter.Name {
			continue
		}
		p.list = append(p.list, b.Ge(c.Term, c.Entry), b.Le(c.Term, c.Entry))
		for _, cond := range loop.Back.Path.Conds(loop.Entry.Path) {
			if scope.changing(cond) {
				before := b.Substitute([]term{cond}, map[term]term{c.Term: b.Sub(c.Term, b.Sub(c.Next, c.Term))})[0]
				p.list = append(p.list, before, b.Or(before, b.Eq(c.Term, c.Entry)))
				break
			}
		}
	}
	return p
}

// counterOf is the counter of a "for", or nil for any other loop.
func counterOf(loop *vcgen.Loop) *core.Var {
	if loop.Back == nil || len(loop.Stmt.Body) == 0 || !isCounted(loop.Stmt) {
		return nil
	}
	return loop.Stmt.Body[len(loop.Stmt.Body)-1].(*core.Assign).Dst
}

// BoundsCounter reports whether a claim only compares the counter of a "for" with what the loop leaves alone.
func BoundsCounter(loop *vcgen.Loop, claim term) bool {
	counter := counterOf(loop)
	return counter != nil && IsLinearComparison(claim) &&
		!slices.ContainsFunc(loop.State, func(c vcgen.Change) bool { return c.Name != counter.Name && claim.Contains(c.Term) })
}

// IsLinearComparison reports whether a claim compares sums of variables and lengths.
func IsLinearComparison(claim term) bool {
	return isComparison(atomOf(claim)) && !logic.Any(atomOf(claim).Args[0], func(t term) bool {
		return t.IsArithmetic() && t.Op != logic.OpSum || t.Op == logic.OpAt || isCall(t)
	})
}
