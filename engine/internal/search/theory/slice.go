package theory

import (
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// compareSlices asks whether a slice is its whole sequence, or another slice with one more element, where the point makes it look so.
func (r *round) compareSlices() {
	b, one := r.b, num.Of(1)
	for _, t := range r.terms {
		if t.Op != logic.OpSlice || !r.affords(r.costs[t]+step) {
			continue
		}
		whole, lo, hi := t.Args[0], t.Args[1], t.Args[2]
		may := func(other term) {
			if _, known := r.m.Sure(b.Same(t, other)); other != t && !known {
				r.state(axiom.Of(axiom.Extensionality, t, other), r.costs[t]+step/2, t)
			}
		}
		if r.p.Value(lo).IsZero() && r.settled(b.Eq(hi, b.Len(whole))) {
			may(whole)
		}
		for _, part := range r.alike(t) {
			if !r.p.Spend(2) || part.Args[0] != whole {
				continue
			}
			switch {
			case r.equal(part.Args[1], lo) && r.p.Value(part.Args[2]).Add(one).Equal(r.p.Value(hi)):
				may(b.Concat(part, b.List(t.Sort, b.At(whole, part.Args[2]))))
			case r.equal(part.Args[2], hi) && r.p.Value(lo).Add(one).Equal(r.p.Value(part.Args[1])):
				may(b.Cons(b.At(whole, lo), part))
			}
		}
	}
}
