package library

import (
	"cmp"
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// TestMain fixes the seed, unless the command line gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// run builds a function of no arguments and runs it, with every Fact checked.
func run(t rapid.TB, build func(b *core.Builder) core.Operand) vm.Outcome {
	t.Helper()
	f := core.NewFunc("test", core.RoleLibrary, core.Unit)
	b := core.NewBuilder(f)
	b.Body(func() {
		x := build(b)
		f.Result.Type = x.TypeOf()
		b.Move(f.Result, x, nowhere)
	})
	program := &core.Program{Funcs: []*core.Func{f}}
	program.Link()
	AddFacts(program)
	if err := core.Validate(program); err != nil {
		t.Fatal(err)
	}
	return vm.New(vm.Compile(program)).Call(f, nil, vm.Options{Host: &tape.Sandbox{}, Limits: vm.RunLimits, CheckFacts: true})
}

func eval(t rapid.TB, build func(b *core.Builder) core.Operand) value.Value {
	t.Helper()
	out := run(t, build)
	if out.End != vm.Returned {
		t.Fatalf("the run ended with %v: %+v", out.End, out.Stop)
	}
	return out.Value
}

// function is a function value over integers.
func function(b *core.Builder, arity int, result *core.Type, build body) core.Operand {
	f := core.NewFunc("f", core.RoleLibrary, result)
	for range arity {
		f.NewParam("", core.I64)
	}
	inner := core.NewBuilder(f)
	inner.Body(func() { inner.Move(f.Result, build(inner, f.Params), nowhere) })
	closure := b.Temp(core.FuncOf(slices.Repeat([]*core.Type{core.I64}, arity), result))
	b.Emit(&core.MakeClosure{Dst: closure, Func: f})
	return closure
}

func sequence(b *core.Builder, xs []int64) core.Operand {
	items := make([]core.Operand, len(xs))
	for i, x := range xs {
		items[i] = integer(x)
	}
	return b.Op(core.OpMakeSeq, core.SeqOf(core.I64), nowhere, items...)
}

var plain = &Style{String: core.Text, False: "false", True: "true", Quote: strconv.Quote}

func TestListsAgreeWithPackageSlices(t *testing.T) {
	negative := func(x int64) bool { return x < 0 }
	isNegative := func(b *core.Builder) core.Operand {
		return function(b, 1, core.Bool, func(b *core.Builder, p []*core.Var) core.Operand { return test(b, core.OpLt, p[0], integer(0)) })
	}
	// Sorting by tens leaves ties, which show whether it is stable.
	tens := func(b *core.Builder, x core.Operand) core.Operand { return arithmetic(b, core.OpDiv, x, integer(10)) }
	byLess := func(b *core.Builder, p []*core.Var) core.Operand {
		return test(b, core.OpLt, tens(b, p[0]), tens(b, p[1]))
	}
	bySign := func(b *core.Builder, p []*core.Var) core.Operand {
		return arithmetic(b, core.OpSub, tens(b, p[0]), tens(b, p[1]))
	}
	rapid.Check(t, func(t *rapid.T) {
		xs := rapid.SliceOf(rapid.Int64Range(-40, 40)).Draw(t, "xs")
		n := rapid.Int64Range(-2, 9).Draw(t, "n")
		l := New()
		expect := func(name string, want string, build func(b *core.Builder, xs core.Operand) core.Operand) {
			got := eval(t, func(b *core.Builder) core.Operand { return l.Show(b, plain, build(b, sequence(b, xs)), nowhere) })
			if got.Text() != want {
				t.Errorf("%s gives %s, want %s", name, got.Text(), want)
			}
		}
		type b = *core.Builder
		type x = core.Operand
		sorted := slices.SortedStableFunc(slices.Values(xs), func(x, y int64) int { return cmp.Compare(x/10, y/10) })
		expect("sort by less", list(sorted), func(b b, xs x) x { return l.Sort(b, xs, function(b, 2, core.Bool, byLess), nowhere) })
		expect("sort by sign", list(sorted), func(b b, xs x) x { return l.Sort(b, xs, function(b, 2, core.I64, bySign), nowhere) })
		kept := slices.DeleteFunc(slices.Clone(xs), func(x int64) bool { return !negative(x) })
		expect("filter", list(kept), func(b b, xs x) x { return l.FilterPure(b, xs, isNegative(b), nowhere) })
		expect("any", strconv.FormatBool(len(kept) > 0), func(b b, xs x) x { return l.Any(b, xs, isNegative(b), nowhere) })
		expect("all", strconv.FormatBool(len(kept) == len(xs)), func(b b, xs x) x { return l.All(b, xs, isNegative(b), nowhere) })
		expect("member", strconv.FormatBool(slices.Contains(xs, n)), func(b b, xs x) x { return l.Member(b, xs, integer(n), nowhere) })
		expect("find", strconv.Itoa(slices.IndexFunc(xs, negative)), func(b b, xs x) x { return l.FindIndex(b, xs, isNegative(b), nowhere) })
		cut := min(max(int(n), 0), len(xs))
		expect("take", list(xs[:cut]), func(b b, xs x) x { return Take(b, xs, integer(n), nowhere) })
		expect("drop", list(xs[cut:]), func(b b, xs x) x { return Drop(b, xs, integer(n), nowhere) })
		if len(xs) > 0 {
			expect("minimum", "Some("+strconv.FormatInt(slices.Min(xs), 10)+")", func(b b, xs x) x { return l.Minimum(b, xs, nowhere) })
			expect("maximum", "Some("+strconv.FormatInt(slices.Max(xs), 10)+")", func(b b, xs x) x { return l.Maximum(b, xs, nowhere) })
		}
		expect("map", strconv.FormatBool(len(kept) > 0), func(b b, xs x) x {
			return l.Member(b, l.MapPure(b, xs, isNegative(b), nowhere), core.True, nowhere)
		})
		expect("zip with a range", strconv.Itoa(cut), func(b b, xs x) x {
			return Len(b, l.Zip(b, xs, l.Range(b, integer(-3), integer(n-3), nowhere), nowhere))
		})
		reversed := slices.Clone(xs)
		slices.Reverse(reversed)
		expect("reverse", list(reversed), func(b b, xs x) x { return l.Reverse(b, xs, nowhere) })
	})
}

func list(xs []int64) string {
	items := make([]string, len(xs))
	for i, x := range xs {
		items[i] = strconv.FormatInt(x, 10)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func TestRoutinesAreSharedOnlyByEqualTypes(t *testing.T) {
	l, b := New(), core.NewBuilder(core.NewFunc("test", core.RoleLibrary, core.Unit))
	percent := &core.Type{Kind: core.KindInt, Bits: 64, Signed: true, Name: "Percent", Newtype: true}
	b.Body(func() {
		for _, elem := range []*core.Type{core.I64, percent, core.I64} {
			l.Reverse(b, core.Const{Type: core.SeqOf(elem)}, nowhere)
		}
	})
	if got := len(b.Func.References()); got != 2 {
		t.Errorf("made %d routines, want one for int and one for Percent", got)
	}
}

func TestHugeTextsStopAtTheLimit(t *testing.T) {
	for name, build := range map[string]func(b *core.Builder) core.Operand{
		"repeat": func(b *core.Builder) core.Operand {
			return Repeat(b, core.StringConst(core.Text, "abc"), integer(math.MaxInt64), nowhere)
		},
		"show": func(b *core.Builder) core.Operand {
			var x core.Operand = core.StringConst(core.Text, strings.Repeat("a", 1000))
			for range 40 {
				x = b.Op(core.OpMakeSeq, core.SeqOf(x.TypeOf()), nowhere, x, x)
			}
			return New().Show(b, plain, x, nowhere)
		},
	} {
		if out := run(t, build); out.End != vm.Limited {
			t.Errorf("%s ended with %v", name, out.End)
		}
	}
}
