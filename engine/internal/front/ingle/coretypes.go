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
		if t.decl.module.builtin {
			for _, root := range c.project.Roots {
				c.project.ShareWithRoots(root)
			}
		}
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
func literalName(t *typ) string { return t.spell(runsAs) }

func runsAs(t *typ) string {
	if t.kind == kindParam {
		return tInt.name
	}
	return t.ownName()
}

// noteSpellings tells each of m's functions how the imported types among its parameters are written there.
func (m *module) noteSpellings() {
	aliases := map[*module]string{}
	for _, d := range slices.Backward(m.syntax.imports) {
		aliases[m.imports[d.alias.text]] = d.alias.text
	}
	delete(aliases, m)
	qualified := func(t *typ) string {
		if t.decl != nil && aliases[t.decl.module] != "" {
			return aliases[t.decl.module] + "." + t.decl.name
		}
		return runsAs(t)
	}
	known := map[*typ][]core.Spelling{}
	spellingsIn := func(whole *typ) (spellings []core.Spelling) {
		for _, t := range m.typesIn(whole) {
			laid, name := m.coreOf(t), t.spell(qualified)
			if t.kind == kindEnum {
				name = aliases[t.decl.module]
			}
			if laid.Abstract != nil {
				laid = laid.Abstract.Parts
			}
			if laid.Name != "" && name != "" && name != laid.Name && t.decl != nil {
				spellings = append(spellings, core.Spelling{Type: laid, Name: name})
			}
		}
		return spellings
	}
	for _, fn := range m.declared {
		for i := 0; i < len(fn.params) && len(aliases) > 0 && fn.core.Broken == ""; i++ {
			t := fn.params[i].typ
			if _, found := known[t]; !found {
				known[t] = spellingsIn(t)
			}
			fn.core.Spellings = append(fn.core.Spellings, known[t]...)
		}
	}
}

// typesIn lists t and the types of all that a value of it can hold.
func (c *compiler) typesIn(t *typ) []*typ {
	all, seen := []*typ{t}, map[*typ]bool{t: true}
	for i := 0; i < len(all); i++ {
		parts := slices.Clone(all[i].args)
		if decl := all[i].decl; decl != nil {
			fields := slices.Clone(decl.fields)
			for _, v := range decl.variants {
				fields = append(fields, v.fields...)
			}
			for _, f := range fields {
				parts = append(parts, c.substitute(f.typ, bindingsOf(all[i])))
			}
			parts = append(parts, decl.implementers...)
		}
		for _, part := range parts {
			if !seen[part] {
				seen[part], all = true, append(all, part)
			}
		}
	}
	return all
}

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
