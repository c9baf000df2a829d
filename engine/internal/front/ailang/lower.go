package ailang

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A lowering turns checked modules into the core.
type lowering struct {
	*compilation
	program     *core.Program
	library     *library.Library
	types       *typeTable
	instances   map[instanceKey]*core.Func
	pending     []instance
	comparables map[*core.Type]bool // for each type that `==` works on, whether it holds a map or a set
	cause       source.Span         // the reader's declaration that the present code is made for
	// hiddenEffects is set if a function with effects may have a type with none.
	hiddenEffects bool
	generic       int // how many instances of generic declarations the present file has needed
}

type instanceKey struct {
	decl     *valueDecl
	typeArgs string
	variant
}

// A variant tells apart the functions made from a declaration at the same types.
type variant struct {
	// effectful is set if its callbacks have effects, so that no Fact may call them.
	effectful bool
	// guard is set for the function that tests a library function's requires.
	guard bool
}

// An instance is a declaration at one choice of types for its generics.
type instance struct {
	decl     *valueDecl
	typeArgs []*core.Type
	variant
	fn    *core.Func
	cause source.Span
}

func lower(c *compilation) *core.Program {
	l := lowerModules(c, true)
	if l.hiddenEffects {
		l = lowerModules(c, false)
	}
	return l.program
}

func lowerModules(c *compilation, trustRows bool) *lowering {
	l := &lowering{
		compilation: c, library: library.New(), types: newTypeTable(c, trustRows), program: c.project.Program(notation),
		instances: map[instanceKey]*core.Func{}, comparables: map[*core.Type]bool{},
	}
	isRoot := map[*source.File]bool{}
	for _, root := range c.project.Roots {
		isRoot[root] = true
	}
	for _, m := range c.modules {
		l.module(m, isRoot[m.file])
	}
	l.program.Finish = l.finish(l.program.Main)
	return l
}

func (l *lowering) module(m *module, withTests bool) {
	l.refuel(len(m.file.Text))
	l.generic = 0
	declared := map[*valueDecl]*core.Func{}
	for _, d := range m.tree.values {
		f := l.declared(d)
		if !d.isFunction() {
			continue
		}
		f.Role, declared[d] = core.RoleDeclared, f
		l.program.Funcs = append(l.program.Funcs, f)
		if d.name.text == "main" && len(d.signature.params) == 0 && !d.ghost && m.file == l.program.File {
			l.program.Main = f
		}
	}
	for _, test := range m.tree.tests {
		if withTests {
			l.test(test, declared[test.testOf])
		}
	}
	for ; len(l.pending) > 0; l.pending = l.pending[1:] {
		next := l.pending[0]
		next.fn.Broken = l.attempt(func() { l.define(next) })
	}
}

// declared is the instance of d that stands for all its uses, with opaque types for its generics.
func (l *lowering) declared(d *valueDecl) *core.Func {
	var typeArgs []*core.Type
	if l.cause = d.name.span; d.broken == "" {
		d.broken = l.attempt(func() { typeArgs = l.types.opaqueArgs(d.generics, d.checker.exposed(), d.name.span) })
	}
	f := l.instance(d, typeArgs, variant{})
	f.Generic = len(typeArgs) > 0
	return f
}

// instance is the function for d at the given types. It is an empty shell until its turn comes.
func (l *lowering) instance(d *valueDecl, typeArgs []*core.Type, v variant) *core.Func {
	key := instanceKey{decl: d}
	if d.broken == "" {
		key.typeArgs, key.variant = l.types.key(typeArgs), v
	}
	if f := l.instances[key]; f != nil {
		return f
	}
	f := core.NewFunc(d.name.text, core.RoleLocal, core.Unit)
	f.Exported, f.Ghost, f.NameSpan, f.Span = d.exported, d.ghost, d.name.span, d.span
	f.UnrollHint, f.HasContract, f.Broken = d.unrollHint, d.hasContract, d.broken
	if d.module.isLibrary() {
		f.Role, f.Exported, f.HasContract = core.RoleLibrary, false, false
	} else if d.isFunction() && d.test == notTest {
		f.Role = core.RoleInstance
	}
	l.instances[key] = f
	if d.broken == "" {
		l.pending = append(l.pending, instance{d, typeArgs, v, f, l.cause})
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
	f.effectful, f.scope.effectful, l.cause = in.effectful, in.effectful, in.cause
	l.hiddenEffects = l.hiddenEffects || in.effectful && d.hidesEffects && !d.module.isLibrary()
	if !d.isFunction() {
		f.setBody(d.body)
		return
	}
	f.addParams(d.signature)
	fn.Result.Type = f.typeOf(d.body.info())
	f.locals[d.result] = fn.Result
	switch {
	case in.guard:
		f.setGuard(d)
	case d.module.isLibrary():
		f.setLibraryBody(d)
	case d.test == testBlock:
		f.setTestBody(d)
	default:
		f.addContract(d)
		f.setBody(d.body)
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
