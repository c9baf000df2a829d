package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
	"github.com/proviso-verify/proviso/engine/internal/verify/stuck"
)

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
			case f != nil && f != a.f && f.Reported() && i == 0 && f.Measure == nil && a.graph.Recursive(f) && a.gate.Definition(f, vcgen.Unbounded) != nil:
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
		return a.located("the invariant "+written[0]+" of the loop", loop.Span).Then(" is too weak to give " + a.needed(s))
	case len(written) <= most:
		return a.located("the invariants "+listed(written)+" of the loop", loop.Span).Then(" are too weak to give " + a.needed(s))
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
// isPass is whether the step is a pass of that loop.
func (a *analysis) state(s *stop, loop *vcgen.Loop, isPass bool, search *stuck.Search) source.Text {
	const mostShown, longest = 10, 80
	variables, heaps, when := inputsOf(s.Conditions), s.Heaps, "when"
	if !search.Broken || loop != nil && loop.Call != nil {
		return source.Text{}
	}
	if loop != nil {
		variables, heaps, when = variablesAt(loop), loop.Heaps, "when the loop stands at"
	}
	if isPass {
		when = "when a pass starts with"
	}
	var shown []vcgen.Leaf
	for _, v := range variables {
		shown = append(shown, phrase.Parts(s.Generator, heaps, v)...)
	}
	names := namesOf(s.Conditions, heaps, variables)
	if loop != nil {
		shown = append(shown, position(loop, names)...)
	}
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
