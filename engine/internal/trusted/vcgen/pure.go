package vcgen

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A pure function has a symbol. Where its body, run over unbounded integers and with
// no clause or hint, returns a result, that is the symbol's value. So two calls agree
// even when neither is followed. Elsewhere the value is whatever its Definition needs.

func (p *Program) isPure(f *core.Func) bool {
	return !p.Graph.Has(f, flow.Impure|flow.WritesArrays) && !f.Result.Type.Contains(isShared)
}

// holdsElements reports whether t is an array that is known by its elements alone.
func holdsElements(t *core.Type) bool { return t.Kind == core.KindArray && !t.Elem.Contains(isShared) }

// readsOnlyKeys reports whether a pure f can tell two calls apart by nothing but their keys.
func (p *Program) readsOnlyKeys(f *core.Func) bool {
	return !slices.ContainsFunc(slices.Concat(f.Params, f.Captures), func(v *core.Var) bool {
		return v.Type.Contains(isShared) && (!holdsElements(v.Type) || p.Graph.Has(f, flow.ComparesArrays))
	})
}

// keys are the leaves of the inputs of f, with the present elements in place of an array.
func (x *executor) keys(f *core.Func, inputs []term) []term {
	keys := []term{}
	for _, input := range leavesOf(slices.Concat(f.Params, f.Captures), inputs) {
		if holdsElements(input.Type) {
			keys = append(keys, x.contents(input.Type, input.Term))
		} else {
			keys = x.appendLeaves(keys, input)
		}
	}
	return keys
}

func (g *Generator) appendLeaves(keys []term, whole Leaf) []term {
	for _, leaf := range g.Leaves(nil, whole) {
		keys = append(keys, g.Builder.Box(leaf.Term))
	}
	return keys
}

// Results are the leaves of a result of f.
func (g *Generator) Results(f *core.Func, result term) []term {
	return g.appendLeaves(nil, Leaf{Type: f.Result.Type, Term: result})
}

// namedResult is the value of the callee's symbol, or nil if it has none.
func (x *executor) namedResult(callee *frame, keys []term) term {
	f := callee.fn
	if keys == nil || !x.isPure(f) {
		return nil
	}
	if !x.readsOnlyKeys(f) {
		for _, input := range leavesOf(slices.Concat(f.Params, f.Captures), callee.entry) {
			keys = slices.Concat(x.appendLeaves(slices.Clip(keys), input), x.heapsUnder(callee.entryHeaps, input.Type))
		}
	}
	name := f.Name
	if len(keys) == 0 {
		name += "()"
	}
	result := x.applied(f, name, Origin{Gap: callGap(f), Span: callee.span}, x.SortOf(f.Result.Type), keys...)
	x.meanings[result.Symbol] = f
	return x.unboxed(f.Result.Type, result)
}

// resultOf is the result of an operation or a primitive that key identifies, which depends on args alone.
func (x *executor) resultOf(key any, name string, origin Origin, t *core.Type, args []Leaf) term {
	var keys []term
	for _, arg := range args {
		keys = slices.Concat(x.appendLeaves(keys, arg), x.heapsUnder(x.heaps, arg.Type))
	}
	// One primitive may serve several types of number.
	type typed struct {
		key   any
		types [4]typeHead
	}
	id := typed{key: key}
	for i, arg := range args[:min(len(args), len(id.types))] {
		id.types[i] = headOf(arg.Type)
	}
	return x.unboxed(t, x.applied(id, name, origin, x.SortOf(t), keys...))
}

func (x *executor) operands(operands []core.Operand) []Leaf {
	args := make([]Leaf, len(operands))
	for i, operand := range operands {
		args[i] = Leaf{Type: operand.TypeOf(), Term: x.get(operand)}
	}
	return args
}

// apply runs a primitive if its arguments are known, and otherwise names its result.
func (x *executor) apply(s *core.Apply) term {
	args, t := x.operands(s.Args), s.Dst.Type
	if folded := x.foldEach(s.Prim, t, args, new(mostChoices)); folded != nil {
		return folded
	}
	if s.Prim.Meaning == core.MeansSame {
		return x.b.Eq(args[0].Term, args[1].Term)
	}
	if result := x.textOp(s.Prim, args); result != nil {
		return result
	}
	for _, arg := range args {
		if arg.Type.Kind == core.KindInt {
			x.libraryNeeds(x.Fits(arg))
		}
	}
	switch s.Prim.Meaning {
	case core.MeansPosition:
		return x.position(args[0], args[1])
	case core.MeansWritten:
		return x.written(s, args)
	case core.MeansGrowth, core.MeansRounding:
		return x.growing(s, args[0].Term, x.unknownResult(s, args...))
	}
	return x.unknownResult(s, args...)
}

// unknownResult names the result of the primitive of s.
func (x *executor) unknownResult(s *core.Apply, args ...Leaf) term {
	t, gap, at := s.Dst.Type, fmt.Sprintf("the prover doesn't model `%s`", s.Prim.Name), x.spanOf(s.Span)
	if t.Contains(HasIdentity) {
		return x.fresh(t, s.Prim.Name, x.now(gap, at))
	}
	return x.held(t, x.resultOf(s.Prim, s.Prim.Name, Origin{Gap: gap, Span: at}, t, args))
}

// mostChoices bounds the cases that a primitive is run on, as on the rows of a table.
const mostChoices = 128

// foldEach is fold, for arguments that may choose among known values. It makes no more choices than there is room for.
func (x *executor) foldEach(prim *core.Prim, t *core.Type, args []Leaf, room *int) term {
	i := slices.IndexFunc(args, func(arg Leaf) bool { return arg.Term.Op == logic.OpIte })
	if i < 0 {
		return x.fold(prim, t, args)
	}
	var sides [2]term
	for n := range sides {
		chosen := slices.Clone(args)
		chosen[i].Term = args[i].Term.Args[1+n]
		if *room--; *room < 0 {
			return nil
		}
		if sides[n] = x.foldEach(prim, t, chosen, room); sides[n] == nil {
			return nil
		}
	}
	return x.b.Ite(args[i].Term.Args[0], sides[0], sides[1])
}

// fold is the result of prim if its arguments are known and it is small, else nil.
func (x *executor) fold(prim *core.Prim, t *core.Type, args []Leaf) term {
	const largestFolded = 1000
	if t.Contains(HasIdentity) {
		return nil
	}
	known, room := make([]value.Value, len(args)), 20*largestFolded
	for i, arg := range args {
		var ok bool
		if known[i], ok = x.literal(arg.Type, arg.Term, &room); !ok {
			return nil
		}
	}
	if prim.Size != nil && prim.Size(known) > largestFolded {
		return nil
	}
	if result, defined := evaluate(prim, known); defined {
		return x.Constant(t, result)
	}
	return nil
}

// evaluate runs prim. It may panic on arguments that no run gives it, as in a case that is ruled out elsewhere.
func evaluate(prim *core.Prim, args []value.Value) (result value.Value, defined bool) {
	defer func() { defined = recover() == nil }()
	return prim.Eval(args), true
}
