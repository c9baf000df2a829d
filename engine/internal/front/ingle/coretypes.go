package ingle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// coreOf is the core's form of t. Types can be recursive, and chains of them
// long, so each is made empty first and filled in from a list.
func (c *compiler) coreOf(t *typ) *core.Type {
	if t.core != nil {
		return t.core
	}
	var unfilled []*typ
	part := func(t *typ) *core.Type {
		if t.core == nil {
			t.core = &core.Type{}
			unfilled = append(unfilled, t)
		}
		return t.core
	}
	for part(t); len(unfilled) > 0; {
		next := unfilled[len(unfilled)-1]
		unfilled = unfilled[:len(unfilled)-1]
		*next.core = c.layOut(next, part)
	}
	return t.core
}

func (c *compiler) layOut(t *typ, part func(*typ) *core.Type) core.Type {
	fields := func(declared []field) (fields []core.Field) {
		for _, f := range declared {
			fields = append(fields, core.Field{Name: f.name, Type: part(c.substitute(f.typ, bindingsOf(t)))})
		}
		return fields
	}
	var laid core.Type
	switch t.kind {
	case kindArray, kindSlice:
		laid = *core.SeqOf(part(t.elem()))
	case kindChannel:
		laid = *core.ChannelOf(part(t.elem()))
	case kindFunc:
		laid = *core.FuncOf(nil, part(t.funcResult()))
		for _, param := range t.funcParams() {
			laid.Params = append(laid.Params, part(param))
		}
	case kindStruct:
		if t.decl.table {
			return tableLayout(t, part)
		}
		laid = core.Type{Kind: core.KindRecord, Name: literalName(t), Fields: fields(t.decl.fields)}
		if normalise := t.decl.normalise; normalise != nil {
			parts := laid
			laid.Abstract = &core.Abstract{Parts: &parts, Make: normalise, Split: normalise}
		}
	case kindEnum:
		laid = core.Type{Kind: core.KindSum, Name: t.decl.name}
		for _, v := range t.decl.variants {
			laid.Variants = append(laid.Variants, core.Variant{Name: v.name, Fields: fields(v.fields)})
		}
	case kindInterface:
		laid = core.Type{Kind: core.KindSum, Name: t.decl.name, Transparent: true}
		for _, implementer := range t.decl.implementers {
			laid.Variants = append(laid.Variants, implementerVariant(implementer, part(implementer)))
		}
	case kindNewtype:
		laid = *t.decl.base.core
		laid.Name, laid.Newtype, laid.Refinement = t.decl.name, true, t.decl.refinement
	default:
		laid = core.Type{Kind: core.KindOpaque, Name: t.name}
	}
	return laid
}

// literalName is how a literal of the struct t starts. A type parameter runs as an int.
func literalName(t *typ) string { return t.spell(func(*typ) string { return tInt.name }) }

func implementerVariant(t *typ, laid *core.Type) core.Variant {
	return core.Variant{Name: literalName(t), Fields: []core.Field{{Name: "value", Type: laid}}}
}

// variantFor is the variant that holds the struct t in a value of an interface.
// An instance of a generic struct gets one when it is first used so.
func (c *compiler) variantFor(iface, t *typ) int {
	sum := c.coreOf(iface)
	if i := slices.Index(iface.decl.implementers, t); i >= 0 {
		return i
	}
	iface.decl.implementers = append(iface.decl.implementers, t)
	sum.Variants = append(sum.Variants, implementerVariant(t, c.coreOf(t)))
	return len(sum.Variants) - 1
}

// maxStructSize bounds the fields of a struct, with those of the structs inside it.
const maxStructSize = 100_000

// A weight is the size and depth of a struct, with the structs inside it.
type weight struct {
	size, depth int
	flaw        *flaw
}

// A flaw keeps a struct from being laid out, and every struct that holds that one.
type flaw struct {
	code          source.Code
	message, hint string
	reason        string // once it has been reported
}

func (c *compiler) weigh(t *typ) weight {
	if t.kind != kindStruct || t.decl.table {
		return weight{size: 1}
	}
	if w, known := c.weights[t]; known {
		return w
	}
	c.guard.Enter()
	defer c.guard.Leave()
	name := "`" + t.decl.name + "`"
	c.weights[t] = weight{flaw: &flaw{code: source.CodeType, message: name + " holds itself, so a value of it would have no end", hint: "put the inner one in an `Option` or an array"}}
	w := weight{size: 1}
	for _, f := range t.decl.fields {
		inner := c.weigh(c.substitute(f.typ, bindingsOf(t)))
		w = weight{min(w.size+inner.size, maxStructSize+1), max(w.depth, inner.depth+1), cmp.Or(w.flaw, inner.flaw)}
	}
	switch {
	case w.flaw != nil:
	case w.depth > source.MaxNesting:
		w.flaw = &flaw{code: source.CodeLimit, message: fmt.Sprintf("%s nests structs deeper than the limit of %d levels", name, source.MaxNesting)}
	case w.size > maxStructSize:
		w.flaw = &flaw{code: source.CodeLimit, message: fmt.Sprintf("%s holds more than the limit of %d fields in all", name, maxStructSize)}
	}
	c.weights[t] = w
	return w
}

// checkSize refuses a struct that holds itself, or is too large to take apart.
func (x *context) checkSize(t *typ, at source.Span) {
	flaw := x.weigh(t).flaw
	if flaw == nil {
		return
	}
	if flaw.reason == "" {
		diagnostic := x.errorf(flaw.code, at, "%s", flaw.message)
		diagnostic.Hint, flaw.reason = flaw.hint, reasonOf(x.file, diagnostic)
	}
	x.breakWith(flaw.reason)
}
