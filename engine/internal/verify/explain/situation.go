package explain

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// A situation is what is supposed in one case, with every choice that this settles made.
type situation struct {
	b       *logic.Builder
	hyps    []hypothesis
	style   phrase.Style
	labels  phrase.Names
	inputs  phrase.Names // which no new unknown may be named like
	settled []binding    // labelled choices that have been made, and not yet told
	// cited says that the premises are to be cited one by one, so that none may rewrite another.
	cited bool
}

// A hypothesis is one conjunct of the premise with that index, of the failure, or of a case's condition.
type hypothesis struct {
	term   *logic.Term
	origin int
}

// The origins that are not premises.
const (
	fromFailure = -1 - iota
	fromCase
)

type binding struct {
	name  string
	value *logic.Term
}

// with returns s where more holds too.
func (s situation) with(more ...hypothesis) situation {
	hyps := slices.Concat(s.hyps, more)
	// Each round can turn an implication into a plain fact, which the next one uses.
	for range 4 {
		known := map[*logic.Term]*logic.Term{}
		s.hyps = nil
		for _, h := range hyps {
			s.add(h, known)
		}
		if hyps = s.simplify(known); slices.Equal(hyps, s.hyps) {
			break
		}
	}
	s.hyps = hyps
	return s
}

// fresh makes an unknown, with the first of some names that is free.
func (s *situation) fresh(sort *logic.Sort, wanted ...string) *logic.Term {
	taken := slices.AppendSeq(slices.Collect(maps.Values(s.labels)), maps.Values(s.inputs))
	name := phrase.Unused(func(name string) bool { return slices.Contains(taken, name) }, wanted...)
	unknown := s.b.App(&logic.Symbol{Name: name, Sort: sort})
	s.labels = maps.Clone(s.labels)
	s.labels[unknown] = name
	return unknown
}

// substituted is s with some terms replaced.
func (s situation) substituted(with map[*logic.Term]*logic.Term) situation {
	var named []*logic.Term
	logic.Walk(s.terms(), func(t *logic.Term) {
		if s.labels[t] != "" && with[t] == nil {
			named = append(named, t)
		}
	})
	s.hyps, s.labels = slices.Clone(s.hyps), maps.Clone(s.labels)
	for i, t := range s.b.Substitute(named, with) {
		if t.Op == logic.OpIte {
			s.labels[t] = s.labels[named[i]]
		}
	}
	for i, t := range s.b.Substitute(s.terms(), with) {
		s.hyps[i].term = t
	}
	return s
}

// add takes in the conjuncts of h, and notes them as known.
func (s *situation) add(h hypothesis, known map[*logic.Term]*logic.Term) {
	t := h.term
	if t.IsTrue() || known[t] != nil && known[t].IsTrue() {
		return
	}
	switch {
	case h.origin == fromFailure:
		// What is only supposed must not rewrite what is given, or a case would hide that it needs the failure.
		if known[t] != nil && (isJunction(t) || isJunction(s.b.Not(t))) {
			t, h.term = known[t], known[t]
		}
	case s.cited && h.origin != fromCase && !isQuantifier(t):
	case !t.IsFalse():
		known[t], known[s.b.Not(t)] = s.b.Bool(true), s.b.Bool(false)
		if variable, value := pinned(t); h.origin == fromCase && variable != nil {
			known[variable] = s.b.Const(value)
		}
	}
	if t.Op == logic.OpNot && t.Args[0].Op == logic.OpOr {
		for _, arg := range t.Args[0].Args {
			s.add(hypothesis{s.b.Not(arg), h.origin}, known)
		}
	} else if t.Op == logic.OpAnd {
		for _, arg := range t.Args {
			s.add(hypothesis{arg, h.origin}, known)
		}
	} else {
		s.hyps = append(s.hyps, h)
	}
}

func isQuantifier(t *logic.Term) bool {
	return t.Op == logic.OpForall || t.Op == logic.OpNot && t.Args[0].Op == logic.OpForall
}

func isJunction(t *logic.Term) bool { return t.Op == logic.OpAnd || t.Op == logic.OpOr }

// pinned returns the number that t says is equal to a constant, and that constant, or else nil.
func pinned(t *logic.Term) (*logic.Term, num.Int) {
	if t.Op == logic.OpZero {
		args, coefs, k := phrase.PartsOf(t.Args[0])
		if len(args) == 1 && coefs[0].Is(1) && args[0].Op == logic.OpApp && args[0].Sort.Values == nil {
			return args[0], k.Neg()
		}
	}
	return nil, num.Int{}
}

// simplify returns the hypotheses with what is known put into their parts, and moves the labels along.
func (s *situation) simplify(known map[*logic.Term]*logic.Term) []hypothesis {
	roots := s.terms()
	s.settled, s.labels = slices.Clone(s.settled), maps.Clone(s.labels)
	for _, settled := range s.settled {
		roots = append(roots, settled.value)
	}
	rebuilt := map[*logic.Term]*logic.Term{}
	var made []binding
	logic.Walk(roots, func(t *logic.Term) {
		args := make([]*logic.Term, len(t.Args))
		for i, arg := range t.Args {
			if args[i] = known[arg]; args[i] == nil || t.Op == logic.OpNot {
				args[i] = rebuilt[arg]
			}
		}
		u := t
		if !slices.Equal(args, t.Args) {
			u = s.b.Rebuild(t, args)
		}
		if rebuilt[t] = u; u == t || s.labels[t] == "" {
			return
		}
		if u.Op == logic.OpIte && s.labels[u] == "" {
			s.labels[u] = s.labels[t]
		} else if s.labels[u] != s.labels[t] {
			made = append(made, binding{s.labels[t], u})
		}
	})
	for i, settled := range s.settled {
		s.settled[i].value = rebuilt[settled.value]
	}
	s.settled = append(s.settled, made...)
	hyps := slices.Clone(s.hyps)
	for i, h := range hyps {
		hyps[i].term = rebuilt[h.term]
	}
	return hyps
}

func (s *situation) printer() *phrase.Printer { return s.style.Printer(s.labels) }

func (s *situation) terms() []*logic.Term {
	terms := make([]*logic.Term, len(s.hyps))
	for i, h := range s.hyps {
		terms[i] = h.term
	}
	return terms
}

// only returns what the hypotheses of one origin say.
func (s *situation) only(origin int) *logic.Term {
	var parts []*logic.Term
	for _, h := range s.hyps {
		if h.origin == origin {
			parts = append(parts, h.term)
		}
	}
	return s.b.And(parts...)
}

// keep drops the hypotheses that p doesn't use.
func (s *situation) keep(p *proof.Certificate) {
	s.hyps = slices.DeleteFunc(slices.Clone(s.hyps), func(h hypothesis) bool {
		// The way here may rule out a case that is split off later.
		return (!s.cited || h.origin != fromCase) && !slices.ContainsFunc(p.Steps, func(step proof.Step) bool { return step.Rule == proof.Hypothesis && step.Term == h.term })
	})
}

// question returns the condition that p turns on first: that of the outermost choice that it
// looks into, or else one side of an "or". It is nil if there is neither.
func (s *situation) question(p *proof.Certificate) *logic.Term {
	var choice *logic.Term
	for _, step := range p.Steps {
		if step.Rule == proof.Definition && step.Term.Op == logic.OpIte && (choice == nil || step.Term.ID > choice.ID) {
			choice = step.Term
		}
	}
	var condition *logic.Term
	if choice != nil {
		condition = choice.Args[0]
	}
	for _, h := range slices.Backward(s.hyps) {
		switch t := h.term; {
		case condition != nil:
		case t.Op == logic.OpOr:
			condition = t.Args[0]
		case t.Op == logic.OpNot && t.Args[0].Op == logic.OpAnd:
			condition = t.Args[0].Args[0]
		}
	}
	for condition != nil {
		inner := s.namelessChoice(condition)
		if inner == nil {
			break
		}
		condition = inner.Args[0]
	}
	return condition
}

// namelessChoice returns a choice that writing t would have to spell out, or nil.
func (s *situation) namelessChoice(t *logic.Term) *logic.Term {
	seen := map[*logic.Term]bool{}
	for queue := []*logic.Term{t}; len(queue) > 0; queue = queue[1:] {
		switch t := queue[0]; {
		case seen[t] || s.labels[t] != "":
		case t.Op == logic.OpIte:
			return t
		default:
			seen[t], queue = true, append(queue, t.Args...)
		}
	}
	return nil
}
