package fuzz_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const samples = `
extern "c" { fn cos(x: f64) -> f64 }
type Adult = int where self >= 18
struct Person { name: string
    age: Adult }
enum Tree {
    Fork(left: Tree, right: Tree)
    Leaf(weight: int)
}
enum Never { Again(next: Never) }

fn integers(a: int, b: u64) { }
fn floats(x: float) { }
fn lists(xs: [int], text: string) { }
fn trees(tree: Tree, flag: Option<bool>) { }
fn people(all: [Person], one: Person) { }
fn never(n: Never) { }
fn mixed(xs: [i8], x: f32, text: string, tree: Tree, one: Person, f: fn(int) -> int) { assert(false) }
fn outside() -> float { return cos(random()) + random() + clock() }

fn hidden(n: int, m: int) -> int
    requires n * n == 1000002000001 && m > n
    ensures result != 1000500
{ return m }

fn sum_to(n: int) -> int
    requires n >= 0
    ensures result >= 0
{
    var sum = 0
    for i in 0..n { sum += i }
    return sum
}

fn clamp(x: int, lo: int, hi: int) -> int
    requires lo <= hi
    ensures lo <= result && result <= hi
{
    if x < lo { return lo }
    if x > hi { return hi }
    return x
}

fn total(xs: [int]) -> int
    ensures result < 1000
{
    var sum = 0
    for x in xs { sum += x }
    return sum
}
`

func sample(t testing.TB, name string) subject {
	t.Helper()
	return subjectOf(t, compile(t, "samples.ig", samples), name)
}

func (s subject) input(t *testing.T, args string) fuzz.Input {
	t.Helper()
	_, values, err := literal.ParseCall(s.program, s.f.Name+"("+args+")")
	if err != nil {
		t.Fatal(err)
	}
	return fuzz.Input{Args: values}
}

func TestSimpler(t *testing.T) {
	for name, ascending := range map[string][]string{
		"integers": {"0, 0", "0, 18446744073709551615", "1, 0", "-1, 0", "2, 0", "9223372036854775807, 0", "-9223372036854775808, 0"},
		"floats":   {"0.0", "-0.0", "1.0", "-1.0", "250.0", "1e16", "9007199254740992.0", "0.1", "7.5", "0.25", "Inf", "-Inf", "NaN"},
		"lists":    {`[], ""`, `[], "a"`, `[], "A"`, `[], "0"`, `[], "aa"`, `[], "é"`, `[9], ""`, `[0, 1], ""`, `[1, 0], ""`},
		"trees":    {"Leaf(0), None", "Leaf(0), Some(false)", "Leaf(0), Some(true)", "Leaf(9), None", "Fork(Leaf(0), Leaf(0)), None"},
	} {
		s := sample(t, name)
		for i, a := range ascending {
			for j, b := range ascending {
				if got := s.Simpler(s.input(t, a), s.input(t, b)); got != (i < j) {
					t.Errorf("Simpler((%s), (%s)) = %v", a, b, got)
				}
			}
		}
	}
}

func TestSimplest(t *testing.T) {
	s := sample(t, "mixed")
	var args []value.Value
	for _, param := range s.f.Params {
		v, exists := fuzz.Simplest(param.Type)
		if !exists {
			t.Fatalf("%s has no simplest value", param.Name)
		}
		args = append(args, v)
	}
	const want = `mixed([], 0.0, "", Leaf(0), Person { name: "", age: Adult(18) }, |x| 0)`
	if got := s.show(fuzz.Input{Args: args}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, exists := fuzz.Simplest(sample(t, "never").f.Params[0].Type); exists {
		t.Error("an empty type has a simplest value")
	}
}

func TestRunChecksRefinements(t *testing.T) {
	s := sample(t, "people")
	for args, want := range map[string]vm.End{
		`[{name: "", age: 18}], {name: "", age: 40}`: vm.Returned,
		`[{name: "", age: 17}], {name: "", age: 40}`: vm.Invalid,
		`[], {name: "", age: 0}`:                     vm.Invalid,
	} {
		if got := s.Run(s.input(t, args)).Outcome.End; got != want {
			t.Errorf("people(%s) %v, want %v", args, got, want)
		}
	}
}

func TestRunTakesWhatFitsOfATape(t *testing.T) {
	event := func(kind core.EffectKind, f float64) tape.Event {
		return tape.Event{Kind: kind, Type: core.F64, Value: value.Float(f)}
	}
	random, clock, foreign := core.EffectRandom, core.EffectClock, core.EffectForeign
	s := sample(t, "outside")
	for _, test := range []struct {
		script tape.Tape
		want   string
	}{
		{nil, "random 0.0 ffi 1.0 random 0.0 clock 0.0"},
		{tape.Tape{event(random, 0), event(foreign, 7), event(random, 0.5), event(clock, 9), event(clock, 10)}, "random 0.0 ffi 1.0 random 0.5 clock 9.0"},
		{tape.Tape{event(random, 1), event(random, 0.7), event(clock, math.NaN())}, "random 0.0 ffi 1.0 random 0.7 clock 0.0"},
		{tape.Tape{event(clock, 3), event(random, 0.5), event(clock, 4)}, "random 0.0 ffi 1.0 random 0.0 clock 0.0"},
	} {
		if got := s.show(s.Run(fuzz.Input{Tape: test.script}).Input); got != "outside() "+test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestSearchDependsOnTheSeedAlone(t *testing.T) {
	s := sample(t, "total")
	first, other := s.Search(fuzz.Options{Seed: 7}), s.Search(fuzz.Options{Seed: 8})
	if again := s.Search(fuzz.Options{Seed: 7}); !reflect.DeepEqual(first, again) {
		t.Errorf("one seed gave %s and then %s", counts(first), counts(again))
	}
	if reflect.DeepEqual(first, other) {
		t.Error("two seeds gave the same findings")
	}
}

func TestSearchCountsTheCasesAskedFor(t *testing.T) {
	s := sample(t, "clamp")
	for _, cases := range []int{1, 20, 5000} {
		if got := s.Search(fuzz.Options{Cases: cases}).Clean; got != cases {
			t.Errorf("asked for %d cases, got %d", cases, got)
		}
	}
}

func TestSearchBuildsOnGivenInputs(t *testing.T) {
	s := sample(t, "hidden")
	if alone := s.Search(fuzz.Options{}); alone.Clean > 0 {
		t.Fatalf("the domain was meant to be out of reach, but gave %s", counts(alone))
	}
	model, asked := s.input(t, "1000001, 1000002"), 0
	more := func() (fuzz.Input, bool) {
		asked++
		return model, asked == 1
	}
	for name, options := range map[string]fuzz.Options{"Starts": {Starts: []fuzz.Input{model}}, "More": {More: more}} {
		if got := s.counterexamples(s.Search(options)); !slices.Equal(got, []string{"hidden(1000001, 1000500)"}) {
			t.Errorf("with %s, got %v", name, got)
		}
	}
	if asked > 2 {
		t.Errorf("More was asked %d times, though it had no more after the first", asked)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, name := range []string{"clamp", "sum_to", "total", "mixed"} {
		b.Run(name, func(b *testing.B) {
			s := sample(b, name)
			for b.Loop() {
				s.Search(fuzz.Options{})
			}
		})
	}
}

func BenchmarkShrink(b *testing.B) {
	s := sample(b, "total")
	findings := s.Search(fuzz.Options{})
	for b.Loop() {
		s.counterexamples(findings)
	}
}

func TestLargeFunctions(t *testing.T) {
	join := func(count int, format, separator string) string {
		parts := make([]string, count)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i, i+1)
		}
		return strings.Join(parts, separator)
	}
	for name, test := range map[string]struct{ text, want string }{
		"a long requires": {
			"fn f(n: int)\nrequires " + join(3000, "n != %[1]d", " && ") + " && n > 0\n{ assert(n < 3500) }", "f(3500)",
		},
		"many alternatives": {
			"fn f(n: int)\nrequires " + join(200, "n == 7 * %[1]d", " || ") + "\n{ assert(n < 100) }", "f(105)",
		},
		"many parameters": {
			"fn f(" + join(100, "p%[1]d: int", ", ") + ") { assert(p99 < 5) }", "f(" + strings.Repeat("0, ", 99) + "5)",
		},
		"deep types": {
			join(100, "struct S%d { s: S%d }", "\n") + "\nstruct S100 { n: int }\nfn f(n: int, s: [S0]) { assert(n < 9) }", "f(9, [])",
		},
		"a type that doubles at each level": {
			join(40, "enum E%[1]d { Both%[1]d(a: E%[2]d, b: E%[2]d) }", "\n") + "\nenum E40 { Last }\nfn f(e: Option<E0>, n: int) { assert(n < 9) }", "f(None, 9)",
		},
	} {
		s := subjectOf(t, compile(t, "large.ig", test.text), "f")
		if got := s.counterexamples(s.Search(fuzz.Options{})); !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: got %.200q, want %s", name, got, test.want)
		}
	}
}

func TestEveryRunIsJudged(t *testing.T) {
	const text = `§M{m1:Wages}
  §F{f1:Pay:pub} (i32:weeks) -> i32
    §Q (>= weeks 0)
    §S (>= result 0)
    §B{~sum:i32} 0
    §L{l1:w:1:weeks:1}
      §ASSIGN sum (+ sum 150000)
    §R sum
`
	s := subjectOf(t, compile(t, "wages.calr", text), "Pay")
	wraps := func(o vm.Outcome) bool { return o.Wrapped != nil }
	witness := s.Run(s.input(t, "2000000000"))
	if witness.Outcome.End != vm.Limited || !wraps(witness.Outcome) || len(s.Failures()) > 0 {
		t.Fatalf("the input was meant to wrap and go on: %+v", witness.Outcome)
	}
	s.ShrinkOverflow(witness, wraps)
	if failures := s.Failures(); len(failures) != 1 || s.show(failures[0].Input) != "Pay(14317)" {
		t.Errorf("got %+v", failures)
	}
}

// An even is a library type that holds twice the number that it is made from.
var even = &core.Type{Kind: core.KindInt, Bits: 64, Signed: true, Abstract: &core.Abstract{
	Parts: core.I8, Open: "twice(", Close: ")",
	Make:  func(parts value.Value) value.Value { return value.Int(2 * parts.N) },
	Split: func(v value.Value) value.Value { return value.Int(int64(int8(v.N / 2))) },
}}

func TestLibraryValuesAreWellFormed(t *testing.T) {
	at := source.Span{Start: 1, End: 2}
	f := core.NewFunc("f", core.RoleDeclared, core.Unit)
	cell, b := f.NewParam("cell", core.CellOf(even)), core.NewBuilder(f)
	b.Body(func() {
		n, number := b.Load(cell, at), func(n int64) core.Const { return core.IntConst(core.I64, n) }
		for _, holds := range []*core.Var{
			b.Op(core.OpEq, core.Bool, at, b.Divide(core.OpRem, n, number(2), "", at), number(0)),
			b.Op(core.OpLt, core.Bool, at, n, number(7)),
		} {
			b.Check(holds, &core.Site{Kind: core.SiteAssert, Span: at})
		}
	})
	program := &core.Program{Funcs: []*core.Func{f}, Notation: &core.Notation{}}
	program.Link()
	s := subjectOf(t, program, "f")
	for _, illFormed := range []value.Value{value.Of(), value.Of(value.Int(3), value.Int(9))} {
		if c := s.Run(fuzz.Input{Args: []value.Value{illFormed}}); c.Outcome.End != vm.Returned {
			t.Errorf("%s %v", s.show(c.Input), c.Outcome.End)
		}
	}
	if got := s.counterexamples(s.Search(fuzz.Options{})); !slices.Equal(got, []string{"f(twice(4))"}) {
		t.Errorf("got %v", got)
	}
}
