package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Suggestions only compare: a parameter, field or length with another or with a
// constant. With no arithmetic in them, they mean the same when pasted in as
// they did to the solver.

// A subject is something about the input that a requires can name.
type subject struct {
	text     string
	term     *logic.Term
	typ      *core.Type
	isLength bool
}

// A guard is a condition, as the solver and the reader see it.
type guard struct {
	cond *logic.Term
	text string
	// arbitrary marks one that is no sign, range or index, and so is a domain only if no input outside it gets through.
	arbitrary bool
	// skipsLength marks one that rules out a single length, which isn't 0.
	skipsLength bool
}

// A suggester looks for a requires that rules out some goals.
type suggester struct {
	*analysis
	c         *prove.Conditions
	questions []*prove.Question // whether each goal can fail
	subjects  []subject
	arrays    []subject
	atoms     []*logic.Term
	failures  []*model.Model // of goals; a guard must be false in each
	valid     *prove.Question
}

// newSuggester is nil if there is nothing that a simple requires could speak of.
func (a *analysis) newSuggester(c *prove.Conditions, goals []vcgen.Goal) *suggester {
	const mostGoals, mostSubjects = 64, 6
	// A recursive function would have to meet the new requires itself.
	if c == nil || c.Valid == nil || len(goals) == 0 || len(goals) > mostGoals || a.options.SkipProver || a.options.SkipAdvice || a.graph.Recursive(a.f) {
		return nil
	}
	// A run may pass over a hint, so one that isn't proved rules nothing out.
	if a.allow(sideBudget); c.Doubt() {
		c = c.Without(c.Doubted)
	}
	s := &suggester{analysis: a, c: c, valid: c.At(*c.Valid)}
	var roots []*logic.Term
	for _, goal := range goals {
		question := c.At(goal.Point)
		question.Assume(goal.Bad)
		s.questions = append(s.questions, question)
		roots = append(append(roots, goal.Bad), goal.Path.Conds(nil)...)
	}
	var mentioned logic.Table[bool]
	logic.Walk(roots, func(t *logic.Term) {
		if *mentioned.At(t) = true; t.Op == logic.OpNonNeg || t.Op == logic.OpZero {
			s.atoms = append(s.atoms, t)
		}
	})
	for i, param := range a.f.Params {
		s.addSubjects(param.Name, param.Type, c.Params[i])
	}
	s.subjects = slices.DeleteFunc(s.subjects, func(x subject) bool { return !*mentioned.At(x.term) })
	if len(s.subjects) > mostSubjects {
		s.subjects = nil
	}
	return s
}

func (s *suggester) addSubjects(text string, t *core.Type, v *logic.Term) {
	if t.Newtype || text == "" {
		return
	}
	length := func(format string) {
		lengthType := core.I64
		if vcgen.MaxLen(t).BitLen() < 32 {
			lengthType = core.I32
		}
		s.subjects = append(s.subjects, subject{fmt.Sprintf(format, text), s.c.Length(t, v), lengthType, true})
	}
	switch notation := s.program.Notation; t.Kind {
	case core.KindInt:
		s.subjects = append(s.subjects, subject{text, v, t, false})
	case core.KindArray:
		if s.arrays = append(s.arrays, subject{text, v, t, false}); !t.Cell {
			length(notation.SeqLen)
		}
	case core.KindSeq:
		length(notation.SeqLen)
	case core.KindString:
		length(notation.StringLen)
	case core.KindRecord:
		for i, field := range t.Fields {
			if field.Name != "" {
				s.addSubjects(text+"."+field.Name, field.Type, s.c.Field(t, v, 0, i))
			}
		}
	}
}

// comparisons are the operators of a guard, those that rule out least first.
var comparisons = []string{"!=", ">=", "<=", ">", "<"}

func (s *suggester) compare(left subject, op string, right subject) guard {
	x, y := left.term, right.term
	var cond *logic.Term
	switch op {
	case ">=":
		cond = s.b.Ge(x, y)
	case "<=":
		cond = s.b.Le(x, y)
	case ">":
		cond = s.b.Gt(x, y)
	case "<":
		cond = s.b.Lt(x, y)
	default:
		cond = s.b.Not(s.b.Eq(x, y))
	}
	skips := x.IsInt() && op == "!=" && y != s.b.Int(0)
	g := guard{
		cond: cond, text: left.text + " " + op + " " + right.text,
		arbitrary: skips || x.IsInt() && y.Op != logic.OpConst && !left.isLength && !right.isLength, skipsLength: skips && left.isLength,
	}
	if s.program.Notation.Prefix {
		g.text = "(" + op + " " + left.text + " " + right.text + ")"
	}
	return g
}

// against compares x with a constant. That is no guard at all if the constant isn't a literal of x's type.
func (s *suggester) against(x subject, op string, c num.Int) []guard {
	limits := vcgen.Limits(x.typ)
	if c.Cmp(limits.Hi) > 0 || c.BitLen() > 63 || c.Sign() < 0 && c.Cmp(limits.Lo) <= 0 {
		return nil
	}
	return []guard{s.compare(x, op, subject{text: c.String(), term: s.b.Const(c)})}
}

func (s *suggester) all(guards []guard) guard {
	var conds []*logic.Term
	var texts []string
	for _, g := range guards {
		conds, texts = append(conds, g.cond), append(texts, g.text)
	}
	if s.program.Notation.Prefix && len(texts) > 1 {
		return guard{cond: s.b.And(conds...), text: "(&& " + strings.Join(texts, " ") + ")"}
	}
	return guard{cond: s.b.And(conds...), text: strings.Join(texts, " && ")}
}

// suffices reports whether it is proved that no goal fails once g holds.
func (s *suggester) suffices(g guard) bool {
	if slices.ContainsFunc(s.failures, func(m *model.Model) bool { return m.Holds(g.cond) }) {
		return false
	}
	for _, question := range s.questions {
		answer := question.Ask(g.cond)
		if answer.Model != nil {
			s.failures = append(s.failures, answer.Model)
		}
		if !answer.Refuted() {
			return false
		}
	}
	return true
}

// leavesInputs reports whether a valid input that meets g has been run to its
// end, and g doesn't pin a subject to that one value.
func (s *suggester) leavesInputs(g guard) bool {
	if s.c.Returned == nil {
		return false
	}
	m := s.c.At(*s.c.Returned).Ask(g.cond).Model
	if m == nil {
		return false
	}
	if input, ok := prove.InputOf(s.c.VC, m); !ok || s.fuzzer.Run(input).Outcome.End != vm.Returned {
		return false
	}
	var moves []*logic.Term
	for _, x := range s.subjects {
		moves = append(moves, s.b.Not(s.b.Eq(x.term, s.b.Const(m.Int(x.term)))))
	}
	return len(moves) > 1 && s.valid.Ask(append(moves, g.cond)...).Model != nil || !slices.ContainsFunc(moves, func(moves *logic.Term) bool {
		return s.valid.Ask(g.cond, moves).Model == nil && s.valid.Ask(moves).Model != nil
	})
}

// readsAsDomain reports whether g says what the function is for, and doesn't merely hide a fault or switch a clause off.
func (s *suggester) readsAsDomain(g guard) bool {
	if g.arbitrary && s.c.Returned != nil && !s.c.At(*s.c.Returned).Ask(s.b.Not(g.cond)).Refuted() {
		return false
	}
	for _, goal := range s.c.Failures {
		if goal.Place.Kind() != string(core.SiteEnsures) {
			continue
		}
		parts := goal.Bad.Args
		if goal.Bad.Op == logic.OpNot && parts[0].Op == logic.OpOr {
			parts = slices.Clone(parts[0].Args)
			for i, part := range parts {
				parts[i] = s.b.Not(part)
			}
		} else if goal.Bad.Op != logic.OpAnd {
			continue
		}
		// A clause with a condition on the input must still meet that condition.
		for _, part := range parts {
			if !logic.Any(part, func(t *logic.Term) bool { return t == s.c.Result }) && s.valid.Ask(g.cond, part).Refuted() && !s.valid.Ask(part).Refuted() {
				return false
			}
		}
	}
	return true
}

// news drops the guards that the requires already implies.
func (s *suggester) news(guards []guard) []guard {
	return slices.DeleteFunc(guards, func(g guard) bool { return s.valid.Ask(s.b.Not(g.cond)).Refuted() })
}

// needed drops the guards that the others suffice without. Together they must suffice.
func (s *suggester) needed(guards []guard) []guard {
	for i := len(guards) - 1; i >= 0; i-- {
		if others := slices.Delete(slices.Clone(guards), i, i+1); s.suffices(s.all(others)) {
			guards = others
		}
	}
	return guards
}

// suggestGuard is a requires that removes the failure at p, or "".
func (a *analysis) suggestGuard(p *place) string {
	if text := a.suggestNoNaN(p); text != "" {
		return text
	}
	// A failure that was met before its goal was asked about has no conditions of its own.
	c := cmp.Or(p.in, a.first)
	if c == nil || p.in == nil && len(c.Premises)+len(c.Cuts) > 0 {
		return ""
	}
	s := a.newSuggester(c, goalsByPlace(c)[p.Place])
	if s == nil {
		return ""
	}
	// One failure rules out most guards.
	if s.failures = p.models; len(s.failures) == 0 {
		s.suffices(guard{cond: s.b.Bool(true)})
	}
	for g := range s.guards {
		// An index needs a list that is long enough, and not one of any other length.
		if g.skipsLength && p.Kind() == string(core.SiteIndex) {
			continue
		}
		if s.suffices(g) && (!p.promise() || s.readsAsDomain(g)) && s.leavesInputs(g) {
			return g.text
		}
	}
	return ""
}

// guards yields candidates: comparisons with zero and with the constants in the
// goals, then with each other, then two that often go together.
func (s *suggester) guards(yield func(guard) bool) {
	more := true
	offer := func(guards ...guard) {
		more = more && !slices.ContainsFunc(guards, func(g guard) bool { return !yield(g) })
	}
	for i, x := range s.arrays {
		for _, y := range s.arrays[i+1:] {
			if core.Identical(x.typ, y.typ) {
				offer(s.compare(x, "!=", y))
			}
		}
	}
	required := s.valid.Bounds()
	for _, op := range comparisons {
		for i, x := range s.subjects {
			for _, c := range s.edgesOf(x) {
				if more && (op == "!=" || op == ">=" || op == "<=" || c.IsZero()) && leavesRoom(required.Of(x.term), op, c) {
					offer(s.against(x, op, c)...)
				}
			}
			for _, y := range s.subjects[i+1:] {
				if more && core.Identical(x.typ, y.typ) {
					offer(s.compare(x, op, y))
				}
			}
		}
	}
	if more {
		offer(s.pairs(required)...)
	}
}

// pairs lists the guard that no subject is negative, and those that one is an index below another.
func (s *suggester) pairs(required *logic.Bounds) []guard {
	var nonNegative, indexes []guard
	for _, x := range s.subjects {
		if required.Of(x.term).AtLeast(num.Int{}) {
			continue
		}
		atLeastZero := s.news(s.against(x, ">=", num.Int{}))
		nonNegative = append(nonNegative, atLeastZero...)
		for _, y := range s.subjects {
			if len(atLeastZero) > 0 && x != y && core.Identical(x.typ, y.typ) {
				indexes = append(indexes, s.all(append(atLeastZero, s.compare(x, "<", y))))
			}
		}
	}
	if len(nonNegative) > 1 {
		return append([]guard{s.all(nonNegative)}, indexes...)
	}
	return indexes
}

// leavesRoom reports whether a comparison with c may rule out one of some values, and keep more than one.
func leavesRoom(values logic.Interval, op string, c num.Int) bool {
	one := num.Of(1)
	switch op {
	case ">":
		return leavesRoom(values, ">=", c.Add(one))
	case "<":
		return leavesRoom(values, "<=", c.Sub(one))
	case ">=":
		return !values.AtLeast(c) && !values.AtMost(c)
	case "<=":
		return !values.AtMost(c) && !values.AtLeast(c)
	}
	return values.Contains(logic.Between(c, c))
}

// edgesOf lists zero, and the values of x at which a comparison in the goals changes.
func (s *suggester) edgesOf(x subject) []num.Int {
	const most = 8
	var edges []num.Int
	for _, atom := range s.atoms {
		if sum := atom.Args[0]; sum.Op == logic.OpSum && len(sum.Args) == 1 && sum.Args[0] == x.term && len(edges) < most {
			edge := sum.K.Neg().Quo(sum.Coefs[0])
			edges = append(edges, edge, edge.Sub(num.Of(int64(sum.Coefs[0].Sign()))))
		}
	}
	return append(edges, num.Int{})
}

// suggestRange is a requires, of round bounds on the inputs, under which the
// function's own arithmetic can't overflow; or "".
func (a *analysis) suggestRange(c *prove.Conditions, goals []vcgen.Goal) string {
	s := a.newSuggester(c, slices.DeleteFunc(slices.Clone(goals), func(goal vcgen.Goal) bool { return goal.Inherited }))
	if s == nil {
		return ""
	}
	within := func(size int64) []guard {
		var guards []guard
		for _, x := range s.subjects {
			guards = slices.Concat(guards, s.against(x, ">=", num.Of(-size)), s.against(x, "<=", num.Of(size)))
		}
		return guards
	}
	for _, size := range []int64{1_000_000_000, 1_000_000, 10_000, 1_000, 100, 10} {
		if guards := within(size); len(guards) > 0 && s.suffices(s.all(guards)) {
			if g := s.all(s.needed(guards)); g.text != "" && s.leavesInputs(g) {
				return g.text
			}
			return ""
		}
	}
	return ""
}
