package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
	"github.com/proviso-verify/proviso/engine/internal/verify/stuck"
)

// A stop is the goal at which the proof of a place stopped. It is looked into only if it is reported.
type stop struct {
	*prove.Conditions
	goal     vcgen.Goal
	hasModel bool // the solver didn't just run out of steps
	reason   source.Text
	exact    bool // nothing that the goal depends on was summarised
}

// noteObstacle records what stood between goal and a proof.
func (a *analysis) noteObstacle(c *prove.Conditions, p *place, goal vcgen.Goal, answer prove.Answer) {
	if answer.Model != nil {
		p.exact = !slices.ContainsFunc(c.Cuts, answer.Model.Holds)
	}
	// A deeper plan has the same obstacle further off, unless it has cleared that one and met another.
	if p.stop == nil || p.stop.Conditions == c || p.exact && !a.cautious {
		hadModel := p.stop != nil && p.stop.goal == goal && p.stop.hasModel
		p.stop = &stop{Conditions: c, goal: goal, hasModel: hadModel || answer.Model != nil, exact: p.exact}
	}
}

// followsOn reports whether p is unproved only because something else is.
func (p *place) followsOn() bool { return p.argued || !p.reason.IsZero() }

// rootCause is the unproved place to look at first: one that fails of itself, and comes first in a run.
// A recursive call is unproved only because the function's own obligations are.
func (a *analysis) rootCause() *place {
	rank := func(p *place) int {
		const tier = 1 << 24
		switch {
		case a.proved(p):
			return 4 * tier
		case p.Site == nil:
			return 3 * tier
		case p.followsOn() || p.stop == nil:
			return 2 * tier
		}
		return p.stop.goal.Facts
	}
	return slices.MinFunc(a.places, func(p, q *place) int { return rank(p) - rank(q) })
}

func (a *analysis) reasonFor(p *place) source.Text {
	switch {
	case !p.reason.IsZero():
		return p.reason
	case p.argued:
		return a.whyWithheld(p)
	case p.stop != nil:
		if p.stop.reason.IsZero() {
			p.stop.reason = a.obstacle(p)
		}
		return p.stop.reason
	case a.options.SkipProver:
		return source.Say("no proof was attempted")
	}
	return source.Say("the function is too large for the prover")
}

// obstacle says which step fails, and what it lacks.
func (a *analysis) obstacle(p *place) source.Text {
	s := p.stop
	if s.goal.Gap != nil {
		return a.located(s.goal.Gap.Gap, s.goal.Gap.Span)
	}
	step, loop, entering := a.step(p)
	switch {
	case !s.hasModel && !s.Nonlinear.IsZero():
		return step.Join(a.located(fmt.Sprintf("`%s` isn't linear, and the prover's rules for products don't reach this far", a.quote(s.Nonlinear)), s.Nonlinear))
	case !s.hasModel:
		return step.Then("the search for a proof ran out of steps; an assert on the way would split it into easier ones")
	}
	// Only the root cause is worth a search for a state.
	search := &stuck.Search{}
	if p == a.rootCause() && !a.options.SkipAdvice {
		a.allow(hopefulBudget)
		search = stuck.Find(s.Conditions, s.goal.Question, a.library.Eval)
	}
	lack := a.lackOf(s)
	switch {
	case lack.unmodelled != nil:
		return step.Join(a.located(lack.unmodelled.Gap, lack.unmodelled.Span))
	case lack.undefined != nil:
		text := fmt.Sprintf("`%s` isn't shown to end, so its definition can't be unfolded", lack.undefined.Name)
		return step.Join(a.located(text, lack.undefined.NameSpan)).Then(": give it a decreases, with any requires that this needs")
	case len(lack.defined) > 0 && !search.Broken && (search.Plausible || lack.loop == nil):
		return step.Then(a.lemmaWanted(lack.defined, search))
	case search.Plausible && !s.exact || lack.loop == nil && lack.call == nil:
		return step.Then("the prover can't make this step, though no small state that was tried breaks it; an assert on the way may help")
	case lack.loop != nil && (lack.call == nil || !lack.direct):
		return step.Join(a.invariantWanted(s, lack.loop, loop == lack.loop && !entering), a.state(s, lack.loop, search))
	}
	return step.Join(a.ensuresWanted(lack.call), a.state(s, lack.loop, search))
}

// step opens the reason for an invariant with which half of its proof fails. It gives the invariant's loop.
func (a *analysis) step(p *place) (text source.Text, of *vcgen.Loop, entering bool) {
	of, entering = loopOf(p.stop.Conditions, p, p.stop.goal.Question)
	switch {
	case of == nil:
		return text, nil, false
	case entering:
		text = a.located(fmt.Sprintf("`%s` isn't shown to hold on entry to the loop", a.quote(p.Site.Span)), of.Span)
	default:
		text = a.located(fmt.Sprintf("`%s` holds on entry, but isn't shown to be kept by a pass of the loop", a.quote(p.Site.Span)), of.Span)
	}
	return text.Then(": "), of, entering
}

// loopOf is the loop that has p as a written invariant, or nil, and whether q is about entering it.
func loopOf(c *prove.Conditions, p *place, q vcgen.Question) (loop *vcgen.Loop, entering bool) {
	for _, loop := range c.Loops {
		if c.Plan.Turns == 0 && slices.ContainsFunc(loop.Stmt.Invariants, func(c *core.Clause) bool { return c.Site == p.Site }) {
			return loop, q.Facts <= loop.Entry.Facts
		}
	}
	return nil, false
}

// A lack is what a goal depends on that the prover knows only in part.
type lack struct {
	unmodelled *vcgen.Origin
	undefined  *core.Func  // a recursive function that would be a definition, if it were known to end
	loop       *vcgen.Loop // the latest
	call       *logic.Term // known only by its contract
	direct     bool        // whether the call is in the goal itself
	defined    []string    // the recursive functions that it can unfold
}

func (a *analysis) lackOf(s *stop) (l lack) {
	var known []*logic.Term
	s.EachFact(0, s.goal.Facts, func(fact *vcgen.Fact) { known = append(known, fact.Claim) })
	for i, roots := range [][]*logic.Term{{s.goal.Bad}, s.goal.Path.Conds(nil), known} {
		// What is further off matters only if nothing nearer does.
		far := l.loop != nil || l.call != nil || len(l.defined) > 0
		logic.Walk(roots, func(t *logic.Term) {
			if t.Op != logic.OpApp {
				return
			}
			gap := s.GapOf(t.Symbol)
			f, _ := s.FuncOf(t.Symbol)
			at := slices.IndexFunc(s.Loops, func(loop *vcgen.Loop) bool { return loop.Born == t.Symbol.Born })
			switch {
			case at >= 0 && (l.loop == nil || l.loop.Born < t.Symbol.Born && !far):
				l.loop = s.Loops[at]
			case at >= 0 || gap == nil:
			case f != nil && a.library.Eval.Functions[t.Symbol] != nil:
				if name := "`" + phrase.PlainName(f.Name) + "`"; a.library.Recurses(t) && a.graph.Recursive(f) && !slices.Contains(l.defined, name) {
					l.defined = append(l.defined, name)
				}
				if l.call == nil && i == 0 && slices.Contains(a.assumed, f) {
					l.call = t
				}
			case f != nil && f != a.f && i == 0 && f.Measure == nil && a.graph.Recursive(f) && a.gate.Definition(f, vcgen.Unbounded) != nil:
				l.undefined = f
			case far:
			case f != nil || !t.IsUnknown() && t.Symbol.Born > 0 || strings.HasSuffix(t.Symbol.Name, "(…)"):
				l.call, l.direct = t, i == 0
			case l.unmodelled == nil:
				l.unmodelled = gap
			}
		})
	}
	return l
}

func (a *analysis) lemmaWanted(names []string, search *stuck.Search) string {
	text := "unfolding " + listed(names) + " isn't enough: the proof lacks a lemma about " + map[bool]string{true: "it", false: "them"}[len(names) == 1]
	if a.graph.Recursive(a.f) {
		text += ", or a stronger ensures to use at the recursive call"
	}
	if search.Plausible {
		text += ". The step itself held in every small state that was tried"
	}
	return text
}

func listed(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}

// invariantWanted says what is known of a loop. own is whether the step is a pass of that loop.
func (a *analysis) invariantWanted(s *stop, loop *vcgen.Loop, own bool) source.Text {
	const most = 3
	if loop.Func.Role == core.RoleLibrary {
		return a.located(fmt.Sprintf("not enough is known about the result of `%s`", phrase.PlainName(loop.Func.Name)), loop.Span)
	}
	var written []string
	for _, clause := range loop.Stmt.Invariants {
		written = append(written, "`"+a.quote(clause.Site.Span)+"`")
	}
	switch {
	case own:
		return source.Say("another invariant must rule out the states where it isn't")
	case loop.Call != nil:
		return a.located(fmt.Sprintf("`%s` needs an ensures that says enough about this call, or its loop a stronger invariant", loop.Func.Name), loop.Call.Span)
	case len(written) == 0 && a.options.SkipInference:
		return a.located("the loop", loop.Span).Then(" needs an invariant that gives " + a.needed(s))
	case len(written) == 0:
		return a.located("no invariant strong enough was found for the loop", loop.Span).Then(": it needs one that gives " + a.needed(s))
	case len(written) == 1:
		return a.located("the invariant "+written[0], loop.Span).Then(" is too weak to give " + a.needed(s))
	case len(written) <= most:
		return a.located("the invariants "+listed(written), loop.Span).Then(" are too weak to give " + a.needed(s))
	}
	return a.located("the invariants of the loop", loop.Span).Then(" are too weak to give " + a.needed(s))
}

// needed is what the goal of a stop asks for.
func (a *analysis) needed(s *stop) string {
	quoted := "`" + a.quote(s.goal.Span) + "`"
	switch core.SiteKind(s.goal.Place.Kind()) {
	case core.SiteIndex:
		return "a good index in " + quoted
	case core.SiteDivision:
		return "a divisor other than zero in " + quoted
	case core.SiteTermination:
		return "a fall in " + quoted
	case core.SiteEnsures, core.SiteAssert, core.SiteInvariant, core.SiteRequires:
		return quoted
	}
	return "no failure in " + quoted
}

func (a *analysis) ensuresWanted(call *logic.Term) source.Text {
	gap := a.gate.GapOf(call.Symbol)
	switch f, _ := a.gate.FuncOf(call.Symbol); {
	case f == a.f:
		return a.located(fmt.Sprintf("the ensures of `%s` is all that is known of its recursive call", f.Name), gap.Span).Then(", and is too weak to give itself again")
	case f != nil && f.Role == core.RoleLibrary:
		return a.located(fmt.Sprintf("not enough is known about the result of `%s`", phrase.PlainName(f.Name)), gap.Span)
	}
	return a.located(gap.Gap, gap.Span)
}

// state shows the state that a search found: the variables at the head of a loop or else the inputs, and the results of calls.
func (a *analysis) state(s *stop, loop *vcgen.Loop, search *stuck.Search) source.Text {
	const mostShown, longest = 10, 80
	variables, heaps, when := inputsOf(s.Conditions), s.Heaps, "when"
	if !search.Broken || loop != nil && loop.Call != nil {
		return source.Text{}
	}
	if loop != nil {
		variables, heaps, when = variablesAt(loop), loop.Heaps, "when a pass starts with"
	}
	var shown []vcgen.Leaf
	for _, v := range variables {
		shown = append(shown, phrase.Parts(s.Generator, heaps, v)...)
	}
	names := namesOf(s.Conditions, heaps, variables)
	for _, input := range inputsOf(s.Conditions) {
		for _, part := range phrase.Parts(s.Generator, s.Heaps, input) {
			if part.Name = a.style(s.Conditions).Old(part.Name); names[part.Term] == "" && part.Type.Kind != core.KindFloat {
				shown, names[part.Term] = append(shown, part), part.Name
			}
		}
	}
	for _, call := range search.Calls {
		f, _ := s.FuncOf(call.Symbol)
		text, _ := a.sourceOf(s.Conditions, names, call)
		shown = append(shown, vcgen.Leaf{Name: text, Type: f.Result.Type, Term: call})
	}
	var pairs []string
	unchanged := map[string]bool{}
	for _, leaf := range shown {
		if v, known := search.Value(leaf); known && len(pairs) < mostShown {
			if text := literal.Format(a.program.Notation, leaf.Type, v); len(text) <= longest && len(leaf.Name) <= longest && !unchanged[leaf.Name+text] {
				unchanged[a.style(s.Conditions).Old(leaf.Name)+text] = true
				pairs = append(pairs, leaf.Name+" = "+text)
			}
		}
	}
	if len(pairs) == 0 {
		return source.Text{}
	}
	return source.Say(fmt.Sprintf(". The step fails %s `%s`, though no run is known to reach that state", when, strings.Join(pairs, ", ")))
}

// whyWithheld says what the gate wouldn't let a proof rest on: of the fallen hints that it uses, the first that fails of itself.
func (a *analysis) whyWithheld(p *place) source.Text {
	c, verdict := p.in, a.prover.Verdict
	used := map[*vcgen.Premise]bool{}
	var use func(*vcgen.Premise)
	useAll := func(proof *prove.Proof) {
		for _, fact := range proof.Used().Facts {
			use(fact.Premise)
		}
	}
	use = func(premise *vcgen.Premise) {
		if premise == nil || used[premise] || !verdict.Fallen(premise) {
			return
		}
		used[premise] = true
		for _, other := range premise.Rests {
			use(other)
		}
		for _, q := range premise.Goals {
			if proof := c.ProofOf(q); proof != nil {
				useAll(proof)
			}
		}
	}
	for _, proof := range p.proofs {
		useAll(proof)
	}
	for _, goal := range goalsByPlace(c)[p.Place] {
		use(goal.Premise)
	}
	unanswered := func(q vcgen.Question) bool { return !q.Bad.IsFalse() && c.ProofOf(q) == nil }
	for _, premise := range c.Premises {
		switch {
		case !used[premise] || premise.Span.IsZero():
		case slices.ContainsFunc(premise.Goals, unanswered):
			return a.waitsOn(c, premise, premise.Goals[slices.IndexFunc(premise.Goals, unanswered)])
		case premise.Callee == a.f:
			return source.Say(fmt.Sprintf("it follows once the rest of `%s` is proved", a.f.Name))
		case premise.Callee != nil:
			return a.located(fmt.Sprintf("it follows once `%s`", premise.Callee.Name), premise.Span).Then(" is proved")
		}
	}
	return source.Say("its proof needs a hint that isn't proved")
}

// waitsOn names a hint whose question q has no answer.
func (a *analysis) waitsOn(c *prove.Conditions, hint *vcgen.Premise, q vcgen.Question) source.Text {
	what, failed := a.located("`"+a.quote(hint.Span)+"`", hint.Span), false
	if at := slices.IndexFunc(c.Failures, func(goal vcgen.Goal) bool { return goal.Question == q }); at >= 0 {
		place := c.Failures[at].Place
		if failed = a.byPlace[place] != nil && a.byPlace[place].failed(); place.Call != nil && place.Site != nil {
			what = a.located("the requires of `"+a.quote(place.Call.Span)+"`", place.Call.Span)
		}
	}
	if failed {
		return source.Say("its proof rests on ").Join(what).Then(", which fails")
	}
	return source.Say("it follows once ").Join(what).Then(" is proved")
}

func (a *analysis) located(text string, at source.Span) source.Text { return source.Say(text).At(at) }

// quote is the reader's text at a span, cut short if it is long.
func (a *analysis) quote(at source.Span) string {
	const longest = 100
	text := []rune(a.program.Files.Excerpt(at))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}
