package host_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/examples"
)

type traceWindow struct {
	Total                 int
	StopKind, StopMessage string
	Diagnostics           []engine.Diagnostic
	Snapshots             []struct {
		Step struct {
			Kind, Code, Value string
			Line              int
		}
	}
}

func windowOf(t *testing.T, trace *host.Trace, from, count int) (window traceWindow) {
	t.Helper()
	if err := json.Unmarshal(host.JSON(trace.Window(from, count)), &window); err != nil {
		t.Fatal(err)
	}
	return window
}

func TestATraceIsTheSameRun(t *testing.T) {
	all, err := examples.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range all {
		src, options := engine.Source{Path: example.File, Text: example.Source}, engine.RunOptions{Seed: 7}
		run, window := engine.Run(src, options), windowOf(t, host.NewTrace(src, options), 0, 2000)
		if (run.End == engine.Rejected) != (window.Total == 0) || (run.End == engine.Stopped) != (window.StopKind != "") {
			t.Errorf("%s %s, but its trace has %d steps and %q", example.File, run.End, window.Total, window.StopMessage)
		}
		rest := run.Output
		for _, snapshot := range window.Snapshots {
			if quoted, prints := strings.CutPrefix(snapshot.Step.Code, "print("); prints && snapshot.Step.Kind == "effect" && !strings.Contains(quoted, "…") {
				text, _ := strconv.Unquote(strings.TrimSuffix(quoted, ")"))
				if _, rest, prints = strings.Cut(rest, text); !prints {
					t.Errorf("%s: only the trace prints %s", example.File, quoted)
				}
			}
		}
	}
}

func TestATraceSaysWhereItsTapeParts(t *testing.T) {
	src := engine.Source{Path: "a.ig", Text: "fn main() {\nlet a = random()\nlet b = clock()\n}"}
	window := windowOf(t, host.NewTrace(src, engine.RunOptions{Tape: "proviso tape 1\n1 random line 2 = 0.25\nend\n"}), 2, 10)
	if window.Total != 4 || len(window.Snapshots) != 2 || window.StopKind != "tape" || !strings.Contains(window.StopMessage, "event 2") {
		t.Fatalf("got %+v", window)
	}
	if read, stop := window.Snapshots[0].Step, window.Snapshots[1].Step; read.Value != "0.25" || stop.Kind != "stop" || stop.Line != 3 {
		t.Errorf("got %+v, then %+v", read, stop)
	}
}

func TestATraceOfNoRunSaysWhy(t *testing.T) {
	src := engine.Source{Path: "a.ig", Text: "fn f(x: int) -> int { return x }"}
	window := windowOf(t, host.NewTrace(src, engine.RunOptions{Call: "f(true)"}), 0, 10)
	if window.Total != 0 || window.Snapshots == nil || len(window.Diagnostics) != 1 || window.Diagnostics[0].Code != "bad-call" {
		t.Errorf("got %+v", window)
	}
}
