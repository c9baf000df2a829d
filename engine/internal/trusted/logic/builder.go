package logic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Builder makes terms. It is not safe for concurrent use.
type Builder struct {
	slots   []*Term // open addressing; a power of two long, at most half full
	count   int
	symbols map[*Symbol]uint64
	labels  map[*Term]Label
	yes, no *Term
}

// NewBuilder returns a builder with no terms but true and false.
func NewBuilder() *Builder {
	b := &Builder{slots: make([]*Term, 256), symbols: map[*Symbol]uint64{}, labels: map[*Term]Label{}}
	b.yes, b.no = b.intern(OpTrue, nil, nil, num.Int{}, nil), b.intern(OpFalse, nil, nil, num.Int{}, nil)
	b.yes.negation, b.no.negation = b.no, b.yes
	return b
}

// intern returns the one term with these parts. It keeps neither slice.
func (b *Builder) intern(op Op, args []*Term, coefs []num.Int, k num.Int, symbol *Symbol) *Term {
	hash := b.hash(op, args, coefs, k, symbol)
	mask := uint32(len(b.slots) - 1)
	for i := hash & mask; b.slots[i] != nil; i = (i + 1) & mask {
		t := b.slots[i]
		if t.hash == hash && t.Op == op && t.Symbol == symbol && t.K.Equal(k) &&
			slices.Equal(t.Args, args) && slices.EqualFunc(t.Coefs, coefs, num.Int.Equal) {
			return t
		}
	}
	t := &Term{ID: b.count, Op: op, K: k, Symbol: symbol, hash: hash}
	t.Args, t.Coefs = append(t.Args, args...), append(t.Coefs, coefs...)
	t.span, t.choices = spanOf(t), choicesOf(t)
	b.count++
	if 2*b.count > len(b.slots) {
		old := b.slots
		b.slots = make([]*Term, 4*len(old))
		for _, kept := range old {
			if kept != nil {
				b.place(kept)
			}
		}
	}
	b.place(t)
	return t
}

func (b *Builder) node(op Op, args ...*Term) *Term { return b.intern(op, args, nil, num.Int{}, nil) }

func (b *Builder) place(t *Term) {
	mask := uint32(len(b.slots) - 1)
	i := t.hash & mask
	for b.slots[i] != nil {
		i = (i + 1) & mask
	}
	b.slots[i] = t
}

func (b *Builder) hash(op Op, args []*Term, coefs []num.Int, k num.Int, symbol *Symbol) uint32 {
	h := mix(mix(uint64(op), 1), k.Hash())
	for _, arg := range args {
		h = mix(h, uint64(arg.ID))
	}
	for _, c := range coefs {
		h = mix(h, c.Hash())
	}
	if symbol != nil {
		if b.symbols[symbol] == 0 {
			b.symbols[symbol] = uint64(len(b.symbols) + 1)
		}
		h = mix(h, b.symbols[symbol])
	}
	return uint32(h)
}

func mix(h, v uint64) uint64 {
	h = (h ^ v) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

// Int returns the constant v.
func (b *Builder) Int(v int64) *Term { return b.Const(num.Of(v)) }

// Const returns the constant v.
func (b *Builder) Const(v num.Int) *Term { return b.intern(OpConst, nil, nil, v, nil) }

// Bool returns the constant v.
func (b *Builder) Bool(v bool) *Term {
	if v {
		return b.yes
	}
	return b.no
}

// App returns the value of symbol at args.
func (b *Builder) App(symbol *Symbol, args ...*Term) *Term {
	return b.intern(OpApp, args, nil, num.Int{}, symbol)
}

// A Label is the name that a reader knows a term by: a variable, or a call with Args.
type Label struct {
	Name string
	Call bool
	Args []*Term // nil where an argument is not one term
}

// Label gives t a label. The first one wins, and constants take none.
func (b *Builder) Label(t *Term, label Label) {
	if t.Op != OpConst && t != b.yes && t != b.no && b.labels[t].Name == "" {
		b.labels[t] = label
	}
}

// LabelOf returns the label of t, whose Name is empty if it has none.
func (b *Builder) LabelOf(t *Term) Label { return b.labels[t] }

// Substitute returns terms with every key of with replaced by its value, all at once.
// Replace symbols, applications and the like: a sum inside a larger sum is no longer a term of its own.
func (b *Builder) Substitute(terms []*Term, with map[*Term]*Term) []*Term {
	var (
		done  Table[*Term]
		guard stack.Guard
		apply func([]*Term) []*Term
	)
	apply = func(terms []*Term) []*Term {
		guard.Enter()
		results := make([]*Term, len(terms))
		for i, t := range terms {
			result := done.At(t)
			if *result == nil {
				if *result = with[t]; *result == nil {
					*result = t
					if args := apply(t.Args); !slices.Equal(t.Args, args) {
						*result = b.Rebuild(t, args)
					}
				}
			}
			results[i] = *result
		}
		guard.Leave()
		return results
	}
	return apply(terms)
}

// Rebuild returns t, which may be another builder's, with arguments from this one.
func (b *Builder) Rebuild(t *Term, args []*Term) *Term {
	switch t.Op {
	case OpConst:
		return b.Const(t.K)
	case OpTrue, OpFalse:
		return b.Bool(t.IsTrue())
	case OpApp:
		return b.App(t.Symbol, args...)
	case OpSum:
		total := linear{k: t.K}
		for i, arg := range args {
			total = total.plus(t.Coefs[i], linearOf(arg))
		}
		return b.sum(total)
	case OpIte:
		return b.Ite(args[0], args[1], args[2])
	case OpMul:
		return b.Mul(args[0], args[1])
	case OpQuo:
		return b.Quo(args[0], args[1])
	case OpFloor:
		return b.Floor(args[0], t.K)
	case OpNonNeg:
		return b.Ge(args[0], b.Int(0))
	case OpZero:
		return b.Eq(args[0], b.Int(0))
	case OpNot:
		return b.Not(args[0])
	default:
		return b.junction(t.Op, args)
	}
}
