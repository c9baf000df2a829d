package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Arrays and channels are references, so a run would change those it is given.
// It gets copies, which share with one another just as the originals did.

func isReference(t *core.Type) bool { return t.Kind == core.KindArray || t.Kind == core.KindChannel }

func takesReferences(f *core.Func) bool {
	return slices.ContainsFunc(f.Params, func(param *core.Var) bool {
		return classOf(param.Type) > classScalar && param.Type.Contains(isReference)
	})
}

// isolate is args with each array and channel in them copied.
func (fn *function) isolate(args []value.Value) []value.Value {
	if !fn.takesReferences {
		return args
	}
	c := copier{copies: map[*value.Object]*value.Object{}}
	isolated := make([]value.Value, len(args))
	for i, arg := range args {
		isolated[i] = c.copy(fn.source.Params[i].Type, arg)
	}
	return isolated
}

type copier struct {
	copies map[*value.Object]*value.Object
	items  int64
	guard  stack.Guard
}

func (c *copier) copy(t *core.Type, v value.Value) value.Value {
	if known := c.copies[v.Ref]; known != nil {
		return value.Value{N: v.N, Ref: known}
	}
	made := v
	switch {
	case t.Kind == core.KindChannel:
		made = copyChannel(v)
	case t.Kind == core.KindArray && v.Ref == nil:
		return value.Of()
	case v.Ref == nil || classOf(t) == classScalar || t.Kind == core.KindString || t.Kind == core.KindFunc && v.N != value.ConstantFunc:
		return v
	default:
		made.Ref = &value.Object{Items: make([]value.Value, len(v.Items()))}
		if part, marked := v.Ref.State.(*Part); marked {
			made.Ref.State = part
		}
		c.items += int64(len(v.Items()))
	}
	if v.Ref != nil {
		c.copies[v.Ref] = made.Ref
	}
	c.guard.Enter()
	for i := range made.Items() {
		made.Ref.Items[i] = c.copy(t.Item(v, i), v.Ref.Items[i])
	}
	c.guard.Leave()
	return made
}

// copyChannel takes any value that isn't a channel for an empty one.
func copyChannel(v value.Value) value.Value {
	if v.Ref != nil {
		if c, ok := v.Ref.State.(*channel); ok {
			return value.Value{Ref: &value.Object{State: &channel{slices.Clone(c.queue), c.capacity, c.closed}}}
		}
	}
	return newChannel(1)
}

// Unmet finds a type whose refinement some part of v doesn't meet, or nil, and counts the steps that takes.
func (m *Machine) Unmet(t *core.Type, v value.Value, limits Limits) (unmet *core.Type, steps int64) {
	type part struct {
		t *core.Type
		v value.Value
	}
	seen := map[*value.Object]bool{}
	for pending := []part{{t, v}}; len(pending) > 0; pending = pending[1:] {
		t, v := pending[0].t, pending[0].v
		if t.Refinement != nil {
			outcome := m.Call(t.Refinement, []value.Value{v}, Options{Limits: limits})
			if steps += outcome.Steps; outcome.End != Returned || !outcome.Value.Bool() {
				return t, steps
			}
		}
		if seen[v.Ref] || t.Kind == core.KindFunc && v.N != value.ConstantFunc {
			continue
		}
		if isArray(t) {
			seen[v.Ref] = v.Ref != nil
		}
		for i, item := range v.Items() {
			pending = append(pending, part{t.Item(v, i), item})
		}
	}
	return nil, steps
}
