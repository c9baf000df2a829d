// Package outcome builds the core functions that gather what a call did, and that compare two such
// outcomes. With them, whether two versions of a function agree is a claim that can be verified.
package outcome

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var nowhere source.Span

// View makes the function that runs f and gathers what it did, leaving its own arguments as they were.
// It returns a record of the result, and then the arguments that f may write to.
func View(f *core.Func, writesArrays bool) *core.Func {
	seen := &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: f.Result.Type}}}
	v := core.NewFunc(f.Name, core.RoleLocal, seen)
	v.NameSpan = f.NameSpan
	b := core.NewBuilder(v)
	b.Body(func() {
		var args, written []core.Operand
		for _, param := range f.Params {
			arg := b.Copy(v.NewParam(param.Name, param.Type))
			copies := writesArrays && param.Type.Kind == core.KindArray
			if copies {
				duplicate(b, arg, args)
			}
			if copies || param.InOut {
				written, seen.Fields = append(written, arg), append(seen.Fields, core.Field{Name: param.Name, Type: param.Type})
			}
			args = append(args, arg)
		}
		result := b.Call(f, f.NameSpan, args...)
		b.Return(b.Op(core.OpMakeRecord, seen, nowhere, append([]core.Operand{result}, written...)...), nowhere)
	})
	return v
}

// duplicate points array, which holds the last parameter, at a copy of itself.
// An array passed twice has one copy, which is among earlier.
func duplicate(b *core.Builder, array *core.Var, earlier []core.Operand) {
	b.Block(func(done *core.Block) {
		for i, other := range earlier {
			if core.Identical(other.TypeOf(), array.Type) {
				b.If(b.Op(core.OpEq, core.Bool, nowhere, array, b.Func.Params[i]), nowhere, func() {
					b.Move(array, other, nowhere)
					b.Exit(done)
				}, nil)
			}
		}
		b.Move(array, b.Call(arrayCopier(array.Type), b.Func.NameSpan, array), nowhere)
	})
}

func arrayCopier(t *core.Type) *core.Func {
	f := core.NewFunc("copy", core.RoleLibrary, t)
	xs, b := f.NewParam("xs", t), core.NewBuilder(f)
	b.Body(func() {
		i, length := b.Copy(core.IntConst(core.I64, 0)), b.Op(core.OpLen, core.I64, nowhere, xs)
		b.If(b.Op(core.OpEq, core.Bool, nowhere, i, length), nowhere, func() { b.Return(xs, nowhere) }, nil)
		copied := b.Op(core.OpFill, t, nowhere, length, b.Index(xs, i, "", nowhere))
		b.Count(i, length, nowhere, func(*core.Loop, *core.Block) {
			b.Emit(&core.Store{Var: copied, Path: []core.Step{{Index: i}}, Value: b.Index(xs, i, "", nowhere)})
		})
		b.Return(copied, nowhere)
	})
	return f
}

// Sameness makes the function that tells whether two values of type t look the
// same. Unlike OpEq, it takes NaN to be NaN, reads the elements of arrays, and
// passes over functions and channels.
func Sameness(t *core.Type) *core.Func {
	s := &comparer{funcs: map[*core.Type]*core.Func{}}
	root := s.funcFor(t)
	for ; len(s.unwritten) > 0; s.unwritten = s.unwritten[1:] {
		f := s.unwritten[0]
		b := core.NewBuilder(f)
		b.Body(func() {
			s.unfold(b, f.Params[0], f.Params[1])
			b.Return(core.True, nowhere)
		})
	}
	return root
}

// A comparer holds such a function for each type that needs one.
type comparer struct {
	funcs     map[*core.Type]*core.Func
	unwritten []*core.Func // those with no body yet
}

func needsUnfolding(t *core.Type) bool {
	return t.Kind == core.KindFloat || t.Kind == core.KindArray || isUnprintable(t)
}

func isUnprintable(t *core.Type) bool { return t.Kind == core.KindFunc || t.Kind == core.KindChannel }

func (s *comparer) funcFor(t *core.Type) *core.Func {
	if s.funcs[t] == nil {
		f := core.NewFunc("same", core.RoleLibrary, core.Bool)
		f.NewParam("x", t)
		f.NewParam("y", t)
		s.funcs[t], s.unwritten = f, append(s.unwritten, f)
	}
	return s.funcs[t]
}

// unfold emits a return of false for each way that x and y can differ.
func (s *comparer) unfold(b *core.Builder, x, y *core.Var) {
	equal := func(x, y core.Operand) core.Operand { return b.Op(core.OpEq, core.Bool, nowhere, x, y) }
	insist := func(cond core.Operand) { b.If(cond, nowhere, nil, func() { b.Return(core.False, nowhere) }) }
	parts := func(x, y *core.Var) {
		if x.Type.Contains(needsUnfolding) {
			insist(b.Call(s.funcFor(x.Type), nowhere, x, y))
		} else {
			insist(equal(x, y))
		}
	}
	switch t := x.Type; t.Kind {
	case core.KindFloat:
		b.If(b.Op(core.OpOr, core.Bool, nowhere, equal(x, x), equal(y, y)), nowhere, func() { insist(equal(x, y)) }, nil)
	case core.KindRecord:
		for i := range t.Fields {
			parts(b.Field(x, i, nowhere), b.Field(y, i, nowhere))
		}
	case core.KindSum:
		for n, variant := range t.Variants {
			b.If(b.Is(x, n), nowhere, func() {
				insist(b.Is(y, n))
				for i := range variant.Fields {
					parts(b.Payload(x, n, i), b.Payload(y, n, i))
				}
			}, nil)
		}
	case core.KindSeq, core.KindArray:
		i, length := b.Copy(core.IntConst(core.I64, 0)), b.Op(core.OpLen, core.I64, nowhere, x)
		insist(equal(length, b.Op(core.OpLen, core.I64, nowhere, y)))
		b.Count(i, length, nowhere, func(*core.Loop, *core.Block) { parts(b.Index(x, i, "", nowhere), b.Index(y, i, "", nowhere)) })
	}
}
