package calor

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const conformance = "../../../testdata/conformance/calor"

func TestCases(t *testing.T)       { casefile.Run(t, Compile, "testdata") }
func TestConformance(t *testing.T) { casefile.Run(t, Compile, conformance) }

func compileText(text string) (*core.Program, []source.Diagnostic) {
	var diags source.Diagnostics
	program := Compile(load.Text("test.calr", text), &diags)
	return program, diags.Sorted()
}

// numbered repeats format with %[1]d counting from 0, and %[2]d one ahead.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"%.0[3]s", i, i+1, "")
	}
	return text.String()
}

func TestDeclarationsKeepWhatReportsNeed(t *testing.T) {
	program, _ := compileText("§F{f_01:A}\n  §Q{\"why\"} (> 1\n 0)\n§F{B:pub}\n§F{C}\n  §S (\n§F{D} (i32:x | (> # 0))\n")
	var got []string
	for _, f := range program.Funcs {
		got = append(got, fmt.Sprint(f.ID, " ", program.File.Excerpt(f.NameSpan), " ", f.HasContract))
	}
	if want := "[f_01 A true f002 B false f003 C true f004 D true]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	site := program.Funcs[0].Requires[0].Site
	if keyword, condition := program.File.Excerpt(site.Keyword), program.File.Excerpt(site.Span); keyword != "§Q" || condition != "(> 1 0)" || site.Message != "why" {
		t.Errorf("the clause is %s %q %s", keyword, site.Message, condition)
	}
}

func TestLongCodeIsNotNesting(t *testing.T) {
	const n = 5000
	for name, body := range map[string]string{
		"sum":      "§R (+ x" + strings.Repeat(" x", n) + ")",
		"and":      "§PROOF (&&" + numbered(n, " (!= x %[1]d)") + ") §R x",
		"else if":  "§IF false → §R 0" + numbered(n, " §EI (== x %[1]d) → §R %[2]d") + " §EL → §R 0 §/I",
		"arms":     "§R §W x" + numbered(n, " §K %[1]d → %[2]d") + " §K _ → 0 §/W",
		"bindings": "§B{v0} x" + numbered(n, " §B{v%[2]d} (+ v%[1]d 1)") + " §R x",
		"items":    "§R §LEN §ARR{xs:i32}" + numbered(n, " %[1]d") + " §/ARR",
	} {
		program, diags := compileText("§F{Long} (i32:x) -> i32 " + body + " §/F")
		if err := core.Validate(program); err != nil || len(diags) > 0 {
			t.Errorf("%s: %v %v", name, err, diags)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	nest := func(n int, before, middle, after string) string {
		return strings.Repeat(before, n) + middle + strings.Repeat(after, n)
	}
	for name, body := range map[string]func(n int) string{
		"operators": func(n int) string { return "§B{y} " + nest(n, "(- ", "x", ")") },
		"calls":     func(n int) string { return "§B{y} " + nest(n, "§C{Deep} §A ", "x", " §/C") },
		"blocks":    func(n int) string { return nest(n, "§WH true ", "§R x", " §/WH") },
		"types":     func(n int) string { return "§B{y:" + nest(n, "[", "i32", "]") + "}" },
		"options":   func(n int) string { return "§B{y} " + nest(n, "§SM ", "x", "") },
		"inferred":  func(n int) string { return "§B{v0} x" + numbered(n, " §B{v%[2]d} §SM v%[1]d") },
	} {
		for _, depth := range []int{source.MaxNesting, source.MaxNesting + 1, 20_000} {
			_, diags := compileText("§F{Deep} (i32:x) -> i32 " + body(depth) + " §R x §/F")
			refused := len(diags) == 1 && diags[0].Code == source.CodeLimit
			if refused != (depth > source.MaxNesting) || !refused && len(diags) > 0 {
				t.Errorf("%s, %d deep: %v", name, depth, diags)
			}
		}
	}
}

func TestQuoteReadsBack(t *testing.T) {
	for _, text := range []string{"", `"""`, "a\\n\n\r\t\x00", "${x} $ {} $", "é🚀'/"} {
		literal := quote(text)
		tokens := scan(source.NewFile("", literal), source.Span{End: len(literal)}, nil)
		if len(tokens) != 2 || len(tokens[0].pieces) != 1 || tokens[0].pieces[0].text != text {
			t.Errorf("%q is written %s, which reads back as %v", text, literal, tokens[0].pieces)
		}
	}
}

func samples(t testing.TB) (texts []string) {
	for _, dir := range []string{"testdata", conformance} {
		chunks, err := casefile.Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, chunk := range chunks {
			texts = append(texts, strings.TrimSpace(chunk.Text))
		}
	}
	return texts
}

// checkAnyText holds Compile to what it promises whatever the text is.
func checkAnyText(t *testing.T, text string) {
	program, diags := compileText(text)
	if err := core.Validate(program); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, d := range diags {
		if d.Span.Start > d.Span.End || d.Span.End > len(text) {
			t.Fatalf("%v is outside\n%s", d, text)
		}
	}
	for _, function := range program.Funcs {
		if function.Broken != "" && len(diags) == 0 {
			t.Fatalf("%s is broken, and nothing says why, in\n%s", function.Name, text)
		}
	}
}

// Swapping a word for one of its kind mostly keeps a program parsing, so this
// reaches the checker far more often than changing bytes does.
func TestSwappedWords(t *testing.T) {
	word := regexp.MustCompile(`§/?\w+|"[^"\n]*"|[\w.]+|[-+*/%<>=!&|^~?]+`)
	kind := func(w string) [2]bool { return [2]bool{strings.HasPrefix(w, "§"), scalarTypes[w] != nil} }
	var texts []string
	pools := map[[2]bool][]string{}
	for _, text := range samples(t) {
		text = regexp.MustCompile(`(?m)(^| )// .*`).ReplaceAllString(text, "")
		texts = append(texts, text)
		for _, w := range word.FindAllString(text, -1) {
			pools[kind(w)] = append(pools[kind(w)], w)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, text := range texts {
		places := word.FindAllStringIndex(text, -1)
		for range 40 {
			at := places[random.IntN(len(places))]
			pool := pools[kind(text[at[0]:at[1]])]
			checkAnyText(t, text[:at[0]]+pool[random.IntN(len(pool))]+text[at[1]:])
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	const function = `  §F{f%[1]d:Step%[1]d:pub} ([i32]:xs, i32:limit) -> i32
    §Q (>= limit 0)
    §S (&& (>= result 0) (<= result §LEN xs))
    §B{~count:i32} 0
    §L{l1:i:0:(- §LEN xs 1):1}
      §IF{if1} (> §IDX xs i limit)
        §ASSIGN count §C{Step0} §A xs §A count §/C
    §R count
`
	for _, n := range []int{100, 1000} {
		text := "§M{m1:Bench}\n" + numbered(n, function)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, diags := compileText(text); len(diags) > 0 {
					b.Fatal(diags[0])
				}
			}
		})
	}
}
