package calor

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// mostInstances bounds the instances of one generic, which can otherwise call for more without end.
const mostInstances = 500

// opaqueTypes are what type parameters stand for while their own declaration is checked.
func (u *unit) opaqueTypes(params []name) (types []*core.Type) {
	for _, param := range params {
		types = append(types, &core.Type{Kind: core.KindOpaque, Name: param.text})
	}
	return types
}

// bind adds to the type arguments of an enclosing declaration.
func bind(outer map[string]*core.Type, params []name, args []*core.Type) map[string]*core.Type {
	if len(args) == 0 {
		return outer
	}
	bound := map[string]*core.Type{}
	maps.Copy(bound, outer)
	for i, param := range params {
		bound[param.text] = args[i]
	}
	return bound
}

// infer fills in the arguments for params by which a written type would be t.
func (tt *typeTable) infer(written *typeExpr, t *core.Type, params []name, args []*core.Type) {
	if i := slices.IndexFunc(params, func(p name) bool { return p.text == written.text }); i >= 0 {
		if args[i] == nil || widens(args[i], t) {
			args[i] = t
		}
		return
	}
	if tt.kindOf(t) == nullableName && written.text != "Option" {
		t = payloadOf(t, core.Some)
	}
	parts := tt.parts[t].args
	if k := tt.classOf[t]; k != nil {
		parts = k.args
	}
	for i, part := range written.args[:min(len(written.args), len(parts))] {
		tt.infer(part, parts[i], params, args)
	}
}

// instantiate is a generic callee at the types that a call gives or implies, or nil after an error.
func (f *function) instantiate(callee *function, c *call, args []expr) *function {
	params := callee.decl.typeParams
	types := f.resolveAll(c.types)
	if types == nil {
		types = make([]*core.Type, len(params))
		for i, arg := range args {
			if x := valueOf(arg); x != nil {
				f.infer(callee.decl.params[i].typ, x.TypeOf(), params, types)
			}
		}
	}
	switch missing := slices.Index(types, nil); {
	case len(types) != len(params):
		f.failf(source.CodeArity, c.span, "`%s` takes %s, but has %d", callee.Name, plural(len(params), "type"), len(types))
	case missing >= 0:
		f.fail(withHint(problemf(source.CodeType, c.span, "what `%s` stands for can't be inferred here", params[missing].text),
			"give it, as in `§C{"+c.target.text+"<i32>}`"))
	case !slices.Contains(types, invalid):
		return callee.varied(types, callee.variant, c.span)
	}
	return nil
}
