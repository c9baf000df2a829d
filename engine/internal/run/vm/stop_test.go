package vm

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (w writer) call(f *core.Func, args ...core.Operand) *core.Call {
	s := &core.Call{Dst: w.Temp(f.Result.Type), Func: f, Args: args, Span: source.Span{Start: 5, End: 9}}
	w.Emit(s)
	return s
}

func TestAStopIsSeenFromTheFunctionCalled(t *testing.T) {
	var calleeRequires, calleeEnsures, ownRequires, ownEnsures, ownDivision *core.Site
	var inBody, inRequires *core.Call
	// callee(x) requires x != 1, ensures result != 4, and is 2 * x.
	callee := define(core.I64, takes(core.I64), func(w writer, p []*core.Var) {
		calleeRequires = w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpNe, p[0], n(1)) })
		w.set(p[0], w.do(core.OpMul, p[0], n(2)))
		w.Return(p[0], here)
		calleeEnsures = w.clause(core.SiteEnsures, func() core.Operand { return w.test(core.OpNe, w.Func.Result, n(4)) })
	})
	// f(x, y) requires callee(y) / y > 0 and y != 9, ensures result != 6, and is callee(x).
	f := define(core.I64, takes(core.I64, core.I64), func(w writer, p []*core.Var) {
		w.clause(core.SiteRequires, func() core.Operand {
			inRequires = w.call(callee, p[1])
			return w.test(core.OpLt, n(0), w.do(core.OpDiv, inRequires.Dst, p[1]))
		})
		ownDivision = w.Func.Requires[0].Code[1].(*core.Assign).Site
		ownRequires = w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpNe, p[1], n(9)) })
		inBody = w.call(callee, p[0])
		w.Return(inBody.Dst, here)
		ownEnsures = w.clause(core.SiteEnsures, func() core.Operand { return w.test(core.OpNe, w.Func.Result, n(6)) })
	})
	m := load(t, f)
	for _, c := range []struct {
		x, y    int64
		end     End
		place   core.Place
		site    *core.Site
		details string // the innermost arguments, the count of frames, and the two results
	}{
		{5, 9, Invalid, core.Place{Site: ownRequires}, ownRequires, "[5 9] 1 - -"},
		{5, 1 << 62, Invalid, core.Place{Call: inRequires}, nil, "[4611686018427387904] 2 - -"},
		{5, 0, Failed, core.Place{Site: ownDivision}, ownDivision, "[5 0] 1 - -"},
		{5, 1, Failed, core.Place{Call: inRequires, Site: calleeRequires}, calleeRequires, "[1] 2 - -"},
		{1, 5, Failed, core.Place{Call: inBody, Site: calleeRequires}, calleeRequires, "[1] 2 - -"},
		{2, 5, Failed, core.Place{Call: inBody}, calleeEnsures, "[2] 2 4 -"},
		{3, 5, Failed, core.Place{Site: ownEnsures}, ownEnsures, "[3 5] 1 6 6"},
		{1 << 62, 5, Overflowed, core.Place{Call: inBody}, nil, "[4611686018427387904] 2 - -"},
	} {
		out := m.Call(f, numbers(c.x, c.y), Options{})
		if out.End != c.end || out.Stop.Place != c.place || out.Stop.Site != c.site || details(out.Stop) != c.details {
			t.Errorf("f(%d, %d) %v: %s, %+v", c.x, c.y, out.End, details(out.Stop), out.Stop)
		}
	}
}

func details(stop *Stop) string {
	var args []int64
	for _, arg := range stop.Frames[0].Args {
		args = append(args, arg.N)
	}
	text := fmt.Sprint(args, len(stop.Frames))
	for _, result := range []*value.Value{stop.Result, stop.EntryResult} {
		if result == nil {
			text += " -"
		} else {
			text += fmt.Sprint(" ", result.N)
		}
	}
	return text
}

func TestARecursiveCallsRequiresIsAFailure(t *testing.T) {
	var requires *core.Site
	var call *core.Call
	f := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) {
		requires = w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpLt, n(0), p[0]) })
		call = w.call(w.Func, w.do(core.OpSub, p[0], n(1)))
	})
	m := load(t, f)
	for x, want := range map[int64]core.Place{1: {Call: call, Site: requires}, 2: {Call: call}} {
		if out := m.Call(f, numbers(x), Options{}); out.End != Failed || out.Stop.Place != want {
			t.Errorf("f(%d) %v at %+v", x, out.End, out.Stop.Place)
		}
	}
}

func TestLibraryCodeStopsAtItsCall(t *testing.T) {
	library := define(core.Unit, nil, func(w writer, _ []*core.Var) { w.Emit(&core.Overflow{Cond: core.True}) })
	library.Role = core.RoleLibrary
	var call *core.Call
	out := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) { call = w.call(library) })).RunMain(Options{})
	if out.End != Overflowed || out.Stop.Span != call.Span || len(out.Stop.Frames) != 1 || out.Stop.Place.Call != call {
		t.Errorf("%v: %+v", out.End, out.Stop)
	}
}

func TestOnlyTheFirstWrapOutsideRequiresIsNoted(t *testing.T) {
	first := source.Span{Start: 3, End: 4}
	f := define(core.I8, takes(core.I8), func(w writer, p []*core.Var) {
		w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpLt, w.do(core.OpWrapAdd, p[0], p[0]), p[0]) })
		w.Return(w.do(core.OpWrapMul, w.Op(core.OpWrapAdd, core.I8, first, p[0], p[0]), p[0]), here)
	})
	out := load(t, f).Call(f, numbers(100), Options{})
	if out.End != Returned || out.Value.N != 32 || out.Wrapped.Span != first {
		t.Errorf("%+v, wrapped at %+v", out, out.Wrapped)
	}
}

func TestRunMain(t *testing.T) {
	main := define(core.I64, nil, func(w writer, _ []*core.Var) { w.Return(n(7), here) })
	finish := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) { w.Effect(core.EffectExit, core.Unit, here, p[0]) })
	p := &core.Program{Main: main, Finish: finish}
	p.Link()
	if out := New(Compile(p)).RunMain(Options{}); out.End != Exited || out.ExitCode != 7 || out.Value.N != 7 {
		t.Errorf("%+v", out)
	}
	m := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) {
		w.clause(core.SiteRequires, func() core.Operand { return core.False })
	}))
	wantEnd(t, m.RunMain(Options{}), Failed, "")
}

func TestArgumentsAreNeverChanged(t *testing.T) {
	array := core.ArrayOf(core.I64)
	f := define(core.I64, takes(array, core.SeqOf(array), grid), func(w writer, p []*core.Var) {
		p[2].InOut = true
		w.set(p[0], n(9), index(n(0)))
		w.set(p[2], n(9), index(n(0)), index(n(0)))
		w.set(p[2], w.do(core.OpAppend, p[2], core.Const{Type: ints}))
		w.Return(w.item(w.item(p[1], n(0)), n(0)), here)
	})
	program := load(t, f).program
	one, other := value.Of(value.Int(1)), value.Of(value.Int(2))
	rows := value.Of(append(make([]value.Value, 0, 4), value.Of(value.Int(3)))...)
	var running sync.WaitGroup
	for want, second := range map[int64]value.Value{9: one, 2: other} {
		running.Go(func() {
			if out := New(program).Call(f, []value.Value{one, value.Of(second), rows}, Options{}); out.Value.N != want {
				t.Errorf("got %d, want %d: arrays must share as they did outside", out.Value.N, want)
			}
		})
	}
	running.Wait()
	if got := spelled(value.Of(one, other, value.Of(rows.Items()[:2]...))); got != "(0 (0 (1)) (0 (2)) (0 (0 (3)) (0)))" {
		t.Errorf("the arguments became %s", got)
	}
}

func TestStandInFunctions(t *testing.T) {
	f := define(core.I64, takes(core.FuncOf(takes(core.I64, core.I64), core.I64)), func(w writer, p []*core.Var) {
		w.Return(w.CallClosure(p[0], here, n(10), n(20)), here)
	})
	for want, standIn := range map[int64]value.Value{5: value.Variant(value.ConstantFunc, value.Int(5)), 10: value.Int(value.ConstantFunc - 1), 20: value.Int(value.ConstantFunc - 2)} {
		if out := load(t, f).Call(f, []value.Value{standIn}, Options{}); out.Value.N != want {
			t.Errorf("got %d, want %d", out.Value.N, want)
		}
	}
}

func TestEqualityIsStructuralAndDeep(t *testing.T) {
	chain := &core.Type{Kind: core.KindSum}
	chain.Variants = []core.Variant{{Fields: []core.Field{{Type: core.F64}}}, {Fields: []core.Field{{Type: chain}, {Type: core.Text}}}}
	deep := func(end int64) value.Value {
		v := value.Variant(0, value.Int(end))
		for range 100_000 {
			v = value.Variant(1, v, value.String("x"))
		}
		return v
	}
	f := define(core.Bool, takes(chain, chain), func(w writer, p []*core.Var) { w.Return(w.test(core.OpEq, p[0], p[1]), here) })
	zero, negativeZero, nan := deep(0), deep(-1<<63), deep(quietNaN)
	for i, args := range [][]value.Value{{zero, negativeZero}, {zero, nan}, {nan, nan}} {
		if out := load(t, f).Call(f, args, Options{}); out.End != Returned || out.Value.Bool() != (i == 0) {
			t.Errorf("pair %d: %v %v", i, out.End, out.Value.Bool())
		}
	}
}

func TestBrokenPromisesPanic(t *testing.T) {
	empty := core.Const{Type: ints}
	for want, body := range map[string]func(w writer){
		"false fact":      func(w writer) { w.Fact(func() core.Operand { return core.False }) },
		"no site":         func(w writer) { w.Index(empty, n(0), "", source.Span{}) },
		"slice":           func(w writer) { w.do(core.OpSlice, empty, n(0), n(1)) },
		"shift":           func(w writer) { w.do(core.OpShiftLeft, n(1), n(64)) },
		"another variant": func(w writer) { w.Payload(core.Const{Type: maybeInts}, core.Some, 0) },
	} {
		m := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) { body(w) }))
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("want a panic about %s, got %s", want, got)
				}
			}()
			m.RunMain(Options{CheckFacts: true})
		}()
		if want == "false fact" {
			wantEnd(t, m.RunMain(Options{}), Returned, "")
		}
	}
}
