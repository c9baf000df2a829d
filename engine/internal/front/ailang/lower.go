package ailang

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A lowering turns a checked module into the core.
type lowering struct {
	*compilation
	library     *library.Library
	types       *typeTable
	instances   map[instanceKey]*core.Func
	pending     []instance
	comparables map[*core.Type]bool
	generic     int // how many instances of generic declarations there are
}

type instanceKey struct {
	decl     *valueDecl
	typeArgs string
}

// An instance is a declaration at one choice of types for its generics.
type instance struct {
	decl     *valueDecl
	typeArgs []*core.Type
	fn       *core.Func
}

func lower(m *module) *core.Program {
	l := &lowering{
		compilation: m.compilation, library: library.New(), types: newTypeTable(m.compilation),
		instances: map[instanceKey]*core.Func{}, comparables: map[*core.Type]bool{},
	}
	program := m.project.Program(notation)
	declared := map[*valueDecl]*core.Func{}
	for _, d := range m.tree.values {
		f := l.declared(d)
		if !d.isFunction() {
			continue
		}
		f.Role, declared[d] = core.RoleDeclared, f
		program.Funcs = append(program.Funcs, f)
		if d.name.text == "main" && len(d.signature.params) == 0 {
			program.Main = f
		}
	}
	for _, test := range m.tests {
		program.Tests = append(program.Tests, core.Test{Of: declared[test.testOf], Span: test.span, Run: l.declared(test)})
	}
	for i := 0; i < len(l.pending); i++ {
		next := l.pending[i]
		next.fn.Broken = l.attempt(func() { l.define(next) })
	}
	program.Finish = l.finish(program.Main)
	return program
}

// declared is the instance of d that stands for all its uses, with opaque types for its generics.
func (l *lowering) declared(d *valueDecl) *core.Func {
	var typeArgs []*core.Type
	if d.broken == "" {
		d.broken = l.attempt(func() { typeArgs = l.types.opaqueArgs(d.generics, d.name.span) })
	}
	f := l.instance(d, typeArgs)
	f.Generic = len(typeArgs) > 0
	return f
}

// instance is the function for d at the given types. It is an empty shell until its turn comes.
func (l *lowering) instance(d *valueDecl, typeArgs []*core.Type) *core.Func {
	key := instanceKey{decl: d}
	if d.broken == "" {
		key.typeArgs = l.types.key(typeArgs)
	}
	if f := l.instances[key]; f != nil {
		return f
	}
	f := core.NewFunc(d.name.text, core.RoleLocal, core.Unit)
	if d.isFunction() {
		f.Role = core.RoleInstance
	}
	f.Exported, f.NameSpan, f.Span = d.exported, d.name.span, d.span
	f.UnrollHint, f.HasContract, f.Broken = d.unrollHint, d.hasContract, d.broken
	l.instances[key] = f
	if d.broken == "" {
		l.pending = append(l.pending, instance{d, typeArgs, f})
	}
	return f
}

// countInstance bounds the copies made of generic code, which can multiply without end.
func (l *lowering) countInstance(at source.Span) {
	if l.generic++; l.generic <= maxInstances {
		return
	}
	message := fmt.Sprintf("generic functions are used at more than the limit of %d different types", maxInstances)
	if l.generic == maxInstances+1 {
		l.diags.Errorf(source.CodeLimit, at, "%s", message)
	}
	panic(abandon(l.reason(at, message)))
}

func (l *lowering) define(in instance) {
	d, fn := in.decl, in.fn
	if fn.Role == core.RoleInstance {
		l.countInstance(d.name.span)
	}
	f := l.newFrame(fn, nil, newTypeScope(nil, d.generics, in.typeArgs))
	if !d.isFunction() {
		f.setBody(d.body)
		return
	}
	f.addParams(d.signature)
	fn.Result.Type = f.typeOf(d.body.info())
	f.locals[d.result] = fn.Result
	f.addClauses(d.clauses)
	f.setBody(d.body)
}

func (f *frame) addClauses(clauses []clause) {
	fn := f.Func
	for _, c := range clauses {
		lowered := &core.Clause{
			Expr: f.Expr(func() core.Operand { return f.expr(c.condition) }),
			Site: &core.Site{Kind: c.kind, Span: c.span, Keyword: c.keyword},
		}
		if c.kind == core.SiteRequires {
			fn.Requires = append(fn.Requires, lowered)
		} else {
			fn.Ensures = append(fn.Ensures, lowered)
		}
	}
}

// finish makes the function that prints main's value, unless that is unit.
func (l *lowering) finish(main *core.Func) *core.Func {
	if main == nil || main.Broken != "" || main.Result.Type.Kind == core.KindUnit {
		return nil
	}
	fn := core.NewFunc("show", core.RoleLibrary, core.Unit)
	result := fn.NewParam("value", main.Result.Type)
	b := core.NewBuilder(fn)
	b.Body(func() { printLine(b, core.EffectPrint, l.library.Show(b, style, result, source.Span{}), source.Span{}) })
	return fn
}
