package ingle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A signature is what a call is checked against.
type signature struct {
	name       string
	typeParams []*typ // a method's start with those of its struct, or with Self
	params     []param
	result     *typ
}

type param struct {
	name string
	typ  *typ
	mode string // "mut", "move" or ""
}

// A function is declared in the file, in an interface or by the library.
type function struct {
	signature
	decl     *funcDecl
	module   *module
	owner    *namedType
	unusable string     // why calls can't be checked against it
	broken   string     // why its body can't be lowered
	core     *core.Func // the one that is reported on
	native   *native
	unknown  bool // a C function with no stand-in

	dispatcher *dispatcher // of an interface's method, once it is called
}

type constant struct {
	literal expr
	typ     *typ
	at      source.Span // of its name
	ghost   bool
	broken  string
}

// adapts reports whether the constant takes its type from where it is used, as a bare number does.
func (k *constant) adapts() bool {
	return (k.typ == tInt || k.typ == tFloat) && isBareNumber(k.literal)
}

// declareValues resolves the signatures and constants of every module, and lists the functions that have bodies.
func (c *compiler) declareValues() (declared []*function) {
	for _, m := range c.modules {
		m.declareOwnValues()
		declared = append(declared, m.declared...)
	}
	return declared
}

func (m *module) declareOwnValues() {
	owners := map[*typeDecl]*namedType{}
	for _, t := range m.namedTypes {
		owners[t.syntax] = t
		if t.kind == kindInterface {
			for _, d := range t.syntax.methods {
				m.enter(m.newFunction(d, t), t.methods)
			}
		}
	}
	for _, d := range m.syntax.externs {
		m.enter(m.newExtern(d), m.functions)
	}
	for _, d := range m.syntax.funcs {
		fn := m.newFunction(d, owners[d.owner])
		m.declared = append(m.declared, fn)
		if fn.owner != nil {
			m.enter(fn, fn.owner.methods)
		} else {
			m.enter(fn, m.functions)
		}
	}
	for _, d := range m.syntax.consts {
		m.declareConstant(d)
	}
	if m.std != nil {
		for name, n := range m.std.methods {
			m.types[m.std.table].methods[name] = m.nativeFunction(n)
		}
	}
}

// enter gives fn its name in a table. Where two claim one name, neither can be called.
func (m *module) enter(fn *function, table map[string]*function) {
	name := fn.decl.name
	x, earlier := m.newContext(name.at), table[name.text]
	switch converts := scalarTypes[name.text]; {
	case earlier != nil:
		x.duplicate("function", name)
		earlier.unusable, earlier.broken = cmp.Or(earlier.unusable, x.broken), cmp.Or(earlier.broken, x.broken)
	case fn.owner == nil && converts != nil && converts.isNumber():
		x.errorf(source.CodeDuplicate, name.at, "`%s(x)` is a conversion, so a function can't have that name", name.text).Hint = "choose another name"
	default:
		table[name.text] = fn
	}
	fn.broken = cmp.Or(fn.broken, x.broken)
}

func label(d *funcDecl) string {
	if d.owner != nil {
		return d.owner.name.text + "." + d.name.text
	}
	return d.name.text
}

func (m *module) newFunction(d *funcDecl, owner *namedType) *function {
	fn, x := &function{decl: d, module: m, owner: owner, signature: signature{name: label(d), result: tBad}}, m.newContext(d.name.at)
	if owner != nil {
		x.typeNames, fn.typeParams = maps.Clone(owner.scope.typeNames), owner.params
		if owner.kind == kindInterface {
			fn.typeParams = []*typ{owner.self}
			x.usable(owner.name, owner.syntax.broken)
		} else {
			x.usable(owner.name, owner.broken)
		}
	}
	if !d.hasHeader {
		x.breakWith(d.broken)
	}
	if x.broken == "" {
		x.resolveSignature(fn)
	}
	fn.unusable, fn.broken = x.broken, cmp.Or(d.broken, x.broken)
	x.defineFunction(fn)
	return fn
}

func (x *context) resolveSignature(fn *function) {
	d := fn.decl
	own := x.declareTypeParams(d.typeParams)
	x.resolveBounds(own, d.typeParams)
	fn.typeParams = slices.Concat(fn.typeParams, own)
	if fn.owner != nil && (len(d.params) == 0 || d.params[0].typ != nil) {
		x.errorf(source.CodeType, d.name.at, "the method `%s` must take `self` first", d.name.text).
			Hint = "Ingle has no static methods; make it a free function"
	}
	if len(own) > 0 && fn.owner != nil && fn.owner.kind == kindInterface {
		x.errorf(source.CodeUnsupported, d.name.at, "a generic method in an interface is not supported")
	}
	seen := map[string]bool{}
	for i, s := range d.params {
		p := param{s.name.text, tBad, s.mode}
		switch {
		case s.typ != nil:
			p.typ = x.resolveType(s.typ)
		case i == 0 && fn.owner != nil:
			p.typ = fn.owner.self
		default:
			x.errorf(source.CodeMisplaced, s.name.at, "`self` can only be the first parameter of a method").Hint = "declare methods inside their struct"
		}
		if d.ghost && p.mode == "mut" {
			x.errorf(source.CodeContract, s.name.at, "a specification function can't change `%s`", p.name).Hint = "drop `mut`, and change a `var` copy"
		}
		if seen[p.name] && p.name != "_" && s.typ != nil {
			x.duplicate("parameter", s.name)
		}
		seen[p.name], fn.params = true, append(fn.params, p)
	}
	fn.result = x.resolveType(d.result)
}

// newExtern declares a C function, with its stand-in if we have one.
func (m *module) newExtern(d *funcDecl) *function {
	fn, standIn := m.newFunction(d, nil), cFunctions[d.name.text]
	if standIn == nil {
		fn.unknown = true
		return fn
	}
	real := m.prelude.nativeFunction(standIn)
	result := real.result
	if fn.name == "strncmp" && fn.result == scalarTypes["i32"] { // C's own `int`
		result = fn.result
	}
	if fn.unusable == "" && (len(fn.typeParams) > 0 || !matchesSignature(fn.params, fn.result, real.params, result) ||
		slices.ContainsFunc(fn.params, func(p param) bool { return p.mode != "" })) {
		x := m.newContext(d.name.at)
		x.errorf(source.CodeType, d.name.at, "this is not the signature of C's `%s`", fn.name).Hint = "declare it as `" + standIn.signature + "`"
		fn.unusable = x.broken
	}
	fn.native = standIn
	return fn
}

// matchesSignature reports whether a function can stand in for the wanted one, writing to no more than that does.
func matchesSignature(params []param, result *typ, wanted []param, wantedResult *typ) bool {
	return result == wantedResult && slices.EqualFunc(params, wanted, func(p, q param) bool {
		return p.typ == q.typ && (p.mode != "mut" || q.mode == "mut" || !p.typ.hasParts())
	})
}

func (m *module) declareConstant(d *constDecl) {
	x, k := m.newContext(d.name.at), &constant{literal: d.value, typ: tBad, at: d.name.at, ghost: d.ghost}
	if x.broken = d.broken; x.broken == "" {
		k.typ = x.constantType(d)
	}
	if d.name.text != "_" && (m.constants[d.name.text] != nil || m.functions[d.name.text] != nil) {
		x.duplicate("the name", d.name)
	}
	x.define(source.SymbolConstant, d.name, d.name.at, k.typ.String)
	k.broken, m.constants[d.name.text] = x.broken, k
}

func (x *context) constantType(d *constDecl) *typ {
	want := tUnknown
	if d.typ != nil {
		want = x.resolveType(d.typ)
	}
	switch d.value.(type) {
	case *intLit, *floatLit, *boolLit, *textLit:
	default:
		x.errorf(source.CodeType, d.value.span(), "a top-level `let` must be a literal").Hint = "compute the value in a function"
		return tBad
	}
	v := x.literal(d.value, want, d.value.span())
	if v.typ != tBad && want != tBad && !fits(v.typ, want) {
		x.mismatch(v, want)
	}
	return v.typ
}

// checkConformance reports the methods that a struct owes to its interfaces.
// The struct stays usable: only calls through the interface are lost.
func (c *compiler) checkConformance(t *namedType) {
	if t.broken != "" {
		return
	}
	if drop := t.methods["drop"]; t.syntax.resource && (drop == nil || drop.decl.ghost || drop.unusable == "" && (len(drop.params) != 1 || len(drop.decl.typeParams) > 0)) {
		x := t.module.newContext(t.syntax.name.at)
		x.errorf(source.CodeType, t.syntax.name.at, "the resource `%s` needs a method `fn drop(self)`", t.name)
		t.methods["drop"] = &function{signature: signature{name: t.name + ".drop"}, module: t.module, unusable: x.broken}
	}
	for _, name := range t.syntax.implements {
		iface := t.scope.findInterface(name)
		for _, d := range iface.syntax.methods {
			wanted, x := iface.methods[d.name.text], t.module.newContext(name.at)
			switch method := t.methods[d.name.text]; {
			case method == nil || method.decl != nil && method.decl.ghost:
				x.errorf(source.CodeType, name.at, "`%s` lacks the method `%s` of `%s`", t.name, d.name.text, iface.name).
					Hint = "add `" + c.spellMethod(wanted, t.self) + "`"
			case method.unusable == "" && wanted.unusable == "" && !c.conforms(method, wanted):
				x.errorf(source.CodeType, method.decl.name.at, "`%s` doesn't match its declaration in `%s`", method.name, iface.name).
					Hint = "declare it as `" + c.spellMethod(wanted, t.self) + "`"
			}
			if x.broken != "" {
				t.methods[d.name.text] = &function{signature: signature{name: t.name + "." + d.name.text}, module: t.module, unusable: x.broken}
			}
		}
	}
}

func (c *compiler) conforms(method, wanted *function) bool {
	params, result := c.specialise(&wanted.signature, bindings{wanted.typeParams, []*typ{method.owner.self}})
	return len(method.decl.typeParams) == 0 && matchesSignature(method.params, method.result, params, result)
}

func (c *compiler) specialise(s *signature, b bindings) (params []param, result *typ) {
	params = slices.Clone(s.params)
	for i := range params {
		params[i].typ = c.substitute(params[i].typ, b)
	}
	return params, c.substitute(s.result, b)
}

// spellMethod writes an interface's method as the struct self would declare it.
func (c *compiler) spellMethod(method *function, self *typ) string {
	params, result := c.specialise(&method.signature, bindings{method.typeParams[:1], []*typ{self}})
	return (&signature{name: method.decl.name.text, params: params, result: result}).String()
}
