package casefile

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func TestChunksKeepTheirLines(t *testing.T) {
	chunks, err := Parse("f.ig", "// about\n=== one\na // error: type \"x // y\" // warning: limit\n=== two\nb\n// output: 1\n// prints: \"2\"")
	if err != nil || len(chunks) != 2 {
		t.Fatalf("got %d chunks, %v", len(chunks), err)
	}
	want := []Mark{{3, "warning", "limit", ""}, {3, "error", "type", "x // y"}}
	if one := chunks[0]; one.Text != "\n\na\n" || one.Runs || !slices.Equal(one.Diagnostics, want) {
		t.Errorf("got %+v", one)
	}
	if two := chunks[1]; two.Text != "\n\n\n\nb\n\n" || two.Name() != "f.ig/two" || !two.Runs || two.Output != "1\n2" {
		t.Errorf("got %+v", two)
	}
}

func TestCheckFailsWhenItShould(t *testing.T) {
	const undefined, hello = "fn f() -> int { return y }", "fn main() { println(1) }"
	const divides = "fn main() {\nlet z = 0\nprintln(1 / z)"
	for text, want := range map[string]string{
		undefined + ` // error: undefined "y"`:                         "",
		undefined:                                                      "unexpected error: undefined",
		undefined + ` // error: undefined "zzz"`:                       `missing error: undefined "zzz"`,
		undefined + " // error: type":                                  "missing error: type",
		undefined + "\n// error: undefined":                            "f.ig:2: missing error",
		undefined + " // error: undefined\n// broken: f":               "",
		undefined + " // error: undefined\n// broken: none":            "the broken functions are [f]",
		undefined + "\n// expect error: 1":                             "",
		undefined + "\n// expect error: 2":                             "want the first error on line 2",
		hello + "\n// expect error: 1":                                 "missing error",
		hello + "\n// expect g: proved":                                "`g` has an expected verdict",
		hello + "\n// output: 1":                                       "",
		hello + "\n// output: 1\n// output: 2":                         "output line 2",
		hello + "\n// output: 1\n// exit: 3":                           "want exit 3",
		hello + " // stops: index\n// output: 1":                       "missing stops: index",
		"fn main() { exit(3) }\n// exit: 3":                            "",
		"fn main() { exit(3) }\n// input:":                             "unexpected exit: 3",
		divides + " // stops: division\n}":                             "",
		divides + " // stops: overflow\n}":                             "got stops: division",
		divides + "\n}\n// output: 1":                                  "unexpected stops: division",
		"fn main() { println(read_line()) } // input: a\n// output: a": "",
	} {
		chunks, err := Parse("f.ig", text)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(chunks[0].Check(ingle.Compile), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCheckValidatesTheCore(t *testing.T) {
	withoutBodies := func(project *load.Project, diags *source.Diagnostics) *core.Program {
		program := ingle.Compile(project, diags)
		program.Funcs[0].Body.Body = nil
		return program
	}
	chunk := Chunk{Text: "fn f() -> int { return 1 }"}
	if faults := chunk.Check(withoutBodies); len(faults) != 1 || !strings.Contains(faults[0], "invalid core") {
		t.Errorf("got %q", faults)
	}
}
