package solver

import (
	"iter"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A Theory knows about the terms that arithmetic treats as unknowns.
type Theory interface {
	// Restart says that the search has forgotten all that was added to it, and Begin that it starts on a query.
	Restart()
	Begin()
	// Refine either adds lemmas that the point breaks or says nothing of, or gives the point as a model.
	Refine(p *Point) *model.Model
	// Unstick may add lemmas to a query that is taking long. The point has no values yet.
	Unstick(p *Point)
}

// A Lemma is a condition to add to a search.
type Lemma struct {
	Claim *logic.Term
	// Instance is the law that gives Claim. Without one, Claim is a hypothesis.
	Instance *axiom.Instance
	// The lemma needs to be satisfied only at a point where Trigger matters and all of When hold. Trigger may be nil.
	Trigger *logic.Term
	When    []*logic.Term
}

type lemma struct {
	claim   *logic.Term
	clause  [1]*sat.Clause // nil if it is trivial
	when    []sat.Lit
	visited int32
}

// state adds a lemma, and reports whether that changes anything.
func (s *search) state(l Lemma) bool {
	stated := s.added[l.Claim]
	if stated == nil {
		stated = s.encodeLemma(l)
	}
	list := &s.given
	switch {
	case l.Trigger == nil:
	case l.Trigger.IsBool():
		list = &s.gate(s.condition(l.Trigger, 0)).lemmas
	default:
		v := s.number(l.Trigger).Form[0].Var
		list = &s.quantity(v).lemmas
	}
	if s.added[l.Claim] != nil && slices.Contains(*list, stated) {
		return false
	}
	if s.added == nil {
		s.added = map[*logic.Term]*lemma{}
	}
	if s.added[l.Claim], *list = stated, append(*list, stated); l.Trigger != nil {
		s.triggered++
	}
	return stated.clause[0] != nil
}

func (s *search) encodeLemma(l Lemma) *lemma {
	stated, disjuncts := &lemma{claim: l.Claim}, []*logic.Term{l.Claim}
	if l.Claim.Op == logic.OpOr {
		disjuncts = l.Claim.Args
	}
	lits := make([]sat.Lit, len(disjuncts))
	for i, t := range disjuncts {
		lits[i] = s.condition(t, whenTrue)
	}
	for _, t := range l.When {
		stated.when = append(stated.when, s.condition(t, whenTrue))
	}
	why := origin{rule: proof.Hypothesis, term: l.Claim, instance: l.Instance}
	if l.Instance != nil {
		why.rule = proof.Axiom
	}
	stated.clause[0] = s.add(why, lits...)
	return stated
}

// A Point gives values that satisfy all the clauses that matter, to the terms that matter.
type Point struct {
	s       *search
	added   bool
	checked *model.Model
	holds   bool
}

// Terms lists the terms that matter and are no conditions, sums or products, nor opaque.
func (p *Point) Terms() []*logic.Term {
	terms := make([]*logic.Term, 0, len(p.s.scan.relevant))
	for _, v := range p.s.scan.relevant {
		if t := p.s.quantities[v].term; t != nil && !p.s.isOpaque(t) {
			terms = append(terms, t)
		}
	}
	return terms
}

// Atoms yields the unknown conditions, equations and quantifiers that matter, and whether each is true.
func (p *Point) Atoms() iter.Seq2[*logic.Term, bool] {
	return func(yield func(*logic.Term, bool) bool) {
		for _, l := range p.s.scan.atoms {
			if !yield(p.s.gates[l.Var()].term, !l.Negated()) {
				return
			}
		}
	}
}

// Claims lists what the point has to satisfy: the query's conditions, last first, then the hypotheses and lemmas that matter.
func (p *Point) Claims() []*logic.Term {
	claims := slices.Clone(p.s.conds)
	slices.Reverse(claims)
	return append(claims, p.s.scan.claims...)
}

// Left is how many steps the query may still take.
func (p *Point) Left() int { return p.s.meter.Limit - p.s.meter.Used }

// Value is that of a number among the Terms, or among their arguments.
func (p *Point) Value(t *logic.Term) num.Int { return p.s.valueOf(p.s.number(t)) }

// Knows reports whether the search has met t.
func (p *Point) Knows(t *logic.Term) bool { return p.s.terms.At(t).done }

// Add adds a lemma, and reports whether that is news to the search.
func (p *Point) Add(l Lemma) bool {
	news := p.s.state(l)
	p.added = p.added || news
	return news
}

// Spend counts steps of the theory's own, and reports whether there are any left.
func (p *Point) Spend(steps int) bool {
	p.s.meter.Spend(steps)
	return !p.s.meter.Spent()
}

// Model gives the point's values to its terms. name numbers the values that are no numbers.
func (p *Point) Model(name func(*logic.Term) num.Int) *model.Model {
	m := model.New(nil)
	valueOf := func(t *logic.Term) num.Int {
		if t.IsInt() {
			return p.Value(t)
		}
		return name(t)
	}
	for _, v := range p.s.scan.relevant {
		t := p.s.quantities[v].term
		if t == nil || t.IsArithmetic() || t.Op == logic.OpIte || p.s.isOpaque(t) {
			continue
		}
		var args []num.Int
		for _, arg := range model.Arguments(t) {
			args = append(args, valueOf(arg))
		}
		p.s.meter.Spend(4 + len(args))
		m.Set(t, args, t.Declared().Clamp(valueOf(t)))
	}
	for _, t := range p.s.unread {
		if t.IsInt() {
			m.Pin(t, p.Value(t))
		} else {
			m.Pin(t, model.Truth(true))
		}
	}
	for t, holds := range p.Atoms() {
		if t.Op != logic.OpEq {
			m.Set(t, nil, model.Truth(holds))
		}
	}
	return m
}

// Satisfies reports whether all that matters holds in m, the point's model, once its products are worked out.
func (p *Point) Satisfies(m *model.Model) bool {
	if p.checked != m {
		p.s.meter.Spend(2 * (len(p.s.scan.relevant) + len(p.s.scan.claims)))
		fails := func(t *logic.Term) bool { return !m.Holds(t) }
		p.checked, p.holds = m, len(p.s.products.terms) == 0 || !slices.ContainsFunc(p.s.conds, fails) && !slices.ContainsFunc(p.s.scan.claims, fails)
	}
	return p.holds
}

// refine gives the point as a model, or nil if there are now lemmas to satisfy first.
func (p *Point) refine() (m *model.Model) {
	if p.s.theory != nil {
		m = p.s.theory.Refine(p)
	} else {
		m = p.Model(func(t *logic.Term) num.Int { return num.Of(int64(t.ID)) })
		for t, holds := range p.Atoms() {
			if t.Op == logic.OpEq {
				m.Pin(t, model.Truth(holds))
			}
		}
	}
	if p.added || p.s.meter.Spent() {
		return nil
	}
	return m
}
