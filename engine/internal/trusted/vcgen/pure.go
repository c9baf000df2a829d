package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// knownResult names the result of a call that depends on its inputs alone, so
// that two such calls agree even when neither is followed. Otherwise it is nil.
func (x *executor) knownResult(f *core.Func, inv *invocation) symbolic.Value {
	if x.graph.Has(f, flow.Impure|flow.WritesArrays) || !x.graph.Has(f, flow.Repeats) && len(f.Ensures) == 0 {
		return nil
	}
	var types []*core.Type
	for i, v := range slices.Concat(f.Params, f.Captures) {
		if types = append(types, v.Type); x.graph.Recursive(f) {
			x.nameBaseCases(v.Type, inv.inputs[i])
		}
	}
	name := f.Name
	if len(types) == 0 {
		name += "()"
	}
	return x.resultOf(f, name, &symbolic.Origin{Gap: callGap(f), Span: inv.callee.span}, f.Result.Type, types, inv.inputs)
}

// nameBaseCases states that there is just one empty sequence of type t, or one
// value of a variant with no payload. So a recursion gives one result for each.
func (x *executor) nameBaseCases(t *core.Type, v symbolic.Value) {
	b := x.b
	switch v := v.(type) {
	case *symbolic.Seq:
		x.assumeLazily(b.Implies(b.Eq(v.Len, b.Int(0)), b.Eq(v.ID, x.space.List(t.Elem, nil).ID)))
	case *symbolic.Sum:
		for i, variant := range t.Variants {
			if len(variant.Fields) == 0 && isTree(t) {
				x.assumeLazily(b.Implies(b.Eq(v.Tag, b.Int(int64(i))), b.Eq(v.ID, x.space.Variant(t, i, nil).ID)))
			}
		}
	}
}

// link says that the result just computed is the one that known names.
func (x *executor) link(f *core.Func, known symbolic.Value) {
	if known == nil || x.dead || !x.graph.Has(f, flow.Repeats) {
		return
	}
	computed := symbolic.Leaves(nil, x.get(f.Result))
	for i, leaf := range symbolic.Leaves(nil, known) {
		x.assumeLazily(x.b.Eq(leaf.Term, computed[i].Term))
	}
}

// A family is the results of one function or primitive at one signature.
type family struct {
	signature *core.Type
	results   *symbolic.Family
}

// resultOf is the result of the pure function that key identifies. It is nil if
// results of that type have an identity, and so differ from call to call.
func (x *executor) resultOf(key any, name string, origin *symbolic.Origin, t *core.Type, types []*core.Type, args []symbolic.Value) symbolic.Value {
	if t.Contains(HasIdentity) {
		return nil
	}
	signature := core.FuncOf(types, t)
	keys := x.space.Keys(nil, symbolic.Record(args))
	if slices.ContainsFunc(types, func(t *core.Type) bool { return t.Contains(HasIdentity) }) {
		keys = append(keys, x.heap.Version)
	}
	i := slices.IndexFunc(x.families[key], func(f family) bool { return core.Identical(f.signature, signature) })
	if i < 0 {
		i = len(x.families[key])
		x.families[key] = append(x.families[key], family{signature, x.space.NewFamily(t, name, origin)})
	}
	return x.families[key][i].results.At(keys)
}

// HasIdentity reports whether two values of t can be alike and yet not the same.
func HasIdentity(t *core.Type) bool {
	return t.Kind == core.KindArray || t.Kind == core.KindChannel || t.Kind == core.KindFunc
}

// apply runs a primitive if its arguments are known, and otherwise names its result.
func (x *executor) apply(s *core.Apply) symbolic.Value {
	args, t := x.values(s.Args), s.Dst.Type
	types := make([]*core.Type, len(args))
	for i, arg := range s.Args {
		types[i] = arg.TypeOf()
	}
	if folded := x.fold(s.Prim, t, types, args); folded != nil {
		return folded
	}
	gap := fmt.Sprintf("the prover doesn't model `%s`", s.Prim.Name)
	at := x.spanOf(s.Span)
	if result := x.resultOf(s.Prim, s.Prim.Name, &symbolic.Origin{Gap: gap, Span: at}, t, types, args); result != nil {
		return result
	}
	return x.space.Fresh(t, s.Prim.Name, x.space.Now(gap, at))
}

// fold is the result of prim if its arguments are known and it is small, else nil.
func (x *executor) fold(prim *core.Prim, t *core.Type, types []*core.Type, args []symbolic.Value) symbolic.Value {
	const largestFolded = 1000
	if t.Contains(HasIdentity) {
		return nil
	}
	known := make([]value.Value, len(args))
	for i, arg := range args {
		var ok bool
		if known[i], ok = x.space.Known(types[i], arg); !ok {
			return nil
		}
	}
	if prim.Size != nil && prim.Size(known) > largestFolded {
		return nil
	}
	return x.space.Constant(t, prim.Eval(known))
}
