package vm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func outline(steps []Step) (lines []string) {
	for _, step := range steps {
		line := strings.Repeat(">", step.In.Depth) + strings.Fields("call assign branch turn effect clause return")[step.Kind]
		for _, d := range step.Values {
			line += " " + d.Name + spelled(d.Value)
		}
		if step.Kind == StepBranch || step.Kind == StepClause {
			line += fmt.Sprint(" ", step.Holds)
		}
		for _, c := range step.Comparisons {
			line += fmt.Sprintf(" [%s%d %s%d]", c.Left.Name, c.Left.Value.N, c.Right.Name, c.Right.Value.N)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestTraceShowsEachStep(t *testing.T) {
	double := define(core.I64, takes(core.I64), func(w writer, p []*core.Var) { w.Return(w.do(core.OpMul, p[0], n(2)), here) })
	f := define(core.I64, takes(core.I64), func(w writer, p []*core.Var) {
		w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpLt, n(0), p[0]) })
		xs := w.let("xs", w.Op(core.OpMakeSeq, ints, here, n(1)))
		i := w.let("i", n(0))
		w.Count(i, n(1), source.Span{Start: 5, End: 9}, func(*core.Loop, *core.Block) { w.set(xs, w.Call(double, here, p[0]), index(i)) })
		w.print("hi")
		w.Return(w.item(xs, n(0)), here)
		w.clause(core.SiteEnsures, func() core.Operand {
			return w.AndThen(w.test(core.OpLe, p[0], w.Func.Result), func() core.Operand { return w.test(core.OpEq, w.Func.Result, n(7)) })
		})
	})
	history := load(t, f).Trace(f, numbers(4), Options{}, 100)
	want := []string{
		"call p(4)", "clause true", "assign xs(0 (1))", "assign i(0)",
		"turn", "branch true", ">call p(4)", ">assign result(8)", ">return result(8)", "assign xs(0 (8))", "assign i(1)", "turn", "branch false",
		"effect (0hi) (0)", "assign result(8)", "clause false [p4 result8] [result8 7]",
	}
	if got := outline(history.Steps); !slices.Equal(got, want) || history.Outcome.End != Failed || history.Omitted != 0 {
		t.Errorf("%v after\n%s", history.Outcome.End, strings.Join(got, "\n"))
	}
}

func TestTraceKeepsBothEndsOfALongRun(t *testing.T) {
	f := remainderLoop()
	m := load(t, f)
	whole := outline(m.Trace(f, numbers(50, 7), Options{}, 1000).Steps)
	for limit := 1; limit < 12; limit++ {
		history := m.Trace(f, numbers(50, 7), Options{}, limit)
		want := slices.Concat(whole[:history.Gap], whole[history.Gap+history.Omitted:])
		if got := outline(history.Steps); !slices.Equal(got, want) || len(got) != limit || history.Gap != limit/2 {
			t.Errorf("limit %d: got %q, want %q", limit, got, want)
		}
	}
}

func TestTraceShowsAQuantifiersLastTurn(t *testing.T) {
	f := define(core.Unit, takes(ints), func(w writer, p []*core.Var) {
		all := &core.Quantify{Dst: w.Temp(core.Bool), Var: w.Temp(core.I64), Lo: n(0), Hi: w.length(p[0])}
		all.Body = w.Expr(func() core.Operand { return w.test(core.OpLt, w.item(p[0], all.Var), n(200)) })
		w.Emit(all)
		w.Check(all.Dst, site(core.SiteAssert))
	})
	items := make([]value.Value, 300)
	items[250].N = 999
	steps := load(t, f).Trace(f, []value.Value{value.Of(items...)}, Options{}, 10).Steps
	if got := outline(steps)[1]; got != "clause false [999 200]" || steps[1].Comparisons[0].Left.Span != here {
		t.Errorf("got %s", got)
	}
	if arg := steps[0].Values[0]; !arg.Clipped || len(arg.Value.Items()) != snapshotItems {
		t.Errorf("a long argument shows %d items", len(arg.Value.Items()))
	}
}

// fickle is a primitive with a bug: it gives another result each time.
func fickle() *core.Prim {
	text := ""
	return &core.Prim{Name: "fickle", Eval: func([]value.Value) value.Value {
		text += "x"
		return value.String(text)
	}}
}

func TestReplay(t *testing.T) {
	empty := core.StringConst(core.Text, "")
	for name, c := range map[string]struct {
		end        func(w writer)
		difference string
	}{
		"returns": {func(writer) {}, ""},
		"faults":  {func(w writer) { w.do(core.OpDiv, n(1), n(0)) }, ""},
		"exits":   {func(w writer) { w.Effect(core.EffectExit, core.Unit, here, n(3)) }, ""},
		"loops":   {func(w writer) { w.forever(func() {}) }, ""},
		"differs": {func(w writer) {
			w.Effect(core.EffectPrint, core.Unit, here, w.Apply(fickle(), core.Text, here, empty))
		}, "the output differs on its line 2"},
	} {
		m := load(t, define(core.F64, nil, func(w writer, _ []*core.Var) {
			w.print("once\n")
			sum := w.do(core.OpFloatAdd, w.Effect(core.EffectRandom, core.F64, here), w.Effect(core.EffectClock, core.F64, here))
			c.end(w)
			w.Return(sum, here)
		}))
		m.program.source.Files = &source.FileSet{}
		m.program.source.Files.Add("", "text")
		host := &tape.Sandbox{}
		replay := m.Replay(nil, nil, Options{Host: host, Limits: CaseLimits})
		if replay.Difference != c.difference || len(replay.Tape) != 2 || replay.Used != 2 || strings.Count(host.Output.String(), "once") != 1 {
			t.Errorf("%s: %+v after %q", name, replay, &host.Output)
		}
	}
}
