package vcgen

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// operate is the value of an Assign.
func (x *executor) operate(s *core.Assign) term {
	args := x.values(s.Args)
	switch {
	case s.Op == core.OpMove:
		return args[0]
	case s.Op <= core.OpShiftRight:
		return x.integerOp(s, args)
	case s.Op <= core.OpToInt:
		return x.floatOp(s, args)
	case s.Op <= core.OpLe:
		return x.logicOp(s, args)
	case s.Op <= core.OpPrepend || s.Op > core.OpPayload:
		return x.sequenceOp(s, args)
	}
	return x.compositeOp(s, args)
}

func (x *executor) logicOp(s *core.Assign, args []term) term {
	t := s.Args[0].TypeOf()
	switch isFloat := t.Kind == core.KindFloat; {
	case s.Op == core.OpEq:
		return x.equal(t, args[0], args[1], 0)
	case s.Op == core.OpNe:
		return x.b.Not(x.equal(t, args[0], args[1], 0))
	case s.Op == core.OpNot:
		return x.b.Not(args[0])
	case s.Op == core.OpAnd:
		return x.b.And(args...)
	case s.Op == core.OpOr:
		return x.b.Or(args...)
	case s.Op == core.OpLt && isFloat:
		return floats{x.b}.lt(args[0], args[1])
	case s.Op == core.OpLt:
		return x.b.Lt(args[0], args[1])
	case isFloat:
		return floats{x.b}.le(args[0], args[1])
	}
	return x.b.Le(args[0], args[1])
}

func (x *executor) sequenceOp(s *core.Assign, args []term) term {
	b, t := x.b, s.Dst.Type
	sort := func() *logic.Sort { return x.SortOf(core.SeqOf(t.Elem)) }
	if t.Kind == core.KindSeq {
		sort = func() *logic.Sort { return x.SortOf(t) }
	}
	switch s.Op {
	case core.OpByteLen:
		return b.Length(x.wellFormed(s.Args[0].TypeOf(), args[0]))
	case core.OpCharLen:
		return x.chars(s.Args[0].TypeOf(), x.wellFormed(s.Args[0].TypeOf(), args[0]))
	case core.OpLen:
		length := x.length(s.Args[0].TypeOf(), args[0])
		if !x.unbounded {
			// No run has the memory for a list that its own language can't count.
			x.add(Fact{Claim: x.b.Le(length, x.b.Const(Limits(t).Hi)), Source: Source{Kind: FromType}, Lazy: true})
		}
		return length
	case core.OpIndex:
		return x.element(s.Args[0].TypeOf(), args[0], args[1], s.Site)
	case core.OpElements:
		return x.contents(s.Args[0].TypeOf(), args[0])
	case core.OpPermutation:
		item := x.Unknown("x", args[0].Sort.Elem)
		return b.And(b.Eq(b.Len(args[0]), b.Len(args[1])), b.Forall([]term{item}, b.Eq(b.Count(args[0], item), b.Count(args[1], item))))
	case core.OpSlice:
		return x.slice(args[0], args[1], args[2])
	case core.OpMakeSeq:
		return x.container(t, b.List(sort(), x.boxed(args)...))
	case core.OpFill:
		return x.container(t, b.Fill(sort(), args[0], b.Box(args[1])))
	case core.OpAppend:
		return x.container(t, b.Concat(args[0], b.List(sort(), b.Box(args[1]))))
	case core.OpPrepend:
		return x.container(t, x.prepend(b.Box(args[0]), args[1]))
	case core.OpConcat:
		return x.container(t, b.Concat(args[0], args[1]))
	}
	panic(fmt.Sprintf("vcgen: unknown operation %d", s.Op))
}

// slice is the part of xs from lo up to hi, which lie within it. Recursion takes a list
// apart at the front, so a slice that drops a few items there is written as tails.
func (x *executor) slice(xs, lo, hi term) term {
	const mostDropped = 8
	dropped, small := lo.K.Int64()
	if lo.Op != logic.OpConst || !small || dropped < 0 || dropped > mostDropped || hi != x.b.Length(xs) {
		return x.b.Slice(xs, lo, hi)
	}
	for range dropped {
		xs = x.b.Tail(xs)
	}
	return xs
}

// prepend undoes a tail, if item is what that dropped: the run took that tail of a list that had an item.
func (x *executor) prepend(item, xs term) term {
	if xs.Op == logic.OpTail && item == x.b.Element(xs.Args[0], x.b.Int(0)) && x.bounds().Given(x.path.Conds(nil)...).Of(x.b.Length(xs.Args[0])).AtLeast(num.Of(1)) {
		return xs.Args[0]
	}
	return x.b.Cons(item, xs)
}

// container makes a string, a sequence or a new array, as t says. No run has the memory for a longer one than MaxLen.
func (x *executor) container(t *core.Type, contents term) term {
	if !x.unbounded {
		length := x.b.Length(contents)
		if t.Kind == core.KindString {
			length = x.Length(t, contents)
		}
		x.add(Fact{Claim: x.b.Le(length, x.b.Const(MaxLen(t))), Source: Source{Kind: FromType}, Lazy: true})
	}
	if t.Kind == core.KindArray {
		return x.allocate(t, contents)
	}
	return contents
}

// Length is that of an array, a sequence, or a string in the units that its readers count.
func (g *Generator) Length(t *core.Type, v term) term {
	switch {
	case t.Cell:
		return g.Builder.Int(1)
	case t.Kind == core.KindArray:
		return g.applied(core.OpLen, "len", Origin{}, arrayLengths, v)
	case t.Kind == core.KindString && t.Encoding != core.RawBytes:
		return g.chars(t, v)
	}
	return g.Builder.Length(v)
}

const maxBytesPerChar = 4

// chars is value.CharLen, which adds up over concatenation.
func (g *Generator) chars(t *core.Type, text term) term {
	if g.charLens[text] != nil {
		return g.charLens[text]
	}
	g.sorts.guard.Enter()
	defer g.sorts.guard.Leave()
	b, length := g.Builder, term(nil)
	if literal, known := TextOf(text); known {
		length = b.Int(int64(value.CharLen(literal)))
	} else if text.Op == logic.OpConcat {
		length = b.Add(g.chars(t, text.Args[0]), g.chars(t, text.Args[1]))
	} else if text.Op == logic.OpIte {
		length = b.Ite(text.Args[0], g.chars(t, text.Args[1]), g.chars(t, text.Args[2]))
	} else {
		length = g.applied(core.OpCharLen, [...]string{core.UTF8: "len", core.RawBytes: "chars", core.UTF16: "len"}[t.Encoding], Origin{}, charCounts[t.Encoding], text)
	}
	g.charLens[text] = length
	return length
}

// charCounts are the sorts of a string's characters, by encoding.
var charCounts = [...]*logic.Sort{core.UTF8: countsUpTo(core.Text), core.RawBytes: countsUpTo(core.Bytes), core.UTF16: countsUpTo(core.Units16)}

func countsUpTo(t *core.Type) *logic.Sort {
	return &logic.Sort{Range: logic.Natural.Range, Machine: logic.Between(num.Int{}, MaxLen(t))}
}

// wellFormed states how the two lengths of a string are related. The logic has ill-formed strings too, so unbounded code gets no more than a hint can hold.
func (x *executor) wellFormed(t *core.Type, text term) term {
	if x.plan.Ranges == Machine {
		chars, bytes := x.chars(t, text), x.b.Length(text)
		x.add(Fact{Claim: x.b.Le(chars, bytes), Source: Source{Kind: FromType}, Lazy: true})
		if t.Encoding != core.RawBytes {
			x.add(Fact{Claim: x.b.Le(bytes, x.b.Scale(num.Of(maxBytesPerChar), chars)), Source: Source{Kind: FromType}, Lazy: true})
		}
	}
	return text
}

// element is xs[index], where xs has type t.
func (x *executor) element(t *core.Type, xs, index term, site *core.Site) term {
	x.check(x.b.And(x.b.Le(x.b.Int(0), index), x.b.Lt(index, x.length(t, xs))), site)
	if t.Kind == core.KindArray {
		xs = x.Load(x.heaps, t, xs)
	}
	return x.held(t.Elem, x.unboxed(t.Elem, x.b.Element(xs, index)))
}

func (x *executor) compositeOp(s *core.Assign, args []term) term {
	switch s.Op {
	case core.OpMakeRecord:
		return x.construct(s.Dst.Type, 0, args)
	case core.OpMakeVariant:
		return x.construct(s.Dst.Type, s.N, args)
	case core.OpField:
		return x.Field(s.Args[0].TypeOf(), args[0], 0, s.N)
	case core.OpIs:
		return x.b.Eq(x.Tag(args[0]), x.b.Int(int64(s.N)))
	}
	return x.held(s.Dst.Type, x.Field(s.Args[0].TypeOf(), args[0], s.N, int(s.Args[1].(core.Const).Value.N)))
}

func (x *executor) store(s *core.Store) {
	if updated := x.storeInto(s.Var.Type, x.get(s.Var), s.Path, x.get(s.Value)); updated != nil {
		x.set(s.Var, updated)
	}
}

// storeInto is whole, of type t, with part at the end of path. It is nil once an array on the
// path has taken the write: what leads to that array is left as it is, even if it is the same array.
func (x *executor) storeInto(t *core.Type, whole term, path []core.Step, part term) term {
	if len(path) == 0 {
		return part
	}
	x.guard.Enter()
	defer x.guard.Leave()
	step, inner := path[0], path[0].Into(t)
	if step.Index == nil {
		fields := make([]term, len(t.Fields))
		for i := range fields {
			fields[i] = x.Field(t, whole, 0, i)
		}
		if fields[step.Field] = x.storeInto(inner, fields[step.Field], path[1:], part); fields[step.Field] == nil {
			return nil
		}
		return x.construct(t, 0, fields)
	}
	index := x.get(step.Index)
	updated := x.storeInto(inner, x.element(t, whole, index, step.Site), path[1:], part)
	switch {
	case updated == nil:
	case t.Cell:
		x.overwrite(t, whole, x.b.List(x.SortOf(core.SeqOf(inner)), x.b.Box(updated)))
	case t.Kind == core.KindArray:
		x.overwrite(t, whole, x.b.Update(x.Load(x.heaps, t, whole), index, x.b.Box(updated)))
	default:
		return x.b.Update(whole, index, x.b.Box(updated))
	}
	if updated != nil && len(x.lookalikes) > 0 && (whole.Symbol == nil || !whole.Symbol.Allocated) {
		x.forgetHeaps(func(u *core.Type) bool { return x.mayAlias(t, u) }, x.now("arrays of a type parameter may be other arguments", x.frame.span))
	}
	return nil
}
