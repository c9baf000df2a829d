package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A resource's `drop` runs when its owner goes out of scope, the latest first,
// unless it has been moved out by then. A value that no variable takes is owned by its statement.

// An owner is a variable, or else a temporary, that holds a resource at some times.
type owner struct {
	typ   *typ
	local *local
	// state is, for a variable, whether it still owns its value, and for a temporary an Option of that value.
	state *core.Var
}

type ownership struct {
	owners      []*owner // in scope, in the order of their making
	temporaries []*owner // of the whole body
}

// owning lowers a body that owns the given parameters.
func (f *body) owning(params []*local, lower func()) {
	code := f.b.Code(func() {
		for _, l := range params {
			f.own(l)
		}
		lower()
		f.dropSince(0)
	})
	for _, o := range f.temporaries {
		f.disown(o)
	}
	f.emitAll(code)
}

// tracks reports whether a value of type t has to be dropped here.
func (f *body) tracks(t *typ) bool {
	return !f.spec && f.clause == "" && !f.dry && !f.builtin && f.holdsResource(t)
}

// holdsResource reports whether t is a resource, or a struct or enum with one inside. Ingle allows none in an array.
func (c *compiler) holdsResource(t *typ) bool {
	if _, known := c.resources[t]; !known && c.hasResource && t.is(kindStruct, kindEnum) && !t.decl.table {
		c.resources[t] = slices.ContainsFunc(c.typesIn(t), func(part *typ) bool { return part.decl != nil && part.decl.syntax.resource })
	}
	return c.resources[t]
}

func (f *body) own(l *local) {
	if f.tracks(l.typ) {
		l.owner = &owner{l.typ, l, f.b.Copy(core.True)}
		f.owners = append(f.owners, l.owner)
	}
}

// fresh gives a new value to its statement to own.
func (f *body) fresh(v val) val {
	if f.tracks(v.typ) {
		o := &owner{typ: v.typ, state: f.b.Temp(core.OptionOf(v.op.TypeOf()))}
		f.update(o.state, core.OpMove, nowhere, f.b.OpN(core.OpMakeVariant, core.Some, o.state.Type, nowhere, v.op))
		f.owners, f.temporaries, v.temporary = append(f.owners, o), append(f.temporaries, o), o
	}
	return v
}

func (f *body) disown(o *owner) {
	if o.local != nil {
		f.b.Move(o.state, core.False, nowhere)
	} else {
		f.b.Move(o.state, library.None(o.state.Type), nowhere)
	}
}

// consume takes v from its owner, and reports whether it had one.
func (f *body) consume(v val) bool {
	o := v.temporary
	if v.place != nil && v.place.parent == nil {
		o = v.place.root.owner
	}
	if o == nil || !f.tracks(v.typ) {
		return false
	}
	f.disown(o)
	return true
}

// replace drops what a place holds, and then runs store.
func (f *body) replace(p *place, store func()) {
	switch o := p.root.owner; {
	case !f.tracks(p.typ):
		store()
	case p.parent != nil:
		f.drop(f.load(p), p.typ)
		store()
	case o == nil:
		store()
	default:
		f.dropOwned(o)
		store()
		f.b.Move(o.state, core.True, nowhere)
	}
}

// dropSince drops what all but the first n owners hold.
func (f *body) dropSince(n int) {
	if !f.spec && f.clause == "" {
		for _, o := range slices.Backward(f.owners[n:]) {
			f.dropOwned(o)
		}
	}
}

// dropTemporaries ends the life of those among the owners after the first n.
func (f *body) dropTemporaries(n int) {
	for i := len(f.owners) - 1; i >= n; i-- {
		if f.owners[i].local == nil {
			f.dropOwned(f.owners[i])
			f.owners = slices.Delete(f.owners, i, i+1)
		}
	}
}

func (f *body) dropOwned(o *owner) {
	if o.local != nil {
		f.b.If(o.state, nowhere, func() { f.drop(o.local.v, o.typ) }, nil)
		return
	}
	f.b.If(f.b.Is(o.state, core.Some), nowhere, func() {
		f.drop(f.b.Payload(o.state, core.Some, 0), o.typ)
		f.disown(o)
	}, nil)
}

// drop lets go of x at the end of the present block.
func (f *body) drop(x core.Operand, t *typ) {
	f.b.Call(f.dropper(t), source.Span{Start: max(f.within.End-1, 0), End: f.within.End}, x)
}

// dropper is the function that runs the `drop` of a t, and then those of its parts.
func (m *module) dropper(t *typ) *core.Func {
	if m.droppers[t] != nil {
		return m.droppers[t]
	}
	m.guard.Enter()
	defer m.guard.Leave()
	f, at := core.NewFunc(t.decl.name+".drop", core.RoleLocal, core.Unit), t.decl.syntax.name.at
	if m.droppers[t], f.Span, f.NameSpan = f, at, at; at.IsZero() {
		f.Role = core.RoleLibrary
	}
	self, b := f.NewParam("", m.coreOf(t)), core.NewBuilder(f)
	parts := func(fields []field, read func(i int) *core.Var) {
		for i, declared := range fields {
			if part := m.substitute(declared.typ, bindingsOf(t)); m.holdsResource(part) {
				b.Call(m.dropper(part), at, read(i))
			}
		}
	}
	b.Body(func() {
		if method := t.decl.methods["drop"]; t.decl.syntax.resource {
			if f.Broken = method.unusable; f.Broken == "" {
				b.Call(m.instantiate(method, t.args, core.RoleInstance), at, b.Copy(self))
			}
		}
		parts(t.decl.fields, func(i int) *core.Var { return b.Field(self, i, nowhere) })
		for _, v := range t.decl.variants {
			b.If(b.Is(self, v.index), nowhere, func() {
				parts(v.fields, func(i int) *core.Var { return b.Payload(self, v.index, i) })
			}, nil)
		}
	})
	return f
}
