package gate

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/kernel"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A file is the gate's own copy of some conditions, and the evidence that has come in for them.
type file struct {
	vcgen.VC
	hypotheses map[term][]hypothesis
	guessed    map[guessKey]bool
	descents   map[*vcgen.Loop][]vcgen.Question
	keeps      map[*Contract]vcgen.Question
	proofs     []*checkedProof
}

// A hypothesis is a fact that a question may use if it has at least after facts, and what it rests on stands.
type hypothesis struct {
	after    int
	premise  *vcgen.Premise
	contract *Contract
}

type guessKey struct {
	loop     *vcgen.Loop
	claims   term
	contract *Contract
}

type checkedProof struct {
	*kernel.Checked
	steps    map[vcgen.Question]int
	theorems map[term]bool // those that it uses, all of which were proved before it came
	reach    []int         // by step, the facts that it needs, as things stand
}

func newFile(vc *vcgen.VC) *file {
	f := &file{VC: *vc, guessed: map[guessKey]bool{}, descents: map[*vcgen.Loop][]vcgen.Question{}, keeps: map[*Contract]vcgen.Question{}}
	f.Facts, f.Failures, f.Pruned, f.Premises = slices.Clone(f.Facts), slices.Clone(f.Failures), slices.Clone(f.Pruned), slices.Clone(f.Premises)
	f.Unseen, f.Blind, f.Recursions, f.Conditional = slices.Clone(f.Unseen), slices.Clone(f.Blind), slices.Clone(f.Recursions), slices.Clone(f.Conditional)
	f.Loops = slices.Clone(f.Loops)
	for i, loop := range f.Loops {
		f.Loops[i] = new(*loop)
		f.Loops[i].State = slices.Clone(loop.State)
	}
	return f
}

func (f *file) assume(fact vcgen.Fact, h hypothesis) {
	if f.hypotheses == nil {
		f.hypotheses = map[term][]hypothesis{}
	}
	t := fact.Term(f.Builder)
	f.hypotheses[t] = append(f.hypotheses[t], h)
}

// admitGuesses makes each loop's invariants facts that rest on their own induction, and notes the question that each measure has to answer.
func (f *file) admitGuesses(invariants, measures [][]term) {
	b := f.Builder
	for i, claims := range invariants {
		loop := f.Loops[i]
		if key := (guessKey{loop: loop, claims: b.And(claims...)}); !f.guessed[key] {
			premise := &vcgen.Premise{Goals: loop.Induction(b, claims)}
			f.guessed[key], f.Premises = true, append(f.Premises, premise)
			for _, claim := range claims {
				f.assume(loop.Invariant(b, claim), hypothesis{after: loop.Entry.Facts + 1, premise: premise})
			}
		}
	}
	for i, measure := range measures {
		if loop := f.Loops[i]; len(measure) > 0 && loop.Back != nil {
			f.descents[loop] = append(f.descents[loop], loop.Descent(b, measure))
		}
	}
}

// admitContract makes a contract's claims facts about the calls that have returned, and notes what it asks of the function itself.
func (f *file) admitContract(id *Contract, contract Contract) {
	if f.guessed[guessKey{contract: id}] {
		return
	}
	if claims, promised := contract[f.Func]; promised && f.Returned != nil {
		f.keeps[id] = f.Keeps(claims)
	}
	for _, call := range f.Recursions {
		for _, claim := range contract[call.Func] {
			f.assume(f.Promise(call, claim), hypothesis{after: call.Facts + 1, contract: id})
		}
	}
	f.guessed[guessKey{contract: id}] = true
}

func (f *file) admitProof(checked *kernel.Checked, steps map[vcgen.Question]int, theorems map[term]bool) {
	if len(f.proofs) == 0 {
		for i, fact := range f.Facts {
			f.assume(fact, hypothesis{after: i + 1, premise: fact.Premise})
		}
	}
	p := &checkedProof{Checked: checked, steps: steps, theorems: map[term]bool{}}
	checked.Reach(func(t term) int {
		p.theorems[t] = theorems[t]
		return 0
	})
	f.proofs = append(f.proofs, p)
}

// weigh works out how many facts each step needs, using only those whose grounds haven't fallen.
func (f *file) weigh(fallen map[any]bool) {
	for _, p := range f.proofs {
		p.reach = p.Reach(func(t term) int {
			if p.theorems[t] {
				return 0
			}
			least := math.MaxInt
			for _, h := range f.hypotheses[t] {
				if !fallen[h.premise] && !fallen[h.contract] {
					least = min(least, h.after)
				}
			}
			return least
		})
	}
}

// answers reports whether a question is refuted from the facts before it.
func (f *file) answers(q vcgen.Question) bool {
	return q.Bad.IsFalse() || slices.ContainsFunc(f.proofs, func(p *checkedProof) bool {
		step, found := p.steps[q]
		return found && p.reach[step] <= q.Facts
	})
}

func (f *file) answersAll(questions []vcgen.Question) bool {
	return !slices.ContainsFunc(questions, func(q vcgen.Question) bool { return !f.answers(q) })
}

func (f *file) meets(goal vcgen.Goal, fallen map[any]bool) bool {
	return !fallen[goal.Premise] && f.answers(goal.Question)
}

func (f *file) unreachable(at *vcgen.Point) bool {
	return at == nil || f.answers(vcgen.Question{Point: *at, Bad: f.Builder.Bool(true)})
}

// covers reports whether the conditions describe all the runs of a function, with the given ranges.
func (f *file) covers(ranges vcgen.Ranges) bool {
	return f.Plan.Ranges == ranges && f.Plan.Case == nil && f.answersAll(f.Pruned)
}
