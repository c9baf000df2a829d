package ingle

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const conformance = "../../../testdata/conformance/ingle"

func TestCases(t *testing.T)       { casefile.Run(t, Compile, "testdata") }
func TestConformance(t *testing.T) { casefile.Run(t, Compile, conformance) }

func compile(text string) (*core.Program, []source.Diagnostic) {
	var diags source.Diagnostics
	program := Compile(load.Text("test.ig", text), &diags)
	return program, diags.Sorted()
}

func TestHasContract(t *testing.T) {
	for text, want := range map[string]bool{
		"fn f() { }":                                  false,
		"fn f(n: int) decreases n { }":                true,
		"fn f() { let invariant = 1 }":                false,
		"fn f() requires true { }":                    true,
		"fn f() { assert(true) }":                     true,
		"fn f() { let _ = assert(true) }":             true,
		"fn f() { loop invariant true { } }":          true,
		"fn f() { let g: fn() = | | assert(true) }":   true,
		"fn f(n int) ensures true { }":                true,
		"fn f() { let = 1\n assert(true) }":           true,
		"fn f() { }\nensures true":                    true,
		"fn f() { let = 1 }\nfn g() { assert(true) }": false,
	} {
		if program, _ := compile(text); program.Funcs[0].HasContract != want {
			t.Errorf("%q: HasContract is %v", text, !want)
		}
	}
}

// A bound from the file is verified at a type that stands for all who meet it.
func TestRepresentative(t *testing.T) {
	const declarations = `
		interface Shape { fn area(self) -> int }
		interface Ord { fn compare(self, other: Self) -> int }
		struct A implements Shape, Ord { fn area(self) -> int { return 1 }  fn compare(self, other: A) -> int { return 0 } }
		struct B implements Shape { fn area(self) -> int { return 2 } }`
	for bound, want := range map[string]string{"Copy": "T", "Hash + Eq": "T", "Shape": "Shape", "Ord": "A", "Shape + Ord": "A"} {
		program, diags := compile("fn f<T: " + bound + ">(x: T) requires true { }" + declarations)
		if f := program.Funcs[0]; len(diags) > 0 || !f.Generic || f.Params[0].Type.Name != want {
			t.Errorf("T: %s is verified at %s, want %s (%v)", bound, f.Params[0].Type.Name, want, diags)
		}
	}
}

func TestFormatFloat(t *testing.T) {
	for want, f := range map[string]float64{"1e+06": 1e6, "-inf": math.Inf(-1), "nan": math.NaN()} {
		if got := FormatFloat(f); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestQuoteReadsBack(t *testing.T) {
	const text = "a\"{b}\\\n\t\r\x00é"
	if got := newParser(libraryFile(notation.Quote(text)), &source.Diagnostics{}).plainString().text; got != text {
		t.Errorf("got %q, want %q", got, text)
	}
}

// numbered joins n copies of format, each given its number and the next.
func numbered(format string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format))
	}
	return all.String()
}

// flatPrograms are long but not nested. Each prints n.
func flatPrograms(n int) map[string]string {
	inMain := func(format string, args ...any) string {
		return "fn main() {\n" + fmt.Sprintf(format, args...) + "\n}\n"
	}
	return map[string]string{
		"sum":       inMain("let x = 1\nprintln(0%s)", strings.Repeat(" + x", n)),
		"and":       inMain("let x = 1\nif true%s { println(%d) }", strings.Repeat(" && x > 0", n), n),
		"else if":   inMain("let x = %d\n%s{ println(x) }", n, numbered("if x == # { println(#) } else ", n)),
		"lets":      inMain("let v0 = 0\n%sprintln(v%d)", numbered("let v@ = v# + 1\n", n), n),
		"array":     inMain("println([%s].len())", strings.Repeat("1, ", n)),
		"holes":     inMain("println(\"%s\".len())", strings.Repeat("{1}", n)),
		"arms":      inMain("match %d {\n%scase _ { } }", n, numbered("case @ { println(@) }\n", n)),
		"chain":     inMain("println(0%s)", strings.Repeat(".next()", n)) + "fn next(n: int) -> int { return n + 1 }",
		"functions": inMain("println(g%d())", n) + "fn g0() -> int { return 0 }\n" + numbered("fn g@() -> int { return g#() + 1 }\n", n),
		"variants":  inMain("match V%d {\n%s}", n, numbered("case V@ { println(@) }\n", n)) + "enum E {\n" + numbered("V@\n", n) + "}",
		"fields":    inMain("println(S { %s }.f%d)", numbered("f@: @, ", n), n) + "struct S {\n" + numbered("f@: int\n", n) + "}",
	}
}

func TestLongFlatCode(t *testing.T) {
	for name, text := range flatPrograms(5000) {
		chunk := &casefile.Chunk{Path: name, Text: text, Runs: true, Output: "5000\n"}
		for _, fault := range chunk.Check(Compile) {
			t.Error(fault)
		}
	}
}

func TestNesting(t *testing.T) {
	for _, c := range []struct{ before, open, inside, end string }{
		{"let _ = ", "(", "1", ")"},
		{"let _ = ", "[", "1", "]"},
		{"let _ = ", "!", "true", ""},
		{"let _ = ", "Some(", "1", ")"},
		{"let _ = ", `"{`, "1", `}"`},
		{"let _ = ", "| | ", "1", ""},
		{"", "if true { ", "", " }"},
		{"", "match 1 { case _ { ", "", " } }"},
	} {
		for depth, refused := range map[int]bool{source.MaxNesting: false, source.MaxNesting + 1: true, 50_000: true} {
			text := c.before + strings.Repeat(c.open, depth) + c.inside + strings.Repeat(c.end, depth)
			program, diags := compile("fn deep() {\n" + text + "\n}\nfn fine() { }")
			if refused != (len(diags) > 0) || refused && (len(diags) > 1 || diags[0].Code != source.CodeLimit) || program.Funcs[1].Broken != "" {
				t.Errorf("%d levels of %q: %v", depth, c.open, diags)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"32 type parameters":  "fn f<" + numbered("T#, ", 40) + "U>() { }",
		"32 `mut` parameters": "fn f(" + numbered("mut a#: [int], ", 40) + ") { }",
		"200 levels":          numbered("struct S# { next: S@ }\n", 300) + "struct S300 { }",
		"100000 fields":       numbered("struct S# { a: S@  b: S@ }\n", 40) + "struct S40 { }",
		"400 parts":           "struct P<A, B> { a: A  b: B }\nfn f() { let v0 = 0\n" + numbered("let v@ = P { a: v#, b: v# }\n", 40) + "}",
		"20000 instances":     numbered("fn g#<T>(x: T) { g@([x])  g@(Some(x)) }\n", 30) + "fn g30<T>(x: T) { }",
		"10000 errors":        "fn f() {\n" + strings.Repeat("break\n", 20_000) + "}",
	} {
		_, diags := compile(text)
		limits := slices.DeleteFunc(diags, func(d source.Diagnostic) bool { return d.Code != source.CodeLimit })
		if len(limits) != 1 || !strings.Contains(limits[0].Message, "limit of "+want) {
			t.Errorf("want one error about %s, got %v", want, limits)
		}
	}
}

// Half-typed code is what the editor sends most: here, each case less one of a sample of its tokens.
func TestMissingTokens(t *testing.T) {
	for _, text := range caseTexts(t, "testdata") {
		tokens := tokenize(source.NewFile("", text), &source.Diagnostics{})
		for i := 0; i < len(tokens); i += 1 + len(tokens)/50 {
			checkCompiles(t, text[:tokens[i].span.Start]+text[tokens[i].span.End:])
		}
	}
}

func caseTexts(tb testing.TB, dir string) (texts []string) {
	chunks, err := casefile.Load(dir)
	if err != nil {
		tb.Fatal(err)
	}
	for _, chunk := range chunks {
		texts = append(texts, strings.TrimLeft(chunk.Text, "\n"))
	}
	return texts
}

// checkCompiles checks what must hold of any text, however wrong.
func checkCompiles(t *testing.T, text string) {
	t.Helper()
	program, diags := compile(text)
	if err := core.Validate(program); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	for _, d := range diags {
		if d.Span.Start > d.Span.End || d.Span.End > len(text) {
			t.Fatalf("%q has the span %v in:\n%s", d.Message, d.Span, text)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	const function = `
fn f#(xs: [int], limit: int) -> int
    requires limit >= 0
    ensures result >= 0 && result <= xs.len()
{
    var count = 0
    for x in xs {
        if x > limit + # { count += 1 }
    }
    return count
}`
	for _, n := range []int{100, 1000} {
		text := numbered(function, n)
		b.Run(fmt.Sprint(n, " functions"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				compile(text)
			}
		})
	}
}
