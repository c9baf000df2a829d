package calor

import (
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// resolveValue is resolve for a type that can't be void.
func (f *function) resolveValue(e *typeExpr) *core.Type {
	t := f.resolve(e)
	if t == core.Unit {
		return f.failf(source.CodeType, e.span, "only a function's result can be `void`").TypeOf()
	}
	return t
}

func (f *function) resolveAll(written []*typeExpr) (types []*core.Type) {
	for _, e := range written {
		types = append(types, f.resolveValue(e))
	}
	return types
}

// builtInGenerics gives the composite that each name stands for, and how many arguments it takes, or 0 for any number.
var builtInGenerics = func() map[string]builtInGeneric {
	table := map[string]builtInGeneric{}
	for generic, names := range map[builtInGeneric]string{
		{arrayName, 1}: "[]", {tupleName, 0}: "() ValueTuple", {tupleName, 2}: "KeyValuePair", {funcName, 0}: "Func Action Predicate",
		{"Option", 1}: "Option Nullable", {"Result", 2}: "Result", {queueName, 1}: queueName, {stackName, 1}: stackName,
		{listName, 1}:       "List IList IReadOnlyList ReadList ICollection IReadOnlyCollection IEnumerable Seq",
		{setName, 1}:        "HashSet Set ISet IReadOnlySet",
		{dictionaryName, 2}: "Dictionary Dict IDictionary IReadOnlyDictionary ReadDict",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = generic
		}
	}
	return table
}()

type builtInGeneric struct {
	name  string
	arity int
}

func (f *function) resolve(e *typeExpr) *core.Type {
	t := f.resolveObject(e)
	if k := f.classOf[t]; k != nil && k.decl.selfLinked && f.typeArgs[e.text] == nil {
		return f.orNull(t, e.span)
	}
	return t
}

// resolveObject is resolve for a place where there is no null, as after §NEW.
func (f *function) resolveObject(e *typeExpr) *core.Type {
	n := e.name
	if alias := f.module.aliases[n.text]; alias != "" {
		n.text = alias
	}
	_, bare, _ := cutLast(n.text)
	generic, isBuiltIn := builtInGenerics[bare]
	if t := f.typeArgs[n.text]; t != nil && e.args == nil {
		return t
	} else if t := scalarNamed(n.text); t != nil && e.args == nil && f.types[n.text] == nil {
		return t
	}
	if own := f.types[bare]; own != nil && len(own.typeParams()) == len(e.args) || !isBuiltIn {
		if declared, found := f.findType(n); found {
			return f.declaredType(declared, e)
		}
	}
	switch {
	case isBuiltIn:
		return f.builtInType(generic, bare, e)
	case bare == stringBuilder.Name:
		return stringBuilder
	case isExceptionName(bare):
		return exception
	case strings.Contains(n.text, ".") || isDotNet(bare) || f.module.imports && looksLikeType(bare) && !f.misspellsType(bare):
		return f.external(bare, f.resolveAll(e.args))
	}
	return f.fail(withHint(problemf(source.CodeUndefined, e.span, "there is no type `%s`", e.text),
		suggest(f.unit, e.text, f.types, slices.AppendSeq(slices.Collect(maps.Keys(scalarTypes)), maps.Keys(builtInGenerics))...))).TypeOf()
}

func (f *function) builtInType(generic builtInGeneric, bare string, e *typeExpr) *core.Type {
	args := f.resolveAll(e.args)
	switch bare {
	case "Action":
		args = append(args, core.Unit)
	case "Predicate":
		args = append(args, core.Bool)
	}
	if n := len(args); n == 0 || generic.arity > 0 && n != generic.arity {
		return f.failf(source.CodeArity, e.span, "`%s` takes %s, but has %d", e.text, plural(max(generic.arity, 1), "type"), n).TypeOf()
	}
	if generic.name == "Option" && f.kindOf(args[0]) == nullableName {
		return args[0]
	}
	return f.compose(generic.name, e.span, args...)
}

func (t *typeDecl) typeParams() []name {
	switch {
	case t.class != nil:
		return t.class.typeParams
	case t.delegate != nil:
		return t.delegate.typeParams
	}
	return nil
}

func (f *function) declaredType(t *typeDecl, e *typeExpr) *core.Type {
	args := f.resolveAll(e.args)
	switch {
	case t == nil || slices.Contains(args, invalid):
		return invalid
	case t.refinement != nil:
		return f.fail(withHint(refusal(e.span, "refinement types in a field or inside another type"), "use the base type, with an `invariant` or a quantifier")).TypeOf()
	case len(args) != len(t.typeParams()):
		return f.failf(source.CodeArity, e.span, "`%s` takes %s, but has %d", e.text, plural(len(t.typeParams()), "type"), len(args)).TypeOf()
	case t.enum != nil:
		return f.enumType(t.enum)
	case t.delegate != nil:
		return f.delegateType(t, args, e.span)
	case len(t.instances) > mostInstances || f.depthOver(args) > source.MaxNesting:
		return f.failf(source.CodeLimit, e.span, "`%s` is used at more than the limit of %d types, or they nest too deep", e.text, mostInstances).TypeOf()
	}
	if k := t.instance(args); f.usable(k) {
		return k.typ
	}
	return invalid
}

func (f *function) delegateType(t *typeDecl, args []*core.Type, at source.Span) *core.Type {
	if t.resolving {
		return f.fail(refusal(at, "delegates that mention themselves")).TypeOf()
	}
	g := newFunction(setting{unit: t.unit}, t.delegate, 0)
	g.Role, g.origin, g.typeArgs, t.resolving = core.RoleLocal, g, bind(nil, t.delegate.typeParams, args), true
	defer func() { t.resolving = false }()
	if !g.sign() {
		return f.dependOn(g.unit, g.Name, g.Broken).TypeOf()
	}
	var types []*core.Type
	for _, p := range g.params {
		types = append(types, p.Type)
	}
	return f.compose(funcName, at, append(types, g.returns)...)
}
