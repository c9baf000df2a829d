package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/bits"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Arithmetic settles most questions about shifts and constant masks. The rest are worked out bit by bit:
// when a point gives x & y a wrong value, or when a query with many masks is taking long.

// bitwise is how that has gone in one query.
type bitwise struct {
	tries int
	conds []term // of the last try
	found bits.Finding
	lemma term // the last that was added
}

// checkBitsEarly is checkBits until that finds an example, which only other laws can rule out.
func (r *round) checkBitsEarly() {
	if r.bits.found.Example == nil {
		r.checkBits()
	}
}

// checkBits looks at the bits of a point that is wrong about some.
func (r *round) checkBits() {
	wrong := func(t term) bool {
		return t.Op == logic.OpBitAnd && !r.p.Value(t).Equal(bits.And(r.p.Value(t.Args[0]), r.p.Value(t.Args[1])))
	}
	if slices.ContainsFunc(r.terms, wrong) {
		r.added = r.decideBits(r.p, slices.Concat(r.p.Claims(), r.congruences()), r.m)
	}
}

// congruences equates the numbers that are one function of equal arguments at the point.
func (r *round) congruences() (equations []term) {
	const most = 32
	for _, t := range r.terms {
		if !t.IsInt() || t.IsArithmetic() || t.Op == logic.OpBitAnd || len(equations) == most {
			continue
		}
		others := r.alike(t)
		if i := slices.IndexFunc(others, func(other term) bool { return slices.EqualFunc(t.Args, other.Args, r.equal) }); i >= 0 && others[i] != t {
			equations = append(equations, r.b.Eq(t, others[i]))
		}
	}
	return equations
}

// Unstick implements solver.Theory.
func (t *Theory) Unstick(p *solver.Point) {
	// Halving, and wrapping at a machine width, are everyday arithmetic.
	const fewestMasks, widest = 2, 32
	claims, masks := p.Claims(), 0
	logic.Walk(claims, func(part term) {
		if p.Spend(1); part.Op == logic.OpBitAnd {
			masks += fewestMasks
		} else if bits.IsBitwise(part) && !part.K.Is(2) && part.K.BitLen() <= widest {
			masks++
		}
	})
	if masks >= fewestMasks {
		t.decideBits(p, claims, nil)
	}
}

// decideBits adds the lemma that some of the claims contradict each other, if it finds that they do.
func (t *Theory) decideBits(p *solver.Point, claims []term, point *model.Model) (added bool) {
	const mostTries = 24
	var conds []term
	for _, claim := range slices.Concat(claims, t.waiting) {
		if claim.Op == logic.OpAnd {
			conds = append(conds, claim.Args...)
		} else if claim != t.bits.lemma {
			conds = append(conds, claim)
		}
	}
	if t.bits.tries == mostTries {
		return false
	}
	found := bits.Decide(t.b, conds, point, p.Left()*3/4)
	t.bits.tries, t.bits.conds, t.bits.found = t.bits.tries+1, conds, found
	if p.Spend(found.Steps); found.Law == nil {
		if found.Example == nil {
			t.bits.tries = mostTries
		}
		return false
	}
	// The held hypotheses that it rests on, among them those that give the inputs their widths.
	t.waiting = slices.DeleteFunc(t.waiting, func(held term) bool {
		used := slices.Contains(found.Conds, held) || held.Op == logic.OpAnd && slices.ContainsFunc(held.Args, func(part term) bool { return slices.Contains(found.Conds, part) }) ||
			!logic.Any(held, bits.IsBitwise) && logic.Any(held, func(part term) bool { return slices.Contains(found.Inputs, part) })
		if used {
			added = p.Add(solver.Lemma{Claim: held}) || added
		}
		return used
	})
	t.bits.lemma = found.Law.Claim(t.b)
	return p.Add(solver.Lemma{Claim: t.bits.lemma, Instance: found.Law}) || added
}

// correctBits moves the model to values whose bits are right, if only plain unknowns need to change.
func (r *round) correctBits() {
	example, inputs := r.bits.found.Example, r.bits.found.Inputs
	if example == nil || slices.ContainsFunc(inputs, func(t term) bool { return !t.IsUnknown() }) {
		return
	}
	for _, input := range inputs {
		r.m.Set(input, nil, example.Int(input))
	}
	logic.Walk(r.bits.conds, func(t term) {
		if t.Op == logic.OpBitAnd && t.Closed() {
			x, y := r.m.Int(t.Args[0]), r.m.Int(t.Args[1])
			r.m.Set(t, []num.Int{x, y}, bits.And(x, y))
		}
	})
}
