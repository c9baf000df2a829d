package vm

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

var (
	array = core.ArrayOf(core.I64)
	brief = Options{Limits: CaseLimits}
)

func (w writer) assert(cond core.Operand) *core.Site {
	at := site(core.SiteAssert)
	w.Check(cond, at)
	return at
}

func (w writer) measure(parts ...*core.Var) *core.Measure {
	var builds []func() core.Operand
	for _, part := range parts {
		builds = append(builds, func() core.Operand { return part })
	}
	return w.Measure(here, here, builds...)
}

func wantPlace(t *testing.T, out Outcome, place core.Place) {
	t.Helper()
	if out.End != Failed || out.Stop.Place != place {
		t.Fatalf("the run %v (%+v), want a failure at %+v", out.End, out.Stop, place)
	}
}

func TestHintsChangeNoRun(t *testing.T) {
	endless := define(core.Bool, nil, func(w writer, _ []*core.Var) { w.forever(func() {}) })
	deep := define(core.Bool, nil, func(w writer, _ []*core.Var) { w.Return(w.Call(w.Func, here), here) })
	for name, code := range map[string]func(w writer){
		"overflow": func(w writer) { w.do(core.OpAdd, n(math.MaxInt64), n(1)) },
		"steps":    func(w writer) { w.Call(endless, here) },
		"depth":    func(w writer) { w.Call(deep, here) },
		"memory":   func(w writer) { w.Op(core.OpFill, ints, here, n(1<<40), n(0)) },
	} {
		f := define(core.Unit, nil, func(w writer, _ []*core.Var) {
			g := w.Func.NewVar("g", core.I64)
			g.Ghost = true
			w.times(n(100), func(*core.Var) {
				w.Hint(func() { code(w); w.set(g, n(1)); w.assert(core.False) })
				w.Hint(func() { w.assert(w.test(core.OpEq, g, n(7))) })
			})
			w.Hint(func() { w.set(g, n(2)) })
			w.print("done")
		})
		out := load(t, f).RunMain(brief)
		if out.End != Returned || out.Steps > 3000 || out.Unchecked == (name == "overflow") {
			t.Errorf("%s: %+v", name, out)
		}
	}
}

func TestAGhostIsSetAgain(t *testing.T) {
	var at *core.Site
	f := define(core.Unit, nil, func(w writer, _ []*core.Var) {
		g := w.Func.NewVar("g", core.I64)
		g.Ghost = true
		w.Hint(func() { w.set(g, w.do(core.OpAdd, n(math.MaxInt64), n(1))) })
		w.Hint(func() { w.set(g, n(2)) })
		w.Hint(func() { at = w.assert(w.test(core.OpEq, g, n(7))) })
	})
	wantPlace(t, load(t, f).RunMain(brief), core.Place{Site: at})
}

func TestACommentedRequiresIsCodeOnlyOnEntry(t *testing.T) {
	callee := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) {
		w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpLt, n(0), w.do(core.OpAdd, p[0], n(1))) })
		w.Func.Requires[0].Hint = true
	})
	caller := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) { w.Call(callee, here, p[0]) })
	m := load(t, caller)
	wantEnd(t, m.Call(callee, numbers(math.MaxInt64), brief), Invalid, "integer overflow")
	wantEnd(t, m.Call(callee, numbers(-1), brief), Invalid, "")
	wantEnd(t, m.Call(caller, numbers(math.MaxInt64), brief), Returned, "")
	wantEnd(t, m.Call(caller, numbers(-1), brief), Failed, "")
}

func TestOldSeesTheHeapOnEntry(t *testing.T) {
	f := define(core.Unit, takes(array, array, core.I64), func(w writer, p []*core.Var) {
		w.set(p[0], w.do(core.OpAdd, w.item(p[0], n(0)), p[2]), index(n(0)))
		w.set(p[2], n(0))
		w.clause(core.SiteEnsures, func() core.Operand {
			sum := w.Old(func() core.Operand { return w.do(core.OpAdd, w.item(p[1], n(0)), p[2]) })
			return w.test(core.OpEq, w.item(p[1], n(0)), sum)
		})
	})
	m, xs := load(t, f), value.Of(value.Int(4))
	wantEnd(t, m.Call(f, []value.Value{xs, xs, value.Int(3)}, brief), Returned, "")
	wantEnd(t, m.Call(f, []value.Value{xs, value.Of(value.Int(4)), value.Int(3)}, brief), Failed, "")
}

func TestPermutation(t *testing.T) {
	floats := core.SeqOf(core.F64)
	f := define(core.Bool, takes(floats, floats), func(w writer, p []*core.Var) { w.Return(w.test(core.OpPermutation, p[0], p[1]), here) })
	list := func(fs ...float64) (items []value.Value) {
		for _, x := range fs {
			items = append(items, value.Float(x))
		}
		return items
	}
	for _, c := range []struct {
		xs, ys []value.Value
		want   bool
	}{
		{list(1, 2, 2), list(2, 1, 2), true},
		{list(1, 2, 2), list(2, 1, 1), false},
		{list(math.NaN()), list(math.NaN()), true},
		{list(0), list(math.Copysign(0, -1)), false},
		{list(1), nil, false},
	} {
		if out := load(t, f).Call(f, []value.Value{value.Of(c.xs...), value.Of(c.ys...)}, brief); out.Value.Bool() != c.want {
			t.Errorf("%v and %v: %+v", c.xs, c.ys, out)
		}
	}
}

func TestALoopsMeasureIsLexicographic(t *testing.T) {
	f := define(core.Unit, takes(core.I64, core.I64, core.I64, core.I64), func(w writer, p []*core.Var) {
		w.Count(w.let("i", n(0)), n(1), here, func(loop *core.Loop, _ *core.Block) {
			loop.Measure = w.measure(p[0], p[1])
			w.set(p[0], p[2])
			w.set(p[1], p[3])
		})
	})
	m := load(t, f)
	wantEnd(t, m.Call(f, numbers(0, -5, -1, 9), brief), Returned, "")
	wantEnd(t, m.Call(f, numbers(-3, 0, -3, -1), brief), Returned, "")
	wantEnd(t, m.Call(f, numbers(1, 2, 1, 2), brief), Failed, "it stayed at (1, 2)")
	wantEnd(t, m.Call(f, numbers(1, 2, 2, 0), brief), Failed, "it rose from (1, 2) to (2, 0)")
	wantEnd(t, m.Call(f, numbers(1, -1, 1, -2), brief), Failed, "it was already below zero, and went from (1, -1) to (1, -2)")
}

func TestAMeasureIsComparedOnComingRound(t *testing.T) {
	var inner *core.Func
	outer := define(core.Unit, takes(core.I64, core.I64), func(w writer, p []*core.Var) {
		self := w.Func
		self.Measure = w.measure(p[0])
		inner = define(core.Unit, takes(core.I64, core.I64), func(w writer, p []*core.Var) {
			w.Func.Measure = w.measure(p[0])
			w.Call(self, here, w.do(core.OpSub, p[0], p[1]), p[1])
		})
		w.If(w.test(core.OpLt, n(0), p[0]), here, func() { w.Call(inner, here, p[0], p[1]) }, nil)
	})
	m := load(t, outer)
	wantEnd(t, m.Call(outer, numbers(5, 1), brief), Returned, "")
	wantPlace(t, m.Call(outer, numbers(5, -1), brief), core.Place{Site: outer.Measure.Site})
}

func TestACallbackStartsAFreshRecursion(t *testing.T) {
	callback := core.FuncOf(nil, core.Unit)
	repeat := define(core.Unit, takes(core.I64, callback), func(w writer, p []*core.Var) {
		w.Func.Measure = w.measure(p[0])
		w.If(w.test(core.OpLt, n(0), p[0]), here, func() {
			w.CallClosure(p[1], here)
			w.Call(w.Func, here, w.do(core.OpSub, p[0], n(1)), p[1])
		}, nil)
	})
	calling := func(f *core.Func) *core.Func {
		return define(core.Unit, nil, func(w writer, _ []*core.Var) {
			closure := w.Temp(callback)
			w.Emit(&core.MakeClosure{Dst: closure, Func: f})
			w.Call(repeat, here, n(3), closure)
		})
	}
	nested := calling(calling(define(core.Unit, nil, func(writer, []*core.Var) {})))
	wantEnd(t, load(t, nested).RunMain(brief), Returned, "")
}

func TestEndlessRuns(t *testing.T) {
	var loop *core.Loop
	var call *core.Call
	toggle := define(core.Unit, takes(array), func(w writer, p []*core.Var) {
		w.Loop(here, func(l *core.Loop, _ *core.Block) {
			loop = l
			w.times(n(40), func(*core.Var) { w.Op(core.OpMakeSeq, ints, here, n(1)) })
			w.set(p[0], w.do(core.OpSub, n(1), w.item(p[0], n(0))), index(n(0)))
		})
	})
	caller := define(core.Unit, takes(array), func(w writer, p []*core.Var) {
		call = &core.Call{Dst: w.Temp(core.Unit), Func: toggle, Args: []core.Operand{p[0]}, Span: here}
		w.Emit(call)
	})
	m, args := load(t, caller), []value.Value{value.Of(value.Int(0))}
	wantPlace(t, m.Call(toggle, args, brief), core.Place{Site: loop.Endless})
	wantPlace(t, m.Call(caller, args, brief), core.Place{Call: call, Site: loop.Endless})

	cycle := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) {
		w.Call(w.Func, here, w.do(core.OpRem, w.do(core.OpAdd, p[0], n(1)), n(50)))
	})
	m = load(t, cycle)
	wantPlace(t, m.Call(cycle, numbers(-300), brief), core.Place{Site: cycle.Endless})
}

func TestLongRunsAreNotEndless(t *testing.T) {
	idle := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) { w.times(p[0], func(*core.Var) {}) })
	for name, body := range map[string]func(w writer, xs *core.Var){
		"only the heap changes": func(w writer, xs *core.Var) {
			step := define(core.Bool, takes(array), func(w writer, p []*core.Var) {
				w.set(p[0], w.do(core.OpAdd, w.item(p[0], n(0)), n(1)), index(n(0)))
				w.Return(w.test(core.OpLt, w.item(p[0], n(0)), n(3000)), here)
			})
			w.Loop(here, func(_ *core.Loop, done *core.Block) { w.ExitUnless(w.Call(step, here, xs), done, here) })
		},
		"a recursion changes only the heap": func(w writer, xs *core.Var) {
			w.set(xs, w.do(core.OpAdd, w.item(xs, n(0)), n(1)), index(n(0)))
			w.If(w.test(core.OpLt, w.item(xs, n(0)), n(3000)), here, func() { w.Call(w.Func, here, xs) }, nil)
		},
		"the same call, over and over": func(w writer, _ *core.Var) {
			for range 300 {
				w.Call(idle, here, n(5))
			}
		},
		"an effect comes between": func(w writer, _ *core.Var) {
			w.Loop(here, func(_ *core.Loop, done *core.Block) {
				draw := define(core.Bool, nil, func(w writer, _ []*core.Var) {
					w.Return(w.test(core.OpNe, w.Effect(core.EffectRandomInt, core.I64, here, n(0), n(2000)), n(0)), here)
				})
				w.ExitUnless(w.Call(draw, here), done, here)
			})
		},
	} {
		f := define(core.Unit, takes(array), func(w writer, p []*core.Var) { body(w, p[0]) })
		if out := load(t, f).Call(f, []value.Value{value.Of(value.Int(0))}, Options{}); out.End != Returned || out.Steps < 4*firstWindow {
			t.Errorf("%s: %+v", name, out)
		}
	}
}

func TestUnknownCalls(t *testing.T) {
	f := define(core.Unit, takes(array, core.Bool), func(w writer, p []*core.Var) {
		w.Outside(core.EffectUnknown, "log", core.Unit, here, p[1])
		w.If(p[1], here, func() { w.Outside(core.EffectUnknown, "sort", core.Unit, here, p[0]) }, nil)
	})
	m := load(t, f)
	if out := m.Call(f, []value.Value{value.Of(), value.Bool(false)}, brief); out.End != Returned || len(out.Skipped) != 1 {
		t.Errorf("%+v", out)
	}
	wantEnd(t, m.Call(f, []value.Value{value.Of(), value.Bool(true)}, brief), Limited, "`sort` can't be run, since its code isn't known")
}

func TestDetailsOfAFailure(t *testing.T) {
	f := define(core.Unit, takes(array), func(w writer, p []*core.Var) {
		i := w.let("i", n(0))
		w.Count(i, w.length(p[0]), here, func(loop *core.Loop, _ *core.Block) {
			holds := w.Expr(func() core.Operand {
				k := w.Func.NewVar("k", core.I64)
				all := &core.Quantify{Dst: w.Temp(core.Bool), Var: k, Lo: n(0), Hi: i, Span: here}
				all.Body = w.Expr(func() core.Operand { return w.test(core.OpEq, w.item(p[0], k), n(0)) })
				w.Emit(all)
				return all.Dst
			})
			loop.Invariants = []*core.Clause{{Expr: holds, Site: site(core.SiteInvariant), Hint: true}}
			w.set(p[0], w.let("inner", i), index(i))
		})
	})
	out := load(t, f).Call(f, []value.Value{value.Of(numbers(7, 7, 7)...)}, Options{Inspect: true})
	d := out.Stop.Details
	show := func(bindings []Binding) string {
		var texts []string
		for _, b := range bindings {
			texts = append(texts, fmt.Sprint(b.Var.Name, b.Value.N, b.Value.Items()))
		}
		return strings.Join(texts, " ")
	}
	got := fmt.Sprint(show(d.Changed), "; ", show(d.Witnesses), "; ", show(d.Locals), "; ", d.Passes)
	if want := "p0 [{0 <nil>} {1 <nil>} {7 <nil>}]; k1 []; i2 []; 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
