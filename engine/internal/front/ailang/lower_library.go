package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// faultKinds has the kind of site for each annotation of a library function's requires.
var faultKinds = map[string]core.SiteKind{"fault": core.SiteFault, "index": core.SiteIndex, "key": core.SiteFault}

func (f *frame) params() []core.Operand {
	params := make([]core.Operand, len(f.Func.Params))
	for i, param := range f.Func.Params {
		params[i] = param
	}
	return params
}

func (f *frame) setLibraryBody(d *valueDecl) {
	fn := f.Func
	f.Body(func() {
		if _, extern := d.body.(*unknownCall); !extern {
			f.Move(fn.Result, f.expr(d.body), source.Span{})
		} else if emit := native(d.module.tree.path, d.name.text); emit != nil {
			f.Move(fn.Result, emit(&use{frame: f, args: f.params(), result: fn.Result.Type}), source.Span{})
		} else {
			f.Move(fn.Result, f.Outside(core.EffectAny, fn.Name, fn.Result.Type, source.Span{}, f.params()...).Dst, source.Span{})
		}
		for _, c := range d.clauses {
			if c.kind == core.SiteEnsures && !f.effectful && (f.types.trustRows || !d.typ.effects.generic) {
				f.Fact(func() core.Operand { return f.expr(c.condition) })
			}
		}
	})
}

// setGuard makes the function tell whether its arguments meet the requires of d.
func (f *frame) setGuard(d *valueDecl) {
	f.Func.Result.Type = core.Bool
	f.Body(func() {
		var holds core.Operand = core.True
		for _, c := range d.clauses {
			if c.kind == core.SiteRequires {
				holds = f.AndThen(holds, func() core.Operand { return f.expr(c.condition) })
			}
		}
		f.Move(f.Func.Result, holds, source.Span{})
	})
}

// guardCall faults unless the reader's call meets the requires of the library function d.
func (f *frame) guardCall(e *nameExpr, d *valueDecl, args []core.Operand, at source.Span) {
	if d.fault.kind == "" || at.IsZero() {
		return
	}
	typeArgs := f.typeArgs(e, d.generics)
	if d.fault.kind == "key" && alwaysKey(typeArgs[0]) {
		return
	}
	site := &core.Site{Kind: faultKinds[d.fault.kind], Span: at, Code: d.name.text, Message: "`" + d.name.text + "` " + d.fault.message}
	if site.Kind == core.SiteIndex {
		site.Code = badIndex
	}
	f.Check(f.call(f.instance(d, typeArgs, variant{guard: true}), core.Bool, at, args), site)
}
