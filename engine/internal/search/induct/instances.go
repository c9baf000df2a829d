package induct

import (
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A provedCase is one case of a lemma's proof, which was a theorem of its own.
type provedCase struct {
	unknowns []term
	proof    *prove.Proof
}

// Instances lists the instances of quantifiers that the whole proof of a lemma uses, and what its other laws say.
// They are in terms of its own unknowns, as if its cases had been proved in place.
func (t *Theorem) Instances(b *logic.Builder) (instances []axiom.Instance, laws []term) {
	const most = 2000
	var collect func(proof *prove.Proof, with map[term]term)
	collect = func(proof *prove.Proof, with map[term]term) {
		for _, instance := range proof.Used().Instances {
			terms := b.Substitute(instance.Terms, with)
			inner, isCase := t.cases[instance.Terms[0]]
			switch {
			case len(instances)+len(laws) > most:
			case isCase && instance.Law == axiom.Instantiation:
				values := map[term]term{}
				for i, unknown := range inner.unknowns {
					values[unknown] = terms[1+i]
				}
				collect(inner.proof, values)
			case len(with) == 0, instance.Law == axiom.Instantiation && terms[0].Op == logic.OpForall:
				instances = append(instances, axiom.Of(instance.Law, terms...))
			default:
				// The terms of any other law may have been simplified out of its shape.
				laws = append(laws, b.Substitute([]term{instance.Claim(b)}, with)[0])
			}
		}
		for _, claim := range proof.Used().Theorems {
			if inner, isCase := t.cases[claim]; isCase && claim.Op != logic.OpForall {
				collect(inner.proof, with)
			}
		}
	}
	collect(t.Proof, nil)
	return instances, laws
}
