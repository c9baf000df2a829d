package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A call is unfolded once it is known which case of its pattern match applies. Until then the
// open test blocks it, and shows what to split on, like the critical term of Sonnex, Drossopoulou and Eisenbach's Zeno.

func (w *waterfall) unfold(call term) term {
	d := w.definitions[call.Symbol]
	if w.unfolded[call] == nil {
		w.unfolded[call] = w.replace(d.Body, d.keys, call.Args)
	}
	w.log.cite(d.theorem, call.Args)
	return w.unfolded[call]
}

// blocker is the condition that keeps a call from being unfolded: nil if there is none, and the call itself if nothing would help.
func (w *waterfall) blocker(call term) term {
	d := w.definitions[call.Symbol]
	for i, key := range d.keys {
		if !key.Sort.Has(call.Args[i]) {
			return call
		}
	}
	if !d.domain.IsTrue() {
		if inside := w.normalise(w.replace(d.domain, d.keys, call.Args)); inside.IsFalse() || inside.Quantified() {
			return call
		} else if !inside.IsTrue() {
			return w.firstAtom(inside)
		}
	}
	if len(d.Calls) == 0 {
		return nil
	}
	s := steering{waterfall: w, definition: d, args: call.Args}
	if masked := changed(call.Args, s.mask); masked != nil {
		s.args = masked
	}
	_, open := s.follow(d.Body)
	for i, mask := range s.masks {
		if open != nil && w.occurs(mask, open) {
			return w.b.Same(s.masked[i], w.b.List(mask.Sort))
		}
	}
	if open != nil || s.tested {
		return open
	}
	return call
}

// mask hides the rest of a list that is worked out. Its length may be known, but taking it apart would lead nowhere.
func (s *steering) mask(t term) term {
	switch {
	case t.Op == logic.OpCons:
		if rest := s.mask(t.Args[1]); rest != t.Args[1] {
			return s.b.Cons(t.Args[0], rest)
		}
	case t.Sort.Kind == logic.KindSeq && (t.Op == logic.OpConcat || s.isCall(t)):
		s.masks, s.masked = append(s.masks, s.variable(t.Sort, firstMask+len(s.masks))), append(s.masked, t)
		return s.masks[len(s.masks)-1]
	}
	return t
}

// firstMask numbers a variable that no goal gets as far as.
const firstMask = 1 << 20

// steering follows the tests that a body makes of its arguments.
type steering struct {
	*waterfall
	*definition
	args          []term
	masks, masked []term
	tested        bool
}

// follow gives the truth value of t, if the tests settle it, or else the first test that is open.
func (s *steering) follow(t term) (value, open term) {
	s.steps++
	switch t.Op {
	case logic.OpApp, logic.OpForall:
		return nil, nil
	case logic.OpNot:
		if value, open = s.follow(t.Args[0]); value != nil {
			value = s.b.Not(value)
		}
		return value, open
	case logic.OpIte:
		switch value, open = s.follow(t.Args[0]); {
		case open != nil:
			return nil, open
		case value != nil && value.IsTrue():
			return s.follow(t.Args[1])
		case value != nil:
			return s.follow(t.Args[2])
		}
		return s.followAll(t.Args[1:], nil)
	case logic.OpAnd, logic.OpOr:
		return s.followAll(t.Args, s.b.Bool(t.Op == logic.OpOr))
	case logic.OpNonNeg, logic.OpZero, logic.OpEq:
		if !s.steers(t) {
			return nil, nil
		}
		s.tested = true
		if t = s.normalise(s.replace(t, s.keys, s.args)); t.IsTrue() || t.IsFalse() {
			return t, nil
		}
		return nil, s.firstAtom(t)
	}
	return s.followAll(t.Args, nil)
}

// followAll follows parts, any of which settles the whole if it has the decisive value.
func (s *steering) followAll(parts []term, decisive term) (value, open term) {
	settled := decisive != nil
	for _, part := range parts {
		v, test := s.follow(part)
		if v != nil && v == decisive {
			return v, nil
		}
		if settled = settled && v != nil; open == nil {
			open = test
		}
	}
	if settled {
		return s.b.Not(decisive), nil
	}
	return nil, open
}

// steers reports whether an atom tests the shape of an argument, or a number that the recursion goes down.
func (s *steering) steers(atom term) bool {
	if atom.Op == logic.OpEq {
		x, y := atom.Args[0], atom.Args[1]
		return isRecursive(x.Sort) && (isPath(x, s.keys) && isConstructor(y) || isPath(y, s.keys) && isConstructor(x))
	}
	var tests func(t term) bool
	tests = func(t term) bool {
		if t.Op == logic.OpLen || t.Op == logic.OpTag {
			return isPath(t.Args[0], s.keys) && (t.Op == logic.OpLen || isRecursive(t.Args[0].Sort))
		}
		return slices.Contains(s.decisive, slices.Index(s.keys, t)) || t.IsArithmetic() && slices.ContainsFunc(t.Args, tests)
	}
	return tests(atom.Args[0])
}

func isDestructor(t term) bool {
	return t.Op == logic.OpSelect || t.Op == logic.OpTail || t.Op == logic.OpAt && t.Args[1].Op == logic.OpConst && t.Args[1].K.BitLen() <= 2
}

// isPath reports whether t is one of the roots, or a part of one.
func isPath(t term, roots []term) bool {
	for isDestructor(t) {
		t = t.Args[0]
	}
	return slices.Contains(roots, t)
}

// firstAtom is an atom of a condition that has no choice inside it: one that tests a shape, or else the smallest.
func (w *waterfall) firstAtom(cond term) (first term) {
	least := 0
	for _, t := range w.parts(cond) {
		if !t.IsBool() || t.Op == logic.OpNot || isJunction(t) {
			continue
		}
		parts := w.briefParts(t)
		size := len(parts)
		if subjectOf(t) == nil {
			size += 1000
		}
		if (first == nil || size < least) && !slices.ContainsFunc(parts, func(part term) bool { return part.Op == logic.OpIte }) {
			first, least = t, size
		}
	}
	return first
}

// subjectOf is the value whose constructor an atom asks for, if it does.
func subjectOf(atom term) (subject term) {
	switch atom.Op {
	case logic.OpEq:
		for i, side := range atom.Args {
			if isConstructor(side) && len(side.Args) == 0 && !side.Sort.Text {
				subject = atom.Args[1-i]
			}
		}
	case logic.OpZero, logic.OpNonNeg:
		parts, coefs, k := summands(atom.Args[0])
		for i, part := range slices.Backward(parts) {
			if part.Op != logic.OpTag && (part.Op != logic.OpLen || coefs[i].Sign() < 0 || k.BitLen() > 2) {
				return nil
			}
			subject = part.Args[0]
		}
	}
	return wholeOf(subject)
}

// wholeOf is the value that has to be split before t shows its constructor.
func wholeOf(t term) term {
	for t != nil && (isDestructor(t) || t.Op == logic.OpConcat) {
		t = t.Args[0]
	}
	if t == nil || t.Op == logic.OpIte || isConstructor(t) {
		return nil
	}
	return t
}
