package logic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A quantifier numbers its variables above all those inside its body. So no substitution
// captures one, and one claim about one value is always the same term.

// maxHeight is the greatest number that fits the mask of a term's free variables.
const maxHeight = 63

func maskOf(variables []*Term) (mask uint64) {
	for _, v := range variables {
		mask |= v.free
	}
	return mask
}

// Mentions reports whether any of the bound variables is free in t.
func (t *Term) Mentions(variables ...*Term) bool { return t.free&maskOf(variables) != 0 }

// Forall returns whether body holds whatever values the unknowns have. Call it inside Within if there may be very many.
func (b *Builder) Forall(unknowns []*Term, body *Term) *Term {
	need(body.IsBool() && body.Closed(), "a quantifier's body")
	if int(body.height)+len(unknowns) > maxHeight {
		panic(tooLarge{})
	}
	with, variables := map[*Term]*Term{}, make([]*Term, len(unknowns))
	for i, unknown := range unknowns {
		need(unknown.IsUnknown() && !unknown.IsBool() && !unknown.Symbol.Allocated, "a quantifier's variable")
		variables[i] = b.intern(head{op: OpVar, sort: unknown.Sort, k: num.Of(int64(int(body.height) + 1 + i))}, nil, nil)
		with[unknown] = variables[i]
	}
	q := b.bind(b.replace([]*Term{body}, with, 0)[0], variables)
	if q.Op == OpForall {
		b.Label(q, Label{Name: "forall", Args: unknowns})
	}
	return q
}

// bind drops a quantifier that binds nothing, which is right because no sort is empty.
func (b *Builder) bind(body *Term, variables []*Term) *Term {
	need(body.IsBool() && !slices.ContainsFunc(variables, func(v *Term) bool { return v.Op != OpVar }), "a quantifier")
	if !body.Mentions(variables...) {
		return body
	}
	return b.node(OpForall, Bool, append([]*Term{body}, variables...)...)
}

// Instantiate returns the body of the closed quantifier q, with values for its variables.
func (b *Builder) Instantiate(q *Term, values ...*Term) *Term {
	need(q.Op == OpForall && q.Closed() && len(values) == len(q.Args)-1, "an instance")
	with := make(map[*Term]*Term, len(values))
	for i, v := range q.Args[1:] {
		need(values[i].Closed() && v.Sort.Has(values[i]), "a value for a variable")
		with[v] = values[i]
	}
	return b.replace(q.Args[:1], with, maskOf(q.Args[1:]))[0]
}

// Witnesses returns values for the variables of q that make its body false, if any do.
func (b *Builder) Witnesses(q *Term) []*Term {
	need(q.Op == OpForall, "a witness")
	witnesses := make([]*Term, len(q.Args)-1)
	for i, v := range q.Args[1:] {
		witnesses[i] = b.intern(head{op: OpWitness, sort: v.Sort, k: num.Of(int64(i))}, []*Term{q}, nil)
	}
	return witnesses
}
