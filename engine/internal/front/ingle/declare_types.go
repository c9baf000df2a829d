package ingle

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A namedType is a declared struct, enum, interface or newtype.
type namedType struct {
	kind   kind
	name   string
	syntax *typeDecl
	params []*typ
	self   *typ // the type at its own parameters; for an interface, the parameter Self
	scope  *context
	broken string
	users  []*namedType // those that can't be laid out without it

	fields     []field
	fieldIndex map[string]int
	methods    map[string]*function
	interfaces []*namedType // that a struct implements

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
}

type variant struct {
	name   string
	enum   *namedType
	index  int
	fields []field
}

// prelude puts the variants in the order that the core expects.
const prelude = `
enum Option<T> { None  Some(value: T) }
enum Result<T, E> { Ok(value: T)  Err(error: E) }
interface Hash { fn hash(self) -> int }
interface Eq { fn eq(self, other: Self) -> bool }
interface Show { fn show(self) -> string }`

func libraryParser(text string) *parser {
	return newParser(source.NewFile("", text), &source.Diagnostics{})
}

func (c *compiler) declareTypes() {
	var all []*namedType
	for _, d := range libraryParser(prelude).parseFile().types {
		t := c.newNamedType(d)
		t.scope.builtin = true
		c.builtinTypes[t.name], all = t, append(all, t)
	}
	c.option, c.result = c.builtinTypes["Option"], c.builtinTypes["Result"]
	c.builtinTypes["Hash"].admits, c.builtinTypes["Eq"].admits = isKey, isKey
	c.builtinTypes["Show"].admits = isShowable
	c.declareImports()
	for _, d := range c.syntax.types {
		t := c.newNamedType(d)
		c.register(t)
		all = append(all, t)
	}
	c.namedTypes = all
	for _, step := range []func(*namedType){c.resolveHeader, c.resolveBase, c.resolveParts, c.checkStruct} {
		for _, t := range all {
			c.at = t.syntax.name.at
			step(t)
		}
	}
	spreadTypeBreakage(all)
	c.option, c.result = c.ownVersion(c.option), c.ownVersion(c.result)
}

func (c *compiler) newNamedType(d *typeDecl) *namedType {
	t := &namedType{
		kind: d.kind, name: d.name.text, syntax: d, scope: c.newContext(d.name.at), base: tBad, broken: d.broken,
		fieldIndex: map[string]int{}, variantIndex: map[string]*variant{}, methods: map[string]*function{},
	}
	t.scope.dependent, t.scope.broken = t, d.broken
	t.params = t.scope.declareTypeParams(d.typeParams)
	t.self = c.apply(t, t.params...)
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

func (c *compiler) register(t *namedType) {
	switch earlier := c.types[t.name]; {
	case earlier != nil:
		t.scope.duplicate("type", t.syntax.name)
		earlier.scope.breakWith(t.scope.broken)
	case scalarTypes[t.name] != nil:
		t.scope.errorf(source.CodeDuplicate, t.syntax.name.at, "`%s` is a built-in type", t.name).Hint = "choose another name"
	default:
		c.types[t.name] = t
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
	if t.kind == kindInterface {
		// Skipped text that names it may have held one more implementer.
		t.scope.breakWith(c.syntax.unread[t.name])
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
	declared := t.syntax.variants
	if builtin := c.builtinTypes[t.name]; builtin != nil && len(declared) == 2 && declared[1].name.text == builtin.syntax.firstVariant() {
		declared = []variantSyntax{declared[1], declared[0]} // so that it can stand in for the built-in one
	}
	for i, s := range declared {
		v := &variant{s.name.text, t, i, t.scope.resolveFields(s.fields, map[string]int{})}
		t.variants, t.variantIndex[v.name] = append(t.variants, v), v
		t.family = append(t.family, check.Case{Name: v.name, Arity: len(v.fields)})
		if earlier := c.variants[v.name]; earlier != nil && !earlier.enum.scope.builtin {
			t.scope.errorf(source.CodeDuplicate, s.name.at, "`%s` is already a variant of `%s`", v.name, earlier.enum.name).
				Hint = "variant names are unique in a file; rename one"
			earlier.enum.scope.breakWith(t.scope.broken)
		}
		c.variants[v.name] = v
	}
}

func (d *typeDecl) firstVariant() string {
	if len(d.variants) == 0 {
		return ""
	}
	return d.variants[0].name.text
}

func (x *context) resolveFields(syntax []fieldSyntax, index map[string]int) (fields []field) {
	for i, s := range syntax {
		if _, taken := index[s.name.text]; taken {
			x.duplicate("field", s.name)
		}
		index[s.name.text] = i
		fields = append(fields, field{s.name.text, x.resolveType(s.typ)})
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
				user.broken = dependsOn(cause.name, cause.broken)
				queue = append(queue, breakage{user, cause})
			}
		}
	}
}

// ownVersion is the file's own Option or Result if it has the shape of the
// built-in one, and else the built-in one.
func (c *compiler) ownVersion(builtin *namedType) *namedType {
	own := c.types[builtin.name]
	if own == nil || own.broken != "" || len(own.params) != len(builtin.params) {
		return builtin
	}
	renamed := bindings{builtin.params, own.params}
	same := slices.EqualFunc(own.variants, builtin.variants, func(a, b *variant) bool {
		return a.name == b.name && slices.EqualFunc(a.fields, b.fields, func(f, g field) bool { return f.typ == c.substitute(g.typ, renamed) })
	})
	if same {
		return own
	}
	return builtin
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
