package site

import (
	"maps"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

const (
	importing = "import \"lib/half\" as h\nfn quarter(n: int) -> int\nrequires n >= 0\nensures result <= n\n{ return h.half(h.half(n)) }"
	imported  = "fn half(n: int) -> int\nrequires n >= 0\nensures result <= n\n{ return n / 2 }"
	declared  = "expect: {quarter: proved, lib/half.ig:half: proved}\n"
)

func TestAFenceHoldsSeveralFiles(t *testing.T) {
	for opening, path := range map[string]string{"---": "main.ig", "--- ./app.ig ": "app.ig"} {
		live, err := inlineExample(engine.Ingle, declared+opening+"\n"+importing+"\n--- lib/half.ig\n"+imported+"\n")
		must(t, err)
		if e := live.Example; e.Path != path || e.Source != importing || !maps.Equal(e.Modules, map[string]string{"lib/half.ig": imported}) {
			t.Errorf("%q: got %+v", opening, e)
		}
	}
}

func TestAFencesOtherFilesAreChecked(t *testing.T) {
	program := "---\n" + importing + "\n--- lib/half.ig\n" + imported + "\n"
	for body, want := range map[string]string{
		"expect: {quarter: proved}\n" + program:    "lib/half.ig:half has no declared verdict",
		declared + program + "fn broken() { x }\n": "in lib/half.ig: line 5 of the program does not compile",
		declared + program + "--- lib/half.ig\n":   "two files called lib/half.ig",
		declared + program + "--- ../out.ig\n":     "stays in the program's folder",
		"modules: [a.ig]\n" + program:              "each further file follows a line",
	} {
		if _, err := inlineExample(engine.Ingle, body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARuledCommentStaysInItsFile(t *testing.T) {
	const source = "--- helpers ---\n---\n--- see a.ail\nfunc one() -> int = 1\n"
	if _, files := splitFence("---\n" + source); len(files) != 1 || files[0].text != source {
		t.Errorf("got %q", files)
	}
}

func TestAFencesCallToStepThroughIsChecked(t *testing.T) {
	const program = "---\nfn first(xs: [int]) -> int { return xs[0] }\n"
	for header, want := range map[string]string{
		"step: first([7])\nat: 3\n": "",
		"step: first([7])\nat: 4\n": "`at` is 4, but the call under `step` takes 3 steps",
		"step: first(7)\n":          "`step` can't run first(7): ",
		"at: 1\n":                   "`at` is 1",
	} {
		if _, err := inlineExample(engine.Ingle, header+program); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", header, err)
		}
	}
}
