package ailang

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const conformance = "../../../testdata/conformance/ailang"

// TestMain fixes the seed of the property tests, unless the command line gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestConformance(t *testing.T) { casefile.Run(t, Compile, conformance) }
func TestCases(t *testing.T)       { casefile.Run(t, Compile, "testdata") }

// compile returns a valid program, or fails the test.
func compile(t testing.TB, text string) (*core.Program, []source.Diagnostic) {
	t.Helper()
	var diags source.Diagnostics
	program := Compile(load.Text("test.ail", text), &diags)
	if err := core.Validate(program); err != nil {
		t.Fatal(err)
	}
	return program, diags.Sorted()
}

func TestFunctionsKeepWhatWasWritten(t *testing.T) {
	program, _ := compile(t, `
let limit = -5
@verify(depth: 3)
export func f[a](x: a, n: int) -> int requires { n > limit && n < 9, (n != 0) } = f(x, n)
func cut(n: int) -> int ensures { result > } { n }
func main() = f("s", 1)`)
	f, cut := program.Funcs[0], program.Funcs[1]
	if !f.Exported || !f.Generic || !f.HasContract || f.UnrollHint != 3 || f.Params[0].Type.Kind != core.KindOpaque {
		t.Errorf("f is %+v", f)
	}
	var clauses []string
	for _, clause := range f.Requires {
		clauses = append(clauses, program.File.Excerpt(clause.Site.Span))
	}
	if want := []string{"n > limit && n < 9", "(n != 0)"}; !slices.Equal(clauses, want) {
		t.Errorf("the clauses are %q, want %q", clauses, want)
	}
	if used := f.References(); !slices.Equal(used, []*core.Func{f}) {
		t.Errorf("f refers to %d functions; it should call itself, and read the constant as a literal", len(used))
	}
	if callee := program.Main.References()[0]; callee.Role != core.RoleInstance || callee.Params[0].Type != core.Text {
		t.Errorf("main calls %+v, want an instance at string", callee)
	}
	if !cut.HasContract || !strings.Contains(cut.Broken, "line 5") {
		t.Errorf("cut is %+v", cut)
	}
}

func TestRowsOfTests(t *testing.T) {
	program, _ := compile(t, `
func add(a: int, b: int) -> int tests [((1, 2), 3), ((1, 1), 3)] = a + b
func first(p: (int, int)) -> int tests [((4, 5), 4)] = match p { (a, _) => a }
func seven() -> int ! {IO} tests [((), 7)] = 7`)
	machine := vm.New(vm.Compile(program))
	var got []string
	for _, test := range program.Tests {
		row := machine.Call(test.Run, nil, vm.Options{Host: &tape.Sandbox{}, Limits: vm.CaseLimits}).Value.Items()
		got = append(got, fmt.Sprintf("%s %t %d %d", test.Of.Name, row[0].Bool(), row[1].N, row[2].N))
	}
	if want := []string{"add true 3 3", "add false 2 3", "first true 4 4", "seven true 7 7"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestQuotedTextReadsBack(t *testing.T) {
	for _, text := range []string{"", "plain é😀", "\"\\\n\t\r", "${x} \\${y} $", "\x00\x1b\u00a0\u2028"} {
		quoted := notation.Quote(text)
		if tokens := lexLibrary(quoted); len(tokens) != 2 || tokens[0].kind != tokenString || tokens[0].text != text {
			t.Errorf("%q is quoted as %s, which reads as %+v", text, quoted, tokens)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, functions := range []int{100, 1000} {
		text := "import std/list (map, length)\ntype Line = {qty: int, price: int}\n" + numbered(functions, `
export func total#(lines: [Line], fee: Option[int]) -> int
  requires { length(lines) < 100 }
  ensures { result >= 0 }
{
  let costs = map(\l. l.qty * l.price, lines)
  match fee { Some(n) if n > 0 => n + length(costs), _ => total@([], Some(1)) }
}`) + fmt.Sprintf("\nfunc total%d(lines: [Line], fee: Option[int]) -> int = 0", functions)
		if _, diags := compile(b, text); len(diags) > 0 {
			b.Fatal(diags[0].Message)
		}
		b.Run(fmt.Sprint(functions), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Compile(load.Text("bench.ail", text), &source.Diagnostics{})
			}
		})
	}
}

func TestBlocksAndProperties(t *testing.T) {
	program, diags := compile(t, `
func half(n: int) -> int properties [forall(n: int) where n >= 0 => half(n) < n] = n / 2
test "passes" { println("effects are allowed"); let h = half(4) in h == 2 }
test "ends false" { half(4) == 3 }
test "asserts" { assert half(4) == 3; assert true }
property "holds" { forall(n: int) => half(n) + half(n) + n % 2 == n }
test "has no verdict" { 1 }`)
	if len(diags) != 1 || program.Funcs[0].HasContract {
		t.Fatalf("want one error, and no contract; got %v", diags)
	}
	machine := vm.New(vm.Compile(program))
	var got []string
	for _, claim := range program.Claims {
		end := "broken"
		if claim.Run.Broken == "" {
			end = machine.Call(claim.Run, make([]value.Value, len(claim.Run.Params)), vm.Options{}).End.String()
		}
		got = append(got, claim.Name+" "+end)
	}
	want := []string{"property of half failed", "passes returned", "ends false failed", "asserts failed", "holds returned", "has no verdict broken"}
	if !slices.Equal(got, want) || program.Claims[0].Of != program.Funcs[0] {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The prover takes two calls of a Pure value to agree, so nothing with effects may have such a type.
func TestOnlyFunctionsWithoutEffectsArePure(t *testing.T) {
	const common = "import std/rand (randInt)\nfunc coin(n: int) -> int ! {Rand} = randInt(0, n)\nfunc twice(f: int -> int) -> int = (\\g. g(1))(f) + f(1)\n"
	for main, want := range map[string]bool{
		`func main() = twice(\n. n)`:                                                              true,
		"import gone (f)\nfunc main() ! {Rand} = twice(\\n. f(n))":                                false,
		`func main() ! {Rand} = twice(coin)`:                                                      false,
		`func main() ! {Rand} = (\n. coin(n))(1)`:                                                 false,
		"func outer(f: int -> int) = twice(\\n. f(n))\nfunc main() ! {Rand} = outer(coin)":        false,
		"func hide(f: int -> int) -> (int -> int ! {}) = f\nfunc main() ! {Rand} = hide(coin)(1)": false,
	} {
		program, diags := compile(t, common+main)
		called := map[bool]bool{}
		for pending := []*core.Func{program.Main}; len(pending) > 0; pending = append(pending[1:], pending[0].References()...) {
			pending[0].Walk(func(s core.Stmt) {
				if call, ok := s.(*core.Call); ok && call.Closure != nil {
					called[call.Closure.TypeOf().Pure] = true
				}
			})
		}
		if program.Main.Broken != "" || !called[want] || called[!want] {
			t.Errorf("%s: calls %v, with %v", main, called, diags)
		}
	}
}

func TestTokens(t *testing.T) {
	file := source.NewFile("", "f(\"a${x + \"${y}\"}b\") -- no\n--@ assert p\n0xF")
	var got []string
	for _, span := range Tokens(file) {
		got = append(got, file.Slice(span))
	}
	if want := []string{"f", "(", `"a${x + "${y}"}b"`, ")", "assert", "p", "0xF"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// An editor compiles on every keystroke, and the library's source with it.
func BenchmarkImportingTheLibrary(b *testing.B) {
	const text = "import std/json (encode, js)\nimport std/net (httpRequest)\nimport std/string (trim)\nfunc f(s: string) = encode(js(trim(s)))"
	b.ReportAllocs()
	for b.Loop() {
		Compile(load.Text("bench.ail", text), &source.Diagnostics{})
	}
}
