package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Limits on the copies made of generic functions.
const (
	maxInstances     = 20_000
	maxInstanceBytes = 4 * source.MaxBytes // of their source, in all
)

type instanceKey struct {
	fn   *function
	args *typeList
}

// An instance is a function at given type arguments, waiting for its body.
type instance struct {
	fn   *function
	args []*typ
	core *core.Func
}

func newFunc(d *funcDecl, role core.Role, result *core.Type) *core.Func {
	f := core.NewFunc(label(d), role, result)
	f.NameSpan, f.Span, f.HasContract, f.Ghost = d.name.at, d.at, d.hasContract, d.ghost
	f.Generic = role == core.RoleDeclared && (len(d.typeParams) > 0 || d.owner != nil && len(d.owner.typeParams) > 0)
	return f
}

func brokenFunc(d *funcDecl, reason string) *core.Func {
	f := newFunc(d, core.RoleDeclared, core.Unit)
	f.Broken = reason
	return f
}

// shell is fn at the given type arguments, with its parameters but no body.
func (c *compiler) shell(fn *function, args []*typ, role core.Role) *core.Func {
	if fn.module.std != nil {
		role = core.RoleLibrary
	}
	params, result := c.specialise(&fn.signature, bindings{fn.typeParams, args})
	f := newFunc(fn.decl, role, c.coreOf(result))
	for _, p := range params {
		f.NewParam(p.name, c.coreOf(p.typ)).InOut = p.mode == "mut" && p.typ.hasParts()
	}
	f.Broken = fn.broken
	return f
}

// checkGeneric finds the errors of a generic function, whatever its type arguments.
func (c *compiler) checkGeneric(fn *function) {
	if fn.broken == "" && len(fn.typeParams) > 0 {
		fn.module.workAt(fn.decl.name.at)
		fn.broken = c.lowerFunction(instance{fn, fn.typeParams, c.shell(fn, fn.typeParams, core.RoleInstance)}, true)
	}
}

func (c *compiler) declareFunc(fn *function) {
	if fn.unusable != "" {
		fn.core = brokenFunc(fn.decl, fn.broken)
		return
	}
	fn.module.workAt(fn.decl.name.at)
	args := make([]*typ, len(fn.typeParams))
	for i, param := range fn.typeParams {
		args[i] = c.representative(param, fn.decl.hasContract)
	}
	fn.core = c.instantiate(fn, args, core.RoleDeclared)
}

// representative is the type at which a type parameter is verified. That is the
// parameter itself, of which nothing is known, unless an interface of the file
// bounds it: its methods need real code to run, so it becomes a type that stands
// for every struct that meets the bounds. With no contract nothing is claimed,
// and any one of them will do.
func (c *compiler) representative(param *typ, hasContract bool) *typ {
	i := slices.IndexFunc(param.bounds, func(bound *namedType) bool { return bound.admits == nil })
	if i < 0 || param.bounds[i].broken != "" {
		return param
	}
	iface := param.bounds[i]
	meetsAll := func(t *typ) bool {
		return !slices.ContainsFunc(param.bounds, func(bound *namedType) bool { return !satisfies(t, bound) })
	}
	candidates := slices.DeleteFunc(slices.Clone(iface.implementers), func(t *typ) bool { return !meetsAll(t) })
	switch {
	case len(candidates) == 0:
	case !hasContract:
		return candidates[0]
	case iface.hasGenericImplementer:
	case len(candidates) == 1:
		return candidates[0]
	case iface.needsSelf == "" && meetsAll(c.apply(iface)):
		return c.apply(iface)
	}
	return param
}

// instantiate is fn at the given type arguments. Its body is lowered later.
func (c *compiler) instantiate(fn *function, args []*typ, role core.Role) *core.Func {
	key := instanceKey{fn, c.listOf(args)}
	if f := c.instances[key]; f != nil {
		return f
	}
	if role == core.RoleInstance {
		c.spent.instances++
		c.spent.instanceBytes += fn.decl.at.End - fn.decl.at.Start
	}
	if c.spent.instances > maxInstances {
		passLimit("generic functions need more than the limit of %d instances", maxInstances)
	}
	if c.spent.instanceBytes > maxInstanceBytes {
		passLimit("the instances of generic functions come to more than the limit of %d bytes", maxInstanceBytes)
	}
	f := c.shell(fn, args, role)
	c.instances[key] = f
	if f.Broken == "" {
		c.queue = append(c.queue, instance{fn, slices.Clone(args), f})
	}
	return f
}

// lowerQueued lowers the waiting instances, and those that they ask for.
func (c *compiler) lowerQueued() {
	for len(c.queue) > 0 {
		for ; len(c.queue) > 0; c.queue = c.queue[1:] {
			next := c.queue[0]
			next.core.Broken = c.lowerFunction(next, false)
		}
		for _, d := range c.dispatchers {
			c.findTargets(d)
		}
	}
	for _, d := range c.dispatchers {
		c.findTargets(d)
		d.lower()
	}
}

// A dispatcher calls the method of whichever struct an interface's value holds.
// It is lowered last, when every such struct is known.
type dispatcher struct {
	method  *function
	core    *core.Func
	targets []*core.Func // one for each implementer
}

func (c *compiler) dispatcherOf(method *function, call source.Span) *core.Func {
	if method.dispatcher == nil {
		f := c.shell(method, []*typ{c.apply(method.owner)}, core.RoleLocal)
		if f.Span = f.NameSpan; method.module.builtin {
			f.Span, f.NameSpan = call, call
		}
		method.dispatcher = &dispatcher{method: method, core: f}
		c.dispatchers = append(c.dispatchers, method.dispatcher)
	}
	return method.dispatcher.core
}

func (c *compiler) findTargets(d *dispatcher) {
	for _, t := range d.method.owner.implementers[len(d.targets):] {
		var target *core.Func
		if method := t.decl.methods[d.method.decl.name.text]; method.unusable == "" {
			target = c.instantiate(method, t.args, core.RoleInstance)
		} else {
			d.core.Broken = d.method.module.dependsOn(method.module, method.name, method.unusable)
		}
		d.targets = append(d.targets, target)
	}
}

func (d *dispatcher) lower() {
	f, b := d.core, core.NewBuilder(d.core)
	if len(d.targets) == 0 {
		f.Broken = "no struct in this program implements `" + d.method.owner.name + "`"
	}
	if f.Broken != "" {
		return
	}
	self, last := f.Params[0], len(d.targets)-1
	forward := func(variant int) {
		receiver := b.Payload(self, variant, 0)
		args := []core.Operand{receiver}
		for _, p := range f.Params[1:] {
			args = append(args, p)
		}
		result := b.Call(d.targets[variant], f.Span, args...)
		if self.InOut {
			b.Move(self, b.OpN(core.OpMakeVariant, variant, self.Type, nowhere, receiver), nowhere)
		}
		b.Return(result, nowhere)
	}
	b.Body(func() {
		for variant := range last {
			b.If(b.Is(self, variant), nowhere, func() { forward(variant) }, nil)
		}
		forward(last)
	})
}
