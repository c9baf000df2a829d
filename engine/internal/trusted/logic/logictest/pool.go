package logictest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// AllocatedAt is the moment at which a Pool's one new reference is made.
const AllocatedAt = 5

// Sorts has one sort of each kind, and of each way that they nest.
var Sorts = someSorts()

func someSorts() []*logic.Sort {
	seq := func(name string, elem *logic.Sort) *logic.Sort {
		return &logic.Sort{Kind: logic.KindSeq, Name: name, Elem: elem}
	}
	add := func(sort *logic.Sort, name string, fields ...*logic.Sort) {
		c := &logic.Symbol{Name: name, Sort: sort, Index: len(sort.Constructors)}
		for i, field := range fields {
			c.Fields = append(c.Fields, &logic.Symbol{Name: fmt.Sprint(name, i), Sort: field, Index: i, Of: c})
		}
		sort.Constructors = append(sort.Constructors, c)
	}
	colour := &logic.Sort{Name: "colour", Range: logic.Between(num.Int{}, num.Of(2)), Values: []string{"red", "green", "blue"}}
	pair, tree := &logic.Sort{Kind: logic.KindData, Name: "pair", Record: true}, &logic.Sort{Kind: logic.KindData, Name: "tree"}
	numbers, text, forest := seq("numbers", logic.Int), seq("text", logic.Int), seq("forest", tree)
	text.Text = true
	add(pair, "Pair", logic.Flag, numbers)
	add(tree, "Leaf")
	add(tree, "Node", tree, logic.Int, forest)
	add(tree, "Label", pair, text, colour, logic.Ref)
	return []*logic.Sort{
		logic.Int, logic.Bool, logic.Flag, logic.Ref, colour, pair, tree, numbers, text, forest, seq("colours", colour), seq("lines", text),
		{Kind: logic.KindHeap, Name: "heap", Elem: numbers},
	}
}

// A Pool is a growing set of terms of all the Sorts.
type Pool struct {
	*rand.Rand
	Builder  *logic.Builder
	Unknowns []*logic.Term
	Terms    []*logic.Term

	functions map[*logic.Sort]*logic.Symbol
}

// NewPool starts with some unknowns and constants.
func NewPool(seed uint64) *Pool {
	b := logic.NewBuilder()
	p := &Pool{Rand: rand.New(rand.NewPCG(seed, 2)), Builder: b, functions: map[*logic.Sort]*logic.Symbol{}}
	for i, sort := range Sorts {
		for j, born := range []int32{1, AllocatedAt + 1} {
			p.Unknowns = append(p.Unknowns, b.App(&logic.Symbol{Name: fmt.Sprint(sort.Name, i, "_", j), Sort: sort, Born: born}))
		}
		p.functions[sort] = &logic.Symbol{Name: fmt.Sprint("f", i), Sort: sort}
	}
	p.Terms = append(slices.Clone(p.Unknowns), b.Int(0), b.Int(1), b.Int(2), b.Int(p.Int64N(13)-4),
		b.App(&logic.Symbol{Name: "new", Sort: logic.Ref, Born: AllocatedAt, Allocated: true}))
	return p
}

// Where picks a term that passes the test, more often a recent one.
func (p *Pool) Where(test func(*logic.Term) bool) *logic.Term {
	passing := slices.DeleteFunc(slices.Clone(p.Terms), func(t *logic.Term) bool { return !test(t) })
	return passing[max(p.IntN(len(passing)), p.IntN(len(passing)))]
}

// Of picks a term that a sort has.
func (p *Pool) Of(sort *logic.Sort) *logic.Term { return p.Where(sort.Has) }

// Like picks a term that may stand in place of t.
func (p *Pool) Like(t *logic.Term) *logic.Term {
	if t.IsInt() {
		return p.Of(logic.Int)
	}
	return p.Of(t.Sort)
}

func (p *Pool) sortOf(kinds ...logic.Kind) *logic.Sort {
	for {
		if sort := Sorts[p.IntN(len(Sorts))]; slices.Contains(kinds, sort.Kind) {
			return sort
		}
	}
}

// Grow adds a term. It gives that term as it was asked for, which is no builder's, and as the builder made it.
func (p *Pool) Grow() (asked, built *logic.Term) {
	for asked == nil {
		asked = p.request(logic.Op(p.IntN(int(logic.OpStore) + 1)))
	}
	built = p.Builder.Rebuild(asked, asked.Args)
	p.Terms = append(p.Terms, built)
	return asked, built
}

func (p *Pool) request(op logic.Op) *logic.Term {
	node := func(sort *logic.Sort, args ...*logic.Term) *logic.Term {
		return &logic.Term{Op: op, Sort: sort, Args: args}
	}
	n, cond := func() *logic.Term { return p.Of(logic.Int) }, func() *logic.Term { return p.Of(logic.Bool) }
	sort := Sorts[p.IntN(len(Sorts))]
	switch op {
	case logic.OpApp:
		if sort == logic.Bool {
			return nil
		}
		return &logic.Term{Op: op, Sort: sort, Symbol: p.functions[sort], Args: []*logic.Term{n()}}
	// No quantifier is asked for, so its turns go to the choices that most rules are about.
	case logic.OpIte, logic.OpForall, logic.OpVar, logic.OpWitness, logic.OpTrue:
		op = logic.OpIte
		return node(sort, cond(), p.Of(sort), p.Of(sort))
	case logic.OpSum:
		return &logic.Term{Op: op, Sort: logic.Int, Args: []*logic.Term{n(), n()}, Coefs: []num.Int{num.Of(1), num.Of(p.Int64N(4) - 2)}, K: num.Of(p.Int64N(3) - 1)}
	case logic.OpMul, logic.OpQuo, logic.OpBitAnd:
		return node(logic.Int, n(), n())
	case logic.OpFloor:
		return &logic.Term{Op: op, Sort: logic.Int, Args: []*logic.Term{n()}, K: num.Of(1 + p.Int64N(4))}
	case logic.OpNonNeg, logic.OpZero:
		return node(logic.Bool, n())
	case logic.OpEq, logic.OpFalse:
		op = logic.OpEq
		return node(logic.Bool, p.Of(sort), p.Of(sort))
	case logic.OpNot:
		return node(logic.Bool, cond())
	case logic.OpAnd, logic.OpOr:
		return node(logic.Bool, cond(), cond())
	case logic.OpLoad, logic.OpStore:
		heap := p.sortOf(logic.KindHeap)
		if op == logic.OpLoad {
			return node(heap.Elem, p.Of(heap), p.Of(logic.Ref))
		}
		return node(heap, p.Of(heap), p.Of(logic.Ref), p.Of(heap.Elem))
	case logic.OpConstruct, logic.OpSelect, logic.OpTag:
		return p.requestData(op)
	case logic.OpSize:
		return node(logic.Int, p.Of(p.sortOf(logic.KindData, logic.KindSeq)))
	}
	return p.requestSequence(op)
}

func (p *Pool) requestData(op logic.Op) *logic.Term {
	sort := p.sortOf(logic.KindData)
	made := sort.Constructors[p.IntN(len(sort.Constructors))]
	switch {
	case op == logic.OpConstruct:
		t := &logic.Term{Op: op, Sort: sort, Symbol: made}
		for _, field := range made.Fields {
			t.Args = append(t.Args, p.Of(field.Sort))
		}
		return t
	case op == logic.OpTag || len(made.Fields) == 0:
		return &logic.Term{Op: logic.OpTag, Sort: logic.Int, Args: []*logic.Term{p.Of(sort)}}
	}
	field := made.Fields[p.IntN(len(made.Fields))]
	return &logic.Term{Op: op, Sort: field.Sort, Symbol: field, Args: []*logic.Term{p.Of(sort)}}
}

func (p *Pool) requestSequence(op logic.Op) *logic.Term {
	sort := p.sortOf(logic.KindSeq)
	node := func(sort *logic.Sort, args ...*logic.Term) *logic.Term {
		return &logic.Term{Op: op, Sort: sort, Args: args}
	}
	s, i, x := p.Of(sort), p.Of(logic.Int), p.Of(sort.Elem)
	switch op {
	case logic.OpList:
		list := node(sort)
		for range []int{0, 1, 2, 3, 17}[p.IntN(5)] {
			list.Args = append(list.Args, p.Of(sort.Elem))
		}
		return list
	case logic.OpCons:
		return node(sort, x, s)
	case logic.OpConcat:
		return node(sort, s, p.Of(sort))
	case logic.OpFill:
		return node(sort, i, x)
	case logic.OpUpdate:
		return node(sort, s, i, x)
	case logic.OpSlice:
		return node(sort, s, i, []*logic.Term{p.Of(logic.Int), p.Builder.Len(s)}[p.IntN(2)])
	case logic.OpTail:
		return node(sort, s)
	case logic.OpLen:
		return node(logic.Int, s)
	case logic.OpAt:
		return node(sort.Elem, s, i)
	case logic.OpCount:
		return node(logic.Int, s, x)
	}
	return nil
}

// Quantifier makes a claim about some positions, in which an integer unknown of the pool is bound.
func (p *Pool) Quantifier() (q, unknown, body *logic.Term) {
	b, unknown := p.Builder, p.Unknowns[p.IntN(2)]
	body = b.Implies(b.And(b.Le(b.Int(-1), unknown), b.Lt(unknown, b.Int(p.Int64N(4)))), b.Or(p.Of(logic.Bool), b.Lt(p.Of(logic.Int), unknown)))
	return b.Forall([]*logic.Term{unknown}, body), unknown, body
}

// Worlds are some worlds to try a claim in.
type Worlds []*World

// Each runs check in each world, leaving any whose values grow too large.
func (worlds Worlds) Each(check func(*World)) {
	for _, w := range worlds {
		func() {
			defer func() {
				if cause := recover(); cause != nil && cause != (TooLarge{}) {
					panic(cause)
				}
			}()
			check(w)
		}()
	}
}

// SomeWorlds makes n worlds for a seed.
func SomeWorlds(seed uint64, n int) (worlds Worlds) {
	for i := range uint64(n) {
		worlds = append(worlds, NewWorld(seed*uint64(n)+i))
	}
	return worlds
}
