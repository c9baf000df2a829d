package ingle

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A context checks one declaration, and keeps the first reason that it is broken.
type context struct {
	*module
	names     *source.Names   // nil in an instance, which would repeat what its declaration records
	typeNames map[string]*typ // the type parameters in scope, and Self
	dependent *namedType      // the type whose parts are being resolved
	broken    string
	ghostUses int // how many names of ghosts have been lowered
}

func (m *module) newContext(at source.Span) *context {
	m.workAt(at)
	return &context{module: m, names: m.project.Names, typeNames: map[string]*typ{}}
}

// workAt notes whose limits count from now on. The library's code is charged to the last file.
func (m *module) workAt(at source.Span) {
	if !m.builtin {
		m.at, m.spent = at, &m.spending
	}
}

// maxErrors stops a file where small mistakes meet large declarations from taking quadratic time.
const maxErrors = 10_000

func (x *context) errorf(code source.Code, at source.Span, format string, args ...any) *source.Diagnostic {
	if x.errors++; x.errors > maxErrors {
		panic(limitPassed{fmt.Sprintf("the file has more than the limit of %d errors", maxErrors), "fix the first of them"})
	}
	diagnostic := x.diags.Errorf(code, at, format, args...)
	x.breakWith(reasonOf(x.file, diagnostic))
	return diagnostic
}

func (x *context) breakWith(reason string) {
	if x.broken == "" {
		x.broken = reason
	}
}

// usable reports whether reason is empty. If not, the declaration being
// checked depends on the broken one of that name.
func (x *context) usable(name, reason string) bool { return x.usableFrom(x.module, name, reason) }

// usableFrom is usable for a declaration of any module.
func (x *context) usableFrom(home *module, name, reason string) bool {
	if reason != "" {
		x.breakWith(x.dependsOn(home, name, reason))
	}
	return reason == ""
}

func (x *context) usableType(t *namedType) bool { return x.usableFrom(t.module, t.name, t.broken) }

func (m *module) dependsOn(home *module, name, reason string) string {
	if home != m && !home.builtin {
		return fmt.Sprintf("depends on `%s` in %s: %s", name, home.file.Path, reason)
	}
	return fmt.Sprintf("depends on `%s`: %s", name, reason)
}

// suggest is source.DidYouMean for the first errors only, so that a file full of them takes linear time.
func (x *context) suggest(name string, candidates ...iter.Seq[string]) string {
	const mostSuggestions = 100
	if x.errors > mostSuggestions {
		return ""
	}
	var all []string
	for _, names := range candidates {
		all = slices.AppendSeq(all, names)
	}
	return source.DidYouMean(name, all)
}

// undefined reports an unknown name, unless text that was skipped for an error
// may have declared it. In that case the diagnostic that it returns is a dummy.
func (x *context) undefined(what string, name ident) *source.Diagnostic {
	if !x.usable(name.text, x.syntax.unread[name.text]) {
		return &source.Diagnostic{}
	}
	return x.errorf(source.CodeUndefined, name.at, "unknown %s `%s`", what, name.text)
}

func (x *context) duplicate(what string, name ident) {
	x.errorf(source.CodeDuplicate, name.at, "%s `%s` is declared twice", what, name.text).Hint = "rename or remove one of them"
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// resolveType is the type that s spells; tUnit if s is nil.
func (x *context) resolveType(s *typeSyntax) *typ {
	if s == nil {
		return tUnit
	}
	x.guard.Enter()
	defer x.guard.Leave()
	args := make([]*typ, len(s.args))
	for i, arg := range s.args {
		args[i] = x.resolveType(arg)
	}
	switch {
	case s.kind != kindBad:
		return x.compose(s.kind, nil, args...)
	case s.module == nil:
		return x.resolveName(s, args)
	}
	from := x.imported(*s.module)
	if from == lacking {
		return tForeign
	}
	if decl := x.importedType(from, s.name); decl != nil {
		return x.applyDeclared(decl, s, args)
	}
	return tBad
}

// takesTypes checks that s has n type arguments.
func (x *context) takesTypes(s *typeSyntax, n int) bool {
	if n != len(s.args) {
		x.errorf(source.CodeArity, s.at, "`%s` takes %s, but has %d here", s.name.text, counted(n, "type argument"), len(s.args))
	}
	return n == len(s.args)
}

func (x *context) applyDeclared(decl *namedType, s *typeSyntax, args []*typ) *typ {
	x.referToType(s.name, decl)
	if decl.module == x.prelude && decl.kind == kindEnum && len(args) == 0 { // Ingle's own compiler lets this pass
		x.diags.Warnf(source.CodeArity, s.at, "`%s` has no type arguments here, so nothing is known of what it holds", decl.name).
			Hint = "write them, as in `" + literalName(decl.self) + "`"
		return x.apply(decl, slices.Repeat([]*typ{tForeign}, len(decl.params))...)
	}
	if x.usableAsValue(decl, s.at) && x.takesTypes(s, len(decl.params)) && x.satisfy(bindings{decl.params, args}, decl.name, s.at) {
		return x.apply(decl, args...)
	}
	return tBad
}

var containerKinds = map[string]kind{"Slice": kindSlice, "Channel": kindChannel}

var foreignTypes = map[string]string{
	"String": "string", "str": "string", "char": "string", "Int": "int", "int64": "int", "usize": "int", "Bool": "bool",
	"boolean": "bool", "double": "float", "Vec": "[T]", "List": "[T]", "Array": "[T]",
}

func (x *context) resolveName(s *typeSyntax, args []*typ) *typ {
	name := s.name.text
	simple, decl := x.typeNames[name], x.findType(name)
	if simple == nil {
		simple = scalarTypes[name]
	}
	switch k, isContainer := containerKinds[name]; {
	case simple != nil:
		if x.takesTypes(s, 0) {
			return simple
		}
	case decl != nil:
		return x.applyDeclared(decl, s, args)
	case name == tForeign.name:
		return tForeign
	case isContainer:
		if x.takesTypes(s, 1) {
			return x.compose(k, nil, args...)
		}
	default:
		x.unknownType(s.name)
	}
	return tBad
}

func (x *context) unknownType(name ident) {
	hint := x.suggest(name.text, maps.Keys(x.types), maps.Keys(x.prelude.types), maps.Keys(scalarTypes), maps.Keys(x.typeNames), maps.Keys(containerKinds))
	if ours, known := foreignTypes[name.text]; known {
		hint = "Ingle writes `" + ours + "`"
	}
	x.undefined("type", name).Hint = cmp.Or(x.qualifyHint(name.text), hint)
}

func (m *module) findType(name string) *namedType {
	return cmp.Or(m.types[name], m.prelude.types[name])
}

// usableAsValue reports whether values of decl can be used, and notes the dependency.
func (x *context) usableAsValue(decl *namedType, at source.Span) bool {
	if x.dependent != nil {
		decl.users = append(decl.users, x.dependent)
	}
	if !x.usableType(decl) {
		return false
	}
	if decl.needsSelf != "" {
		x.errorf(source.CodeType, at, "`%s` can't be the type of a value, because its method `%s` mentions `Self`", decl.name, decl.needsSelf).
			Hint = "use it as a bound: `<T: " + decl.name + ">`"
	}
	return decl.needsSelf == ""
}

// declareTypeParams makes type parameters and puts them in scope. resolveBounds completes them.
func (x *context) declareTypeParams(syntax []typeParamSyntax) (params []*typ) {
	for _, s := range syntax {
		if x.typeNames[s.name.text] != nil {
			x.duplicate("type parameter", s.name)
		}
		param := &typ{kind: kindParam, name: s.name.text, open: true}
		x.typeNames[param.name], params = param, append(params, param)
	}
	return params
}

func (x *context) resolveBounds(params []*typ, syntax []typeParamSyntax) {
	for i, s := range syntax {
		for _, name := range s.bounds {
			bound := abstractBounds[name.name.text]
			if bound == nil || name.module != nil || !x.builtin && bound.name != "Copy" {
				bound = x.findInterface(name)
			}
			if bound != nil {
				params[i].bounds = append(params[i].bounds, bound)
			}
		}
	}
}

func (x *context) findInterface(s *typeSyntax) *namedType {
	name, decl := s.name, x.findType(s.name.text)
	if s.module != nil {
		decl = x.importedType(x.imported(*s.module), name)
	}
	switch {
	case decl == nil && s.module != nil:
	case decl == nil:
		x.undefined("interface", name).Hint = cmp.Or(x.qualifyHint(name.text), x.suggest(name.text, maps.Keys(x.types), maps.Keys(x.prelude.types)))
	case decl.kind != kindInterface:
		x.errorf(source.CodeType, name.at, "`%s` is not an interface", name.text)
	case x.usableFrom(decl.module, decl.name, decl.syntax.broken):
		x.referToType(name, decl)
		return decl
	}
	return nil
}

// abstractBounds are bounds with no methods. Only the library may use any but Copy.
var abstractBounds = map[string]*namedType{
	"Copy":      {name: "Copy", admits: func(t *typ) bool { return !t.is(kindStruct, kindArray, kindParam) }},
	"Integer":   {name: "an integer", admits: func(t *typ) bool { return t.kind == kindInt }},
	"Float":     {name: "a float", admits: func(t *typ) bool { return t.kind == kindFloat }},
	"Sized":     {name: "an array or a string", admits: func(t *typ) bool { return t.isSequence() || t == tString }},
	"Printable": {name: "a number or a string", admits: func(t *typ) bool { return t.underlying().isNumber() || t.underlying() == tString }},
}

func satisfies(t *typ, bound *namedType) bool {
	switch {
	case t == tBad || t == tForeign || t.decl == bound || slices.Contains(t.bounds, bound):
		return true
	case t.kind == kindStruct && slices.Contains(t.decl.interfaces, bound):
		return true
	}
	return bound.admits != nil && bound.admits(t)
}

// satisfy checks each type against the bounds of its parameter, which belongs to user.
func (x *context) satisfy(b bindings, user string, at source.Span) bool {
	for i, param := range b.params {
		for _, bound := range param.bounds {
			if t := b.types[i]; !satisfies(t, bound) {
				x.unsatisfied(t, bound, user, at)
				return false
			}
		}
	}
	return true
}

func (x *context) unsatisfied(t *typ, bound *namedType, user string, at source.Span) {
	if bound.kind != kindInterface && bound.name != "Copy" {
		x.errorf(source.CodeType, at, "`%s` takes %s, not `%s`", user, bound.name, t).Hint = x.libraryHint(t, bound, user)
		return
	}
	diagnostic := x.errorf(source.CodeType, at, "`%s` needs a type that is `%s`, and `%s` is not", user, bound.name, t)
	switch {
	case t.kind == kindParam:
		diagnostic.Hint = fmt.Sprintf("add the bound: `<%s: %s>`", t, bound.name)
	case bound.name == "Copy":
		diagnostic.Hint = "a struct or an array is never `Copy`"
	case t.kind == kindStruct:
		diagnostic.Hint = fmt.Sprintf("declare it as `struct %s implements %s`", t.decl.name, bound.name)
	}
}

func (x *context) libraryHint(t *typ, bound *namedType, user string) string {
	switch {
	case x.functions[user] != nil:
		return "the built-in `" + user + "` wins over a function of the same name; rename yours"
	case bound == abstractBounds["Printable"] && isShowable(t):
		return "interpolate it: `" + user + "(\"{value}\")`"
	case bound == abstractBounds["Float"] && t == tInt:
		return "convert it with `to_float`"
	}
	return ""
}
