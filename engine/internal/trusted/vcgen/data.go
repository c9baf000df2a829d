package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// operate is the value of an Assign.
func (x *executor) operate(s *core.Assign) symbolic.Value {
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
	case s.Op <= core.OpPrepend:
		return x.sequenceOp(s, args)
	}
	return x.compositeOp(s, args)
}

func (x *executor) logicOp(s *core.Assign, args []symbolic.Value) *logic.Term {
	t := s.Args[0].TypeOf()
	switch s.Op {
	case core.OpEq:
		return x.equal(t, args[0], args[1], 0)
	case core.OpNe:
		return x.b.Not(x.equal(t, args[0], args[1], 0))
	case core.OpNot:
		return x.b.Not(args[0].(*logic.Term))
	}
	if t.Kind == core.KindFloat {
		if s.Op == core.OpLt {
			return x.space.FloatLt(args[0].(symbolic.Float), args[1].(symbolic.Float))
		}
		return x.space.FloatLe(args[0].(symbolic.Float), args[1].(symbolic.Float))
	}
	left, right := args[0].(*logic.Term), args[1].(*logic.Term)
	switch s.Op {
	case core.OpAnd:
		return x.b.And(left, right)
	case core.OpOr:
		return x.b.Or(left, right)
	case core.OpLt:
		return x.b.Lt(left, right)
	}
	return x.b.Le(left, right)
}

func (x *executor) sequenceOp(s *core.Assign, args []symbolic.Value) symbolic.Value {
	t := s.Dst.Type
	switch s.Op {
	case core.OpByteLen:
		return x.wellFormed(s.Args[0].TypeOf(), args[0].(symbolic.String)).Bytes
	case core.OpCharLen:
		return x.wellFormed(s.Args[0].TypeOf(), args[0].(symbolic.String)).Chars
	case core.OpLen:
		return lengthOf(args[0])
	case core.OpIndex:
		return x.element(s.Args[0].TypeOf(), args[0], args[1].(*logic.Term), s.Site)
	case core.OpMakeSeq:
		return x.container(t, x.space.List(t.Elem, args))
	case core.OpFill:
		return x.container(t, x.space.Fill(args[0].(*logic.Term), args[1]))
	case core.OpSlice:
		part := x.space.Slice(args[0].(*symbolic.Seq), args[1].(*logic.Term), args[2].(*logic.Term))
		if isTree(t) {
			x.assumeLazily(x.b.Le(x.sizeOf(part.ID), x.sizeOf(args[0].(*symbolic.Seq).ID)))
		}
		return part
	case core.OpAppend:
		return x.container(t, x.space.Concat(args[0].(*symbolic.Seq), x.space.List(t.Elem, args[1:])))
	case core.OpPrepend:
		return x.container(t, x.space.Prepend(t.Elem, args[0], args[1].(*symbolic.Seq)))
	}
	if t.Kind != core.KindString {
		return x.container(t, x.space.Concat(args[0].(*symbolic.Seq), args[1].(*symbolic.Seq)))
	}
	joined := x.space.Join(args[0].(symbolic.String), args[1].(symbolic.String))
	x.fitsMemory(t, joined.Chars)
	if t.Encoding == core.RawBytes {
		x.fitsMemory(t, joined.Bytes)
	}
	return joined
}

// container makes a sequence or a new array, as t says.
func (x *executor) container(t *core.Type, contents *symbolic.Seq) symbolic.Value {
	x.fitsMemory(t, contents.Len)
	if t.Kind == core.KindSeq {
		return contents
	}
	var xs symbolic.Array
	x.heap, xs = x.space.Allocate(x.heap, t.Elem, contents)
	return xs
}

func (x *executor) fitsMemory(t *core.Type, length *logic.Term) {
	x.assumeLazily(x.b.Le(length, x.b.Const(symbolic.MaxLen(t))))
}

func lengthOf(xs symbolic.Value) *logic.Term {
	if array, ok := xs.(symbolic.Array); ok {
		return array.Len
	}
	return xs.(*symbolic.Seq).Len
}

// wellFormed states how the lengths and the ID of a string are related.
func (x *executor) wellFormed(t *core.Type, text symbolic.String) symbolic.String {
	zero := x.b.Int(0)
	x.assumeLazily(x.b.Le(text.Chars, text.Bytes))
	x.assumeLazily(x.b.Eq(x.b.Eq(text.ID, zero), x.b.Eq(text.Bytes, zero)))
	if t.Encoding != core.RawBytes {
		x.assumeLazily(x.b.Le(text.Bytes, x.b.Scale(num.Of(4), text.Chars)))
	}
	return text
}

// element is xs[index], where xs has type t.
func (x *executor) element(t *core.Type, xs symbolic.Value, index *logic.Term, site *core.Site) symbolic.Value {
	x.check(x.within(index, x.b.Int(0), lengthOf(xs)), site)
	x.space.Indexes = append(x.space.Indexes, index)
	if array, ok := xs.(symbolic.Array); ok {
		return x.held(t.Elem, x.space.Load(x.heap, t.Elem, array, index))
	}
	seq := xs.(*symbolic.Seq)
	return x.partOf(seq.ID, t.Elem, x.space.At(seq, index))
}

func (x *executor) compositeOp(s *core.Assign, args []symbolic.Value) symbolic.Value {
	switch s.Op {
	case core.OpMakeRecord:
		return symbolic.Record(args)
	case core.OpField:
		return args[0].(symbolic.Record)[s.N]
	case core.OpMakeVariant:
		return x.space.Variant(s.Dst.Type, s.N, args)
	case core.OpIs:
		return x.b.Eq(args[0].(*symbolic.Sum).Tag, x.b.Int(int64(s.N)))
	case core.OpPayload:
		sum := args[0].(*symbolic.Sum)
		payload := x.space.Payload(sum, s.N)
		if payload == nil {
			x.dead = true
			return nil
		}
		return x.partOf(sum.ID, s.Dst.Type, payload[s.Args[1].(core.Const).Value.N])
	}
	panic(fmt.Sprintf("vcgen: unknown operation %d", s.Op))
}

// partOf notes that a run has taken part, of type t, out of the value named whole.
func (x *executor) partOf(whole *logic.Term, t *core.Type, part symbolic.Value) symbolic.Value {
	for _, size := range Sizes(x.space, t, part) {
		x.assumeLazily(x.b.And(x.b.Le(x.b.Int(0), size), x.b.Lt(size, x.sizeOf(whole))))
	}
	return x.held(t, part)
}

func (x *executor) sizeOf(id *logic.Term) *logic.Term { return x.space.Named("size", id) }

// Sizes lists the sizes of the trees that v holds outright. A part of a tree is
// smaller than the tree, which is why structural recursion ends.
func Sizes(space *symbolic.Space, t *core.Type, v symbolic.Value) []*logic.Term {
	var sizes []*logic.Term
	switch v := v.(type) {
	case symbolic.Record:
		for i, field := range t.Fields {
			sizes = append(sizes, Sizes(space, field.Type, v[i])...)
		}
	case *symbolic.Seq, *symbolic.Sum:
		if isTree(t) {
			sizes = append(sizes, space.Named("size", space.Keys(nil, v)...))
		}
	}
	return sizes
}

// isTree reports whether a value of t can hold another of the same type.
func isTree(t *core.Type) bool {
	return slices.ContainsFunc(t.Parts(), func(part *core.Type) bool {
		return part.Contains(func(inner *core.Type) bool { return inner.Kind == t.Kind && core.Identical(inner, t) })
	})
}

func (x *executor) store(s *core.Store) {
	updated := x.storeInto(s.Var.Type, x.get(s.Var), s.Path, x.get(s.Value))
	if !s.ThroughArray() {
		x.set(s.Var, updated)
	}
}

// storeInto is whole, of type t, with part at the end of path.
func (x *executor) storeInto(t *core.Type, whole symbolic.Value, path []core.Step, part symbolic.Value) symbolic.Value {
	if len(path) == 0 {
		return part
	}
	x.guard.Enter()
	defer x.guard.Leave()
	step, inner := path[0], path[0].Into(t)
	if step.Index == nil {
		record := slices.Clone(whole.(symbolic.Record))
		record[step.Field] = x.storeInto(inner, record[step.Field], path[1:], part)
		return record
	}
	index := x.term(step.Index)
	updated := x.storeInto(inner, x.element(t, whole, index, step.Site), path[1:], part)
	if array, ok := whole.(symbolic.Array); ok {
		x.heap = x.space.Write(x.heap, inner, array, index, updated)
		return array
	}
	return x.space.Update(whole.(*symbolic.Seq), index, updated)
}
