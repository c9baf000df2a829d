package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// A proof that uses definitions, lemmas or quantifiers is told as a textbook would tell it: case by case,
// with each of those at the values where it is needed. The certificate has the instances already, so every
// case is again refuted by arithmetic alone. The laws of lists and constructors go without saying.

// A textbook tells one argument in that way.
type textbook struct {
	*explainer
	*telling
	length  Length
	reasons []string      // by origin: what to cite for a hypothesis, or "" if nothing
	tried   []*logic.Term // the values that show that what the claim asks for exists
	splits  int           // that are still allowed
}

// A law is an instance that an argument uses, with what it says.
type law struct {
	axiom.Instance
	claim *logic.Term
	// Of a quantifier: the values of its variables, and what its body says of them.
	values []*logic.Term
	body   *logic.Term
}

func lawsOf(b *logic.Builder, instances []axiom.Instance) []law {
	laws := make([]law, len(instances))
	for i, instance := range instances {
		l := law{Instance: instance, claim: instance.Claim(b)}
		switch l.Law {
		case axiom.Instantiation:
			l.values = l.Terms[1:]
		case axiom.Witness:
			l.values = b.Witnesses(l.Terms[0])
		}
		if l.values != nil {
			l.body = b.Instantiate(l.Terms[0], l.values...)
		}
		laws[i] = l
	}
	return laws
}

func (l law) terms() []*logic.Term {
	if l.body == nil {
		return []*logic.Term{l.claim}
	}
	return append([]*logic.Term{l.claim, l.body, l.Terms[0]}, l.values...)
}

func (e *explainer) teach(a Argument, laws []law, t *telling) {
	book := &textbook{explainer: e, telling: t, length: e.length, splits: e.length.splits}
	start, witnesses := book.ground(a, laws)
	start = e.withoutWraps(start)
	root := book.attempt(start)
	if len(witnesses) > 0 {
		t.say(0, "Take any "+strings.Join(witnesses, " and "))
	}
	var tried []string
	for _, value := range book.tried {
		tried = append(tried, start.printer().Term(value, phrase.OfOr))
	}
	if len(tried) > 0 {
		t.say(0, "For the value that has to exist, take "+strings.Join(slices.Compact(tried), " or "))
	}
	book.tell(root, 0, len(witnesses) > 0 || a.Opening != "")
}

// attempt is the case s, left open if it can't be refuted as it is. A planned induction was only ever proved case by case.
func (book *textbook) attempt(s situation) *node {
	return cmp.Or(book.refute(s), &node{situation: s, open: true})
}

// ground is the argument with no quantifier left to reason about. It names the values that the claim is shown for.
func (book *textbook) ground(a Argument, laws []law) (start situation, witnesses []string) {
	b, reasonOf := book.b, map[*logic.Term]string{}
	start = book.premised(a)
	start.cited = true
	inherit := func(t *logic.Term, reason string) {
		logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
			if part.Op == logic.OpForall {
				reasonOf[part] = cmp.Or(reasonOf[part], reason)
			}
		})
	}
	for _, p := range a.Premises {
		inherit(book.copy(p.Claim), p.Name)
		book.reasons = append(book.reasons, p.Name)
	}
	add := func(t *logic.Term, reason string) {
		start.hyps, book.reasons = append(start.hyps, hypothesis{t, len(book.reasons)}), append(book.reasons, reason)
	}
	// An inner quantifier is younger than the instance that it came from.
	laws = slices.Clone(laws)
	slices.SortStableFunc(laws, func(x, y law) int { return x.Terms[0].ID - y.Terms[0].ID })
	failure, named := book.copy(a.Failure), map[*logic.Term]*logic.Term{}
	for _, l := range laws {
		if l.body == nil {
			add(book.copy(l.claim), "")
			continue
		}
		q, body := book.copy(l.Terms[0]), book.copy(l.body)
		if inherit(body, reasonOf[q]); l.Law == axiom.Instantiation {
			add(book.copy(l.claim), reasonOf[q])
			if failure != nil && logic.Any(failure, func(t *logic.Term) bool { return t == q }) {
				book.reasons[len(book.reasons)-1], book.tried = "", append(book.tried, book.copy(l.values[0]))
			}
			continue
		}
		inClaim := failure != nil && logic.Any(failure, func(t *logic.Term) bool { return t == q })
		for _, v := range l.values {
			wanted, _ := book.style.Write(nil, book.copy(v))
			named[book.copy(v)] = start.fresh(v.Sort, wanted, "k", "j", "m")
			if inClaim {
				witnesses = append(witnesses, start.labels[named[book.copy(v)]])
			} else if reasonOf[q] != "" && slices.ContainsFunc(start.hyps, func(h hypothesis) bool { return h.term == b.Not(q) }) {
				book.say(0, "Let "+start.labels[named[book.copy(v)]]+" be the value that exists by "+reasonOf[q])
			}
		}
		// A quantifier holds just when its body holds of its witness.
		if add(book.copy(l.claim), reasonOf[q]); inClaim {
			add(b.Implies(q, body), "")
			failure = replaced(b, failure, q, body)
		}
	}
	if failure != nil {
		start.hyps = append(start.hyps, hypothesis{failure, fromFailure})
	}
	start, book.tried = start.substituted(named).with(), b.Substitute(book.tried, named)
	start.hyps = slices.DeleteFunc(start.hyps, func(h hypothesis) bool { return isQuantifier(h.term) && h.origin >= 0 })
	return start, witnesses
}

// replaced is t with body for the quantifier q, except where q only says which witness is meant.
func replaced(b *logic.Builder, t, q, body *logic.Term) *logic.Term {
	with := map[*logic.Term]*logic.Term{q: body}
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		if part.Op == logic.OpWitness && part.Closed() {
			with[part] = part
		}
	})
	return b.Substitute([]*logic.Term{t}, with)[0]
}

// A variant is one case of a split, under its heading.
type variant struct {
	heading string
	*node
}

// tell words the case n. If restate is set, it says first what the claim has come to.
func (book *textbook) tell(n *node, depth int, restate bool) {
	cases, shaped := book.split(n)
	// A claim with choices in it waits until the cases have made them.
	if claim := n.claim(book.length); restate && claim != "" && !book.plain(n) && (cases == nil || n.namelessChoice(n.only(fromFailure)) == nil) {
		book.sayAs(Goal, depth, "To show: "+claim)
		restate = false
	}
	if cases == nil {
		book.conclude(n, depth)
		return
	}
	// A case that what is given rules out at once isn't worth a line.
	if possible := slices.DeleteFunc(slices.Clone(cases), book.absurd); len(possible) == 1 {
		if shaped {
			book.say(depth, "Here"+strings.TrimPrefix(possible[0].heading, "Case"))
		}
		book.tell(possible[0].node, depth, restate || shaped)
		return
	}
	for _, c := range cases {
		if book.absurd(c) {
			book.sayAs(Case, depth, c.heading+" can't arise")
			continue
		}
		book.sayAs(Case, depth, c.heading+":")
		book.tell(c.node, depth+1, restate || shaped)
	}
}

func (book *textbook) absurd(c variant) bool {
	return !c.open && !c.needsFailure() && len(book.cited(c.node)) == 0
}

// isFalse reports whether n supposes something plainly false.
func (n *node) isFalse() bool { return n.proof == nil && !n.open }

// plain reports whether the claim only repeats the condition of a case.
func (book *textbook) plain(n *node) bool {
	claim := n.b.Not(n.only(fromFailure))
	return slices.ContainsFunc(n.hyps, func(h hypothesis) bool { return h.origin == fromCase && h.term == claim })
}

// claim is what is left to show in n, unless that is nothing or is too long to read.
func (n *node) claim(length Length) string {
	failure, p := n.only(fromFailure), n.printer()
	if text := p.Claim(n.b.Not(failure)); p.Room >= 0 && !n.isFalse() && !failure.IsTrue() && len(text) <= length.width {
		return text
	}
	return ""
}

// cited lists the hypotheses of n that have a reason to cite.
func (book *textbook) cited(n *node) []hypothesis {
	return slices.DeleteFunc(slices.Clone(n.hyps), func(h hypothesis) bool { return h.origin < 0 || book.reasons[h.origin] == "" })
}

// split divides n by what the claim turns on, or else by what the cited facts do. It tells whether that is a value's shape.
func (book *textbook) split(n *node) (cases []variant, shaped bool) {
	shown := []*logic.Term{n.only(fromFailure)}
	for _, h := range book.cited(n) {
		shown = append(shown, h.term)
	}
	for _, roots := range [][]*logic.Term{shown[:1], shown} {
		if book.splits <= 0 || n.isFalse() {
			break
		}
		terms := slices.DeleteFunc(oldestFirst(roots), func(t *logic.Term) bool { return !t.Closed() })
		if cases = book.byConstructor(n, terms); cases != nil {
			return cases, true
		}
		if cases = book.byCondition(n, terms); cases != nil {
			return cases, false
		}
	}
	return nil, false
}

func first(terms []*logic.Term, test func(*logic.Term) bool) *logic.Term {
	if i := slices.IndexFunc(terms, test); i >= 0 {
		return terms[i]
	}
	return nil
}

// byConstructor splits on the shape of a value that one of some terms takes apart, or is nil.
func (book *textbook) byConstructor(n *node, terms []*logic.Term) (cases []variant) {
	part := first(terms, func(t *logic.Term) bool {
		opens := t.Op == logic.OpTail || t.Op == logic.OpTag || t.Op == logic.OpSelect && !t.Args[0].Sort.Record ||
			t.Op == logic.OpAt && t.Args[1].Op == logic.OpConst && book.style.Notation.Lists
		return opens && t.Args[0].IsUnknown() && !t.Args[0].Sort.Text
	})
	if part == nil {
		return nil
	}
	book.splits--
	whole, shapes := part.Args[0], 2
	if whole.Sort.Kind == logic.KindData {
		shapes = len(whole.Sort.Constructors)
	}
	for i := range shapes {
		s := n.situation
		s.settled = nil
		shape := s.shape(whole, i)
		inner := book.attempt(s.substituted(map[*logic.Term]*logic.Term{whole: shape}).with())
		text, _ := book.style.Write(s.labels, shape)
		cases = append(cases, variant{fmt.Sprintf("Case %s == %s", n.labels[whole], text), inner})
	}
	return cases
}

// shape is the i-th way to put together a value like whole, from new unknowns.
func (s *situation) shape(whole *logic.Term, i int) *logic.Term {
	sort := whole.Sort
	switch {
	case sort.Kind == logic.KindSeq && i == 0:
		return s.b.List(sort)
	case sort.Kind == logic.KindSeq:
		return s.b.Cons(s.fresh(sort.Elem, "x", "y", "z"), s.fresh(sort, "rest", "more"))
	}
	var fields []*logic.Term
	for _, field := range sort.Constructors[i].Fields {
		wanted := []string{field.Name}
		if unnamed := field.Name[0] <= '9'; unnamed && field.Sort.Kind == logic.KindInt {
			wanted = []string{"v", "w", "u"}
		} else if unnamed {
			wanted = []string{"a", "b", "c", "d"}
		}
		fields = append(fields, s.fresh(field.Sort, wanted...))
	}
	return s.b.Construct(sort.Constructors[i], fields...)
}

// byCondition splits on the condition of the outermost choice among some terms, or is nil.
func (book *textbook) byCondition(n *node, terms []*logic.Term) (cases []variant) {
	terms = slices.Clone(terms)
	slices.Reverse(terms)
	choice := first(terms, func(t *logic.Term) bool {
		return t.Op == logic.OpIte && (t.Args[1].Op != logic.OpConst || t.Args[2].Op != logic.OpConst) &&
			t.Args[2].Op != logic.OpDefault && n.namelessChoice(t.Args[0]) == nil
	})
	if choice == nil {
		return nil
	}
	book.splits--
	s := n.situation
	s.settled = nil
	for _, side := range []*logic.Term{choice.Args[0], book.b.Not(choice.Args[0])} {
		inner := book.attempt(s.with(hypothesis{side, fromCase}))
		heading := "Case " + n.printer().Term(side, phrase.OfChoice)
		if values := inner.values(); values != "" {
			heading += ", where " + values
		}
		cases = append(cases, variant{heading, inner})
	}
	return cases
}

// conclude cites what a case that needs no more splitting rests on.
func (book *textbook) conclude(n *node, depth int) {
	if n.open {
		book.say(depth, tooLong)
		book.omitted++
		return
	}
	told := book.citations(n)
	for _, line := range told {
		var role Role
		if strings.HasPrefix(line, "By "+Hypothesis) {
			role = Inductive
		}
		book.sayAs(role, depth, clipped(line, book.length))
	}
	ending := "The claim follows"
	if !n.needsFailure() {
		ending = "That is impossible"
	}
	switch {
	case n.proof == nil && len(told) == 0 && n.needsFailure():
		book.say(depth, "The claim holds as it stands")
	case n.immediate() || !n.calculates():
		book.say(depth, ending)
	default:
		book.say(depth, ending+" by arithmetic")
		lines, steps := narrate(n, book.length)
		if book.length != Full || lines == nil {
			book.omitted += steps
			return
		}
		if n.needsFailure() {
			book.say(depth+1, "Suppose the claim fails")
		}
		for _, line := range lines {
			book.say(depth+1+line.Depth, line.Text)
		}
	}
}

// citations words what n cites. Short facts with one reason share a line.
func (book *textbook) citations(n *node) (lines []string) {
	const short = 30
	var said []string
	joins := "" // the reason that the last line can take more facts for
	for _, h := range book.cited(n) {
		p, reason := n.printer(), book.reasons[h.origin]
		p.Room = book.length.terms
		fact := p.Claim(withoutQuantifiers(n.b, n.only(h.origin)))
		if fact == "true" || slices.Contains(said, fact) {
			continue
		}
		said = append(said, fact)
		if isShort := len(fact) <= short && !strings.ContainsAny(fact, "|&") && !strings.Contains(fact, "==>"); isShort && joins == reason {
			lines[len(lines)-1] += " and " + fact
		} else if lines, joins = append(lines, "By "+reason+", "+fact), ""; isShort {
			joins = reason
		}
	}
	return lines
}

// withoutQuantifiers joins up the instances of nested quantifiers: that which gives an inner one says nothing, and that which uses it just says what follows.
func withoutQuantifiers(b *logic.Builder, t *logic.Term) *logic.Term {
	with := map[*logic.Term]*logic.Term{}
	for i := 0; t.Op == logic.OpOr && i < len(t.Args); i++ {
		if part := t.Args[i]; part.Op == logic.OpForall {
			with[part] = b.Bool(true)
		} else if isQuantifier(part) {
			with[part] = b.Bool(false)
		}
	}
	return b.Substitute([]*logic.Term{t}, with)[0]
}

// calculates reports whether the proof of n does more with numbers than to put equals for equals.
func (n *node) calculates() bool {
	return slices.ContainsFunc(n.proof.Steps, func(step proof.Step) bool {
		return step.Rule == proof.Product || step.Rule == proof.Sum && len(step.Lits) > 2
	})
}
