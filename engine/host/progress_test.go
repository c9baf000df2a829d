package host_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

func TestProgressGivesEachVerdictOnce(t *testing.T) {
	src := engine.Source{Path: "a.ail", Text: "func one() -> int = 1\n\nfunc two() -> int = missing\n"}
	whole := engine.Verify(src, engine.Options{})
	planned := []engine.Heading{{Name: "one", Line: 1}, {Name: "two", Line: 3}}
	progress := host.Progress{}
	for i, step := range []struct {
		reached []engine.Function
		want    string // diagnostics, planned functions and verdicts
	}{
		{nil, "1 [{one 1} {two 3}] []"},
		{nil, ""},
		{whole.Functions[1:], "0 [] [{two 3}]"},
		{whole.Functions, "0 [] [{one 1}]"},
		{whole.Functions, ""},
	} {
		got := ""
		if text := progress.News(engine.File{Diagnostics: whole.Diagnostics, Functions: step.reached, Planned: planned}); text != nil {
			var news struct {
				Diagnostics        []engine.Diagnostic
				Planned, Functions []struct {
					Name string
					Line int
				}
			}
			if err := json.Unmarshal(text, &news); err != nil {
				t.Fatal(err)
			}
			got = fmt.Sprint(len(news.Diagnostics), news.Planned, news.Functions)
		}
		if got != step.want {
			t.Errorf("news %d is %q, not %q", i, got, step.want)
		}
	}
}

func TestProgressSaysWhatASlowFunctionIsAt(t *testing.T) {
	const source = `fn slow(n: int) -> int
	requires n > 0
	ensures result < 5000
{
	var x = n
	var count = 0
	loop {
		if x == 1 { return count }
		count += 1
		if x % 2 == 0 { x /= 2 } else { x = 3 * x + 1 }
	}
}`
	progress, said := host.Progress{}, false
	session := engine.Session{Pause: func(soFar func() engine.File) bool {
		said = strings.Contains(string(progress.News(soFar())), `"doing":[{"name":"slow","line":1,"doing":"testing"}]`)
		if progress.News(soFar()) != nil {
			t.Error("the same news came twice")
		}
		return said
	}}
	if session.Verify(engine.Source{Path: "a.ig", Text: source}, engine.Options{Cases: 5000}); !said {
		t.Error("it was never said to be tested")
	}
}
