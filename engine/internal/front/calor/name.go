package calor

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A referent is what a dotted name, or the start of one, stands for. At most one part is set.
type referent struct {
	value    core.Operand
	class    *class
	enum     *enum
	external string // a .NET type or namespace, or a module that we lack
}

// variable lowers a name: a local, a field, an enum's member or a constant, with any members after it.
func (f *function) variable(n *name, want *core.Type) core.Operand {
	if f.isNull(n) {
		return f.null(want, n.span)
	}
	r := f.path(*n, want)
	if r.value == nil {
		return f.undefined(*n)
	}
	return r.value
}

func (f *function) path(n name, want *core.Type) referent {
	if f.old == besideOld {
		if l, isLocal := f.scopes.Lookup(n.head()); isLocal && l.isParam || !isLocal && f.startsWithValue(n.parts()[0]) {
			f.old = insideOld
			defer func() { f.old = besideOld }()
			return referent{value: f.onEntry(n.span, func() core.Operand { return f.variable(&n, want) })}
		}
	}
	if l, found := f.scopes.Lookup(n.text); found {
		return referent{value: f.read(l, n)}
	}
	r, rest := f.start(n)
	for i, part := range rest {
		if i < len(rest)-1 {
			r = f.step(r, part, nil, n.span.To(part.span))
		} else {
			r = f.step(r, part, want, n.span)
		}
	}
	return r
}

// startsWithValue reports whether a name's first part is a variable, `this`, or a member of the class around.
func (f *function) startsWithValue(head name) bool {
	_, isLocal := f.scopes.Lookup(head.text)
	return isLocal || f.class != nil && (isThis(head.text) || f.class.hasValue(head.text))
}

func isThis(word string) bool { return word == "this" || word == "self" || word == "base" }

// start resolves as much of a name as makes a value or a type.
func (f *function) start(n name) (r referent, rest []name) {
	parts := n.parts()
	head := parts[0]
	switch l, isLocal := f.scopes.Lookup(head.text); {
	case isLocal:
		return referent{value: f.read(l, head)}, parts[1:]
	case f.class != nil && f.class.hasValue(head.text) && (len(parts) == 1 || !f.namesEnumMember(head, parts[1])):
		if f.class.isStatic(head.text) {
			return referent{class: f.class}, parts
		}
		return referent{value: f.this(head)}, parts
	case f.class != nil && isThis(head.text):
		return referent{value: f.this(head)}, parts[1:]
	case scalarTypes[head.text] != nil:
		return referent{external: head.text}, parts[1:]
	}
	const mostQualifiers = 8
	prefix := name{node: head.node}
	for i, part := range parts[:min(len(parts), mostQualifiers)] {
		prefix = name{node{head.span.To(part.span)}, strings.TrimPrefix(prefix.text+"."+part.text, ".")}
		if t, found := f.findType(prefix); found {
			return f.typeReferent(t, prefix), parts[i+1:]
		}
	}
	if !looksLikeType(head.text) || f.misspellsType(head.text) {
		return referent{value: f.undefined(head)}, nil
	}
	if alias := f.module.aliases[head.text]; alias != "" {
		return referent{external: alias}, parts[1:]
	}
	return referent{external: head.text}, parts[1:]
}

// namesEnumMember is for a property that is named after its enum, as in `Color.Red` beside a property `Color`.
func (f *function) namesEnumMember(head, member name) bool {
	t := f.types[head.text]
	if t == nil || t.enum == nil {
		return false
	}
	_, found := t.enum.variants[member.text]
	return found
}

func (f *function) misspellsType(text string) bool {
	return !isDotNet(text) && suggest(f.unit, text, f.types, f.scopes.Names()...) != ""
}

func (f *function) typeReferent(t *typeDecl, n name) referent {
	switch {
	case t == nil:
	case t.enum != nil:
		return referent{enum: t.enum}
	case t.class == nil:
		f.failf(source.CodeUndefined, n.span, "`%s` has no members", n.text)
	case len(t.class.typeParams) > 0:
		f.fail(refusal(n.span, "static members of generic types"))
	default:
		if k := t.instance(nil); f.usable(k) {
			return referent{class: k}
		}
	}
	return referent{value: poison}
}

// step selects a member, whose whole name has the given span.
func (f *function) step(r referent, member name, want *core.Type, at source.Span) referent {
	switch {
	case r.value != nil:
		return referent{value: f.property(r.value, member, want, at)}
	case r.enum != nil:
		return referent{value: f.enumMember(r.enum, member, at)}
	case r.class != nil:
		if t := r.class.types[member.text]; t != nil && !r.class.hasValue(member.text) {
			return f.typeReferent(t, member)
		}
		return referent{value: f.staticMember(r.class, member, at)}
	case isNamespace(r.external):
		return referent{external: r.external + "." + member.text}
	}
	return referent{value: f.dotNetProperty(r.external, member, want, at)}
}

func (f *function) read(l *local, n name) core.Operand {
	f.names.Use(n.span, l.at)
	if l.Ghost && !f.nameGhost(n) {
		return poison
	}
	f.warnOfAssignment(l, n)
	switch {
	case f.old == insideOld:
		return f.localInOld(l, n)
	case f.decl.passedOut[n.text]:
		return f.b.Copy(l.Var) // a call later in the expression may assign it
	}
	return l.Var
}

// this is the object of a method, for a name that needs it.
func (f *function) this(n name) core.Operand {
	switch {
	case f.self == nil && f.decl.kind == kindConstructor:
		return f.failf(source.CodeContract, n.span, "the object isn't made yet, so `%s` has no value here", n.text)
	case f.self == nil:
		return f.failf(source.CodeMisplaced, n.span, "`%s` needs an object, but this code is static", n.text)
	case f.old == besideOld:
		return f.fail(withHint(problemf(source.CodeContract, n.span, "`old` can't call a method on an element of a collection"), "quantify over the positions instead"))
	case f.old == insideOld:
		return f.localInOld(f.self, n)
	}
	return f.self.Var
}

// undefined reports a name the first time that f uses it.
func (f *function) undefined(n name) core.Operand {
	name, at := n.text, n.span
	if f.missing[name] {
		return poison
	}
	f.missing[name] = true
	switch {
	case name == "result" && f.contract == core.SiteRequires:
		return f.fail(withHint(problemf(source.CodeContract, at, "`result` has no value yet in a `§Q`"), "a condition on the result is an `§S`"))
	case name == "result" && f.contract == core.SiteEnsures:
		return f.fail(withHint(problemf(source.CodeContract, at, "`%s` returns nothing, so it has no `result`", f.Name), "give it a result type, such as `-> i32` or `§O{i32}`"))
	case name == "#":
		return f.failf(source.CodeMisplaced, at, "`#` stands for a parameter only in its refinement, as in `§I{i32:x} | (> # 0)`")
	case isThis(name):
		return f.failf(source.CodeMisplaced, at, "`%s` is outside any class", name)
	case f.functions[name] != nil:
		return f.fail(withHint(refusal(at, "functions as values"), "call it with `§C{"+name+"}`, or wrap that call in a `§LAM`"))
	case f.types[name] != nil:
		return f.failf(source.CodeType, at, "`%s` is a type, but a value is needed", name)
	}
	names := append(f.scopes.Names(), "true", "false")
	if f.class != nil {
		names = append(names, f.class.valueNames()...)
	}
	hint := suggest(f.unit, name, f.types, names...)
	switch {
	case hint != "":
	case f.contract == core.SiteRequires || f.contract == core.SiteEnsures:
		hint = "a contract sees the parameters, and `§S` also `result`, but no local"
	case f.contract == core.SiteInvariant:
		hint = "an invariant sees what has a value before a pass: of an `§EACH`, the index but not the element"
	}
	return f.fail(withHint(problemf(source.CodeUndefined, at, "`%s` is not defined", name), hint))
}

func (f *function) selection(s *selection, want *core.Type) core.Operand {
	x, parts := f.value(s.object, nil), s.path.parts()
	for _, part := range parts[:len(parts)-1] {
		x = f.property(x, part, nil, s.span)
	}
	return f.property(x, parts[len(parts)-1], want, s.span)
}

var variantTests = map[string]string{"IsNone": "NN", "IsSome": "SM", "HasValue": "SM", "IsOk": "OK", "IsErr": "ERR"}

func (f *function) property(x core.Operand, member name, want *core.Type, at source.Span) core.Operand {
	property := member.text
	if variant, isTest := variantOf(x.TypeOf(), variantTests[property]); isTest {
		return f.b.Is(x, variant)
	}
	if t := x.TypeOf(); isOption(t) && property == "Value" && f.classOf[payloadOf(t, core.Some)] == nil {
		return f.unwrap(x, core.Some, at)
	}
	x = f.dereference(x, at)
	switch t := x.TypeOf(); {
	case t == invalid:
		return poison
	case f.classOf[t] != nil:
		return f.member(x, member, want, at)
	case f.isExternal(t):
		return f.unknown(spell(t)+"."+property, want, at, x)
	case t == exception && property == "Message":
		return f.b.Field(x, exceptionMessage, at)
	case t == exception:
		return f.unknown("Exception."+property, want, at)
	case isTuple(t) && tupleField(t, property) >= 0:
		return f.b.Field(x, tupleField(t, property), at)
	case property == "Length" && (t == str || t == stringBuilder), (property == "Length" || property == "Count") && f.isCollection(t):
		return f.length(x, at)
	case f.kindOf(t) == dictionaryName && (property == "Keys" || property == "Values"):
		return f.view(x, property == "Keys", at)
	default:
		return f.fail(withHint(problemf(source.CodeUndefined, at, "%s has no property `%s`", typeName(t), property),
			suggest(f.unit, property, variantTests, "Length", "Count", "Keys", "Values")))
	}
}
