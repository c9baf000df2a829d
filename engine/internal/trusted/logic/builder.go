package logic

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Builder makes terms. It is not safe for concurrent use.
type Builder struct {
	// Work counts the terms asked for so far, and whatever else is added by Spend.
	Work  int
	limit int // on Work, inside Within

	slots   []*Term // open addressing; a power of two long, at most half full
	count   int
	symbols map[*Symbol]uint64
	parts   map[partKey]*Term
	labels  map[*Term]Label
	guard   stack.Guard
	yes, no *Term
	spare   struct {
		terms slab.Of[Term]
		args  slab.Of[*Term]
		coefs slab.Of[num.Int]
	}
}

// NewBuilder returns a builder with no terms but true and false.
func NewBuilder() *Builder {
	b := &Builder{slots: make([]*Term, 256), symbols: map[*Symbol]uint64{}, parts: map[partKey]*Term{}, labels: map[*Term]Label{}}
	b.yes, b.no = b.node(OpTrue, Bool), b.node(OpFalse, Bool)
	b.yes.negation, b.no.negation = b.no, b.yes
	return b
}

type tooLarge struct{}

// Within runs build, and abandons it after the given Work: a few lines of source can
// describe a value of exponential size. It reports whether build finished.
func (b *Builder) Within(work int, build func()) (finished bool) {
	outer := b.limit
	b.limit = b.Work + work
	defer func() {
		b.limit = outer
		if r := recover(); r != nil && r != (tooLarge{}) {
			panic(r)
		}
	}()
	build()
	return true
}

// Spend counts one unit of Work.
func (b *Builder) Spend() {
	if b.Work++; b.limit > 0 && b.Work > b.limit {
		panic(tooLarge{})
	}
}

// A head is all of a term but its arguments.
type head struct {
	op     Op
	sort   *Sort
	k      num.Int
	symbol *Symbol
}

// intern returns the one term with these parts. It keeps neither slice.
func (b *Builder) intern(h head, args []*Term, coefs []num.Int) *Term {
	b.Spend()
	hash := b.hash(h, args, coefs)
	mask := uint32(len(b.slots) - 1)
	for i := hash & mask; b.slots[i] != nil; i = (i + 1) & mask {
		t := b.slots[i]
		if t.hash == hash && t.Op == h.op && t.Sort == h.sort && t.Symbol == h.symbol && t.K.Equal(h.k) &&
			slices.Equal(t.Args, args) && slices.EqualFunc(t.Coefs, coefs, num.Int.Equal) {
			return t
		}
	}
	t := b.spare.terms.New()
	t.ID, t.Op, t.Sort, t.K, t.Symbol, t.hash = b.count, h.op, h.sort, h.k, h.symbol, hash
	t.Args, t.Coefs, t.alone[0] = b.spare.args.Clone(args...), b.spare.coefs.Clone(coefs...), t
	t.summarise()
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

// summarise works out what a new term keeps about all that is inside it.
func (t *Term) summarise() {
	for _, arg := range t.Args {
		t.free, t.height, t.born = t.free|arg.free, max(t.height, arg.height), max(t.born, arg.born)
	}
	switch t.Op {
	case OpApp:
		t.born = max(t.born, t.Symbol.Born)
	case OpVar:
		t.free, t.height, t.born = 1<<t.K.Low64(), uint8(t.K.Low64()), math.MaxInt32
	case OpForall:
		t.free &^= maskOf(t.Args[1:])
	case OpCons, OpConcat:
		t.pieces = min(t.Args[1].pieces+1, maxPieces)
	}
	if t.choices = choicesOf(t); t.IsInt() {
		t.span = spanOf(t)
	}
}

func (b *Builder) node(op Op, sort *Sort, args ...*Term) *Term {
	return b.intern(head{op: op, sort: sort}, args, nil)
}

func (b *Builder) place(t *Term) {
	mask := uint32(len(b.slots) - 1)
	i := t.hash & mask
	for b.slots[i] != nil {
		i = (i + 1) & mask
	}
	b.slots[i] = t
}

func (b *Builder) hash(h head, args []*Term, coefs []num.Int) uint32 {
	sum := mix(mix(uint64(h.op), 1), h.k.Hash())
	for _, arg := range args {
		sum = mix(sum, uint64(arg.ID))
	}
	for _, c := range coefs {
		sum = mix(sum, c.Hash())
	}
	if h.symbol != nil {
		if b.symbols[h.symbol] == 0 {
			b.symbols[h.symbol] = uint64(len(b.symbols) + 1)
		}
		sum = mix(sum, b.symbols[h.symbol])
	}
	return uint32(sum)
}

func mix(h, v uint64) uint64 {
	h = (h ^ v) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

// A partKey names one part of a term: its length, an element, a field and so on.
type partKey struct {
	op           Op
	exact        bool
	whole, which *Term
	field        *Symbol
}

// part works out each part of each term once. The branches of a choice share
// their sources, so reading them afresh would take exponential time.
func (b *Builder) part(key partKey, compute func() *Term) *Term {
	if b.parts[key] == nil {
		b.guard.Enter()
		result := compute()
		b.guard.Leave()
		b.parts[key] = result
	}
	return b.parts[key]
}

// Int returns the constant v.
func (b *Builder) Int(v int64) *Term { return b.Const(num.Of(v)) }

// Const returns the constant v.
func (b *Builder) Const(v num.Int) *Term {
	return b.intern(head{op: OpConst, sort: Int, k: v}, nil, nil)
}

// Bool returns the constant v.
func (b *Builder) Bool(v bool) *Term {
	if v {
		return b.yes
	}
	return b.no
}

// Default returns the value that stands in for a part that isn't there.
func (b *Builder) Default(sort *Sort) *Term { return b.node(OpDefault, sort) }

// App returns the value of an unknown symbol at args.
func (b *Builder) App(symbol *Symbol, args ...*Term) *Term {
	need(len(args) == 0 || symbol.Sort != Bool && !symbol.Allocated && !slices.ContainsFunc(args, (*Term).IsBool), "a function of conditions")
	values := symbol.Sort.Range
	need(!values.Finite() || values.Lo.Cmp(values.Hi) <= 0, "a sort with no values")
	return b.intern(head{op: OpApp, sort: symbol.Sort, symbol: symbol}, args, nil)
}

// A Label is the name that a reader knows a term by: a variable, or a call with Args. It bears on no meaning.
type Label struct {
	Name  string
	Call  bool
	Alias bool // the term is only a name for Args[0]
	Args  []*Term
}

// Label gives t a label. The first one wins, and constants take none.
func (b *Builder) Label(t *Term, label Label) {
	if t.Op != OpConst && t != b.yes && t != b.no && b.labels[t].Name == "" {
		b.labels[t] = label
	}
}

// LabelOf returns the label of t, whose Name is empty if it has none.
func (b *Builder) LabelOf(t *Term) Label { return b.labels[t] }

// Owns reports whether b made t.
func (b *Builder) Owns(t *Term) bool {
	mask := uint32(len(b.slots) - 1)
	for i := t.hash & mask; b.slots[i] != nil; i = (i + 1) & mask {
		if b.slots[i] == t {
			return true
		}
	}
	return false
}
