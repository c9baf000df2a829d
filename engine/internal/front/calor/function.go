package calor

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A function is a declaration being checked and lowered.
type function struct {
	*compiler
	*core.Func
	decl     *funcDecl
	callable bool // whether its signature is known
	b        *core.Builder
	scopes   check.Scopes[*local]
	loop     *loop
	contract core.SiteKind // the kind of clause being lowered, if any
	pure     int           // how many clauses and quantifiers are open
	guard    stack.Guard
	missing  map[string]bool       // the names reported as undefined
	widened  map[core.Operand]bool // the results that are f64 only because a literal is
	effects
}

type local struct {
	*core.Var
	mutable  bool // whether §B{~name} assigns to it
	assigned bool
}

// nowhere is the span of code that the reader didn't write.
var nowhere source.Span

// breakFor marks f as broken, keeping the first reason.
func (f *function) breakFor(reason string) {
	if f.Broken == "" {
		f.Broken = reason
	}
}

// fail reports an error in f, and returns the operand that stands for one.
func (f *function) fail(problem *source.Diagnostic) core.Operand {
	report(f.diags, problem)
	if f.Broken == "" {
		f.Broken = f.reason(problem)
	}
	return poison
}

func (f *function) failf(code source.Code, at source.Span, format string, args ...any) core.Operand {
	return f.fail(problemf(code, at, format, args...))
}

// dependOn breaks f for using a declaration whose error is already reported.
func (f *function) dependOn(name, reason string) core.Operand {
	f.breakFor(fmt.Sprintf("depends on `%s`: %s", name, reason))
	return poison
}

func (f *function) declareSignature() {
	if f.decl.result != nil {
		f.Result.Type = f.resolve(f.decl.result)
	}
	for _, p := range f.decl.params {
		if f.scopes.InInnermost(p.name.text) {
			f.failf(source.CodeDuplicate, p.name.span, "there is already a parameter `%s`", p.name.text)
		}
		f.scopes.Declare(p.name.text, &local{Var: f.NewParam(p.name.text, f.resolveValue(p.typ)), mutable: true})
	}
}

// declare adds a variable to the innermost scope.
func (f *function) declare(name string, t *core.Type) *local {
	l := &local{Var: f.NewVar(name, t)}
	f.scopes.Declare(name, l)
	return l
}

func (f *function) lower() {
	f.checkEffectCodes()
	for _, c := range f.decl.requires {
		f.Requires = append(f.Requires, f.clause(c, core.SiteRequires))
	}
	for _, c := range f.decl.ensures {
		f.Ensures = append(f.Ensures, f.clause(c, core.SiteEnsures))
	}
	f.b.Body(func() { f.block(f.decl.body) })
	switch result := f.Result.Type; {
	case result == core.Unit || result == invalid:
	case len(f.decl.body) == 0:
		f.fail(withHint(problemf(source.CodeMissingBody, f.NameSpan, "`%s` has no body", f.Name), "add statements under it, ending with `§R`"))
	case check.FallsOff(f.Body.Body):
		f.fail(withHint(problemf(source.CodeMissingReturn, f.NameSpan, "`%s` can reach its end without returning %s", f.Name, typeName(result)), "end every path with `§R`"))
	}
}

func (f *function) clause(c clause, kind core.SiteKind) *core.Clause {
	f.scopes.Push()
	defer f.scopes.Pop()
	if subject, refined := f.scopes.Lookup(c.subject); refined {
		f.scopes.Declare("#", subject)
	}
	if kind == core.SiteEnsures && f.Result.Type != core.Unit {
		f.scopes.Declare("result", &local{Var: f.Result})
	}
	f.contract = kind
	condition := f.b.Expr(func() core.Operand { return f.pureCondition(c.condition) })
	f.contract = ""
	return &core.Clause{Expr: condition, Site: c.site(kind)}
}

func (c *clause) site(kind core.SiteKind) *core.Site {
	return &core.Site{Kind: kind, Span: c.condition.at(), Keyword: c.keyword, Message: c.message}
}

func (f *function) pureCondition(e expr) core.Operand {
	f.pure++
	defer func() { f.pure-- }()
	return f.condition(e)
}

// variable lowers a name: a local, an enum's member or a type's limit, with any properties after it.
func (f *function) variable(n *name) core.Operand {
	if l, found := f.scopes.Lookup(n.text); found {
		return l.Var
	}
	path := strings.Split(n.text, ".")
	if len(path) > 2 && path[0] == f.module.name && f.enums[path[1]] != nil {
		path = path[1:]
	}
	var x core.Operand
	if l, found := f.scopes.Lookup(path[0]); found {
		x, path = l.Var, path[1:]
	} else if len(path) > 1 {
		x, path = f.static(path[0], path[1], n.span), path[2:]
	} else {
		return f.undefined(n.text, n.span)
	}
	for _, property := range path {
		x = f.property(x, property, n.span)
	}
	return x
}

func (f *function) static(owner, member string, at source.Span) core.Operand {
	if e := f.enums[owner]; e != nil {
		return f.member(e, member, at)
	}
	if t := scalarTypes[owner]; t != nil && t.Kind == core.KindInt && member == "MinValue" {
		return core.IntConst(t, t.Min())
	} else if t != nil && t.Kind == core.KindInt && member == "MaxValue" {
		return core.IntConst(t, int64(t.Max()))
	}
	if problem := f.module.refused[owner]; problem != nil {
		return f.dependOn(owner, f.reason(problem))
	}
	if looksLikeType(owner) && suggest(f.compiler, owner, f.enums) == "" {
		return f.fail(refusal(at, ".NET members (`"+owner+"."+member+"`)"))
	}
	return f.undefined(owner, at)
}

// undefined reports a name the first time that f uses it.
func (f *function) undefined(name string, at source.Span) core.Operand {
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
	case name == "null":
		return f.fail(withHint(refusal(at, "`null` values"), "a string or an array may be compared with `null`; an empty Option is `§NN`"))
	case f.functions[name] != nil:
		return f.fail(withHint(refusal(at, "functions as values"), "to call it, write `§C{"+name+"} §A argument §/C`"))
	}
	names := append(f.scopes.Names(), "true", "false")
	hint := suggest(f.compiler, name, f.enums, names...)
	if hint == "" && f.contract != "" {
		hint = "a contract sees the parameters, and `§S` also `result`, but no local"
	}
	return f.fail(withHint(problemf(source.CodeUndefined, at, "`%s` is not defined", name), hint))
}

var variantTests = map[string]string{"IsNone": "NN", "IsSome": "SM", "IsOk": "OK", "IsErr": "ERR"}

func (f *function) property(x core.Operand, property string, at source.Span) core.Operand {
	t := x.TypeOf()
	switch variant, isTest := variantOf(t, variantTests[property]); {
	case t == invalid:
		return poison
	case isTest:
		return f.b.Is(x, variant)
	case property == "Length" && (t == str || t.Kind == core.KindArray):
		return f.length(x, at)
	}
	return f.fail(withHint(problemf(source.CodeUndefined, at, "%s has no property `%s`", typeName(t), property),
		suggest(f.compiler, property, variantTests, "Length")))
}
