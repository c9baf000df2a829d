package logictest

import (
	"fmt"
	"hash/fnv"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Value is a value of any sort. N is a number, a truth value, a reference or a
// constructor's index. Items are fields, elements, or what a heap holds at each reference.
type Value struct {
	N     num.Int
	Items []Value
}

// Equal reports whether v and w are one value.
func (v Value) Equal(w Value) bool {
	return v.N.Equal(w.N) && slices.EqualFunc(v.Items, w.Items, Value.Equal)
}

// Holds reports whether v is the truth value true.
func (v Value) Holds() bool { return !v.N.IsZero() }

func number(n int) Value { return Value{N: num.Of(int64(n))} }

func truth(holds bool) Value {
	if holds {
		return number(1)
	}
	return Value{}
}

// index is v if it lies in 0..limit, with limit left out.
func (v Value) index(limit int) (int, bool) {
	i, small := v.N.Int64()
	return int(i), small && 0 <= i && i < int64(limit)
}

const (
	references = 4  // the last is the one that is Allocated
	longest    = 48 // no sequence is longer, so a quantifier over positions can be tried at each
)

// TooLarge is the panic of a World that is asked for a longer sequence than it has room for.
type TooLarge struct{}

// A World gives each symbol a value, and each term the meaning that logic.Op says. It shares no code with the builder or the search.
type World struct {
	seed   uint64
	bound  map[*logic.Term]Value
	closed map[*logic.Term]Value
}

// NewWorld returns the world for a seed.
func NewWorld(seed uint64) *World {
	return &World{seed, map[*logic.Term]Value{}, map[*logic.Term]Value{}}
}

// With is w with some unknowns set.
func (w *World) With(values map[*logic.Term]Value) *World {
	return &World{w.seed, values, map[*logic.Term]Value{}}
}

// Value is that of t. A quantifier must be over integers, and be decided by those near the positions of a sequence.
func (w *World) Value(t *logic.Term) Value {
	if v, known := w.bound[t]; known {
		return v
	}
	if v, known := w.closed[t]; known {
		return v
	}
	var v Value
	switch t.Op {
	case logic.OpForall:
		v = truth(w.counterexample(t, t.Args[1:]) == nil)
	case logic.OpWitness:
		if found := w.counterexample(t.Args[0], t.Args[0].Args[1:]); found != nil {
			v = found[t.K.Low64()]
		}
	default:
		v = w.Apply(t, w.Values(t.Args)...)
	}
	if t.Closed() {
		w.closed[t] = v
	}
	return v
}

// Values is Value of each term.
func (w *World) Values(terms []*logic.Term) []Value {
	values := make([]Value, len(terms))
	for i, t := range terms {
		values[i] = w.Value(t)
	}
	return values
}

func (w *World) counterexample(q *logic.Term, variables []*logic.Term) []Value {
	if len(variables) == 0 {
		if w.Value(q.Args[0]).Holds() {
			return nil
		}
		return []Value{}
	}
	if outer, shadowed := w.bound[variables[0]]; shadowed {
		defer func() { w.bound[variables[0]] = outer }()
	} else {
		defer delete(w.bound, variables[0])
	}
	for i := -2; i <= longest; i++ {
		w.bound[variables[0]] = number(i)
		if rest := w.counterexample(q, variables[1:]); rest != nil {
			return append([]Value{number(i)}, rest...)
		}
	}
	return nil
}

// Apply is the operator of t at some values. Of the arguments of t it reads only the sorts.
func (w *World) Apply(t *logic.Term, args ...Value) Value {
	switch t.Op {
	case logic.OpApp:
		if t.Symbol.Allocated {
			return number(references - 1)
		}
		return w.draw(t.Sort, t.Symbol.Born >= AllocatedAt, t.Symbol.Name, args)
	case logic.OpIte:
		if args[0].Holds() {
			return args[1]
		}
		return args[2]
	case logic.OpTrue, logic.OpFalse:
		return truth(t.Op == logic.OpTrue)
	case logic.OpNonNeg:
		return truth(args[0].N.Sign() >= 0)
	case logic.OpZero, logic.OpNot:
		return truth(args[0].N.IsZero())
	case logic.OpEq:
		return truth(args[0].Equal(args[1]))
	case logic.OpAnd:
		return truth(!slices.ContainsFunc(args, Value{}.Equal))
	case logic.OpOr:
		return truth(slices.ContainsFunc(args, Value.Holds))
	case logic.OpConst, logic.OpSum, logic.OpMul, logic.OpQuo, logic.OpFloor, logic.OpBitAnd:
		return Value{N: num.OfBig(arithmetic(t, args))}
	}
	v := w.structure(t, args)
	if len(v.Items) > longest {
		panic(TooLarge{})
	}
	return v
}

func arithmetic(t *logic.Term, args []Value) *big.Int {
	z := t.K.Big()
	switch t.Op {
	case logic.OpMul:
		return z.Mul(args[0].N.Big(), args[1].N.Big())
	case logic.OpQuo:
		return quo(z, args[0].N.Big(), args[1].N.Big())
	case logic.OpFloor:
		return z.Div(args[0].N.Big(), t.K.Big())
	case logic.OpBitAnd:
		return z.And(args[0].N.Big(), args[1].N.Big())
	}
	for i, arg := range args {
		z.Add(z, new(big.Int).Mul(t.Coefs[i].Big(), arg.N.Big()))
	}
	return z
}

func (w *World) structure(t *logic.Term, args []Value) Value {
	switch t.Op {
	case logic.OpConstruct:
		return Value{number(t.Symbol.Index).N, args}
	case logic.OpSelect:
		if args[0].N.Is(int64(t.Symbol.Of.Index)) {
			return args[0].Items[t.Symbol.Index]
		}
	case logic.OpTag:
		return Value{N: args[0].N}
	case logic.OpSize:
		return number(size(t.Args[0].Sort, args[0]))
	case logic.OpAt, logic.OpLoad:
		if i, inside := args[1].index(len(args[0].Items)); inside {
			return args[0].Items[i]
		}
	case logic.OpDefault:
	default:
		return sequence(t.Op, args)
	}
	return w.draw(t.Sort, false, "default", t.Sort.Name)
}

func sequence(op logic.Op, args []Value) Value {
	switch op {
	case logic.OpList:
		return Value{Items: args}
	case logic.OpCons:
		return Value{Items: slices.Concat(args[:1], args[1].Items)}
	case logic.OpFill:
		count, small := Value{N: num.Max(args[0].N, num.Int{})}.index(longest)
		if !small {
			panic(TooLarge{})
		}
		return Value{Items: slices.Repeat(args[1:], count)}
	}
	items := slices.Clone(args[0].Items)
	switch op {
	case logic.OpConcat:
		return Value{Items: append(items, args[1].Items...)}
	case logic.OpUpdate, logic.OpStore:
		if i, inside := args[1].index(len(items)); inside {
			items[i] = args[2]
		}
		return Value{Items: items}
	case logic.OpSlice:
		hi, inside := args[2].index(len(items) + 1)
		if lo, inOrder := args[1].index(hi + 1); inside && inOrder {
			return Value{Items: items[lo:hi]}
		}
		return Value{}
	case logic.OpTail:
		return Value{Items: items[min(1, len(items)):]}
	case logic.OpLen:
		return number(len(items))
	case logic.OpCount:
		return number(len(items) - len(slices.DeleteFunc(items, args[1].Equal)))
	}
	panic("logictest: no meaning is known for " + op.String())
}

func size(sort *logic.Sort, v Value) (total int) {
	inside := func(sort *logic.Sort, part Value) int {
		if sort.Text {
			return 0
		}
		return size(sort, part)
	}
	for i, item := range v.Items {
		if sort.Kind == logic.KindSeq {
			total += 1 + inside(sort.Elem, item)
		} else {
			total += inside(sort.Constructors[v.N.Low64()].Fields[i].Sort, item)
		}
	}
	if sort.Values != nil || sort.Kind == logic.KindData && !sort.Record {
		total++
	}
	return total
}

// draw is a small value of a sort, the same for the same key. Only a young one may hold the allocated reference.
func (w *World) draw(sort *logic.Sort, young bool, key ...any) Value {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, key...)
	r := rand.New(rand.NewPCG(w.seed, hash.Sum64()))
	var of func(sort *logic.Sort, depth int) Value
	of = func(sort *logic.Sort, depth int) (v Value) {
		switch sort.Kind {
		case logic.KindInt:
			reach := []int64{1, 2, 9}[w.seed%3]
			v.N = sort.Range.Clamp(num.Of(r.Int64N(2*reach+1) - reach + 1))
		case logic.KindBool:
			v = number(r.IntN(2))
		case logic.KindOpaque:
			v = number(r.IntN(references - 1 + int(truth(young).N.Low64())))
		case logic.KindSeq:
			for range r.IntN(1 + depth) {
				v.Items = append(v.Items, of(sort.Elem, depth/2))
			}
		case logic.KindHeap:
			for range references {
				v.Items = append(v.Items, of(sort.Elem, depth))
			}
		case logic.KindData:
			made := sort.Constructors[r.IntN(min(1+depth, len(sort.Constructors)))]
			v = number(made.Index)
			for _, field := range made.Fields {
				v.Items = append(v.Items, of(field.Sort, depth/2))
			}
		}
		return v
	}
	return of(sort, 3)
}
