package ingle

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

type files = map[string]string

// compileFiles gives the program of some roots, and each diagnostic and broken function on a line.
func compileFiles(t *testing.T, texts files, roots ...string) (*core.Program, string) {
	t.Helper()
	project := load.NewProject(load.Modules(texts))
	for _, root := range roots {
		project.AddRoot(root, texts[root])
	}
	var diags source.Diagnostics
	program := Compile(project, &diags)
	if err := core.Validate(program); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, d := range diags.Sorted() {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", program.Files.File(d.Span.Start).Path, program.Files.Line(d.Span.Start), d.Message))
	}
	for _, f := range program.Funcs {
		if f.Role == core.RoleDeclared && f.Broken != "" {
			lines = append(lines, f.Name+": "+f.Broken)
		}
	}
	return program, strings.Join(lines, "\n")
}

func output(t *testing.T, program *core.Program) string {
	t.Helper()
	host := &tape.Sandbox{}
	if outcome := vm.New(vm.Compile(program)).RunMain(vm.Options{Host: host, CheckFacts: true}); outcome.End != vm.Returned {
		t.Fatalf("the run %v: %+v", outcome.End, outcome.Stop)
	}
	return host.Output.String()
}

func TestImports(t *testing.T) {
	program, problems := compileFiles(t, files{
		"app/main.ig": `
			import "../lib/shapes" as m
			import "./../lib/../lib/shapes" as again
			import "../lib/odd" as odd
			enum Option<T> { Some(item: T)  None }
			struct Box { n: int }
			struct Tile implements m.Shape { fn area(self) -> int { return 7 } }
			fn make() -> int { return 1 }
			fn largest<T: m.Shape>(shape: T) -> int { return shape.area() }
			fn main() {
				let box: again.Box<u8> = m.Box<u8> { value: m.LIMIT + 1 }
				let apply: fn() -> int = m.make
				println("{box.value} {box._twice().value} {Box { n: make() }.n} {apply()} {int(m.Cents(5))}")
				for route in [m.Leg(3), m.Arrived, m.Route.Leg(4), Arrived] {
					match route { case Leg(km) { print(km) } case m.Arrived { print("!") } }
				}
				println(" {m.total([Tile {}])} {largest(Tile {})} {odd.is_odd(7)} {unwrap_or(m.first(), 0)}")
			}`,
		"lib/shapes.ig": `
			import "odd" as odd
			let LIMIT = 9
			type Cents = int where self >= 0
			enum Route { Leg(km: int)  Arrived }
			interface Shape { fn area(self) -> int }
			struct Box<T> { value: T  fn _twice(self) -> Box<T> { return self } }
			fn _two() -> int { return 2 }
			fn make() -> int { return _two() }
			fn first() -> Option<int> { return Some(8) }
			fn total(shapes: [Shape]) -> int { return shapes[0].area() }
			fn is_even(n: int) -> bool { return n == 0 || odd.is_odd(n - 1) }`,
		"lib/odd.ig": `
			import "shapes" as shapes
			fn is_odd(n: int) -> bool { return n != 0 && shapes.is_even(n - 1) }`,
	}, "app/main.ig")
	if problems != "" || len(program.Files.All()) != 3 {
		t.Fatalf("%d files:\n%s", len(program.Files.All()), problems)
	}
	if got, want := output(t, program), "10 10 1 2 5\n3!4! 7 7 true 8\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A counterexample is written as its function's file would, and reads back.
func TestImportedLiterals(t *testing.T) {
	program, _ := compileFiles(t, files{
		"a.ig":   "import \"lib\" as m\nstruct Box<T> { value: T }\nfn f(box: Box<m.P>, e: Option<m.E>) { }",
		"lib.ig": "type Cents = int\nstruct P { c: Cents }\nenum E { A  B(n: int) }",
	}, "a.ig")
	const want = "f(Box<m.P> { value: m.P { c: m.Cents(1) } }, Some(m.B(2)))"
	for _, text := range []string{want, "f(Box<P> { value: P { c: 1 } }, Some(B(2)))"} {
		f, args, err := literal.ParseCall(program, text)
		if err != nil {
			t.Fatal(err)
		}
		if got := literal.Call(notation, f, args); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestImportErrors(t *testing.T) {
	const lib = "import \"deep\" as deep\nlet _K = 1\nstruct _S { }\nstruct P { }\nfn _f() { }\nfn fine() { }"
	for use, want := range map[string]string{
		"m._f()":                    "`_f` is private to lib.ig",
		"let k = m._K":              "`_K` is private to lib.ig",
		"let s = m._S { }":          "`_S` is private to lib.ig",
		"fine()":                    "unknown function `fine`",
		"deep.g()":                  "unknown name `deep`",
		"m.deep.g()":                "`lib.ig` has no name `deep`",
		"m.absent()":                "`lib.ig` has no function `absent`",
		"let p: m.P = P { }":        "expected `P`, found `P`",
		"let p: m.Absent = m.P { }": "`lib.ig` has no type `Absent`",
	} {
		_, got := compileFiles(t, files{"a.ig": "import \"lib\" as m\nstruct P { }\nfn f() { " + use + " }", "lib.ig": lib, "deep.ig": "fn g() { }"}, "a.ig")
		if want = "a.ig:3: " + want + "\nf: " + want + " (line 3)"; got != want {
			t.Errorf("%s:\n got %q\nwant %q", use, got, want)
		}
	}
}

func TestBrokenImportCostsOnlyItsUsers(t *testing.T) {
	_, got := compileFiles(t, files{
		"a.ig":   "import \"lib\" as m\nfn uses() { m.bad() }\nfn typed(s: m.S) { }\nfn fine() { m.good() }",
		"lib.ig": "fn bad() { absent() }\nstruct S { n: Absent }\nfn good() { }",
	}, "a.ig")
	const want = "a.ig:1: lib.ig has an error: unknown function `absent` (line 1)\n" +
		"lib.ig:1: unknown function `absent`\n" +
		"lib.ig:2: unknown type `Absent`\n" +
		"uses: depends on `bad` in lib.ig: unknown function `absent` (line 1)\n" +
		"typed: depends on `S` in lib.ig: unknown type `Absent` (line 2)\n" +
		"bad: unknown function `absent` (line 1)"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// One root's effects, structs and excesses are nothing to another.
func TestRootsAreIndependent(t *testing.T) {
	program, problems := compileFiles(t, files{
		"a.ig": "fn holds(test: fn(int) -> bool) requires test(1) { }\nfn same<T: Eq>(x: T) -> bool ensures x.eq(x) { return true }",
		"b.ig": "fn loud(n: int) -> bool { println(n)  return true }\nfn pass() { let f = loud }\nstruct S implements Eq { }",
		"c.ig": "fn grow<T>(x: T) { grow([x]) }\nfn start() { grow(1) }",
	}, "a.ig", "b.ig", "c.ig")
	var broken []string
	for _, f := range program.Funcs {
		if f.Broken != "" {
			broken = append(broken, f.Name)
		}
	}
	if !slices.Equal(broken, []string{"grow", "start"}) || strings.Contains(problems, "a.ig") {
		t.Errorf("%v are broken:\n%s", broken, problems)
	}
}

func TestNames(t *testing.T) {
	texts := files{
		"a.ig":   "import \"lib\" as m\nfn f(n: int) -> int\n//@ ensures forall k: 0..n => k < result\n{ let p = m.P { x: n }  match m.A(p) { case A(q) { return q.get() + p.x + m.K } } }",
		"lib.ig": "let K = 1\nenum E { A(p: P) }\nstruct P { x: int  fn get(self) -> int { return 0 } }",
	}
	project := load.NewProject(load.Modules(texts))
	project.Names = &source.Names{}
	root := project.AddRoot("a.ig", texts["a.ig"])
	Compile(project, &source.Diagnostics{})
	defined := map[source.Span]string{}
	for _, symbol := range project.Names.Symbols {
		defined[symbol.Name] = string(symbol.Kind) + " " + symbol.Detail()
	}
	got := map[string]string{}
	for _, use := range project.Names.Uses {
		if root.Span().Contains(use.At) && defined[use.Definition] != "" {
			got[root.Slice(use.At)] = defined[use.Definition]
		}
	}
	const want = "map[A:variant E.A(p: P) K:constant int P:type P get:method fn P.get(self) -> int k:variable int m:module lib " +
		"n:parameter int p:variable P q:variable P x:field int]"
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestTokens(t *testing.T) {
	file := source.NewFile("", "a ==> \"x{\"y\"}\" // no\n//@ use b")
	var got []string
	for _, span := range Tokens(file) {
		got = append(got, file.Slice(span))
	}
	if want := []string{"a", "==>", `"x{"y"}"`, "use", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
