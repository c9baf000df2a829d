package check

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var (
	wild    Pattern = Wildcard{}
	yes, no Pattern = Literal(core.True), Literal(core.False)
	option          = FamilyOf(core.OptionOf(core.Bool), "")
	none    Pattern = Variant{Family: option, Index: core.None}
)

func some(p Pattern) Pattern      { return Variant{option, core.Some, []Pattern{p}} }
func tuple(ps ...Pattern) Pattern { return Record{Fields: ps} }
func small(n int64) core.Const    { return core.IntConst(core.I8, n) }

func TestCoverNamesAMissingCase(t *testing.T) {
	for _, c := range []struct {
		missing  string
		patterns []Pattern
	}{
		{"_", nil},
		{"false", []Pattern{yes}},
		{"None", []Pattern{some(wild)}},
		{"Some(true)", []Pattern{none, some(no)}},
		{"(false, Some(_))", []Pattern{tuple(yes, wild), tuple(wild, none)}},
		{"{a: false, b: true}", []Pattern{Record{[]string{"a"}, []Pattern{yes}}, Record{[]string{"b", "a"}, []Pattern{no, no}}}},
		{"[]", []Pattern{List{[]Pattern{wild}, wild}}},
		{"[_]", []Pattern{List{}, List{[]Pattern{wild}, List{[]Pattern{wild}, wild}}}},
		{"[_, _, ...rest]", []Pattern{List{}, List{Items: []Pattern{wild}}}},
		{"_", []Pattern{Literal(core.StringConst(core.Text, ""))}},
		{"0", []Pattern{Relation{Bound: small(0)}, Relation{Greater: true, Bound: small(0)}}},
		{"", []Pattern{Relation{OrEqual: true, Bound: small(127)}}},
		{"", []Pattern{Not{none}, none}},
		{"", []Pattern{Or{some(Or{yes, no}), none}}},
		{"", []Pattern{List{Rest: Bind{Name: "all"}}}},
	} {
		if got, want := Cover(c.patterns), (Coverage{c.missing == "", c.missing}); got != want {
			t.Errorf("%v: got %+v, want %+v", c.patterns, got, want)
		}
	}
}

func TestLongMatchesFitTheBudget(t *testing.T) {
	const n = 5000
	family := make([]Case, n)
	var variants, literals []Pattern
	for i := range n {
		variants = append(variants, Variant{Family: family, Index: i})
		literals = append(literals, Literal(core.IntConst(core.I64, int64(i))))
	}
	long := List{Items: slices.Repeat([]Pattern{yes}, n)}
	for name, patterns := range map[string][]Pattern{"variants": variants, "literals": append(literals, wild), "list": {long, List{}, List{[]Pattern{wild}, wild}}} {
		if got := Cover(patterns); !got.Exhaustive {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestHardMatchesAreRefused(t *testing.T) {
	// Only the last column settles it, after every choice in the others.
	const width = 40
	var patterns []Pattern
	for i := range 2 * width {
		fields := wildcards(width)
		fields[width-1] = yes
		fields[i/2] = []Pattern{yes, no}[i%2]
		if i/2 < width-1 {
			fields[width-2] = yes
		}
		patterns = append(patterns, tuple(fields...))
	}
	var diags source.Diagnostics
	if RequireExhaustive(&diags, source.Span{}, patterns) || diags.Sorted()[0].Code != source.CodeLimit {
		t.Errorf("got %v", diags.Sorted())
	}
}

var subjectType = &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Type: core.OptionOf(core.I8)}, {Type: core.SeqOf(core.Bool)}}}

// subjects has a value of subjectType from each class that drawPattern can tell apart.
func subjects() (all []value.Value) {
	options := []value.Value{value.Variant(core.None)}
	for n := range int64(5) {
		options = append(options, value.Variant(core.Some, value.Int(n-2)))
	}
	for _, o := range options {
		for bits := 1; bits < 16; bits++ {
			var items []value.Value
			for rest := bits; rest > 1; rest /= 2 {
				items = append(items, value.Bool(rest%2 == 1))
			}
			all = append(all, value.Of(o, value.Of(items...)))
		}
	}
	return all
}

func drawPattern(t *rapid.T, of *core.Type) Pattern {
	flip := func() bool { return rapid.Bool().Draw(t, "flip") }
	switch rapid.IntRange(0, 11).Draw(t, "form") {
	case 1, 2, 3:
		return wild
	case 9:
		return Or{drawPattern(t, of), drawPattern(t, of)}
	case 10:
		return And{drawPattern(t, of), drawPattern(t, of)}
	case 11:
		return Not{drawPattern(t, of)}
	}
	switch of.Kind {
	case core.KindBool:
		return Literal{core.Bool, value.Bool(flip())}
	case core.KindInt:
		n := small(rapid.Int64Range(-1, 1).Draw(t, "n"))
		if flip() {
			return Literal(n)
		}
		return Relation{flip(), flip(), n}
	case core.KindSum:
		if flip() {
			return none
		}
		return some(drawPattern(t, core.I8))
	case core.KindSeq:
		var list List
		for range rapid.IntRange(0, 2).Draw(t, "items") {
			list.Items = append(list.Items, drawPattern(t, of.Elem))
		}
		if flip() {
			list.Rest = wild
		}
		return list
	}
	return tuple(drawPattern(t, of.Fields[0].Type), drawPattern(t, of.Fields[1].Type))
}

// matches is the meaning of a pattern.
func matches(p Pattern, v value.Value) bool {
	each := func(ps []Pattern) bool { return slices.EqualFunc(ps, v.Items()[:len(ps)], matches) }
	switch p := p.(type) {
	case Literal:
		return v.N == p.Value.N
	case Relation:
		return p.OrEqual && v.N == p.Bound.Value.N || p.Greater && v.N > p.Bound.Value.N || !p.Greater && v.N < p.Bound.Value.N
	case Variant:
		return v.N == int64(p.Index) && each(p.Payload)
	case Record:
		return each(p.Fields)
	case List:
		return (len(v.Items()) == len(p.Items) || p.Rest != nil && len(v.Items()) > len(p.Items)) && each(p.Items)
	case Or:
		return matches(p[0], v) || matches(p[1], v)
	case And:
		return matches(p[0], v) && matches(p[1], v)
	case Not:
		return !matches(p.Pattern, v)
	}
	return true
}

func machineFor(t interface{ Fatal(...any) }, f *core.Func) *vm.Machine {
	program := &core.Program{Funcs: []*core.Func{f}}
	program.Link()
	if err := core.Validate(program); err != nil {
		t.Fatal(err)
	}
	return vm.New(vm.Compile(program))
}

// An arm left untested because Cover was wrong shows here as the wrong arm.
func TestMatchRunsTheFirstArmThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := core.NewFunc("f", core.RoleLibrary, core.I64)
		b, subject := core.NewBuilder(f), f.NewParam("x", subjectType)
		arms := make([]Arm, rapid.IntRange(1, 8).Draw(t, "arms"))
		for i := range arms {
			arms[i] = Arm{Pattern: drawPattern(t, subjectType), Body: func([]Binding) { b.Return(count(i), source.Span{}) }}
			if rapid.IntRange(0, 5).Draw(t, "guard") == 5 {
				arms[i].Guard = func([]Binding) core.Operand { return core.False }
			}
		}
		b.Body(func() { Match(b, subject, arms, func() { b.Return(count(-1), source.Span{}) }) })
		if FallsOff(f.Body.Body) {
			t.Fatal("every arm returns, yet the match falls off")
		}
		m := machineFor(t, f)
		for _, v := range subjects() {
			want := slices.IndexFunc(arms, func(arm Arm) bool { return arm.Guard == nil && matches(arm.Pattern, v) })
			if got := m.Call(f, []value.Value{v}, vm.Options{Limits: vm.CaseLimits}); got.End != vm.Returned || got.Value.N != int64(want) {
				t.Fatalf("got %+v, want arm %d", got, want)
			}
		}
	})
}

func TestDestructureBindsFieldsByNameAndRests(t *testing.T) {
	numbers := core.SeqOf(core.I64)
	f := core.NewFunc("f", core.RoleLibrary, numbers)
	b, record := core.NewBuilder(f), f.NewParam("r", &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Name: "a", Type: core.Bool}, {Name: "b", Type: numbers}}})
	b.Body(func() {
		bound := Destructure(b, Record{[]string{"b"}, []Pattern{List{[]Pattern{wild}, List{[]Pattern{Bind{Name: "second"}}, Bind{Name: "rest"}}}}}, record)
		b.Return(b.Op(core.OpAppend, numbers, source.Span{}, bound[1].Var, bound[0].Var), source.Span{})
	})
	argument := value.Of(value.Bool(true), value.Of(value.Int(1), value.Int(2), value.Int(3)))
	got := machineFor(t, f).Call(f, []value.Value{argument}, vm.Options{Limits: vm.CaseLimits}).Value.Items()
	if !slices.Equal(got, []value.Value{value.Int(3), value.Int(2)}) {
		t.Errorf("got %v", got)
	}
}

func TestFallsOff(t *testing.T) {
	body, done := &core.Block{}, &core.Block{}
	leave := []core.Stmt{&core.Exit{From: body}}
	done.Body = []core.Stmt{&core.Loop{Body: []core.Stmt{&core.If{Then: []core.Stmt{&core.Exit{From: done}}}}}}
	for name, c := range map[string]struct {
		stmt core.Stmt
		want bool
	}{
		"one branch returns":   {&core.If{Then: leave}, true},
		"both branches return": {&core.If{Then: leave, Else: leave}, false},
		"endless loop":         {&core.Loop{}, false},
		"loop with a break":    {done, true},
		"return in a nursery":  {&core.Nursery{Body: leave}, false},
	} {
		if got := FallsOff([]core.Stmt{c.stmt}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestScopesRestoreWhatWasHidden(t *testing.T) {
	var s Scopes[int]
	state := func() string {
		x, _ := s.Lookup("x")
		_, hasY := s.Lookup("y")
		return fmt.Sprint(x, s.InInnermost("x"), hasY, s.Names())
	}
	s.Declare("x", 1)
	s.Push()
	opened := state()
	s.Declare("x", 2)
	s.Declare("x", 3)
	s.Declare("y", 4)
	hidden := state()
	s.Pop()
	if got, want := []string{opened, hidden, state()}, []string{"1 false false [x]", "3 true true [x x x y]", "1 true false [x]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
