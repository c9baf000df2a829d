package vm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

var endlessLoops = []struct {
	name, limit string
	body        func(w writer)
}{
	{"empty", "step", func(w writer) { w.times(n(1<<62), func(*core.Var) {}) }},
	{"garbage", "step", func(w writer) { w.times(n(1<<62), func(*core.Var) { w.Op(core.OpMakeSeq, ints, here, n(1), n(2)) }) }},
	{"large garbage", "step", func(w writer) { w.times(n(1<<62), func(*core.Var) { w.Op(core.OpFill, ints, here, n(1000), n(2)) }) }},
	{"unsigned", "step", func(w writer) {
		w.times(n(1<<62), func(*core.Var) { w.do(core.OpMul, core.IntConst(core.U64, 1), core.IntConst(core.U64, 1)) })
	}},
	{"random", "step", func(w writer) { w.times(n(1<<62), func(*core.Var) { w.Effect(core.EffectRandom, core.F64, here) }) }},
	{"quantifier", "step", func(w writer) {
		w.Emit(&core.Quantify{Dst: w.Temp(core.Bool), Var: w.Temp(core.I64), Lo: n(0), Hi: n(1 << 62), Body: core.Expr{Value: core.True}})
	}},
	{"equality", "step", func(w writer) {
		x := core.Operand(n(1))
		for range 60 {
			x = w.Op(core.OpMakeSeq, core.SeqOf(x.TypeOf()), here, x, x)
		}
		w.test(core.OpEq, x, x)
	}},
	{"large primitive", "step", func(w writer) {
		w.Apply(&core.Prim{Eval: identity.Eval, Size: func([]value.Value) int64 { return 1 << 20 }}, core.Text, here)
	}},
	{"recursion", "call depth", func(w writer) {
		deeper := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) { w.Call(w.Func, here, w.do(core.OpAdd, p[0], n(1))) })
		w.Call(deeper, here, n(0))
	}},
	{"printing", "output", func(w writer) { w.times(n(1<<62), func(*core.Var) { w.print(strings.Repeat("x", 1000)) }) }},
	{"huge fill", "memory", func(w writer) { w.Op(core.OpFill, ints, here, n(1<<62), n(0)) }},
	{"huge primitive", "memory", func(w writer) {
		w.Apply(&core.Prim{Eval: identity.Eval, Size: func([]value.Value) int64 { return 1 << 62 }}, core.Text, here)
	}},
}

func TestEveryLongRunMeetsItsLimit(t *testing.T) {
	for _, c := range endlessLoops {
		out := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) { c.body(w) })).RunMain(Options{Limits: CaseLimits})
		if out.End != Limited || !strings.HasPrefix(out.Stop.Message, c.limit+" limit of ") || out.Stop.Span != here {
			t.Errorf("%s: %v, %s", c.name, out.End, out.Stop.Message)
		}
	}
}

func TestMemoryCountsWhatIsKept(t *testing.T) {
	limits := Options{Limits: Limits{Steps: 20_000_000, Memory: 100_000}}
	chain := &core.Type{Kind: core.KindSum}
	chain.Variants = []core.Variant{{}, {Fields: []core.Field{{Type: chain}}}}
	for name, c := range map[string]struct {
		first core.Operand
		next  func(w writer, x *core.Var) *core.Var
	}{
		"items":    {core.Const{Type: ints}, func(w writer, x *core.Var) *core.Var { return w.do(core.OpAppend, x, n(1)) }},
		"text":     {core.StringConst(core.Text, "ab"), func(w writer, x *core.Var) *core.Var { return w.do(core.OpConcat, x, x) }},
		"variants": {core.Const{Type: chain}, func(w writer, x *core.Var) *core.Var { return w.OpN(core.OpMakeVariant, 1, chain, here, x) }},
	} {
		for _, keep := range []bool{true, false} {
			out := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) {
				x := w.let("x", c.first)
				w.times(n(50_000), func(*core.Var) {
					if next := c.next(w, x); keep {
						w.set(x, next)
					}
				})
			})).RunMain(limits)
			if keep && (out.End != Limited || out.Stop.Message != "memory limit of 100000 bytes exceeded") || !keep && out.End != Returned {
				t.Errorf("%s, kept %v: %v, %+v", name, keep, out.End, out.Stop)
			}
		}
	}
}

func TestOutputStopsBeforeItsLimit(t *testing.T) {
	host := &tape.Sandbox{}
	m := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) { w.forever(func() { w.print("abc") }) }))
	wantEnd(t, m.RunMain(Options{Host: host, Limits: Limits{Output: 7}}), Limited, "output limit of 7 bytes exceeded")
	if got := host.Output.String(); got != "abcabc" {
		t.Errorf("printed %q", got)
	}
}

func TestCallDepthIsExact(t *testing.T) {
	f := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) {
		w.If(w.test(core.OpLt, n(1), p[0]), here, func() { w.Call(w.Func, here, w.do(core.OpSub, p[0], n(1))) }, nil)
	})
	m := load(t, f)
	wantEnd(t, m.Call(f, numbers(MaxCallDepth), Options{Limits: CaseLimits}), Returned, "")
	wantEnd(t, m.Call(f, numbers(MaxCallDepth+1), Options{Limits: CaseLimits}), Limited, "call depth limit of 10000 calls exceeded")
}

func TestLimitsLeaveRoomForOrdinaryWork(t *testing.T) {
	loop := remainderLoop()
	wantEnd(t, load(t, loop).Call(loop, numbers(10_000, 7), Options{Limits: CaseLimits}), Returned, "")
	if steps := load(t, loop).Call(loop, numbers(5000, 7), Options{}).Steps * 10_000; 2*steps > RunLimits.Steps {
		t.Errorf("50 million turns take %d steps", steps)
	}
}

func TestEarlierRunsChangeNothing(t *testing.T) {
	for seed := range uint64(100) {
		m := load(t, randomProgram(seed))
		summary := func(limits Limits) string {
			out := m.RunMain(Options{Limits: limits})
			return fmt.Sprint(out.End, out.Steps, spelled(out.Value))
		}
		tight := Limits{Memory: 12_000}
		first := summary(tight)
		summary(CaseLimits)
		if again := summary(tight); again != first {
			t.Fatalf("seed %d: %s, then %s", seed, first, again)
		}
	}
}

// Each of these does one thing many times to large data. Copying the data each
// time would take over a thousand steps a turn.
func TestChangesTakeConstantTime(t *testing.T) {
	const size = 3000
	reader := define(core.I64, takes(box), func(w writer, p []*core.Var) { w.Return(w.item(w.Field(p[0], 0, here), n(0)), here) })
	setter := func(t *core.Type, path ...core.Step) *core.Func {
		return define(core.Unit, takes(t), func(w writer, p []*core.Var) {
			p[0].InOut = true
			w.set(p[0], n(5), path...)
		})
	}
	last := func(w writer, xs *core.Var) *core.Var { return w.do(core.OpSub, w.length(xs), n(1)) }
	for name, turn := range map[string]func(w writer, a, s, i *core.Var){
		"a[i] = len(a) + a[0]": func(w writer, a, _, i *core.Var) { w.set(a, w.do(core.OpAdd, w.length(a), w.item(a, n(0))), index(i)) },
		"s.g[0][i] = s.g[0][0]": func(w writer, _, s, i *core.Var) {
			w.set(s, w.item(w.let("row", w.item(w.Field(s, 2, here), n(0))), n(0)), field(2), index(n(0)), index(i))
		},
		"append to a copy, set": func(w writer, a, _, i *core.Var) {
			w.set(a, w.do(core.OpAppend, w.Copy(a), i))
			w.set(a, i, index(i))
		},
		"s.xs.append, set": func(w writer, _, s, i *core.Var) {
			w.set(s, w.do(core.OpAppend, w.Field(s, 0, here), w.Field(s, 1, here)), field(0))
			w.set(s, i, field(0), index(i))
		},
		"s.xs.pop, append": func(w writer, _, s, _ *core.Var) {
			xs := w.Field(s, 0, here)
			end := last(w, xs)
			top := w.item(xs, end)
			w.set(s, w.do(core.OpSlice, xs, n(0), end), field(0))
			w.set(s, w.do(core.OpAppend, w.Field(s, 0, here), w.do(core.OpAdd, top, n(1))), field(0))
		},
		"read-only call, set": func(w writer, _, s, i *core.Var) { w.set(s, w.Call(reader, here, s), field(0), index(i)) },
		"InOut":               func(w writer, _, s, _ *core.Var) { w.Call(setter(box, field(0), index(n(1))), here, s) },
		"InOut part": func(w writer, _, s, _ *core.Var) {
			row := w.item(w.Field(s, 2, here), n(0))
			w.Call(setter(ints, index(n(1))), here, row)
			w.set(s, row, field(2), index(n(0)))
		},
		"two InOut parts": func(w writer, _, s, _ *core.Var) {
			xs, rows := w.Field(s, 0, here), w.Field(s, 2, here)
			w.Call(define(core.Unit, takes(ints, grid), func(w writer, p []*core.Var) {
				p[0].InOut, p[1].InOut = true, true
				w.set(p[0], n(5), index(n(0)))
				w.set(p[1], n(5), index(n(0)), index(n(0)))
			}), here, xs, rows)
			w.set(s, xs, field(0))
			w.set(s, rows, field(2))
		},
		"short slice, set": func(w writer, a, _, i *core.Var) {
			w.set(a, w.item(w.do(core.OpSlice, a, n(0), n(3)), n(1)), index(i))
		},
		"queue": func(w writer, a, _, i *core.Var) {
			w.set(a, w.do(core.OpAppend, w.do(core.OpSlice, a, n(1), w.length(a)), i))
		},
		"prepend and append, keeping the old": func(w writer, a, s, i *core.Var) {
			longer := w.do(core.OpAppend, w.Op(core.OpPrepend, ints, here, i, a), i)
			w.set(s, a, field(0))
			w.set(a, longer)
		},
		"head and tail rejoined": func(w writer, a, _, _ *core.Var) {
			w.Op(core.OpPrepend, ints, here, w.item(a, n(0)), w.do(core.OpSlice, a, n(1), w.length(a)))
		},
		"short list joined": func(w writer, a, _, i *core.Var) {
			w.set(a, w.do(core.OpConcat, w.Op(core.OpMakeSeq, ints, here, i), a))
		},
	} {
		out := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) {
			large := func() *core.Var { return w.Op(core.OpFill, ints, here, n(size), n(0)) }
			a := w.let("a", w.do(core.OpAppend, large(), n(0)))
			s := w.let("s", w.Op(core.OpMakeRecord, box, here, large(), n(0), w.Op(core.OpMakeSeq, grid, here, large())))
			w.times(n(size), func(i *core.Var) { turn(w, a, s, i) })
		})).RunMain(Options{})
		if out.End != Returned || out.Steps > 200*size {
			t.Errorf("%s: %v after %d steps a turn", name, out.End, out.Steps/size)
		}
	}
}

func TestAGrowingStringKeepsItsEarlierValues(t *testing.T) {
	text := func(s string) core.Const { return core.StringConst(core.Text, s) }
	out := load(t, define(core.SeqOf(core.Text), nil, func(w writer, _ []*core.Var) {
		s := w.let("s", text(""))
		w.times(n(50_000), func(*core.Var) { w.set(s, w.do(core.OpConcat, s, text("a"))) })
		w.Return(w.Op(core.OpMakeSeq, core.SeqOf(core.Text), here, w.do(core.OpConcat, s, text("b")), w.do(core.OpConcat, s, text("c")), s), here)
	})).RunMain(Options{Limits: Limits{Steps: 100 * 50_000}})
	wantEnd(t, out, Returned, "")
	for i, end := range []string{"b", "c", ""} {
		if out.Value.Items()[i].Text() != strings.Repeat("a", 50_000)+end {
			t.Errorf("string %d is wrong", i)
		}
	}
}

func TestAListInACellIsChangedInPlace(t *testing.T) {
	f := define(core.Unit, takes(core.I64), func(w writer, p []*core.Var) {
		list := w.let("list", w.NewCell(core.CellOf(ints), core.Const{Type: ints}, here))
		w.times(p[0], func(i *core.Var) {
			items := w.Load(list, here)
			w.Emit(&core.Assign{Dst: items, Op: core.OpAppend, Args: []core.Operand{items, i}})
			w.set(list, items, core.Content)
			w.set(list, w.item(w.Load(list, here), i), core.Content, index(n(0)))
		})
	})
	m := load(t, f)
	if few, many := m.Call(f, numbers(1000), Options{}).Steps, m.Call(f, numbers(10_000), Options{}).Steps; many > 11*few {
		t.Errorf("ten times the passes took %d steps, against %d", many, few)
	}
}
