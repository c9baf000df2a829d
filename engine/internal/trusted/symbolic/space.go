package symbolic

import (
	"fmt"
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Space holds the unknowns of one symbolic run.
type Space struct {
	// Work counts the parts made so far, for budgets.
	Work int
	// Indexes lists the positions at which unknown sequences have been read.
	Indexes []*logic.Term

	b       *logic.Builder
	limit   int // on Work, inside Within
	guard   stack.Guard
	origins map[*logic.Symbol]*Origin
	clock   int
	namers  map[namerKey]*logic.Symbol
	textIDs map[string]*logic.Term
	texts   []string // by ID
	arrays  int64
	rests   map[*logic.Term]*logic.Term // what restID has given
}

// An Origin says where an unknown came from.
type Origin struct {
	// Gap says what the prover couldn't see through, if the unknown stands for
	// that and not for an input. It is a clause such as "`hash` isn't modelled".
	Gap  string
	Span source.Span
	// Born orders unknowns by the moment in the run that they belong to. It is 0
	// for a function that means the same at every moment.
	Born int
}

// NewSpace makes an empty space whose terms come from b.
func NewSpace(b *logic.Builder) *Space {
	s := &Space{b: b, origins: map[*logic.Symbol]*Origin{}, namers: map[namerKey]*logic.Symbol{}, textIDs: map[string]*logic.Term{}}
	s.Text("")
	return s
}

type exhausted struct{}

// Within runs build, and abandons it if Work passes limit: a few lines of source
// can describe a value of exponential size. It reports whether build finished.
func (s *Space) Within(limit int, build func()) (finished bool) {
	s.limit = limit
	defer func() {
		s.limit = 0
		if r := recover(); r != nil && r != (exhausted{}) {
			panic(r)
		}
	}()
	build()
	return true
}

// Spend counts one unit of Work.
func (s *Space) Spend() {
	if s.Work++; s.limit > 0 && s.Work > s.limit {
		panic(exhausted{})
	}
}

// Now makes the origin of an unknown that belongs to this moment of the run.
func (s *Space) Now(gap string, at source.Span) *Origin {
	s.clock++
	return &Origin{Gap: gap, Span: at, Born: s.clock}
}

// OriginOf tells where a symbol of this space came from.
func (s *Space) OriginOf(symbol *logic.Symbol) *Origin { return s.origins[symbol] }

// Symbol registers a new unknown.
func (s *Space) Symbol(symbol logic.Symbol, origin *Origin) *logic.Symbol {
	s.origins[&symbol] = origin
	return &symbol
}

// Flag is a new unknown condition.
func (s *Space) Flag(name string, origin *Origin) *logic.Term {
	return s.b.App(s.Symbol(logic.Symbol{Name: name, Bool: true}, origin))
}

// Between is a new unknown integer in lo..hi.
func (s *Space) Between(name string, lo, hi num.Int, origin *Origin) *logic.Term {
	return s.b.App(s.Symbol(logic.Symbol{Name: name, Bounded: true, Lo: lo, Hi: hi}, origin))
}

type namerKey struct {
	name  string
	arity int
}

// Named applies the unknown function of the given name, which is the same one throughout the space.
func (s *Space) Named(name string, args ...*logic.Term) *logic.Term {
	key := namerKey{name, len(args)}
	if s.namers[key] == nil {
		s.namers[key] = s.Symbol(logic.Symbol{Name: name}, &Origin{})
	}
	return s.b.App(s.namers[key], args...)
}

// isNamed reports whether Named made t, with the given name.
func (s *Space) isNamed(t *logic.Term, name string) bool {
	return t.Op == logic.OpApp && t.Symbol == s.namers[namerKey{name, len(t.Args)}]
}

// Limits is the least and greatest value of an integer type.
func Limits(t *core.Type) (lo, hi num.Int) { return num.Of(t.Min()), num.OfUint(t.Max()) }

// MaxLen is a length that no string, sequence or array of type t exceeds: a run
// would pass its memory limit long before. The smaller ones are .NET's.
func MaxLen(t *core.Type) num.Int {
	switch {
	case t.Kind == core.KindArray:
		return num.Of(math.MaxInt32)
	case t.Kind == core.KindString && t.Encoding == core.UTF16:
		return num.Pow2(30)
	}
	return num.Pow2(48)
}

// Fresh is a new value of type t of which nothing is known.
func (s *Space) Fresh(t *core.Type, name string, origin *Origin) Value {
	return s.NewFamily(t, name, origin).At(nil)
}

// A Family is an unknown function from a fixed number of keys to values of one
// type. The elements of an unknown sequence are one, and so are the results of
// a call that isn't looked into.
type Family struct {
	space   *Space
	typ     *core.Type
	name    string
	origin  *Origin
	symbols [3]*logic.Symbol
	parts   map[[2]int]*Family
}

// NewFamily makes a family of values of type t.
func (s *Space) NewFamily(t *core.Type, name string, origin *Origin) *Family {
	return &Family{space: s, typ: t, name: name, origin: origin}
}

// At is the family's value at keys.
func (f *Family) At(keys []*logic.Term) Value {
	s, t := f.space, f.typ
	s.Spend()
	s.guard.Enter()
	defer s.guard.Leave()
	switch t.Kind {
	case core.KindBool:
		if len(keys) == 0 {
			return f.leaf(0, logic.Symbol{Name: f.name, Bool: true}, nil)
		}
		flag := logic.Symbol{Name: f.name, Bounded: true, Hi: num.Of(1), Flag: true}
		return s.b.Ge(f.leaf(0, flag, keys), s.b.Int(1))
	case core.KindInt:
		lo, hi := Limits(t)
		return f.bounded(0, f.name, lo, hi, keys)
	case core.KindFloat:
		lo, hi := Limits(core.I64)
		return Float{f.bounded(0, "rank("+f.name+")", lo, hi, keys)}
	case core.KindString:
		return f.text(keys)
	case core.KindSeq:
		return f.seq(keys)
	case core.KindArray:
		return Array{f.id(keys), f.length(keys)}
	case core.KindSum:
		return f.sum(keys)
	case core.KindFunc:
		return &Closure{ID: f.id(keys)}
	case core.KindChannel, core.KindOpaque:
		return Opaque{f.id(keys)}
	}
	return f.fields(0, t.Fields, f.name, keys)
}

func (f *Family) leaf(slot int, symbol logic.Symbol, keys []*logic.Term) *logic.Term {
	if f.symbols[slot] == nil {
		f.symbols[slot] = f.space.Symbol(symbol, f.origin)
	}
	return f.space.b.App(f.symbols[slot], keys...)
}

func (f *Family) bounded(slot int, name string, lo, hi num.Int, keys []*logic.Term) *logic.Term {
	return f.leaf(slot, logic.Symbol{Name: name, Bounded: true, Lo: lo, Hi: hi}, keys)
}

func (f *Family) id(keys []*logic.Term) *logic.Term {
	return f.leaf(0, logic.Symbol{Name: f.name}, keys)
}

func (f *Family) length(keys []*logic.Term) *logic.Term {
	return f.bounded(1, "len("+f.name+")", num.Int{}, MaxLen(f.typ), keys)
}

// text gives the name len(x) to the length that the type's readers count in.
func (f *Family) text(keys []*logic.Term) String {
	if f.typ.Encoding == core.RawBytes {
		return String{f.id(keys), f.length(keys), f.bounded(2, "chars("+f.name+")", num.Int{}, MaxLen(f.typ), keys)}
	}
	return String{f.id(keys), f.bounded(2, "bytes("+f.name+")", num.Int{}, MaxLen(f.typ).Mul(num.Of(4)), keys), f.length(keys)}
}

func (f *Family) seq(keys []*logic.Term) *Seq {
	return &Seq{ID: f.id(keys), Len: f.length(keys), at: f.elements(keys)}
}

func (f *Family) elements(keys []*logic.Term) func(*logic.Term) Value {
	return func(index *logic.Term) Value {
		f.space.Indexes = append(f.space.Indexes, index)
		return f.part(0, 0, f.typ.Elem, f.name+"[]").At(append(keys[:len(keys):len(keys)], index))
	}
}

func (f *Family) sum(keys []*logic.Term) *Sum {
	t := f.typ
	last := num.Of(int64(max(0, len(t.Variants)-1)))
	v := &Sum{payload: func(variant int) Record {
		return f.fields(variant, t.Variants[variant].Fields, f.name+"."+t.Variants[variant].Name, keys)
	}}
	if IsEnum(t) {
		v.Tag = f.bounded(1, f.name, num.Int{}, last, keys)
		v.ID = v.Tag
	} else {
		v.ID, v.Tag = f.id(keys), f.bounded(1, "variant("+f.name+")", num.Int{}, last, keys)
	}
	if tag := f.symbols[1]; tag.Values == nil {
		for _, variant := range t.Variants {
			tag.Values = append(tag.Values, variant.Name)
		}
	}
	return v
}

func (f *Family) fields(variant int, fields []core.Field, prefix string, keys []*logic.Term) Record {
	record := make(Record, len(fields))
	for i, field := range fields {
		name := field.Name
		if name == "" {
			name = fmt.Sprint(i)
		}
		record[i] = f.part(variant, i, field.Type, prefix+"."+name).At(keys)
	}
	return record
}

func (f *Family) part(variant, field int, t *core.Type, name string) *Family {
	key := [2]int{variant, field}
	if f.parts[key] == nil {
		if f.parts == nil {
			f.parts = map[[2]int]*Family{}
		}
		f.parts[key] = f.space.NewFamily(t, name, f.origin)
	}
	return f.parts[key]
}

// IsEnum reports whether t is a sum none of whose variants has a payload.
func IsEnum(t *core.Type) bool { return t.Kind == core.KindSum && len(t.Parts()) == 0 }
