// Package axiom states the laws that a certificate may cite. Each is a function from some
// terms to a condition that is true whatever those terms are, so the search may choose them freely.
package axiom

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

type term = *logic.Term

// A Law is a family of true conditions.
type Law uint8

// The laws. Each is described at its function.
const (
	Instantiation Law = iota + 1
	Witness

	Congruence
	Transitivity
	Decomposition

	Constructor
	Empty
	NonEmpty
	Extensionality
	Split
	PartSize
	Occurrence
	Position

	Residue
	BitSigns
	BitByBit
)

var laws = [...]func(b *logic.Builder, terms []term) term{
	Instantiation: instantiation, Witness: witness,
	Congruence: congruence, Transitivity: transitivity, Decomposition: decomposition,
	Constructor: constructor, Empty: empty, NonEmpty: nonEmpty, Extensionality: extensionality,
	Split: split, PartSize: partSize, Occurrence: occurrence, Position: position,
	Residue: residue, BitSigns: bitSigns, BitByBit: bitByBit,
}

// An Instance is a law at some terms.
type Instance struct {
	Law   Law
	Terms []term
}

// Of makes an instance.
func Of(law Law, terms ...term) Instance { return Instance{law, terms} }

// Claim is what the instance says. It panics if the terms don't suit the law.
func (i Instance) Claim(b *logic.Builder) term {
	require(!slices.ContainsFunc(i.Terms, func(t term) bool { return !b.Owns(t) || !t.Closed() }), "a law at a stray term")
	return laws[i.Law](b, i.Terms)
}

func require(ok bool, what logic.IllSorted) {
	if !ok {
		panic(what)
	}
}

// instantiation of q, values...: what holds of all values holds of these.
func instantiation(b *logic.Builder, t []term) term {
	return b.Implies(t[0], b.Instantiate(t[0], t[1:]...))
}

// witness of q: a false "for all" has a counterexample.
func witness(b *logic.Builder, t []term) term {
	return b.Or(t[0], b.Not(b.Instantiate(t[0], b.Witnesses(t[0])...)))
}

// congruence of t, args...: equal arguments give an equal result. The builder
// simplifies that result, so this also says what a part of a constructed value is.
func congruence(b *logic.Builder, t []term) term {
	whole, args := t[0], t[1:]
	require(whole.Op != logic.OpForall && whole.Op != logic.OpWitness, "congruence under a quantifier")
	same := make([]term, len(args))
	for i, arg := range args {
		same[i] = b.Same(whole.Args[i], arg)
	}
	return b.Implies(b.And(same...), b.Same(whole, b.Rebuild(whole, args)))
}

// transitivity of a chain: if each equals the next, the first equals the last.
func transitivity(b *logic.Builder, t []term) term {
	links := make([]term, len(t)-1)
	for i := range links {
		links[i] = b.Same(t[i], t[i+1])
	}
	return b.Implies(b.And(links...), b.Same(t[0], t[len(t)-1]))
}

// decomposition of x, y: an equation is its simplified form, so constructors are distinct and one to one.
func decomposition(b *logic.Builder, t []term) term {
	return b.Eq(b.Same(t[0], t[1]), b.Eq(t[0], t[1]))
}
