package logic_test

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

type values = map[*logic.Term]logictest.Value

func grown(seed uint64, size int) *logictest.Pool {
	p := logictest.NewPool(seed)
	for range size {
		p.Grow()
	}
	return p
}

func TestEveryOperatorKeepsItsMeaningAtEverySort(t *testing.T) {
	for seed := range logictest.Seeds(60) {
		p, worlds := logictest.NewPool(seed), logictest.SomeWorlds(seed, 6)
		for range 250 {
			asked, built := p.Grow()
			worlds.Each(func(w *logictest.World) {
				want, got := w.Apply(asked, w.Values(asked.Args)...), w.Value(built)
				if !got.Equal(want) {
					t.Fatalf("seed %d: %v is %v, but as %v it is %v", seed, asked, want, built, got)
				}
				if built.IsInt() && !built.Range().Clamp(got.N).Equal(got.N) {
					t.Fatalf("seed %d: %v is %v, outside %v", seed, built, got, built.Range())
				}
			})
		}
	}
}

// legal is whether each tail, slice and fill that s is made of has legal bounds.
func legal(b *logic.Builder, w *logictest.World, s *logic.Term) bool {
	return !logic.Any(s, func(part *logic.Term) bool {
		switch args := part.Args; part.Op {
		case logic.OpTail:
			return len(w.Value(args[0]).Items) == 0
		case logic.OpFill:
			return w.Value(args[0]).N.Sign() < 0
		case logic.OpSlice:
			return !w.Value(b.InOrder(args[0], args[1], args[2])).Holds()
		}
		return false
	})
}

func TestSimplerFormsAgreeWhereTheyApply(t *testing.T) {
	for seed := range logictest.Seeds(30) {
		p, worlds := grown(seed, 200), logictest.SomeWorlds(seed, 6)
		b := p.Builder
		for _, term := range p.Terms {
			i := p.Of(logic.Int)
			worlds.Each(func(w *logictest.World) {
				v := w.Value(term)
				agree := func(simpler *logic.Term, want logictest.Value) {
					if got := w.Value(simpler); !got.Equal(want) {
						t.Fatalf("seed %d: %v, of %v, is %v and not %v", seed, simpler, term, got, want)
					}
				}
				switch term.Sort.Kind {
				case logic.KindBool:
					agree(b.Unbox(logic.Flag, b.Box(term)), v)
				case logic.KindData:
					for n, field := range term.Sort.Constructors[v.N.Low64()].Fields {
						agree(b.Payload(term, field), v.Items[n])
					}
				case logic.KindSeq:
					if at := w.Value(i).N; at.Sign() >= 0 && at.Cmp(num.Of(int64(len(v.Items)))) < 0 {
						agree(b.Element(term, i), v.Items[at.Low64()])
					}
					if legal(b, w, term) {
						agree(b.Length(term), logictest.Value{N: num.Of(int64(len(v.Items)))})
					}
				}
			})
		}
	}
}

// The pool seldom cuts two pieces from one sequence, so this does.
func TestASequenceCutFromAnotherHasItsElements(t *testing.T) {
	for seed := range logictest.Seeds(30) {
		p, worlds := grown(seed, 200), logictest.SomeWorlds(seed, 6)
		b := p.Builder
		for _, whole := range p.Terms {
			if whole.Sort.Kind != logic.KindSeq {
				continue
			}
			perhaps := func() *logic.Term { return []*logic.Term{whole, whole, p.Of(whole.Sort)}[p.IntN(3)] }
			piece := func() *logic.Term { return b.Slice(perhaps(), b.Int(p.Int64N(2)), b.Int(1+p.Int64N(3))) }
			cut := b.Concat(piece(), piece())
			for _, s := range []*logic.Term{cut, b.Ite(p.Of(logic.Bool), cut, perhaps()), b.Ite(p.Of(logic.Bool), perhaps(), cut)} {
				worlds.Each(func(w *logictest.World) {
					for i, want := range w.Value(s).Items {
						if got := w.Value(b.Element(s, b.Int(int64(i)))); !got.Equal(want) {
							t.Fatalf("seed %d: %v has %v at %d, not %v", seed, s, want, i, got)
						}
					}
				})
			}
		}
	}
}

func TestBoundsHoldWhereTheirConditionsDo(t *testing.T) {
	for seed := range logictest.Seeds(30) {
		p, worlds := grown(seed, 200), logictest.SomeWorlds(seed, 6)
		b := p.Builder
		compare := func() *logic.Term { return b.Le(p.Of(logic.Int), b.Int(p.Int64N(5)-1)) }
		for range 20 {
			conds := []*logic.Term{b.Not(compare()), b.Or(compare(), compare()), p.Of(logic.Bool)}
			bounds := new(logic.Bounds).Given(conds...)
			worlds.Each(func(w *logictest.World) {
				if !w.Value(b.And(conds...)).Holds() {
					return
				}
				for _, term := range p.Terms {
					if n := w.Value(term).N; term.IsInt() && !bounds.Of(term).Clamp(n).Equal(n) {
						t.Fatalf("seed %d: given %v, %v is %v, outside %v", seed, conds, term, n, bounds.Of(term))
					}
				}
			})
		}
	}
}

func TestAMachineRangeDecidesNoPartOfACondition(t *testing.T) {
	b := logic.NewBuilder()
	wide := b.App(&logic.Symbol{Name: "wide", Sort: &logic.Sort{Machine: logic.Between(num.Int{}, num.Of(255))}})
	n := b.App(&logic.Symbol{Name: "n", Sort: logic.Int})
	bounds := (&logic.Bounds{Running: true}).Given(b.Or(b.Gt(wide, b.Int(255)), b.Gt(n, b.Int(0))))
	if bounds.Of(n).HasLo || !bounds.Of(wide).Finite() {
		t.Errorf("n is in %v, and wide in %v", bounds.Of(n), bounds.Of(wide))
	}
}

// Quantifiers nest here, and the values put into them hold quantifiers of their own, whose variables have the same numbers.
func TestNoSubstitutionCapturesAVariable(t *testing.T) {
	for seed := range logictest.Seeds(40) {
		p, worlds := grown(seed, 40), logictest.SomeWorlds(seed, 2)
		b := p.Builder
		for range 2 {
			q, unknown, body := p.Quantifier()
			p.Terms = append(p.Terms, q, b.Box(q))
			if q.Op != logic.OpForall {
				continue
			}
			by := p.Of(logic.Int)
			instance, replaced := b.Instantiate(q, by), b.Substitute([]*logic.Term{body}, map[*logic.Term]*logic.Term{unknown: by})[0]
			worlds.Each(func(w *logictest.World) {
				want, everywhere := w.With(values{unknown: w.Value(by)}).Value(body), true
				for n := range int64(5) {
					everywhere = everywhere && w.With(values{unknown: {N: num.Of(n - 1)}}).Value(body).Holds()
				}
				if !w.Value(instance).Equal(want) || !w.Value(replaced).Equal(want) || w.Value(q).Holds() != everywhere {
					t.Fatalf("seed %d: %v at %v is %v, or %v", seed, q, by, instance, replaced)
				}
			})
		}
	}
}

func TestASortWithNoValuesHasNoTerm(t *testing.T) {
	defer func() {
		if _, refused := recover().(logic.IllSorted); !refused {
			t.Error("the builder made one")
		}
	}()
	logic.NewBuilder().App(&logic.Symbol{Sort: &logic.Sort{Range: logic.Between(num.Of(1), num.Int{})}})
}

func TestOnlyARunHasMachineRanges(t *testing.T) {
	b := logic.NewBuilder()
	wide := b.App(&logic.Symbol{Name: "wide", Sort: &logic.Sort{Machine: logic.Between(num.Int{}, num.Of(255))}})
	if known := new(logic.Bounds).Given(b.Gt(wide, b.Int(7))).Of(wide); known.HasHi {
		t.Errorf("it is in %v", known)
	}
}

// Random fields are too seldom all those of one value.
func TestAValueIsMadeOnlyOfItsOwnFields(t *testing.T) {
	p := logictest.NewPool(0)
	b := p.Builder
	for i, x := range p.Unknowns {
		for _, made := range x.Sort.Constructors {
			for _, last := range []*logic.Term{x, p.Unknowns[i^1]} {
				var fields []*logic.Term
				for n, field := range made.Fields {
					fields = append(fields, b.Payload([]*logic.Term{x, last}[min(n, 1)], field))
				}
				if got, want := b.Construct(made, fields...) == x, x.Sort.Record && last == x; got != want {
					t.Errorf("%s%v is %v: got %v, want %v", made.Name, fields, x, got, want)
				}
			}
		}
	}
}

func TestAnInnerQuantifierKeepsItsOwnVariable(t *testing.T) {
	p := logictest.NewPool(0)
	b, i, j := p.Builder, p.Unknowns[0], p.Unknowns[1]
	belowTwo := func(k, claim *logic.Term) *logic.Term {
		return b.Forall([]*logic.Term{k}, b.Implies(b.And(b.Ge(k, b.Int(0)), b.Lt(k, b.Int(2))), claim))
	}
	if q := belowTwo(i, belowTwo(j, b.Le(j, i))); logictest.NewWorld(0).Value(q).Holds() {
		t.Errorf("%v is true", q)
	}
}

func TestAnInstanceIsAtAValueOfItsSort(t *testing.T) {
	defer func() {
		if _, refused := recover().(logic.IllSorted); !refused {
			t.Error("a claim about natural numbers was taken at -1")
		}
	}()
	b := logic.NewBuilder()
	n := b.App(&logic.Symbol{Name: "n", Sort: logic.Natural})
	b.Instantiate(b.Forall([]*logic.Term{n}, b.Gt(n, b.Int(3))), b.Int(-1))
}
