package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// maxLemmas bounds those that one function is offered. The nearest are kept.
const maxLemmas = 32

// analyzeWithLemmas offers each function that has a contract the lemmas about the recursive functions that it reaches, and gives the call graph with those edges.
func analyzeWithLemmas(program *core.Program) *flow.Graph {
	for _, f := range program.Funcs {
		if len(f.Lemmas) > 0 {
			f.Lemmas = nil
		}
	}
	graph := flow.Analyze(program)
	var lemmas []*core.Func
	subjects := map[*core.Func][]*core.Func{}
	for _, f := range program.Funcs {
		if isLemma(graph, f) {
			if subjects[f] = recursionsUnder(graph, f); len(subjects[f]) > 0 {
				lemmas = append(lemmas, f)
			}
		}
	}
	if len(lemmas) == 0 {
		return graph
	}
	for _, f := range program.Funcs {
		if f.Broken != "" || !f.HasContract || !vcgen.Reported(f) {
			continue
		}
		reached := recursionsUnder(graph, f)
		for _, lemma := range slices.Backward(lemmas) {
			speaksOfThem := !slices.ContainsFunc(subjects[lemma], func(subject *core.Func) bool { return !slices.Contains(reached, subject) })
			if len(f.Lemmas) < maxLemmas && speaksOfThem && isVisible(program, lemma, f, subjects[lemma]) && !slices.Contains(reachable(graph, lemma, true), f) {
				f.Lemmas = append(f.Lemmas, lemma)
			}
		}
		slices.Reverse(f.Lemmas)
	}
	return flow.Analyze(program)
}

// isLemma reports whether f's contract is its point: it has no effects, and gives no more than a truth value.
func isLemma(graph *flow.Graph, f *core.Func) bool {
	return f.Broken == "" && vcgen.Reported(f) && len(f.Ensures) > 0 && !graph.Has(f, flow.Impure|flow.WritesArrays) &&
		(f.Result.Type.Kind == core.KindBool || f.Result.Type.Kind == core.KindUnit)
}

// isVisible reports whether a lemma comes before f, or lies in an imported file beside a function that it speaks of.
func isVisible(program *core.Program, lemma, f *core.Func, subjects []*core.Func) bool {
	file := program.Files.File(lemma.Span.Start)
	if file.Span().Contains(f.Span) {
		return lemma.Span.Start < f.Span.Start
	}
	return slices.ContainsFunc(subjects, func(subject *core.Func) bool { return file.Span().Contains(subject.Span) })
}

// recursionsUnder lists the recursive functions that f may lead to, other than lemmas that only prove something.
func recursionsUnder(graph *flow.Graph, f *core.Func) []*core.Func {
	return slices.DeleteFunc(reachable(graph, f, false), func(g *core.Func) bool {
		return !graph.Recursive(g) && (g.Role != core.RoleLibrary || !graph.Has(g, flow.Repeats)) || isLemma(graph, g) && (g == f || !slices.Contains(graph.References(f), g) || g.Result.Type.Kind == core.KindUnit)
	})
}

func reachable(graph *flow.Graph, f *core.Func, throughLemmas bool) []*core.Func {
	found, seen := []*core.Func{f}, map[*core.Func]bool{f: true}
	for i := 0; i < len(found); i++ {
		next := graph.References(found[i])
		if throughLemmas {
			next = slices.Concat(next, found[i].Lemmas)
		}
		for _, g := range next {
			if !seen[g] {
				seen[g], found = true, append(found, g)
			}
		}
	}
	return found
}

func usesIn(f *core.Func) []*core.Use {
	uses := slices.Concat(f.EntryUses, f.ExitUses)
	f.Walk(func(s core.Stmt) {
		if use, ok := s.(*core.Use); ok {
			uses = append(uses, use)
		}
	})
	return uses
}

// isGuided reports whether the author of f has had a hand in its proof, with a hint, a measure or a lemma.
func isGuided(f *core.Func) bool {
	found := f.Ghost || f.Measure != nil || f.HasHints()
	f.Walk(func(s core.Stmt) {
		switch s := s.(type) {
		case *core.Use:
			found = true
		case *core.Loop:
			found = found || s.Measure != nil
		}
	})
	return found
}
