package ailang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A typeScope says what the generics stand for in one instance of some code.
type typeScope struct {
	outer     *typeScope
	generics  map[*typ]*core.Type
	lowered   map[*typ]*core.Type
	effectful bool // see variant
}

func newTypeScope(outer *typeScope, generics []*typ, args []*core.Type) *typeScope {
	s := &typeScope{outer, map[*typ]*core.Type{}, map[*typ]*core.Type{}, outer != nil && outer.effectful}
	for i, generic := range generics {
		s.generics[generic] = args[i]
	}
	return s
}

func (s *typeScope) generic(t *typ) *core.Type {
	for ; s != nil; s = s.outer {
		if arg := s.generics[t]; arg != nil {
			return arg
		}
	}
	return nil
}

// A typeTable makes core types, one for each distinct type of the program.
type typeTable struct {
	*compilation
	trustRows bool // a function type with no effects is Pure
	measures  map[*core.Type]measure
	shapes    map[shape]*core.Type
	ground    map[*typ]*core.Type
	// unfilled is the sums that have no variants yet. They wait their turn, as a
	// chain of them can be any length.
	unfilled []unfilledSum
}

// A measure is a type's number, and how large it is when written out.
type measure struct{ id, size, depth int }

type shape struct {
	kind          kind
	data          *dataType
	labels, parts string
	pure          bool
}

type unfilledSum struct {
	sum  *core.Type
	data *dataType
	args []*core.Type
}

var coreScalars = map[kind]*core.Type{kindUnit: core.Unit, kindBool: core.Bool, kindInt: core.I64, kindFloat: core.F64, kindString: core.Text}

func newTypeTable(c *compilation, trustRows bool) *typeTable {
	return &typeTable{compilation: c, trustRows: trustRows, measures: map[*core.Type]measure{}, shapes: map[shape]*core.Type{}, ground: map[*typ]*core.Type{}}
}

func (tt *typeTable) measure(t *core.Type) measure {
	m, known := tt.measures[t]
	if !known {
		m = measure{len(tt.measures), 1, 1}
		tt.measures[t] = m
	}
	return m
}

// key is the same for lists of the same types.
func (tt *typeTable) key(types []*core.Type) string {
	var key []byte
	for _, t := range types {
		key = append(strconv.AppendInt(key, int64(tt.measure(t).id), 36), ',')
	}
	return string(key)
}

// opaqueArgs gives each generic an opaque type, or its default if it must be a number or the like.
// An exposed open record gets one more field, of an opaque type.
func (tt *typeTable) opaqueArgs(generics, exposed []*typ, at source.Span) []*core.Type {
	scope := newTypeScope(nil, nil, nil)
	for _, generic := range generics {
		if generic.kind == kindParam || generic.allowed == anyKind {
			scope.generics[generic] = &core.Type{Kind: core.KindOpaque, Name: generic.name}
		}
	}
	for _, generic := range generics {
		if !slices.Contains(exposed, generic) {
			continue
		}
		others, labels := &typ{kind: kindParam}, []ident{{text: "others"}}
		for generic.field(labels[0].text) != nil {
			labels[0].text += "'"
		}
		for _, label := range generic.labels {
			labels = append(labels, ident{text: label})
		}
		scope.generics[others] = &core.Type{Kind: core.KindOpaque, Name: labels[0].text}
		scope.generics[generic] = tt.lower(recordOf(labels, append([]*typ{others}, generic.args...)), scope, at)
	}
	return tt.lowerAll(generics, scope, at)
}

func (tt *typeTable) lowerAll(types []*typ, scope *typeScope, at source.Span) []*core.Type {
	lowered := make([]*core.Type, len(types))
	for i, t := range types {
		lowered[i] = tt.lower(t, scope, at)
	}
	return lowered
}

// lower is the core type of t. It abandons the function if a part of t is broken.
func (tt *typeTable) lower(t *typ, scope *typeScope, at source.Span) *core.Type {
	if len(tt.unfilled) > 0 {
		// The last use was abandoned, and any type made so far may hold an unfinished one.
		tt.unfilled, tt.shapes, tt.ground = nil, map[shape]*core.Type{}, map[*typ]*core.Type{}
	}
	lowered := tt.convert(t, scope, at)
	for filled := 0; len(tt.unfilled) > 0; tt.unfilled = tt.unfilled[1:] {
		if filled++; filled > maxInstances {
			tt.stop(tt.diags.Errorf(source.CodeLimit, at, "a type here holds more than the limit of %d declared types", maxInstances))
		}
		tt.fill(tt.unfilled[0], at)
	}
	return lowered
}

func (tt *typeTable) fill(u unfilledSum, at source.Span) {
	scope := newTypeScope(nil, u.data.params, u.args)
	for _, c := range u.data.constructors {
		tt.spend(at)
		variant := core.Variant{Name: c.name}
		for _, field := range c.fields {
			variant.Fields = append(variant.Fields, core.Field{Type: tt.convert(field, scope, at)})
		}
		u.sum.Variants = append(u.sum.Variants, variant)
	}
}

func (tt *typeTable) convert(t *typ, scope *typeScope, at source.Span) *core.Type {
	t = t.resolve()
	k := t.kind
	switch k {
	case kindInvalid:
		panic(abandon(t.name))
	case kindVar, kindParam:
		if arg := scope.generic(t); arg != nil {
			return arg
		}
		if k = kindUnit; t.kind == kindVar {
			k = t.defaultKind()
		}
	}
	if scalar := coreScalars[k]; scalar != nil {
		return scalar
	}
	memo := scope.lowered
	if t.ground && !scope.effectful {
		memo = tt.ground
	}
	if memo[t] == nil {
		tt.guard.Enter()
		parts := make([]*core.Type, len(t.args))
		for i, arg := range t.args {
			tt.spend(at)
			parts[i] = tt.convert(arg, scope, at)
		}
		tt.guard.Leave()
		memo[t] = tt.intern(k, t, parts, k == kindFunc && tt.trustRows && !t.effects.any(scope.effectful), at)
	}
	return memo[t]
}

func (tt *typeTable) intern(k kind, t *typ, parts []*core.Type, pure bool, at source.Span) *core.Type {
	key := shape{k, t.data, strings.Join(t.labels, ","), tt.key(parts), pure}
	if known := tt.shapes[key]; known != nil {
		return known
	}
	m := measure{len(tt.measures), 1, 1} // key has numbered the parts
	for _, part := range parts {
		m.size, m.depth = m.size+tt.measure(part).size, max(m.depth, 1+tt.measure(part).depth)
	}
	if m.size > maxTypeSize || m.depth > maxTypeDepth {
		tt.stopAtLargeType(at)
	}
	made := tt.build(k, t, parts)
	made.Pure, tt.shapes[key], tt.measures[made] = pure, made, m
	return made
}

func (tt *typeTable) build(k kind, t *typ, parts []*core.Type) *core.Type {
	switch k {
	case kindList:
		return core.SeqOf(parts[0])
	case kindFunc:
		return core.FuncOf(parts[:len(parts)-1], parts[len(parts)-1])
	case kindData:
		if t.data.native != nil {
			return t.data.native(parts)
		}
		sum := &core.Type{Kind: core.KindSum, Name: t.data.name}
		tt.unfilled = append(tt.unfilled, unfilledSum{sum, t.data, parts})
		return sum
	}
	record := &core.Type{Kind: core.KindRecord, Fields: make([]core.Field, len(parts))}
	for i, part := range parts {
		if record.Fields[i].Type = part; k == kindRecord {
			record.Fields[i].Name = t.labels[i]
		}
	}
	return record
}
