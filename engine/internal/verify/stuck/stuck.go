// Package stuck looks for a small state in which a step of a proof fails.
//
// The solver's own model won't do: it may give a recursive function a wrong value, or meet a quantifier only
// where it has looked. So a model is only a first guess, and a state is shown only once everything known
// has been evaluated in it. If many states meet what is known and none breaks the step, the step is
// probably right, and the prover lacks a lemma. Nothing here bears on a verdict.
package stuck

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

type term = *logic.Term

// How many states are tried, and how many that meet what is known make a step look right.
const (
	tries      = 1500
	convincing = 20
	maxSteps   = 1_500_000
)

// A Search is the outcome for one step.
type Search struct {
	// Broken is whether a state was found, and Plausible whether many were tried in vain.
	Broken, Plausible bool
	// Calls are those in the step whose results were chosen freely, since only their contracts are known.
	Calls []term

	c        *prove.Conditions
	e        *eval.Evaluator
	standIns map[term]term // an unknown for each array's elements, and for each of the Calls
	values   map[term]eval.Value
	known    []term
	bad      term
	unknowns []term
}

// Find tries states for a question that c can't answer. e has the definitions of the functions.
func Find(c *prove.Conditions, q vcgen.Question, e *eval.Evaluator) *Search {
	s := &Search{c: c, e: e, standIns: map[term]term{}}
	known := q.Path.Conds(nil)
	c.EachFact(0, q.Facts, func(fact *vcgen.Fact) { known = append(known, fact.Term(c.Builder)) })
	original := append(known, q.Bad)
	terms := s.freed(original)
	s.known, s.bad = terms[:len(known)], terms[len(known)]
	logic.Walk(terms, func(t term) {
		if t.IsUnknown() && e.Functions[t.Symbol] == nil && e.Closures[t.Symbol] == nil {
			s.unknowns = append(s.unknowns, t)
		}
	})
	guess, dice, steps, met := s.guess(q, original), eval.NewDice(1), e.Steps, 0
	for n := 0; n < tries && !s.Broken && e.Steps-steps < maxSteps; n++ {
		s.draw(guess, dice, n)
		if s.meetsKnown() {
			broken, defined := e.Eval(s.bad)
			if defined {
				met, s.Broken = met+1, !broken.IsZero()
			}
		}
	}
	// In every state tried the arrays are different ones, which says nothing of a step that asks whether they are.
	mayAlias := logic.Any(q.Bad, func(t term) bool { return t.Op == logic.OpEq && t.Args[0].Sort == logic.Ref })
	s.Plausible = !s.Broken && met >= convincing && !mayAlias
	s.unbind()
	c.Charge(e.Steps - steps)
	return s
}

// freed puts an unknown in the place of each thing that the evaluator could only guess at.
func (s *Search) freed(terms []term) []term {
	b := s.c.Builder
	elements := map[term]term{} // by array
	logic.Walk(terms, func(t term) {
		switch f, isValue := s.c.FuncOf(t.Symbol); {
		case !t.Closed():
		case t.Op == logic.OpLoad && t.Args[0].IsUnknown():
			s.standIns[t] = s.c.Unknown("", t.Sort)
			elements[t.Args[1]] = s.standIns[t]
		case f != nil && !isValue && s.e.Functions[t.Symbol] == nil:
			s.standIns[t], s.Calls = s.c.Unknown("", t.Sort), append(s.Calls, t)
		}
	})
	logic.Walk(terms, func(t term) {
		switch {
		case t.Op != logic.OpApp || len(t.Args) != 1 || t.Symbol.Name != "len" || !t.Closed() || s.standIns[t] != nil:
		case elements[t.Args[0]] != nil:
			s.standIns[t] = b.Len(elements[t.Args[0]])
		case t.Args[0].Sort == logic.Ref:
			s.standIns[t] = s.c.Unknown("", t.Sort)
		case t.Args[0].Sort.Text:
			s.standIns[t] = b.Len(t.Args[0])
		}
	})
	return b.Substitute(terms, s.standIns)
}

// guess is the values of the unknowns in a model of the question, with numbers and lengths as small as come cheaply.
func (s *Search) guess(q vcgen.Question, terms []term) map[term]eval.Value {
	b, question := s.c.Builder, s.c.At(q.Point)
	var sizes []term
	standsFor := map[term]term{}
	logic.Walk(terms, func(t term) {
		if standIn := s.standIns[t]; standIn != nil {
			standsFor[standIn] = t
		} else if !t.IsUnknown() {
			return
		}
		if t.IsInt() {
			sizes = append(sizes, t)
		} else if t.Sort.Kind == logic.KindSeq {
			sizes = append(sizes, b.Len(t))
		}
	})
	for _, limit := range []int64{1, 3, 16, 1 << 12, 0} {
		conds := []term{q.Bad}
		for i := 0; limit > 0 && i < len(sizes); i++ {
			conds = append(conds, b.Le(sizes[i], b.Int(limit)), b.Ge(sizes[i], b.Int(-limit)))
		}
		if m := question.Ask(conds...).Model; m != nil {
			guess := map[term]eval.Value{}
			for _, unknown := range s.unknowns {
				room := 40
				if v := s.read(m, cmp.Or(standsFor[unknown], unknown), &room); room >= 0 && unknown.Sort != logic.Ref {
					guess[unknown] = v
				}
			}
			return guess
		}
	}
	return nil
}

// read is the value of t in m. It is void if that has more parts than there is room for.
func (s *Search) read(m *model.Model, t term, room *int) eval.Value {
	b := s.c.Builder
	var items []eval.Value
	switch *room--; {
	case t.IsInt() || t.IsBool() || *room < 0:
		return m.Int(t)
	case t.Sort.Kind == logic.KindSeq:
		shape := m.Shape(t)
		for i := int64(0); m.Int(b.Len(t)).Cmp(num.Of(i)) > 0 && *room >= 0; i++ {
			items = append(items, s.read(m, b.Element(shape, b.Int(i)), room))
		}
		return s.e.Make(nil, items)
	case t.Sort.Kind == logic.KindData:
		shape := m.Shape(t)
		constructor := t.Sort.Constructors[m.Int(b.Tag(shape)).Low64()%uint64(len(t.Sort.Constructors))]
		for _, field := range constructor.Fields {
			items = append(items, s.read(m, b.Payload(shape, field), room))
		}
		return s.e.Make(constructor, items)
	}
	*room = -1
	return eval.Value{}
}

// draw makes the n-th state: the guess, then now the guess with a few changes and now a random one, the small ones first.
func (s *Search) draw(guess map[term]eval.Value, dice *rand.Rand, n int) {
	s.values = map[term]eval.Value{}
	for i, unknown := range s.unknowns {
		v, guessed := guess[unknown]
		switch {
		case unknown.Sort == logic.Ref:
			v = s.e.Make(nil, []eval.Value{num.Of(int64(i)), {}})
		case !guessed || n > 0 && (n%2 == 0 || dice.IntN(3) == 0):
			v = s.e.Draw(unknown.Sort, dice, 1+4*n/tries)
		}
		s.bind(unknown, v)
	}
}

func (s *Search) bind(unknown term, v eval.Value) {
	s.values[unknown] = v
	s.e.Bind(unknown, v)
}

func (s *Search) unbind() {
	for unknown := range s.values {
		s.e.Unbind(unknown)
	}
}

// meetsKnown reports whether all that is known holds, after mending the equations that chance would never meet.
func (s *Search) meetsKnown() bool {
	holds := func(t term) bool { v, defined := s.e.Eval(t); return defined && !v.IsZero() }
	for _, t := range s.known {
		if !holds(t) {
			if s.mend(t); !holds(t) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(s.known, func(t term) bool { return !holds(t) })
}

// mend solves each equation of a condition for its youngest unknown that stands alone.
func (s *Search) mend(t term) {
	b := s.c.Builder
	solve := func(unknown, solution term) bool {
		if _, free := s.values[unknown]; !free || logic.Any(solution, func(part term) bool { return part == unknown }) {
			return false
		}
		v, defined := s.e.Eval(solution)
		if defined && (!unknown.IsInt() || unknown.Sort.Range.Clamp(v).Equal(v)) {
			s.bind(unknown, v)
		}
		return true
	}
	switch t.Op {
	case logic.OpAnd, logic.OpOr:
		for _, arg := range t.Args {
			s.mend(arg)
		}
	case logic.OpEq:
		_ = solve(t.Args[1], t.Args[0]) || solve(t.Args[0], t.Args[1])
	case logic.OpZero:
		args, coefs, _ := phrase.PartsOf(t.Args[0])
		for i, arg := range slices.Backward(args) {
			if coefs[i].Abs().Is(1) && arg.IsUnknown() && solve(arg, b.Sub(arg, b.Scale(coefs[i], t.Args[0]))) {
				return
			}
		}
	}
}

// Value is that of a leaf in the state that was found. It fails if the step doesn't involve the leaf, or it has no literal.
func (s *Search) Value(leaf vcgen.Leaf) (value.Value, bool) {
	defer s.unbind()
	for unknown, v := range s.values {
		s.e.Bind(unknown, v)
	}
	t := s.c.Builder.Substitute([]term{leaf.Term}, s.standIns)[0]
	v, defined := s.e.Eval(t)
	if !defined || logic.Any(t, func(part term) bool { _, drawn := s.values[part]; return part.IsUnknown() && !drawn }) ||
		leaf.Type.Contains(func(part *core.Type) bool {
			return vcgen.HasIdentity(part) || part.Abstract != nil || part.Kind == core.KindOpaque
		}) {
		return value.Value{}, false
	}
	return s.convert(leaf.Type, v), true
}

func (s *Search) convert(t *core.Type, v eval.Value) value.Value {
	switch {
	case t.Kind == core.KindFloat:
		return core.FloatConst(t, vcgen.FloatOf(v)).Value
	case t.Kind == core.KindInt || t.Kind == core.KindBool || vcgen.IsEnum(t):
		return value.Int(int64(v.Low64()))
	}
	object := s.e.Object(v)
	items := make([]value.Value, len(object.Items))
	switch t.Kind {
	case core.KindString:
		// Drawn bytes are tiny numbers, which stand for letters.
		letters := make([]byte, len(items))
		for i, item := range object.Items {
			if letters[i] = byte(item.Low64()) % 128; letters[i] < ' ' {
				letters[i] += 'A'
			}
		}
		return value.String(string(letters))
	case core.KindSeq:
		for i, item := range object.Items {
			items[i] = s.convert(t.Elem, item)
		}
		return value.Of(items...)
	}
	fields := t.Fields
	if t.Kind == core.KindSum {
		fields = t.Variants[min(object.Symbol.Index, len(t.Variants)-1)].Fields
	}
	for i, item := range object.Items {
		items[i] = s.convert(fields[i].Type, item)
	}
	return value.Variant(object.Symbol.Index, items...)
}
