package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A plan is an Input in the form that is drawn, mutated and shrunk. It is a tree,
// so that any part can be changed alone, and every plan stands for a possible input:
//
//   - A library value is the parts that it is made from.
//   - An array that the arguments have reached before is an alias: its N, counted
//     from 1, says which of the earlier arrays of its type it is.
//
// For types with neither, a plan is the input itself.

func aliasOf(index int) value.Value { return value.Int(int64(index) + 1) }

func isAlias(t *core.Type, v value.Value) bool { return t.Kind == core.KindArray && v.N > 0 }

func isAbstract(t *core.Type) bool { return t.Abstract != nil }

func (ts *types) needsPlan(t *core.Type) bool {
	needs, known := ts.planned[t]
	if !known {
		needs = t.Contains(func(part *core.Type) bool { return isAbstract(part) || part.Kind == core.KindArray })
		ts.planned[t] = needs
	}
	return needs
}

// shape is the type of t's plans.
func (ts *types) shape(t *core.Type) *core.Type {
	if shape, known := ts.shapes[t]; known {
		return shape
	}
	if !t.Contains(isAbstract) {
		ts.shapes[t] = t
		return t
	}
	parts := t
	for isAbstract(parts) {
		parts = parts.Abstract.Parts
	}
	shape := *parts
	ts.shapes[t] = &shape
	shape.Refinement = nil // it reads the representation
	ts.guard.Enter()
	defer ts.guard.Leave()
	if shape.Elem != nil {
		shape.Elem = ts.shape(shape.Elem)
	}
	if shape.Result != nil {
		shape.Result, shape.Params = ts.shape(shape.Result), slices.Clone(shape.Params)
		for i, param := range shape.Params {
			shape.Params[i] = ts.shape(param)
		}
	}
	shape.Fields, shape.Variants = ts.shapeFields(shape.Fields), slices.Clone(shape.Variants)
	for i, variant := range shape.Variants {
		shape.Variants[i].Fields = ts.shapeFields(variant.Fields)
	}
	return &shape
}

func (ts *types) shapeFields(fields []core.Field) []core.Field {
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i].Type = ts.shape(field.Type)
	}
	return fields
}

// class numbers the types of arrays. Two arrays can be one just when their types have the same class.
func (ts *types) class(t *core.Type) int {
	class, known := ts.classes[t]
	if !known {
		class = slices.IndexFunc(ts.classTypes, func(other *core.Type) bool { return core.SameType(t, other) })
		if class < 0 {
			class, ts.classTypes = len(ts.classTypes), append(ts.classTypes, t)
		}
		ts.classes[t] = class
	}
	return class
}

// A converter turns plans into values, or values into plans.
type converter struct {
	*types
	arrays map[int][]*value.Object // met so far, by class
	index  map[classObject]int
}

type classObject struct {
	class  int
	object *value.Object
}

// items converts each item of v into the object into.
func (c *converter) items(t *core.Type, v value.Value, into *value.Object, convert func(*core.Type, value.Value) value.Value) value.Value {
	c.guard.Enter()
	into.Items = slices.Clone(v.Items())
	for i, item := range into.Items {
		if part := partType(t, v, i); part != nil {
			into.Items[i] = convert(part, item)
		}
	}
	c.guard.Leave()
	return value.Value{N: v.N, Ref: into}
}

func (c *converter) build(t *core.Type, plan value.Value) value.Value {
	switch {
	case !c.needsPlan(t):
		return plan
	case isAbstract(t):
		return t.Abstract.Make(c.build(t.Abstract.Parts, plan))
	case t.Kind != core.KindArray && plan.Ref == nil:
		return plan
	case t.Kind != core.KindArray:
		return c.items(t, plan, &value.Object{}, c.build)
	}
	class := c.class(t)
	if earlier := c.arrays[class]; isAlias(t, plan) && len(earlier) > 0 {
		return value.Value{Ref: earlier[int(plan.N-1)%len(earlier)]}
	} else if isAlias(t, plan) {
		plan = c.simplest(c.shape(t))
	}
	if c.arrays == nil {
		c.arrays = map[int][]*value.Object{}
	}
	array := &value.Object{}
	c.arrays[class] = append(c.arrays[class], array)
	return c.items(t, plan, array, c.build)
}

func (c *converter) plan(t *core.Type, v value.Value) value.Value {
	switch {
	case !c.needsPlan(t):
		return v
	case isAbstract(t):
		return c.plan(t.Abstract.Parts, t.Abstract.Split(v))
	case t.Kind != core.KindArray && v.Ref == nil:
		return v
	case t.Kind != core.KindArray:
		return c.items(t, v, &value.Object{}, c.plan)
	}
	key := classObject{c.class(t), v.Ref}
	if index, met := c.index[key]; met && v.Ref != nil {
		return aliasOf(index)
	}
	if c.index == nil {
		c.index, c.arrays = map[classObject]int{}, map[int][]*value.Object{}
	}
	c.index[key] = len(c.arrays[key.class])
	c.arrays[key.class] = append(c.arrays[key.class], v.Ref)
	switch {
	case t.Cell && len(v.Items()) == 0:
		return c.simplest(c.shape(t))
	case t.Cell:
		v = value.Of(v.Items()[0])
	}
	return c.items(t, v, &value.Object{}, c.plan)
}

// build is the value of type t that a plan stands for.
func (ts *types) build(t *core.Type, plan value.Value) value.Value {
	c := converter{types: ts}
	return c.build(t, plan)
}

// build is the arguments that those of a plan stand for.
func (fz *Fuzzer) build(plans []value.Value) []value.Value {
	if !fz.planned {
		return plans
	}
	c, args := converter{types: fz.types}, make([]value.Value, len(plans))
	for i, param := range fz.f.Params {
		args[i] = c.build(param.Type, plans[i])
	}
	return args
}

// planOf is the one plan that stands for in.
func (fz *Fuzzer) planOf(in Input) Input {
	if fz.planned {
		c := converter{types: fz.types}
		in.Args = slices.Clone(in.Args)
		for i, param := range fz.f.Params {
			in.Args[i] = c.plan(param.Type, in.Args[i])
		}
	}
	cloned := false
	for i, event := range in.Tape {
		if event.Type != nil && fz.types.needsPlan(event.Type) {
			if !cloned {
				in.Tape, cloned = slices.Clone(in.Tape), true
			}
			c := converter{types: fz.types}
			in.Tape[i].Value = c.plan(event.Type, event.Value)
		}
	}
	return in
}
