package strength

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/tools/outcome"
)

// A comparison is a core program that holds two versions of a function, and
// asserts that they agree. A counterexample to it is an input that tells them apart.
type comparison struct {
	program           *core.Program
	original, changed *core.Func
	// views run one version each, and return a record of all that a contract could
	// see: the result, then the arguments that the call may write to.
	views     [2]*core.Func
	same      *core.Func // on two such records
	harness   *core.Func
	firstCall *core.Call // of the original's view, in harness
	agreement *core.Site
}

// compare links a function of the original with its changed version. The
// original's functions keep their numbers; those that changed reaches lose theirs.
func compare(p *core.Program, graph *flow.Graph, original, changed *core.Func) *comparison {
	c := &comparison{original: original, changed: changed, agreement: &core.Site{Kind: core.SiteAssert, Span: original.NameSpan}}
	writesArrays := graph.Has(original, flow.WritesArrays)
	c.views = [2]*core.Func{outcome.View(original, writesArrays), outcome.View(changed, writesArrays)}
	c.same = outcome.Sameness(c.views[0].Result.Type)

	// Sharing the original's parameters and requires lets the fuzzer read its domain.
	h := &core.Func{
		Name: original.Name, Role: core.RoleDeclared, NameSpan: original.NameSpan, Span: original.Span, HasContract: true,
		Params: original.Params, Vars: slices.Clone(original.Vars), Requires: original.Requires, Body: &core.Block{},
	}
	h.Result = h.NewVar("", core.Unit)
	b := core.NewBuilder(h)
	b.Body(func() {
		args := operands(h.Params)
		c.firstCall = &core.Call{Dst: b.Temp(c.views[0].Result.Type), Func: c.views[0], Args: args, Span: h.NameSpan}
		b.Emit(c.firstCall)
		b.Check(b.Call(c.same, h.NameSpan, c.firstCall.Dst, b.Call(c.views[1], h.NameSpan, args...)), c.agreement)
	})
	c.harness = h
	c.program = &core.Program{Files: p.Files, Roots: p.Roots, File: p.File, Notation: p.Notation, Funcs: append(slices.Clone(p.Funcs), h)}
	c.program.Link()
	return c
}

func operands(vars []*core.Var) []core.Operand {
	list := make([]core.Operand, len(vars))
	for i, v := range vars {
		list[i] = v
	}
	return list
}

func isWritable(param *core.Var) bool { return param.InOut || param.Type.Kind == core.KindArray }
