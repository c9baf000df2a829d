package vm

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Shorthand for writing core programs in tests.

var (
	here = source.Span{Start: 1, End: 2}
	ints = core.SeqOf(core.I64)
	grid = core.SeqOf(ints)
	box  = &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: ints}, {Type: core.I64}, {Type: grid}}}
)

func n(i int64) core.Const { return core.IntConst(core.I64, i) }

func site(kind core.SiteKind) *core.Site { return &core.Site{Kind: kind, Span: here} }

type writer struct{ *core.Builder }

// define makes a function with parameters of the given types.
func define(result *core.Type, params []*core.Type, body func(w writer, params []*core.Var)) *core.Func {
	f := core.NewFunc("f", core.RoleDeclared, result)
	f.NameSpan = here
	for _, t := range params {
		f.NewParam("p", t)
	}
	w := writer{core.NewBuilder(f)}
	w.Body(func() { body(w, f.Params) })
	return f
}

func takes(types ...*core.Type) []*core.Type { return types }

// do computes an operation whose result has the type of its first operand.
func (w writer) do(op core.Op, args ...core.Operand) *core.Var {
	if op == core.OpDiv || op == core.OpRem {
		return w.Divide(op, args[0], args[1], "", here)
	}
	return w.Op(op, args[0].TypeOf(), here, args...)
}

func (w writer) test(op core.Op, x, y core.Operand) *core.Var { return w.Op(op, core.Bool, here, x, y) }

func (w writer) length(xs core.Operand) *core.Var { return w.Op(core.OpLen, core.I64, here, xs) }

func (w writer) item(xs, i core.Operand) *core.Var { return w.Index(xs, i, "", here) }

func (w writer) let(name string, x core.Operand) *core.Var {
	v := w.Func.NewVar(name, x.TypeOf())
	w.Move(v, x, here)
	return v
}

func (w writer) set(v *core.Var, x core.Operand, path ...core.Step) {
	if len(path) == 0 {
		w.Move(v, x, here)
	} else {
		w.Emit(&core.Store{Var: v, Path: path, Value: x, Span: here})
	}
}

func index(i core.Operand) core.Step { return core.Step{Index: i, Site: site(core.SiteIndex)} }

func field(i int) core.Step { return core.Step{Field: i} }

// times runs body with i from 0 up to count.
func (w writer) times(count core.Operand, body func(i *core.Var)) {
	i := w.let("i", n(0))
	w.Count(i, count, here, func(*core.Loop, *core.Block) { body(i) })
}

func (w writer) forever(body func()) { w.Loop(here, func(*core.Loop, *core.Block) { body() }) }

func (w writer) print(text string) {
	w.Effect(core.EffectPrint, core.Unit, here, core.StringConst(core.Text, text))
}

func (w writer) clause(kind core.SiteKind, condition func() core.Operand) *core.Site {
	clause := &core.Clause{Expr: w.Expr(condition), Site: site(kind)}
	if kind == core.SiteRequires {
		w.Func.Requires = append(w.Func.Requires, clause)
	} else {
		w.Func.Ensures = append(w.Func.Ensures, clause)
	}
	return clause.Site
}

// load links and validates a program whose first function is f.
func load(t testing.TB, f *core.Func) *Machine {
	t.Helper()
	p := &core.Program{Funcs: []*core.Func{f}}
	if len(f.Params) == 0 {
		p.Main = f
	}
	p.Link()
	if err := core.Validate(p); err != nil {
		t.Fatalf("%v\n%s", err, f.Dump())
	}
	return New(Compile(p))
}

func numbers(ns ...int64) (values []value.Value) {
	for _, i := range ns {
		values = append(values, value.Int(i))
	}
	return values
}

func wantEnd(t *testing.T, out Outcome, end End, message string) {
	t.Helper()
	if out.End != end || out.Stop != nil && out.Stop.Message != message {
		t.Fatalf("the run %v (%+v), want %v (%q)", out.End, out.Stop, end, message)
	}
}
