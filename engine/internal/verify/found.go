package verify

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/search/induct"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/gate"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// The lemmas and contracts that the search found for a proof, as source.

// lemmasUsed lists the lemmas that some proofs rest on, each after those that it needs.
// One that only restates a goal for induction is no news, and is left out.
func (a *analysis) lemmasUsed(proofs []*prove.Proof) (lemmas []*induct.Theorem) {
	var visit func(claims []*logic.Term, own bool)
	visit = func(claims []*logic.Term, own bool) {
		for _, claim := range claims {
			if t := a.library.Origin(claim); t != nil && t.Kind == induct.Lemma && !slices.Contains(lemmas, t) {
				if visit(t.Uses, false); !own {
					lemmas = append(lemmas, t)
				}
			}
		}
	}
	for _, proof := range proofs {
		if len(proof.Conditions().Theorems) > 0 {
			visit(proof.Used().Theorems, a.inductions(proof) != nil)
		}
	}
	return lemmas
}

// inductions lists the lemmas that are just the goal of a proof, or its parts, for any values. It is nil if the proof is more than that.
func (a *analysis) inductions(proof *prove.Proof) (lemmas []*induct.Theorem) {
	used := proof.Used()
	for _, claim := range used.Theorems {
		t := a.library.Origin(claim)
		if t == nil || t.Kind != induct.Lemma {
			return nil
		}
		var values []*logic.Term
		for _, instance := range used.Instances {
			if instance.Law == axiom.Instantiation && instance.Terms[0] == claim {
				values = append(values, instance.Terms[1:]...)
			}
		}
		for i, value := range values {
			if i >= len(t.Conjecture.Unknowns) || slices.Index(values, value) < i || !value.IsUnknown() && value.Op != logic.OpLoad && value.Op != logic.OpIte {
				return nil
			}
		}
		lemmas = append(lemmas, t)
	}
	return lemmas
}

// A statement is a lemma taken apart, with a name for each of its unknowns.
type statement struct {
	names      phrase.Names
	premises   []*logic.Term
	conclusion *logic.Term
}

func (a *analysis) statementOf(lemma *induct.Theorem) statement {
	s := statement{names: phrase.Names{}, conclusion: lemma.Conjecture.Claim}
	taken := func(name string) bool {
		return name == "result" || slices.Contains(slices.Collect(maps.Values(s.names)), name) || a.declares(name)
	}
	for _, unknown := range lemma.Conjecture.Unknowns {
		wanted := map[logic.Kind][]string{logic.KindSeq: {"xs", "ys", "zs"}, logic.KindInt: {"n", "m", "i", "j"}}[unknown.Sort.Kind]
		if wanted = append(wanted, "a", "b", "c"); phrase.IsWord(unknown.Symbol.Name) {
			wanted = append([]string{unknown.Symbol.Name}, wanted...)
		}
		s.names[unknown] = phrase.Unused(taken, wanted...)
	}
	weight := func(t *logic.Term) int {
		if t.Op == logic.OpNot && t.Args[0].Op == logic.OpAnd {
			return -1
		}
		return 2*phrase.Weight(t) + btoi(t.Op != logic.OpNot)
	}
	if claim := s.conclusion; claim.Op == logic.OpOr && !a.style(lemma.Proof.Conditions()).Printer(nil).IsEquivalence(claim) {
		s.conclusion = slices.MaxFunc(claim.Args, func(x, y *logic.Term) int { return weight(x) - weight(y) })
		for _, other := range claim.Args {
			if other != s.conclusion {
				s.premises = append(s.premises, a.b.Not(other))
			}
		}
	}
	return s
}

func (a *analysis) declares(name string) bool {
	return slices.ContainsFunc(a.program.Funcs, func(f *core.Func) bool { return f.Name == name && f.Role != core.RoleLibrary })
}

// lemmaAddition is a lemma as a declaration to put before the function, if it can be written and would be used there.
func (a *analysis) lemmaAddition(lemma *induct.Theorem, name string) (Addition, bool) {
	s, c := a.statementOf(lemma), lemma.Proof.Conditions()
	declared, ok := &surface.Lemma{Name: name}, !strings.Contains(a.f.Name, ".")
	types := map[*logic.Term]*core.Type{}
	bySort := map[*logic.Sort]*core.Type{logic.Flag: core.Bool}
	logic.Walk([]*logic.Term{lemma.Conjecture.Claim}, func(t *logic.Term) {
		f, isValue := a.gate.FuncOf(t.Symbol)
		if f == nil || isValue {
			return
		}
		ok = ok && a.graph.GroupOf(f) != a.graph.GroupOf(a.f)
		for i, key := range a.gate.FormalsOf(f).Keys[:min(len(t.Args), len(a.gate.FormalsOf(f).Keys))] {
			types[t.Args[i]] = key.Type
			key.Type.Contains(func(part *core.Type) bool {
				if bySort[a.gate.SortOf(part)] = part; part.Kind == core.KindInt {
					bySort[logic.Int] = part
				}
				return false
			})
		}
	})
	for _, unknown := range lemma.Conjecture.Unknowns {
		t := cmp.Or(types[unknown], bySort[unknown.Sort])
		if t == nil && unknown.IsInt() {
			t = core.I64
		}
		declared.Params = append(declared.Params, &core.Var{Name: s.names[unknown], Type: t})
		ok = ok && t != nil && surface.CanWrite(a.program.FileOf(a.f), t)
	}
	write := func(t *logic.Term) string {
		text, isSource := a.sourceOf(c, s.names, t)
		ok = ok && isSource
		return text
	}
	for _, premise := range s.premises {
		if !phrase.Unwrapped(a.b, premise, nil).IsTrue() {
			declared.Requires = append(declared.Requires, write(premise))
		}
	}
	code := write(s.conclusion)
	return Addition{Kind: "lemma", Code: code, Lemma: declared}, ok
}

// lemmaAdditions are those for some lemmas. It reports whether all could be written.
func (a *analysis) lemmaAdditions(lemmas []*induct.Theorem) (additions []Addition, ok bool) {
	stem := a.f.Name + "Lemma"
	if strings.Contains(a.f.Name, "_") || a.program.Notation.ByteStrings {
		stem = a.f.Name + "_lemma"
	}
	for _, lemma := range lemmas {
		name := phrase.Unused(func(name string) bool {
			return a.declares(name) || slices.ContainsFunc(additions, func(other Addition) bool { return other.Lemma.Name == name })
		}, stem)
		addition, written := a.lemmaAddition(lemma, name)
		if !written {
			return nil, false
		}
		additions = append(additions, addition)
	}
	return additions, true
}

// unfolded lists the functions whose definitions some proofs use, themselves or through lemmas.
func (a *analysis) unfolded(proofs []*prove.Proof) (funcs []*core.Func) {
	var claims []*logic.Term
	for _, proof := range proofs {
		claims = append(claims, proof.Used().Theorems...)
	}
	for _, lemma := range a.lemmasUsed(proofs) {
		claims = append(claims, lemma.Uses...)
	}
	for _, proof := range proofs {
		for _, lemma := range a.inductions(proof) {
			claims = append(claims, lemma.Uses...)
		}
	}
	for _, claim := range claims {
		if t := a.library.Origin(claim); t != nil && t.Kind == induct.Equation && !slices.Contains(funcs, t.Func) {
			funcs = append(funcs, t.Func)
		}
	}
	return funcs
}

// measureAddition is the measure that was found for a recursive function, if it can be written.
func (a *analysis) measureAddition(f *core.Func) (Addition, bool) {
	measure, names := a.library.Measure(f), phrase.Names{}
	names.Add(a.gate.FormalsOf(f).Keys...)
	ok, separator := len(measure) > 0 && a.program.FileOf(f) == a.program.FileOf(a.f), ", "
	if a.program.Notation.Prefix {
		separator = " "
	}
	parts := make([]string, len(measure))
	for i, part := range measure {
		if part.Op == logic.OpSize {
			part = part.Args[0]
		}
		text, isSource := a.sourceOf(a.first, names, part)
		parts[i], ok = text, ok && isSource
	}
	return Addition{Kind: "decreases", Func: f, Code: strings.Join(parts, separator)}, ok
}

// A promise is one inferred claim about the formals of a recursive function.
type promise struct {
	contract *gate.Contract
	f        *core.Func
	claim    *logic.Term
}

// promisesIn appends the inferred claims about callees that a proof uses.
func promisesIn(promises []promise, proof *prove.Proof) []promise {
	c := proof.Conditions()
	if len(c.Contracts()) == 0 {
		return promises
	}
	for _, fact := range proof.Used().Facts {
		for _, call := range c.Recursions {
			if fact.Source.Kind != vcgen.FromSummary || call.Span != fact.Source.Span {
				continue
			}
			for _, contract := range c.Contracts() {
				for _, claim := range (*contract)[call.Func] {
					if p := (promise{contract, call.Func, claim}); c.VC.Promise(call, claim).Claim == fact.Claim && !slices.Contains(promises, p) {
						promises = append(promises, p)
					}
				}
			}
		}
	}
	return promises
}

// ensuresAdditions are the inferred claims about callees that some proofs rest on, with those that these need in turn.
func (a *analysis) ensuresAdditions(proofs []*prove.Proof) (additions []Addition, ok bool) {
	const most = 6
	var promises []promise
	for _, proof := range proofs {
		promises = promisesIn(promises, proof)
	}
	for i := 0; i < len(promises); i++ {
		p := promises[i]
		if i == most || a.program.FileOf(p.f) != a.program.FileOf(a.f) || p.f.Role != core.RoleDeclared {
			return nil, false
		}
		vc := a.gate.Conditions(p.f, modularPlan(p.f), a.assumed)
		if vc == nil || vc.Returned == nil {
			return nil, false
		}
		c := a.prover.Open(vc)
		c.Promise(p.contract)
		a.allow(hopefulBudget)
		proof, _ := c.Prove(c.Keeps([]*logic.Term{p.claim}))
		names, formals := phrase.Names{}, a.gate.FormalsOf(p.f)
		names.Add(slices.Concat(formals.Keys, formals.Results)...)
		text, isSource := a.sourceOf(c, names, p.claim)
		if proof == nil || !isSource {
			return nil, false
		}
		promises = promisesIn(promises, proof)
		if addition := (Addition{Kind: "ensures", Func: p.f, Code: text, Commented: true}); !slices.Contains(additions, addition) {
			additions = append(additions, addition)
		}
	}
	return additions, true
}
