package ingle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
	owner    *namedType
	unusable string     // why calls can't be checked against it
	broken   string     // why its body can't be lowered
	core     *core.Func // the one that is reported on
	native   *native
	refused  bool // a C function with no stand-in, whose calls are errors

	dispatcher *dispatcher // of an interface's method, once it is called
}

type constant struct {
	literal expr
	typ     *typ
	ghost   bool
	broken  string
}

// adapts reports whether the constant takes its type from where it is used, as a bare number does.
func (k *constant) adapts() bool {
	return (k.typ == tInt || k.typ == tFloat) && isBareNumber(k.literal)
}

type module struct {
	path    string
	members map[string]*native
	broken  string
}

// unsupportedModules says what each of Ingle's other standard modules is for.
var unsupportedModules = map[string]string{
	"draw": "graphics", "ui": "graphics", "flare": "graphics", "layout": "graphics",
	"http": "network", "http_server": "network", "sse": "network", "sqlite": "database",
	"proc": "process", "fs": "file system", "time": "time",
}

func (c *compiler) declareImports() {
	for _, d := range c.syntax.imports {
		x, m := c.newContext(d.path.at), &module{path: d.path.text, members: standardModules[d.path.text]}
		name, standard := strings.CutPrefix(m.path, "std/")
		switch {
		case m.members != nil:
		case standard:
			x.errorf(source.CodeUnsupported, d.path.at, "the %s module `%s` is not supported", cmp.Or(unsupportedModules[name], "standard"), m.path).
				Hint = cmp.Or(x.suggest(m.path, maps.Keys(standardModules)), "proviso has `std/string` and `std/list`")
		default:
			x.errorf(source.CodeUnsupported, d.path.at, "importing another file, `%s`, is not supported", m.path).
				Hint = "paste its declarations into this file"
		}
		if earlier := c.modules[d.alias.text]; earlier != nil && earlier.path != m.path {
			x.duplicate("import", d.alias)
		}
		m.broken, c.modules[d.alias.text] = x.broken, m
	}
}

// module is the usable module imported under that name, or nil.
func (x *context) module(alias ident) *module {
	m := x.modules[alias.text]
	if m == nil {
		x.undefined("module", alias).Hint = x.suggest(alias.text, maps.Keys(x.modules))
		return nil
	}
	if !x.usable(m.path, m.broken) {
		return nil
	}
	return m
}

func (c *compiler) declareValues() {
	owners := map[*typeDecl]*namedType{}
	for _, t := range c.namedTypes {
		owners[t.syntax] = t
		if t.kind == kindInterface {
			for _, d := range t.syntax.methods {
				c.enter(c.newFunction(d, t), t.methods)
			}
		}
	}
	for _, d := range c.syntax.externs {
		c.enter(c.newExtern(d), c.functions)
	}
	for _, d := range c.syntax.funcs {
		fn := c.newFunction(d, owners[d.owner])
		c.declared = append(c.declared, fn)
		if fn.owner != nil {
			c.enter(fn, fn.owner.methods)
		} else {
			c.enter(fn, c.functions)
		}
	}
	for _, d := range c.syntax.consts {
		c.declareConstant(d)
	}
	for _, t := range c.namedTypes {
		c.checkConformance(t)
	}
}

// enter gives fn its name in a table. Where two claim one name, neither can be called.
func (c *compiler) enter(fn *function, table map[string]*function) {
	name := fn.decl.name
	x, earlier := c.newContext(name.at), table[name.text]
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

func (c *compiler) newFunction(d *funcDecl, owner *namedType) *function {
	fn, x := &function{decl: d, owner: owner, signature: signature{name: label(d), result: tBad}}, c.newContext(d.name.at)
	if owner != nil {
		x.builtin, x.typeNames, fn.typeParams = owner.scope.builtin, maps.Clone(owner.scope.typeNames), owner.params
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

// newExtern declares a C function. One that has no stand-in is an error only when it is called.
func (c *compiler) newExtern(d *funcDecl) *function {
	standIn := cFunctions[d.name.text]
	if standIn == nil {
		return &function{decl: d, signature: signature{name: d.name.text}, refused: true}
	}
	fn, real := c.newFunction(d, nil), c.nativeFunction(standIn)
	if fn.unusable == "" && (len(fn.typeParams) > 0 || !matchesSignature(fn.params, fn.result, real.params, real.result) ||
		slices.ContainsFunc(fn.params, func(p param) bool { return p.mode != "" })) {
		x := c.newContext(d.name.at)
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

func (c *compiler) declareConstant(d *constDecl) {
	x, k := c.newContext(d.name.at), &constant{literal: d.value, typ: tBad, ghost: d.ghost}
	if x.broken = d.broken; x.broken == "" {
		k.typ = x.constantType(d)
	}
	if d.name.text != "_" && (c.constants[d.name.text] != nil || c.functions[d.name.text] != nil) {
		x.duplicate("the name", d.name)
	}
	k.broken, c.constants[d.name.text] = x.broken, k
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
	for _, name := range t.syntax.implements {
		iface := t.scope.findType(name.text)
		for _, d := range iface.syntax.methods {
			wanted, x := iface.methods[d.name.text], c.newContext(name.at)
			switch method := t.methods[d.name.text]; {
			case method == nil || method.decl != nil && method.decl.ghost:
				x.errorf(source.CodeType, name.at, "`%s` lacks the method `%s` of `%s`", t.name, d.name.text, iface.name).
					Hint = "add `" + c.spellMethod(wanted, t.self) + "`"
			case method.unusable == "" && wanted.unusable == "" && !c.conforms(method, wanted):
				x.errorf(source.CodeType, method.decl.name.at, "`%s` doesn't match its declaration in `%s`", method.name, iface.name).
					Hint = "declare it as `" + c.spellMethod(wanted, t.self) + "`"
			}
			if x.broken != "" {
				t.methods[d.name.text] = &function{signature: signature{name: t.name + "." + d.name.text}, unusable: x.broken}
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
	var parts []string
	for _, p := range params {
		part := strings.TrimSpace(p.mode + " " + p.name)
		if p.name != "self" {
			part += ": " + p.typ.String()
		}
		parts = append(parts, part)
	}
	spelled := "fn " + method.decl.name.text + "(" + strings.Join(parts, ", ") + ")"
	if result != tUnit {
		spelled += " -> " + result.String()
	}
	return spelled
}
