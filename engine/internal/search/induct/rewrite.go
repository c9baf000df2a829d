package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// maxRewrites bounds the terms that are rewritten under one set of assumptions.
const maxRewrites = 1500

// A rewriter brings terms to normal form: by what is assumed, by definitions and by rules.
type rewriter struct {
	log      *step // that notes what the solver will need to follow; may be nil
	known    marker
	limits   []limit
	normal   marker
	fuel     int
	recalled term // the last term whose value was known
}

// A limit says that sum+k is at least 0 (if holds), or below it, or, for an equation, that it isn't 0.
type limit struct {
	sum             term
	k               num.Int
	holds, equation bool
}

// assume starts afresh under some literals.
func (w *waterfall) assume(literals []literal, log *step) {
	w.known.reset()
	w.normal.reset()
	w.log, w.limits, w.fuel, w.recalled = log, w.limits[:0], maxRewrites, nil
	for _, l := range literals {
		w.steps += 2
		w.known.set(l.from, l.to)
		if atom, positive := atomOf(l.term); l.from == atom && (atom.Op == logic.OpNonNeg || atom.Op == logic.OpZero && !positive) {
			sum, k := w.offset(atom.Args[0])
			w.limits = append(w.limits, limit{sum, k, positive, atom.Op == logic.OpZero})
		}
	}
}

func (w *waterfall) offset(t term) (term, num.Int) {
	if t.Op != logic.OpSum || t.K.IsZero() {
		return t, num.Int{}
	}
	return w.b.Sub(t, w.b.Const(t.K)), t.K
}

// normalise is the normal form of t under what is assumed.
func (w *waterfall) normalise(t term) term {
	if t.Op == logic.OpConst || w.fuel <= 0 {
		return t
	}
	if result := w.normal.get(t); result != nil {
		return result
	}
	w.fuel, w.steps = w.fuel-1, w.steps+3
	w.normal.set(t, t)
	result := w.inside(t)
	if result == t {
		result = w.atHead(t)
	}
	if result != t {
		result = w.normalise(result)
		w.normal.set(t, result)
	}
	return result
}

// inside rewrites the arguments of t that matter.
func (w *waterfall) inside(t term) term {
	switch t.Op {
	case logic.OpForall, logic.OpWitness:
		return t
	case logic.OpIte:
		if cond := w.normalise(t.Args[0]); cond != t.Args[0] {
			return w.b.Ite(cond, t.Args[1], t.Args[2])
		}
	case logic.OpAnd, logic.OpOr:
		// A guard may come after the call that it guards.
		for _, arg := range t.Args {
			if decisive := w.b.Bool(t.Op == logic.OpOr); isShallow(arg) && w.normalise(arg) == decisive {
				return decisive
			}
		}
	}
	args := changed(t.Args, w.normalise)
	if args == nil {
		return t
	}
	result := w.b.Rebuild(t, args)
	switch t.Op {
	case logic.OpApp, logic.OpIte, logic.OpSum, logic.OpNonNeg, logic.OpZero, logic.OpNot, logic.OpAnd, logic.OpOr:
	default:
		// The solver finds plain congruences by itself, but not all that the builder makes of them.
		if t.IsArithmetic() || result.Op != t.Op || !slices.Equal(result.Args, args) && t.Op != logic.OpEq {
			w.log.note(axiom.Of(axiom.Congruence, append([]term{t}, args...)...))
		}
	}
	return result
}

// isShallow reports whether a condition is an atom that isn't about the result of a call.
func isShallow(cond term) bool {
	atom, _ := atomOf(cond)
	return !isJunction(atom) && flagOf(atom) == nil
}

func (w *waterfall) atHead(t term) term {
	b := w.b
	if value := w.known.get(t); value != nil {
		w.recalled = t
		return value
	}
	switch t.Op {
	case logic.OpNonNeg, logic.OpZero:
		if parts, _, k := summands(t.Args[0]); t.Op == logic.OpZero && len(parts) == 1 && parts[0].Sort == logic.Flag {
			return b.Eq(b.Unbox(logic.Flag, parts[0]), b.Bool(!k.IsZero()))
		}
		return w.decide(t)
	case logic.OpMul:
		if isSmallPolynomial(t) {
			return w.expand(t.Args[0], t.Args[1])
		}
	case logic.OpIte:
		if t.Args[1] == b.Int(1) && t.Args[2] == b.Int(0) {
			return b.Box(t.Args[0])
		}
	case logic.OpEq:
		if x, y := t.Args[0], t.Args[1]; y.Op == logic.OpConstruct && !y.Sort.Record && b.Eq(b.Size(x), b.Size(y)).IsFalse() {
			return b.Bool(false)
		}
	case logic.OpApp:
		if w.isCall(t) && w.blocker(t) == nil {
			return w.unfold(t)
		}
	}
	for _, r := range w.rules[headOf(t)] {
		values := make([]term, len(r.unknowns))
		if !w.match(r.from, t, r.unknowns, values) {
			continue
		}
		result := w.replace(r.to, r.unknowns, w.completed(r.unknowns, values))
		if fits(result, t) && (!r.ordered || w.above(t, result, false)) {
			w.log.cite(r.closed, values)
			return result
		}
	}
	return t
}

// fits reports whether value can stand wherever t does.
func fits(value, t term) bool {
	return t.Op == logic.OpLen || t.Op == logic.OpSize || t.Op == logic.OpCount || t.Sort.Has(value)
}

// decide settles a comparison by the limits on the same sum.
func (w *waterfall) decide(atom term) term {
	if len(w.limits) == 0 {
		return atom
	}
	one := num.Of(1)
	sum, k := w.offset(atom.Args[0])
	span := atom.Args[0].Range()
	for range 2 {
		for _, l := range w.limits {
			switch edge := k.Sub(l.k); {
			case l.sum != sum:
			case l.equation && span.HasLo && span.Lo.Equal(edge):
				span.Lo = edge.Add(one)
			case l.equation && span.HasHi && span.Hi.Equal(edge):
				span.Hi = edge.Sub(one)
			case l.equation:
			case l.holds && !span.AtLeast(edge):
				span.Lo, span.HasLo = edge, true
			case !l.holds && !span.AtMost(edge.Sub(one)):
				span.Hi, span.HasHi = edge.Sub(one), true
			}
		}
	}
	switch {
	case span.AtMost(one.Neg()), atom.Op == logic.OpZero && span.AtLeast(one):
		return w.b.Bool(false)
	case span.AtLeast(num.Int{}) && (atom.Op == logic.OpNonNeg || span.AtMost(num.Int{})):
		return w.b.Bool(true)
	}
	return atom
}

// isSmallPolynomial reports whether t has few enough factors and summands to multiply out. Repeated squaring soon has too many.
func isSmallPolynomial(t term) bool {
	room := 64
	var fits func(t term) bool
	fits = func(t term) bool {
		room--
		return room > 0 && (t.Op != logic.OpMul && t.Op != logic.OpSum || !slices.ContainsFunc(t.Args, func(arg term) bool { return !fits(arg) }))
	}
	return fits(t)
}

// expand multiplies out a product, with the factors of each monomial in order.
func (w *waterfall) expand(x, y term) term {
	b := w.b
	if y.Op == logic.OpSum {
		x, y = y, x
	}
	if x.Op == logic.OpSum {
		total := b.Scale(x.K, y)
		for i, part := range x.Args {
			total = b.Add(total, b.Scale(x.Coefs[i], w.expand(part, y)))
		}
		return total
	}
	factors := []term{x, y}
	for i := 0; i < len(factors); {
		if factors[i].Op == logic.OpMul {
			factors = slices.Replace(factors, i, i+1, factors[i].Args...)
		} else {
			i++
		}
	}
	slices.SortFunc(factors, func(x, y term) int { return x.ID - y.ID })
	product := factors[0]
	for _, factor := range factors[1:] {
		product = b.Mul(product, factor)
	}
	return product
}
