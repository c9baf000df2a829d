package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// resolveConflicts adds the lemmas by which the search will see that the point breaks the laws of equality.
func (r *round) resolveConflicts() {
	for _, equation := range r.unequal {
		if x, y := equation.Args[0], equation.Args[1]; r.equal(x, y) {
			r.derive(x, y)
		}
	}
	for _, pair := range r.clashes {
		r.congruent(pair[0], pair[1].Args, 0)
	}
	for _, class := range r.classes {
		made := class.constructor
		for _, member := range class.members {
			if made == nil || member == made || !isConstructor(member) && member.Sort != logic.Ref {
				continue
			}
			if headOf(member) == headOf(made) && slices.EqualFunc(member.Args, made.Args, r.equal) || r.b.Eq(made, member) == r.b.Same(made, member) {
				continue
			}
			r.derive(made, member)
			r.state(axiom.Of(axiom.Decomposition, made, member), 0, member, r.b.Same(made, member))
		}
	}
}

// derive adds the lemmas that give the equation of x and y, which are in one class.
func (r *round) derive(x, y term) {
	if x == y || x.IsInt() {
		return
	}
	path := r.path(x, y)
	r.p.Spend(4 * len(path))
	chain, links := []term{x}, []term{}
	for i, to := range path[1:] {
		from := path[i]
		if from.next == to && from.congruent || to.next == from && to.congruent {
			r.congruent(from.term, to.term.Args, 0)
		}
		chain, links = append(chain, to.term), append(links, r.b.Same(from.term, to.term))
	}
	if len(links) > 1 {
		r.state(axiom.Of(axiom.Transitivity, chain...), 0, x, links...)
	}
}

// congruent adds the lemmas that t is what it would be with other arguments, which are equal to its own.
func (r *round) congruent(t term, args []term, cost int) {
	var when []term
	for i, arg := range args {
		if arg != t.Args[i] {
			r.derive(t.Args[i], arg)
			when = append(when, r.b.Same(t.Args[i], arg))
		}
	}
	r.state(axiom.Of(axiom.Congruence, append([]term{t}, args...)...), cost, t, when...)
}
