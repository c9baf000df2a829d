// Package library is what the dialects' standard libraries are made of.
//
// Each function emits the core for one use of a routine through a Builder and
// returns its result. It takes the form that tells the prover most: plain
// operations where they will do, else a core function with a counted loop, else
// a primitive written in Go. The last two are followed by Facts about the result.
// A front end calls AddFacts last, for those that depend on the whole program.
//
// Positions and counts are I64 unless a comment says otherwise. The span given
// as at is that of the reader's call.
package library

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Library holds the routines made so far for one program. Two uses at the same
// types share one, which is how the prover knows that they agree.
type Library struct {
	routines map[string]*core.Func
	prims    map[string]*core.Prim
	shows    map[showKey]*core.Prim
	typeIDs  map[*core.Type]int
	shapes   map[string]int
}

// New makes an empty library.
func New() *Library {
	return &Library{
		routines: map[string]*core.Func{},
		prims:    map[string]*core.Prim{},
		shows:    map[showKey]*core.Prim{},
		typeIDs:  map[*core.Type]int{},
		shapes:   map[string]int{},
	}
}

// nowhere is the span of library code.
var nowhere source.Span

// typeID is equal for types that may stand in for each other. That is stricter
// than core.Identical, which would let one type borrow another's refinement.
func (l *Library) typeID(t *core.Type) int {
	if id, known := l.typeIDs[t]; known {
		return id
	}
	id := len(l.typeIDs)
	l.typeIDs[t] = id
	if t.Name != "" || t.Abstract != nil || t.Kind != core.KindSeq && t.Kind != core.KindFunc {
		return id
	}
	shape := fmt.Sprint(t.Kind, t.Pure, l.idsOf(t.Parts()))
	if earlier, known := l.shapes[shape]; known {
		id = earlier
	}
	l.typeIDs[t], l.shapes[shape] = id, id
	return id
}

func (l *Library) idsOf(types []*core.Type) []int {
	ids := make([]int, len(types))
	for i, t := range types {
		ids[i] = l.typeID(t)
	}
	return ids
}

// A body emits a routine's code, given its parameters, and returns its result.
type body func(b *core.Builder, params []*core.Var) core.Operand

// call calls the routine of that name for these arguments, building it on first use.
func (l *Library) call(b *core.Builder, name string, result *core.Type, at source.Span, build body, args ...core.Operand) *core.Var {
	types := make([]*core.Type, len(args))
	for i, arg := range args {
		types[i] = arg.TypeOf()
	}
	key := fmt.Sprint(name, l.idsOf(types))
	f := l.routines[key]
	if f == nil {
		f = core.NewFunc(name, core.RoleLibrary, result)
		l.routines[key] = f
		for _, t := range types {
			f.NewParam("", t)
		}
		inner := core.NewBuilder(f)
		inner.Body(func() { inner.Move(f.Result, build(inner, f.Params), nowhere) })
	}
	return b.Call(f, at, args...)
}

// Prim is the one primitive of that name for these types. The first use gives its eval.
func (l *Library) Prim(name string, eval func([]value.Value) value.Value, types ...*core.Type) *core.Prim {
	key := fmt.Sprint(name, l.idsOf(types))
	if l.prims[key] == nil {
		l.prims[key] = &core.Prim{Name: name, Eval: eval}
	}
	return l.prims[key]
}

func integer(n int64) core.Const { return core.IntConst(core.I64, n) }

func test(b *core.Builder, op core.Op, args ...core.Operand) core.Operand {
	return b.Op(op, core.Bool, nowhere, args...)
}

func arithmetic(b *core.Builder, op core.Op, x, y core.Operand) core.Operand {
	return b.Op(op, x.TypeOf(), nowhere, x, y)
}

func implies(b *core.Builder, p, q core.Operand) core.Operand {
	return either(b, test(b, core.OpNot, p), q)
}

// both is whether all the conditions hold. They have all been computed.
func both(b *core.Builder, conditions ...core.Operand) core.Operand {
	all := conditions[0]
	for _, next := range conditions[1:] {
		all = test(b, core.OpAnd, all, next)
	}
	return all
}

func either(b *core.Builder, p, q core.Operand) core.Operand { return test(b, core.OpOr, p, q) }

// provided states that claim is true if cond is. claim may rely on cond.
func provided(b *core.Builder, cond, claim func() core.Operand) {
	b.Fact(func() core.Operand { return b.OrElse(test(b, core.OpNot, cond()), claim) })
}

// between is lo <= x && x <= hi.
func between(b *core.Builder, lo, x, hi core.Operand) core.Operand {
	return both(b, test(b, core.OpLe, lo, x), test(b, core.OpLe, x, hi))
}

// pick is x if cond holds, else y.
func pick(b *core.Builder, cond, x, y core.Operand) *core.Var {
	return b.Choose(x.TypeOf(), cond, nowhere, just(x), just(y))
}

func just(x core.Operand) func() core.Operand { return func() core.Operand { return x } }

// widen is an integer that is known to fit, as an I64.
func widen(b *core.Builder, n core.Operand) core.Operand {
	if core.Identical(n.TypeOf(), core.I64) {
		return n
	}
	return b.Op(core.OpConvert, core.I64, nowhere, n)
}
