package ingle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A namedType is a declared struct, enum, interface or newtype.
type namedType struct {
	kind   kind
	name   string
	syntax *typeDecl
	module *module
	params []*typ
	self   *typ // the type at its own parameters; for an interface, the parameter Self
	scope  *context
	broken string
	users  []*namedType // those that can't be laid out without it

	fields     []field
	fieldIndex map[string]int
	methods    map[string]*function
	interfaces []*namedType                  // that a struct implements
	normalise  func(value.Value) value.Value // makes a value of a library's struct well formed
	table      bool                          // the library's Map or Set, which is laid out as the core's

	variants     []*variant
	variantIndex map[string]*variant
	family       []check.Case

	implementers          []*typ          // of an interface, in the order of its sum's variants
	hasGenericImplementer bool            // whose instances join the implementers only as they are used
	admits                func(*typ) bool // the types that meet a built-in bound without saying so
	needsSelf             string          // a method that keeps an interface from being a value's type

	badInvariant string // why a struct's invariants can't be used

	base       *typ
	refinement *core.Func
}

type field struct {
	name string
	typ  *typ
	at   source.Span // of its name
}

type variant struct {
	name   string
	enum   *namedType
	index  int
	fields []field
	at     source.Span // of its name
}

// declareTypes resolves the types of every module, and lists them.
func (c *compiler) declareTypes() (all []*namedType) {
	for _, m := range c.modules {
		m.registerTypes()
		all = append(all, m.namedTypes...)
	}
	builtin := c.prelude.types
	builtin["Hash"].admits, builtin["Eq"].admits, builtin["Show"].admits = isKey, isKey, isShowable
	for _, step := range []func(*namedType){c.resolveHeader, c.resolveBase, c.resolveParts, c.checkStruct} {
		for _, t := range all {
			t.module.workAt(t.syntax.name.at)
			step(t)
		}
	}
	spreadTypeBreakage(all)
	return all
}

func (m *module) registerTypes() {
	count := map[string]int{}
	for _, d := range m.syntax.types {
		count[d.name.text]++
	}
	for _, d := range m.syntax.types {
		if builtin := m.prelude.types[d.name.text]; builtin != nil && count[d.name.text] == 1 && restates(d, builtin.syntax) {
			m.restated[d.name.text] = d
			continue
		}
		t := m.newNamedType(d)
		m.register(t)
		m.namedTypes, m.hasResource = append(m.namedTypes, t), m.hasResource || d.resource
	}
}

// restates reports whether d is the built-in Option or Result but for its
// order and the names of its parts. It then stands for that, as other files see it.
func restates(d, builtin *typeDecl) bool {
	shape := func(d *typeDecl) map[string][]int {
		params := map[string][]int{}
		for _, v := range d.variants {
			params[v.name.text] = nil
			for _, f := range v.fields {
				params[v.name.text] = append(params[v.name.text], slices.IndexFunc(d.typeParams, func(p typeParamSyntax) bool {
					return p.name.text == f.typ.name.text && p.bounds == nil && f.typ.args == nil && f.typ.module == nil
				}))
			}
		}
		return params
	}
	return d.broken == "" && len(d.variants) == 2 && len(d.typeParams) == len(builtin.typeParams) && maps.EqualFunc(shape(d), shape(builtin), slices.Equal)
}

// asRestated is a built-in variant with the name that this file gives its field.
func (m *module) asRestated(v *variant) *variant {
	if d := m.restated[v.enum.name]; d != nil && v.enum.module == m.prelude && len(v.fields) > 0 {
		own := d.variants[slices.IndexFunc(d.variants, func(own variantSyntax) bool { return own.name.text == v.name })]
		return &variant{name: v.name, enum: v.enum, index: v.index, fields: []field{{name: own.fields[0].name.text, typ: v.fields[0].typ}}}
	}
	return v
}

func (m *module) newNamedType(d *typeDecl) *namedType {
	t := &namedType{
		kind: d.kind, name: d.name.text, syntax: d, module: m, scope: m.newContext(d.name.at), base: tBad, broken: d.broken,
		fieldIndex: map[string]int{}, variantIndex: map[string]*variant{}, methods: map[string]*function{},
	}
	if m.std != nil {
		t.table, t.normalise = m.std.table == t.name, m.std.wellFormed[t.name]
	}
	t.scope.dependent, t.scope.broken = t, d.broken
	t.params = t.scope.declareTypeParams(d.typeParams)
	t.self = m.apply(t, t.params...)
	t.scope.define(source.SymbolType, d.name, d.at, t.self.String)
	if d.kind == kindInterface {
		t.self = &typ{kind: kindParam, name: "Self", open: true, bounds: []*namedType{t}}
		for _, method := range d.methods {
			if mentionsSelf(method.result) || slices.ContainsFunc(method.params, func(p paramSyntax) bool { return mentionsSelf(p.typ) }) {
				t.needsSelf = method.name.text
			}
		}
	}
	t.scope.typeNames["Self"] = t.self
	return t
}

func mentionsSelf(s *typeSyntax) bool {
	return s != nil && (s.name.text == "Self" || slices.ContainsFunc(s.args, mentionsSelf))
}

func (m *module) register(t *namedType) {
	switch earlier := m.types[t.name]; {
	case earlier != nil:
		t.scope.duplicate("type", t.syntax.name)
		earlier.scope.breakWith(t.scope.broken)
	case scalarTypes[t.name] != nil:
		t.scope.errorf(source.CodeDuplicate, t.syntax.name.at, "`%s` is a built-in type", t.name).Hint = "choose another name"
	default:
		m.types[t.name] = t
	}
}

// isKey reports whether t is Hash and Eq without declaring so.
func isKey(t *typ) bool { return t.underlying().isScalar() || t.kind == kindEnum }

// isShowable reports whether a string can interpolate a value of type t.
func isShowable(t *typ) bool {
	shows := func(decl *namedType) bool {
		return decl.syntax != nil && slices.ContainsFunc(decl.syntax.methods, func(m *funcDecl) bool {
			return m.name.text == "show" && (!m.hasHeader || len(m.params) == 1 && m.params[0].mode != "mut" && m.typeParams == nil && m.result != nil && m.result.name.text == "string")
		})
	}
	return t.underlying().isScalar() || t.decl != nil && shows(t.decl) || slices.ContainsFunc(t.bounds, shows)
}

func (c *compiler) resolveHeader(t *namedType) {
	t.scope.resolveBounds(t.params, t.syntax.typeParams)
	// A value of an interface is one of its implementers in any of the files that are verified together.
	if t.kind == kindInterface || len(t.syntax.implements) > 0 {
		c.project.ShareWithRoots(t.module.file)
	}
	if t.kind == kindInterface {
		// Skipped text that names it may have held one more implementer.
		for _, m := range c.modules {
			if reason := m.syntax.unread[t.name]; reason != "" && (t.module == c.prelude || slices.Contains(m.reachable(), t.module)) {
				t.scope.breakWith(reason)
			}
		}
	}
	for _, name := range t.syntax.implements {
		iface := t.scope.findInterface(name)
		if iface == nil || slices.Contains(t.interfaces, iface) {
			continue
		}
		t.interfaces, t.users = append(t.interfaces, iface), append(t.users, iface)
		if len(t.params) == 0 {
			iface.implementers = append(iface.implementers, t.self)
		} else {
			iface.hasGenericImplementer = true
		}
	}
}

func (c *compiler) resolveBase(t *namedType) {
	d := t.syntax
	if t.kind != kindNewtype || d.broken != "" {
		return
	}
	if base := t.scope.resolveType(d.base); base.isScalar() {
		t.base = base
	} else if base != tBad {
		t.scope.errorf(source.CodeType, d.base.at, "a newtype's base is a number, a bool or a string, not `%s`", base).Hint = "wrap it in a struct"
	}
	if d.where != nil && t.base != tBad {
		t.refinement = core.NewFunc(t.name, core.RoleLocal, core.Bool)
		t.refinement.NameSpan, t.refinement.Span = d.name.at, d.name.at.To(d.where.expr.span())
		t.refinement.NewParam("self", t.base.core)
		c.refinements = append(c.refinements, t)
	}
}

func (c *compiler) resolveParts(t *namedType) {
	t.fields = t.scope.resolveFields(t.syntax.fields, t.fieldIndex)
	for i, s := range t.syntax.variants {
		v := &variant{s.name.text, t, i, t.scope.resolveFields(s.fields, map[string]int{}), s.name.at}
		t.scope.define(source.SymbolVariant, s.name, s.name.at, v.String)
		t.variants, t.variantIndex[v.name] = append(t.variants, v), v
		t.family = append(t.family, check.Case{Name: v.name, Arity: len(v.fields)})
		if earlier := t.module.variants[v.name]; earlier != nil {
			t.scope.errorf(source.CodeDuplicate, s.name.at, "`%s` is already a variant of `%s`", v.name, earlier.enum.name).
				Hint = "variant names are unique in a file; rename one"
			earlier.enum.scope.breakWith(t.scope.broken)
		}
		t.module.variants[v.name] = v
	}
}

func (x *context) resolveFields(syntax []fieldSyntax, index map[string]int) (fields []field) {
	for i, s := range syntax {
		if _, taken := index[s.name.text]; taken {
			x.duplicate("field", s.name)
		}
		index[s.name.text] = i
		t := x.resolveType(s.typ)
		fields = append(fields, field{s.name.text, t, s.name.at})
		x.define(source.SymbolField, s.name, s.name.at.To(s.typ.at), t.String)
	}
	return fields
}

func (c *compiler) checkStruct(t *namedType) {
	if t.kind == kindStruct {
		t.scope.checkSize(t.self, t.syntax.name.at)
	}
}

// spreadTypeBreakage marks each type that has an error, or a broken type among its parts.
func spreadTypeBreakage(all []*namedType) {
	type breakage struct{ at, cause *namedType }
	var queue []breakage
	for _, t := range all {
		t.scope.dependent = nil
		if t.broken = t.scope.broken; t.broken != "" {
			queue = append(queue, breakage{t, t})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		cause := queue[0].cause
		for _, user := range queue[0].at.users {
			if user.broken == "" {
				user.broken = user.module.dependsOn(cause.module, cause.name, cause.broken)
				queue = append(queue, breakage{user, cause})
			}
		}
	}
}

// An outcome is the two variants of an enum that `?` can take apart.
type outcome struct{ success, failure *variant }

func outcomeOf(t *typ) (o outcome, ok bool) {
	if t.kind != kindEnum || len(t.decl.variants) != 2 {
		return o, false
	}
	named := t.decl.variantIndex
	o = outcome{cmp.Or(named["Some"], named["Ok"]), cmp.Or(named["None"], named["Err"])}
	return o, o.success != nil && o.failure != nil && len(o.success.fields) == 1
}
