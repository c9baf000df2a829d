package engine_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const errorsPage = "../chapters/reference/errors.md"

func TestEachDocumentedExampleGivesItsCode(t *testing.T) {
	section := regexp.MustCompile("(?s)^`([a-z-]+)`\n.*?```(\\w+)[^\n]*\n(.*?)```")
	sections := strings.Split(readFile(t, errorsPage), "\n### ")[1:]
	if len(sections) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, text := range sections {
		m := section.FindStringSubmatch(text)
		if m == nil {
			t.Fatalf("no example in %q", text)
		}
		got := engine.Verify(engine.Source{Text: m[3], Dialect: engine.Dialect(m[2])}, engine.Options{}).Diagnostics
		if len(got) == 0 || slices.ContainsFunc(got, func(d engine.Diagnostic) bool { return d.Code != m[1] }) {
			t.Errorf("%s: got %+v", m[1], got)
		}
	}
}

func TestEachCodeIsDocumented(t *testing.T) {
	page := readFile(t, errorsPage)
	declared := readFile(t, "internal/source/diagnostic.go") + readFile(t, "internal/driver/unit.go")
	codes := regexp.MustCompile(`Code = "([a-z-]+)"`).FindAllStringSubmatch(declared, -1)
	if len(codes) == 0 {
		t.Fatal("found no codes")
	}
	for _, m := range codes {
		if !strings.Contains(page, "### `"+m[1]+"`") && !strings.Contains(page, "\n| `"+m[1]+"` |") {
			t.Errorf("the page has no entry for %s", m[1])
		}
	}
}

func TestTroubleWithTheFileOrTheRequest(t *testing.T) {
	const program = "func half(n: int) -> int = n / 2"
	for _, c := range []struct {
		code    string
		src     engine.Source
		options engine.RunOptions
	}{
		{"encoding", engine.Source{Path: "a.ig", Text: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"}, engine.RunOptions{}},
		{"unknown-dialect", engine.Source{Text: "Dear Sir or Madam"}, engine.RunOptions{}},
		{"unknown-dialect", engine.Source{Text: program, Dialect: "cobol"}, engine.RunOptions{}},
		{"no-main", engine.Source{Text: program}, engine.RunOptions{}},
		{"no-main", engine.Source{Text: "import std/yaml (encode)\nfunc main() -> string = encode(1).text"}, engine.RunOptions{}},
		{"bad-call", engine.Source{Text: program}, engine.RunOptions{Call: "halve(1)"}},
		{"bad-call", engine.Source{Text: program}, engine.RunOptions{Call: "half(true)"}},
		{"bad-call", engine.Source{Text: "type Small = int where self < 9\nfn f(n: Small) {}"}, engine.RunOptions{Call: "f(Small(9))"}},
		{"bad-tape", engine.Source{Text: program}, engine.RunOptions{Call: "half(1)", Tape: "not a tape"}},
		{"undefined", engine.Source{Text: "fn main() { println(1) }\nfn f() -> int { return y }"}, engine.RunOptions{}},
	} {
		for _, run := range []engine.RunResult{engine.Run(c.src, c.options), engine.Replay(c.src, c.options).Run} {
			if run.End != engine.Rejected || !slices.ContainsFunc(run.Diagnostics, func(d engine.Diagnostic) bool { return d.Code == c.code }) {
				t.Errorf("want %s, got %+v", c.code, run)
			}
		}
	}
}

func TestAFragmentKeepsItsOtherVerdicts(t *testing.T) {
	src := engine.Source{Text: `
func lost(x: int) -> int ensures { result > 0 } = missing(x)
func user(x: int) -> int ensures { result > 0 } = lost(x)
func kept(x: int) -> int ensures { result == x } = x`}
	got := verdicts(engine.Verify(src, engine.Options{}))
	if want := []string{"lost unknown", "user unknown", "kept proved"}; len(got) != 4 || !slices.Equal(got[1:], want) {
		t.Errorf("got %q, want one error and %q", got, want)
	}
	if run := engine.Run(src, engine.RunOptions{Call: "kept(3)"}); run.Value != "3" {
		t.Errorf("got %+v", run)
	}
}
