package vm

import (
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

var pipe = core.ChannelOf(core.I64)

// script lowers a tiny language of words, all about one channel of capacity 1:
// send, recv, try, close, fail and return; `[ ... ]` is a nursery and `( ... )` a
// spawned task. Any other word is printed, and so is None.
func script(w writer, c *core.Var, words *[]string) {
	for len(*words) > 0 {
		word := (*words)[0]
		*words = (*words)[1:]
		switch word {
		case "]", ")":
			return
		case "[":
			w.Emit(&core.Nursery{Body: w.Code(func() { script(w, c, words) }), Site: site(core.SiteFault)})
		case "(":
			task := define(core.Unit, takes(pipe), func(w writer, p []*core.Var) { script(w, p[0], words) })
			w.Emit(&core.Spawn{Call: &core.Call{Dst: w.Temp(core.Unit), Func: task, Args: []core.Operand{c}, Span: here}})
		case "send":
			w.Effect(core.EffectSend, core.Unit, here, c, n(1))
		case "recv", "try":
			kind := map[string]core.EffectKind{"recv": core.EffectReceive, "try": core.EffectTryReceive}[word]
			w.If(w.Is(w.Effect(kind, core.OptionOf(core.I64), here, c), core.None), here, func() { w.print("None ") }, nil)
		case "close":
			w.Effect(core.EffectClose, core.Unit, here, c)
		case "fail":
			w.Check(core.False, site(core.SiteAssert))
		case "return":
			w.Return(core.UnitValue, here)
		default:
			w.print(word + " ")
		}
	}
}

func TestSchedulerOrder(t *testing.T) {
	const allBlocked, mainBlocked = "deadlock: every task in the nursery is blocked", "deadlock: the main task blocked on a channel"
	for _, c := range []struct {
		script, output string
		frames         int // at a failure
		message        string
	}{
		{script: "[ ( a ) b ( c ) d ] e", output: "b d a c e"},
		{script: "[ ( a recv b ) ( c send d ) ( e ) ]", output: "a c d e b"},
		{script: "[ ( send a send b send c ) ( recv d recv e recv f ) ]", output: "a d b e c f"},
		{script: "[ ( recv a ) ( recv b ) ( send c ) ( close close d ) ]", output: "c d a None b"},
		{script: "[ ( recv a ) ( send b ) ( recv c ) ( d ) ]", output: "b c d", frames: 1, message: allBlocked},
		{script: "try send try a close recv", output: "None a None"},
		{script: "[ ( a ) return ]", output: ""},
		{script: "[ ( [ ( a ) return ] ) ( b ) ]", output: "b"},
		{script: "[ ( [ ( a ) recv b ] c ) ( d send ) ]", output: "d b a c"},
		{script: "[ ( [ ( a recv ) ] ) ( b send ) ]", output: "a", frames: 2, message: allBlocked},
		{script: "[ ( send ) recv ]", frames: 1, message: mainBlocked},
		{script: "send send", frames: 1, message: mainBlocked},
		{script: "close send", frames: 1, message: "send on a closed channel"},
		{script: "[ ( a fail ) ( b ) ] c", output: "a", frames: 2},
		{script: "[ " + strings.Repeat("( ) ", MaxTasks) + "] a", output: "a"},
		{script: "[ " + strings.Repeat("( ) ", MaxTasks+1), frames: 1, message: "more than 256 tasks in a nursery"},
		{script: strings.Repeat("[ ( ", MaxNurseries) + "a", output: "a"},
		{script: strings.Repeat("[ ( ", MaxNurseries) + "[", frames: 17, message: "more than 16 nested nurseries"},
	} {
		t.Run(c.script[:min(len(c.script), 50)], func(t *testing.T) {
			words, host := strings.Fields(c.script), &tape.Sandbox{}
			out := load(t, define(core.Unit, nil, func(w writer, _ []*core.Var) {
				script(w, w.Effect(core.EffectMakeChannel, pipe, here, n(0)), &words)
			})).RunMain(Options{Host: host})
			if got := strings.TrimSpace(host.Output.String()); got != c.output {
				t.Errorf("printed %q, want %q", got, c.output)
			}
			if c.frames == 0 {
				wantEnd(t, out, Returned, "")
				return
			}
			wantEnd(t, out, Failed, c.message)
			if place := out.Stop.Place; len(out.Stop.Frames) != c.frames || (place.Call == nil) != (c.frames == 1) || (place.Site == nil) == (c.frames == 1) {
				t.Errorf("stopped at %+v, in %d frames", place, len(out.Stop.Frames))
			}
		})
	}
}

func TestATaskHasItsOwnArguments(t *testing.T) {
	var requires *core.Site
	task := define(core.Unit, takes(ints, core.I64), func(w writer, p []*core.Var) {
		p[0].InOut = true
		requires = w.clause(core.SiteRequires, func() core.Operand { return w.test(core.OpEq, w.item(p[0], n(0)), p[1]) })
		w.set(p[0], n(3), index(n(0)))
	})
	var call *core.Call
	f := define(core.I64, takes(core.I64), func(w writer, p []*core.Var) {
		xs := w.let("xs", w.Op(core.OpMakeSeq, ints, here, n(1)))
		call = &core.Call{Dst: w.Temp(core.Unit), Func: task, Args: []core.Operand{xs, p[0]}, Span: here}
		w.Emit(&core.Nursery{Site: site(core.SiteFault), Body: w.Code(func() {
			w.Emit(&core.Spawn{Call: call})
			w.set(xs, n(2), index(n(0)))
		})})
		w.Return(w.item(xs, n(0)), here)
	})
	m := load(t, f)
	if out := m.Call(f, numbers(1), Options{}); out.End != Returned || out.Value.N != 2 {
		t.Errorf("%+v", out)
	}
	if out := m.Call(f, numbers(2), Options{}); out.End != Failed || out.Stop.Place != (core.Place{Call: call, Site: requires}) {
		t.Errorf("%+v", out)
	}
}
