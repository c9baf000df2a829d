package ingle

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A value of a type parameter runs as an int, but a proof must hold for every
// type that meets the bounds, the file's structs among them, whose methods may
// fail, loop or have effects. So a method of Hash, Eq or Show first asks whether
// the value is one of those structs, and if so calls that struct's method. A run
// always hears no. The prover knows nothing of the answer or of the struct's
// fields, so it has to cover every one.

// identityPrim is the int that a value of a type parameter runs as.
var identityPrim = prim("which type's method is called", func(x value.Value) value.Value { return x })

// abstractCall calls a method of a bound on a value whose type is not known.
// Only the built-in interfaces have code to run for it.
func (f *body) abstractCall(method *function, param *typ, u use) core.Operand {
	if !method.module.builtin {
		f.breakWith(fmt.Sprintf("no one type in this file can stand for every `%s: %s` (line %d); each use is checked with its caller",
			param, method.owner.name, f.file.Line(u.at.Start)))
		return f.b.Temp(u.result)
	}
	standIn := f.standIn(method, u.result)
	if standIn == nil {
		return f.b.Apply(abstractPrims[method.decl.name.text], u.result, u.at, u.args...)
	}
	ints := make([]core.Operand, len(u.args))
	for i, arg := range u.args {
		ints[i] = f.b.Apply(identityPrim, core.I64, nowhere, arg)
	}
	return f.b.Call(standIn, u.at, ints...)
}

type standInKey struct {
	user   *module
	method *function
}

// standIn is a built-in interface's method as any type may have it, or nil if
// no struct in the file or its imports has it.
func (m *module) standIn(method *function, result *core.Type) *core.Func {
	key := standInKey{m, method}
	if f, known := m.standIns[key]; known {
		return f
	}
	name, f := method.decl.name.text, core.NewFunc(method.name, core.RoleLocal, result)
	var targets []*core.Func
	var visible []*namedType
	for _, other := range m.reachable() {
		visible = append(visible, other.namedTypes...)
	}
	for _, t := range visible {
		if t.kind != kindStruct || !satisfies(t.self, method.owner) {
			continue
		}
		switch own := t.methods[name]; {
		case t.broken != "":
			f.Broken = m.dependsOn(t.module, t.name, t.broken)
		case own.unusable != "":
			f.Broken = m.dependsOn(t.module, own.name, own.unusable)
		default:
			targets = append(targets, m.instantiate(own, t.params, core.RoleInstance))
		}
	}
	if len(targets) == 0 && f.Broken == "" {
		f = nil
	} else {
		lowerStandIn(f, method, targets)
	}
	m.standIns[key] = f
	return f
}

func lowerStandIn(f *core.Func, method *function, targets []*core.Func) {
	var ints []core.Operand
	for range method.params {
		ints = append(ints, f.NewParam("", core.I64))
	}
	b := core.NewBuilder(f)
	b.Body(func() {
		for _, target := range targets {
			owner := target.Params[0].Type
			isOwner := prim("which type a value has", func(value.Value) value.Value { return value.Bool(false) })
			asOwner := prim("any `"+owner.Name+"`", func(value.Value) value.Value { return value.Value{} })
			b.If(b.Apply(isOwner, core.Bool, nowhere, ints[0]), nowhere, func() {
				args := make([]core.Operand, len(ints))
				for i, n := range ints {
					args[i] = b.Apply(asOwner, owner, nowhere, n)
				}
				b.Return(b.Call(target, target.NameSpan, args...), nowhere)
			}, nil)
		}
		b.Return(b.Apply(abstractPrims[method.decl.name.text], f.Result.Type, nowhere, ints...), nowhere)
	})
}
