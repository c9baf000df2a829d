package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An enum is a sum with one variant for each distinct value, as members with one value are equal.
type enum struct {
	name     string
	home     *unit
	typ      *core.Type
	variants map[string]int // of each member
	places   map[string]source.Span
	values   []int64 // of each variant
	family   []check.Case
	number   *core.Func // gives a variant's value; made on first use
	broken   string
}

func (u *unit) declareEnum(decl *enumDecl) *enum {
	e := &enum{
		name: decl.name.text, home: u, typ: &core.Type{Kind: core.KindSum, Name: decl.name.text},
		variants: map[string]int{}, places: map[string]source.Span{},
	}
	if decl.problem != nil {
		e.broken = u.reason(decl.problem)
	}
	byValue := map[int64]int{}
	for _, m := range decl.members {
		if _, taken := e.variants[m.name.text]; taken {
			problem := problemf(source.CodeDuplicate, m.name.span, "`%s` is declared twice", m.name.text)
			report(u.allDiags, problem)
			e.broken = u.reason(problem)
		}
		if _, taken := byValue[m.value]; !taken {
			byValue[m.value] = len(e.values)
			e.values, e.typ.Variants = append(e.values, m.value), append(e.typ.Variants, core.Variant{Name: m.name.text})
		}
		e.variants[m.name.text], e.places[m.name.text] = byValue[m.value], m.name.span
		u.names.Define(source.Symbol{Kind: source.SymbolVariant, Name: m.name.span, Extent: m.name.span})
	}
	e.family, u.enumOf[e.typ] = check.FamilyOf(e.typ, e.name+"."), e
	return e
}

func (e *enum) constant(variant int) core.Const {
	return core.Const{Type: e.typ, Value: value.Variant(variant)}
}

func (f *function) enumType(e *enum) *core.Type {
	if e.broken != "" {
		return f.dependOn(e.home, e.name, e.broken).TypeOf()
	}
	return e.typ
}

func (f *function) enumMember(e *enum, member name, at source.Span) core.Operand {
	if f.enumType(e) == invalid {
		return poison
	}
	if variant, found := e.variants[member.text]; found {
		f.names.Use(member.span, e.places[member.text])
		return e.constant(variant)
	}
	return f.fail(withHint(problemf(source.CodeUndefined, at, "`%s` has no member `%s`", e.name, member.text), suggest(f.unit, member.text, e.variants)))
}

// enumNumber is the I64 value of an enum's member.
func (f *function) enumNumber(x core.Operand, at source.Span) core.Operand {
	e := f.enumOf[x.TypeOf()]
	if e.number == nil {
		e.number = core.NewFunc("cast", core.RoleLibrary, core.I64)
		b, member, last := core.NewBuilder(e.number), e.number.NewParam("member", e.typ), len(e.values)-1
		b.Body(func() {
			for variant, n := range e.values[:last] {
				b.If(b.Is(member, variant), nowhere, func() { b.Return(core.IntConst(core.I64, n), nowhere) }, nil)
			}
			b.Return(core.IntConst(core.I64, e.values[last]), nowhere)
		})
	}
	return f.b.Call(e.number, at, x)
}
