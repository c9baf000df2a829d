package host_test

import (
	"encoding/json"
	"fmt"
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
