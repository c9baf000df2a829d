package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A walk is one traversal of types, on behalf of the code at a span. Types share
// their parts, so a short program can have enormous ones; a walk gives up on those.
type walk struct {
	*checker
	at           source.Span
	steps, depth int
	circular     bool // unification failed because a type would have to contain itself
}

func (c *checker) walkAt(at source.Span) *walk {
	w := c.walks.New()
	w.checker, w.at = c, at
	return w
}

func (w *walk) enter() {
	w.spend(w.at)
	w.guard.Enter()
	w.steps++
	if w.depth++; w.depth > maxTypeDepth || w.steps > maxTypeSize {
		w.stopAtLargeType(w.at)
	}
}

func (w *walk) leave() {
	w.depth--
	w.guard.Leave()
}

// unify makes got fit where want is expected. Only effects tell the two apart:
// a function may have fewer than are allowed.
func (w *walk) unify(want, got *typ) bool {
	w.enter()
	defer w.leave()
	switch want, got = want.resolve(), got.resolve(); {
	case want.kind == kindInvalid:
		w.poison(got, want)
		return true
	case got.kind == kindInvalid:
		w.poison(want, got)
		return true
	case want == got:
		return true
	case want.kind == kindVar:
		return w.bind(want, got)
	case got.kind == kindVar:
		return w.bind(got, want)
	case want.kind != got.kind, want.kind == kindParam, want.data != got.data,
		len(want.args) != len(got.args), !slices.Equal(want.labels, got.labels):
		return false
	}
	for i := range want.args {
		to, from := want.args[i], got.args[i]
		if want.kind == kindFunc && i < len(want.params()) {
			to, from = from, to
		}
		if !w.unify(to, from) {
			return false
		}
	}
	if want.kind == kindFunc {
		w.flow(got.effects, want.effects, w.at)
	}
	return true
}

// poison breaks the declaration, and makes the unknown parts of t invalid so
// that they cause no more errors.
func (w *walk) poison(t, invalid *typ) {
	w.enter()
	defer w.leave()
	w.breakWith(invalid.name)
	if t = t.resolve(); t.ground {
		return
	}
	if t.kind == kindVar {
		t.link = invalid
	}
	for _, arg := range t.args {
		w.poison(arg, invalid)
	}
}

// bind decides that the variable v is t.
func (w *walk) bind(v, t *typ) bool {
	if t.kind == kindVar {
		return w.merge(v, t)
	}
	record := t
	if len(v.labels) > 0 {
		record = w.unwrap(t)
	}
	lacks := func(label string) bool { return record.field(label) == nil }
	if !v.allowed.has(t.kind) || slices.ContainsFunc(v.labels, lacks) || !w.adopt(v, t) {
		return false
	}
	v.link = t
	for i, label := range v.labels {
		if !w.unify(v.args[i], record.field(label)) {
			return false
		}
	}
	return true
}

// unwrap is the record in a type such as `type W = W({x: int})`, or else t.
func (w *walk) unwrap(t *typ) *typ {
	if t.kind != kindData || len(t.data.constructors) != 1 || len(t.data.constructors[0].fields) != 1 {
		return t
	}
	if inner := w.substitute(t.data.params, t.args).apply(t.data.constructors[0].fields[0]); inner.kind == kindRecord {
		return inner
	}
	return t
}

// merge makes two variables one, with the demands of both.
func (w *walk) merge(v, into *typ) bool {
	if v.allowed&into.allowed == 0 || !w.adopt(v, into) || !w.adopt(into, v) {
		return false
	}
	into.allowed &= v.allowed
	v.link = into
	var shared [][2]*typ
	for i, label := range v.labels {
		if place, found := slices.BinarySearch(into.labels, label); found {
			shared = append(shared, [2]*typ{into.args[place], v.args[i]})
		} else {
			into.labels, into.args = slices.Insert(into.labels, place, label), slices.Insert(into.args, place, v.args[i])
		}
	}
	return !slices.ContainsFunc(shared, func(pair [2]*typ) bool { return !w.unify(pair[0], pair[1]) })
}

// adopt prepares t to become part of the variable v: it must not contain v, and
// its own variables can be no more generic than v is.
func (w *walk) adopt(v, t *typ) bool {
	w.eachVar(t, func(inner *typ) {
		w.circular = w.circular || inner == v
		inner.level = min(inner.level, v.level)
	})
	return !w.circular
}

// eachVar visits the variables in t. It marks the parts that have none as
// ground, so that later walks pass them by.
func (w *walk) eachVar(t *typ, visit func(*typ)) {
	if t = t.resolve(); t.ground {
		return
	}
	w.enter()
	defer w.leave()
	ground := t.kind != kindVar && t.kind != kindParam && (t.effects == nil || !t.effects.generic)
	for _, arg := range t.args {
		w.eachVar(arg, visit)
		ground = ground && arg.resolve().ground
	}
	if t.ground = ground; t.kind == kindVar {
		visit(t)
	}
}

// A scheme is a type that each use gets a copy of, with fresh variables for the generics.
type scheme struct {
	generics []*typ
	typ      *typ
}

// generalise lists the variables of the types that nothing at the given level knows of.
func (w *walk) generalise(level int, types ...*typ) (generics []*typ) {
	seen := map[*typ]bool{}
	for _, t := range types {
		w.eachVar(t, func(v *typ) {
			if v.level > level && !seen[v] {
				seen[v] = true
				generics = append(generics, v)
			}
		})
	}
	return generics
}

// A substitution copies types, replacing some of their parts.
type substitution struct {
	*walk
	copies map[*typ]*typ
	// effects, if set, replaces every row that has an effect variable.
	effects *effects
}

func (w *walk) substitute(params, args []*typ) *substitution {
	s := &substitution{walk: w, copies: map[*typ]*typ{}}
	for i, param := range params {
		s.copies[param] = args[i]
	}
	return s
}

func (s *substitution) apply(t *typ) *typ {
	t = t.resolve()
	if known := s.copies[t]; known != nil {
		return known
	}
	if t.ground || t.kind == kindVar || t.kind == kindParam {
		return t
	}
	s.enter()
	defer s.leave()
	fresh := &typ{kind: t.kind, labels: t.labels, written: t.written, data: t.data, effects: t.effects, args: s.applyAll(t.args)}
	if s.effects != nil && t.effects != nil && t.effects.generic {
		fresh.effects = s.effects.absorb(t.effects)
	}
	s.copies[t] = fresh
	return fresh
}

func (s *substitution) applyAll(types []*typ) []*typ {
	copies := make([]*typ, len(types))
	for i, t := range types {
		copies[i] = s.apply(t)
	}
	return copies
}

// instantiate copies a scheme's type, and lists what its generics became.
func (w *walk) instantiate(of scheme, effectVars *effects) (*typ, []*typ) {
	args := w.freshAll(len(of.generics))
	s := w.substitute(of.generics, args)
	s.effects = effectVars
	for i, generic := range of.generics {
		w.spend(w.at)
		if generic.kind == kindVar {
			args[i].allowed, args[i].labels, args[i].args = generic.allowed, slices.Clone(generic.labels), s.applyAll(generic.args)
		}
	}
	return s.apply(of.typ), args
}
