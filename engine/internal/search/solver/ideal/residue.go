package ideal

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
)

// absurdResidue looks for an equation that no integers satisfy once each dividend is put in terms of its quotient, as
// p*p = 4k is when p = 2h + 1. A basis would solve for the quotient instead, and forget that it is whole.
func (r *Ring) absurdResidue(givens []*Equation) *Equation {
	var divisions []Part // each with the dividend's term
	for _, e := range givens {
		variables, _ := e.Split()
		if len(variables) == 2 && r.Degree(variables[0].Monomial) == 1 && !variables[0].Coef.Abs().Is(1) && variables[1].Coef.Abs().Is(1) {
			divisions = append(divisions, Part{variables[1], e})
		}
	}
	for _, e := range givens {
		if len(divisions) == 0 || len(e.Polynomial) == 0 || r.Degree(e.Polynomial[0].Monomial) < 2 {
			continue
		}
		p, parts := e.Polynomial, []Part{{Term{One, linear.One}, e}}
		for _, d := range divisions {
			for len(p) <= maxTerms && len(parts) <= maxTerms {
				i := slices.IndexFunc(p, func(t Term) bool { return r.divides(d.Monomial, t.Monomial) })
				if i < 0 {
					break
				}
				by := Term{r.without(p[i].Monomial, d.Monomial), p[i].Coef.Mul(d.Coef).Neg()}
				p, parts = r.Combine(linear.One, p, by, d.Of.Polynomial), append(parts, Part{by, d.Of})
			}
		}
		if len(parts) > 1 && len(p) > 0 {
			if restated := sumOf(p, parts); restated.isAbsurd() {
				return restated
			}
		}
	}
	return nil
}
