package calor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A function is a declaration being checked and lowered.
type function struct {
	*core.Func
	setting
	decl  *funcDecl
	diags *source.Diagnostics
	task  func(*function) // if set, this is no function but work that needs one's means to report
	variant
	origin   *function // what it is a variant of; nil if it is the declaration itself
	variants map[string]*function
	firstUse source.Span

	signed, queued bool
	callable       bool        // whether its signature is known
	params         []*local    // as declared, so without `this`
	self           *local      // nil in a static function
	promises       []*typeDecl // the refinements of its result
	returns        *core.Type  // as declared; in a lambda, nil until a return tells

	b              *core.Builder
	scopes         check.Scopes[*local]
	guard          stack.Guard
	missing        map[string]bool       // the names already reported
	views          map[core.Operand]bool // the keys and values of dictionaries
	lastUnknown    *core.Effect
	seenFiles      []seenFile
	refining       int // how many refinement types are being resolved
	comparedFields int
	openEnds       int // how many quantifiers are open whose range may end at the greatest I64
	flow
	specState
	effects
}

// A setting is where code stands, which decides what its names mean.
type setting struct {
	*unit
	class    *class
	typeArgs map[string]*core.Type
}

// A variant says how one lowering of a declaration differs from the plain one.
type variant struct {
	// catching makes the function give a Result, with its exceptions as errors: all
	// that it throws itself, and those of the faults in caught.
	catching bool
	caught   exceptionSet
	// initialises makes a constructor take the object, which is of a class that extends its own.
	initialises bool
}

// flow is what encloses the statement being lowered.
type flow struct {
	loop       *loop
	handler    *handler
	finalizers []*finalizer
	handling   *core.Var // the exception of the innermost §CA
	iterations []*iteration
}

type local struct {
	*core.Var
	at          source.Span // of its name
	mutable     bool        // whether §B{~name} assigns to it
	assigned    bool
	isParam     bool
	derive      func(dst *core.Var) // computes it from the counter of its quantifier
	refinements []*typeDecl
	isItem      bool // whether a quantifier takes it from a collection
	inOld       bool // whether it was declared inside `old`
}

// nowhere is the span of code that the reader didn't write.
var nowhere source.Span

// newFunction makes the function for a declaration, which is the nth of its name.
func newFunction(s setting, decl *funcDecl, n int) *function {
	f := &function{setting: s, decl: decl, diags: s.allDiags, Func: core.NewFunc(decl.name.text, core.RoleDeclared, core.Unit), returns: core.Unit}
	f.b, f.missing, f.views = core.NewBuilder(f.Func), map[string]bool{}, map[core.Operand]bool{}
	f.ID, f.NameSpan, f.Span, f.HasContract, f.Ghost, f.Exported = decl.id, decl.name.span, decl.span, decl.hasContract, decl.ghost, true
	f.Generic = len(decl.typeParams)+len(s.typeArgs) > 0
	if s.class != nil {
		f.Name = s.class.decl.name.text + "." + f.Name
		f.initialises = decl.kind == kindConstructor && s.class.decl.abstract
	}
	if decl.unwritten {
		f.Role = core.RoleLocal
	}
	if n > 0 {
		f.Name += fmt.Sprint("#", n+1)
	}
	if decl.problem != nil {
		f.Broken = f.reason(decl.problem)
	}
	return f
}

func newTask(u *unit, task func(*function)) *function {
	f := newFunction(setting{unit: u}, &funcDecl{}, 0)
	f.task = task
	return f
}

// asInstance makes f one more lowering of a declaration whose errors are reported elsewhere.
func (f *function) asInstance() {
	f.Role, f.Generic, f.diags = core.RoleInstance, false, &source.Diagnostics{}
}

// varied is f at the given type arguments, if any, and in another variant.
func (f *function) varied(typeArgs []*core.Type, v variant, at source.Span) *function {
	if typeArgs == nil && v == f.variant {
		return f
	}
	if f.origin != nil && typeArgs == nil {
		for _, param := range f.decl.typeParams {
			typeArgs = append(typeArgs, f.typeArgs[param.text])
		}
		return f.origin.varied(typeArgs, v, at)
	}
	key := fmt.Sprint(f.keyOf(typeArgs), v)
	if f.variants[key] == nil {
		g := newFunction(f.setting, f.decl, 0)
		g.asInstance()
		g.Name, g.ID, g.variant, g.origin, g.firstUse, g.typeArgs = f.Name, f.ID, v, f, at, bind(f.typeArgs, f.decl.typeParams, typeArgs)
		if f.variants == nil {
			f.variants = map[string]*function{}
		}
		if f.variants[key] = g; len(f.variants) > mostInstances {
			g.breakFor(fmt.Sprintf("it is used at more than the limit of %d types", mostInstances))
		}
	}
	return f.variants[key]
}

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

// dependOn breaks f for using a declaration of some file, whose error is already reported.
func (f *function) dependOn(home *unit, name, reason string) core.Operand {
	where := ""
	if home != f.unit {
		where = " in " + home.file.Path
	}
	f.breakFor(fmt.Sprintf("depends on `%s`%s: %s", name, where, reason))
	return poison
}

func (f *function) takesThis() bool {
	if f.decl.kind == kindConstructor {
		return f.initialises
	}
	return f.class != nil && !f.decl.static && !f.class.decl.static
}

// sign works out the signature, once, and reports whether f can be called.
func (f *function) sign() bool {
	if f.signed || f.decl.problem != nil {
		return f.callable
	}
	f.signed = true
	if f.origin == nil {
		f.typeArgs = bind(f.typeArgs, f.decl.typeParams, f.opaqueTypes(f.decl.typeParams))
	}
	if f.takesThis() || f.decl.kind == kindConstructor {
		f.usable(f.class)
	}
	if f.takesThis() {
		f.self = &local{Var: f.NewParam("this", f.class.typ), isParam: true}
	}
	for _, p := range f.decl.params {
		if f.scopes.InInnermost(p.name.text) {
			f.failf(source.CodeDuplicate, p.name.span, "there is already a parameter `%s`", p.name.text)
		}
		t, refinements := f.resolvePlace(p.typ, f.resolveValue)
		l := &local{Var: f.NewParam(p.name.text, t), refinements: refinements, at: p.name.span, mutable: true, isParam: true}
		l.InOut, f.params = p.byRef, append(f.params, l)
		f.introduce(l, source.SymbolParameter)
	}
	if f.returns = f.resultType(); f.catching {
		f.Result.Type = f.compose("Result", f.NameSpan, f.returns, exception)
	} else {
		f.Result.Type = f.returns
	}
	if f.Role == core.RoleDeclared && f.decl.kind != kindConstructor && f.decl.kind != kindSetter {
		f.names.Define(source.Symbol{Kind: f.symbolKind(), Name: f.NameSpan, Extent: f.Span, Detail: f.signature})
	}
	f.callable = f.Broken == ""
	return f.callable
}

func (f *function) resultType() *core.Type {
	written := f.decl.result
	switch {
	case f.decl.kind == kindConstructor && !f.initialises:
		return f.class.own
	case written == nil, f.decl.async && written.text == "Task" && written.args == nil:
		return core.Unit
	case f.decl.async && written.text == "Task":
		written = written.args[0]
	}
	t, refinements := f.resolvePlace(written, f.resolve)
	f.promises = refinements
	if f.decl.returnsNull {
		return f.orNull(t, written.span)
	}
	return t
}

func (f *function) symbolKind() source.SymbolKind {
	if f.class != nil {
		return source.SymbolMethod
	}
	return source.SymbolFunction
}

func (f *function) signature() string {
	params := make([]string, len(f.params))
	for i, p := range f.params {
		params[i] = spell(p.Type) + ":" + p.Name
	}
	return fmt.Sprintf("%s (%s) -> %s", f.Name, strings.Join(params, ", "), spell(f.returns))
}

// require makes f part of the program.
func (f *function) require() {
	if !f.queued {
		f.queued, f.queue = true, append(f.queue, f)
	}
}

// declare adds a variable to the innermost scope.
func (f *function) declare(n name, t *core.Type) *local {
	l := &local{Var: f.NewVar(n.text, t), at: n.span, inOld: f.old == insideOld}
	f.introduce(l, source.SymbolVariable)
	return l
}

func (f *function) introduce(l *local, kind source.SymbolKind) {
	f.scopes.Declare(l.Name, l)
	if f.names != nil && f.Role != core.RoleInstance {
		scope := source.Span{Start: l.at.Start, End: max(l.at.End, f.Span.End)}
		f.names.Define(source.Symbol{Kind: kind, Name: l.at, Scope: scope, Detail: func() string { return spell(l.Type) + ":" + l.Name }})
	}
}

func (f *function) lower() {
	if f.task != nil {
		f.task(f)
		return
	}
	if f.sign(); f.decl.problem != nil || f.origin != nil && !f.callable {
		return
	}
	f.checkEffectCodes()
	f.checkOverloads()
	f.readsGhosts = f.Ghost
	f.preconditions()
	f.b.Body(f.body)
	f.Body.Body = append(f.forgetFiles(), f.Body.Body...)
	f.postconditions()
}

func (f *function) body() {
	f.keepEntryObjects()
	if f.decl.kind == kindConstructor && !f.initialises {
		f.self = &local{Var: f.NewVar("this", f.class.own)}
		f.b.Move(f.self.Var, f.blank(f.class), nowhere)
	}
	if f.catching {
		f.returningExceptions(f.statements)
	} else {
		f.statements()
	}
}

func (f *function) statements() {
	constructs := f.decl.kind == kindConstructor
	code := f.b.Code(func() {
		if constructs {
			f.prepareObject()
		}
		f.block(f.decl.body)
	})
	f.emit(code)
	f.returns = cmp.Or(f.returns, core.Unit)
	switch {
	case f.returns == invalid || !check.FallsOff(code):
	case f.returns == core.Unit || constructs:
		if f.catching || constructs {
			f.returnNothing(nowhere)
		}
	case len(f.decl.body) == 0:
		f.fail(withHint(problemf(source.CodeMissingBody, f.NameSpan, "`%s` has no body", f.Name), "add statements under it, ending with `§R`"))
	default:
		f.fail(withHint(problemf(source.CodeMissingReturn, f.NameSpan, "`%s` can reach its end without returning %s", f.Name, typeName(f.returns)), "end every path with `§R`"))
	}
}

func (f *function) emit(code []core.Stmt) {
	for _, s := range code {
		f.b.Emit(s)
	}
}

const mostOverloads = 100

// overloads lists the functions that share f's name, f among them.
func (f *function) overloads() []*function {
	if f.class != nil {
		return f.class.methods[f.decl.name.text]
	}
	return f.functions[f.decl.name.text]
}

// checkOverloads breaks f and any earlier function that no call could tell from it.
func (f *function) checkOverloads() {
	all := f.overloads()
	place := slices.Index(all[:min(len(all), mostOverloads)], f)
	if f.Role != core.RoleDeclared || !f.callable {
		return
	} else if place < 0 {
		f.failf(source.CodeLimit, f.NameSpan, "`%s` is declared more than the limit of %d times", f.decl.name.text, mostOverloads)
		return
	}
	for _, first := range all[:place] {
		if first.sign() && f.takesAs(first) {
			f.fail(withHint(problemf(source.CodeDuplicate, f.NameSpan, "`%s` is declared twice with the same parameters", f.decl.name.text),
				fmt.Sprintf("the first is on line %d", f.file.Line(first.NameSpan.Start))))
			first.breakFor(f.Broken)
			return
		}
	}
}

// takesAs reports whether two signed functions have parameters of the same types.
func (f *function) takesAs(g *function) bool {
	return slices.EqualFunc(f.params, g.params, func(a, b *local) bool { return spell(a.Type) == spell(b.Type) && a.InOut == b.InOut })
}

// finish drops the code of a broken function, and says so of a variant whose declaration is sound.
func (f *function) finish(brokenAsWritten map[source.Span]bool) {
	if f.Broken == "" {
		return
	}
	f.Body, f.Requires, f.Ensures, f.Measure, f.EntryUses, f.ExitUses = &core.Block{}, nil, nil, nil, nil, nil
	if f.Role == core.RoleInstance && !brokenAsWritten[f.NameSpan] {
		f.allDiags.Warnf(source.CodeUnsupported, cmp.Or(f.firstUse, f.NameSpan), "a use of `%s` can't be checked: %s", f.Name, f.Broken)
	}
}
