package core

import (
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

var (
	somewhere = source.Span{Start: 1, End: 2}
	one       = IntConst(I64, 1)
)

// sample is f(x, xs, flag), whose body is what build emits and then `return x`.
func sample(build func(b *Builder, x, xs, flag *Var)) *Func {
	f := NewFunc("f", RoleDeclared, I64)
	x, xs, flag := f.NewParam("x", I64), f.NewParam("xs", SeqOf(I64)), f.NewParam("flag", Bool)
	b := NewBuilder(f)
	b.Body(func() {
		build(b, x, xs, flag)
		b.Return(x, somewhere)
	})
	return f
}

func validate(f *Func) error {
	p := &Program{Funcs: []*Func{f}}
	p.Link()
	return Validate(p)
}

func TestValidateFindsEachFlaw(t *testing.T) {
	assertion := &Site{Kind: SiteAssert, Span: somewhere}
	for _, c := range []struct {
		want  string
		build func(b *Builder, x, xs, flag *Var)
	}{
		{"ill-typed: (i64, i32) gives i64", func(b *Builder, x, _, _ *Var) { b.Op(OpAdd, I64, somewhere, x, IntConst(I32, 1)) }},
		{"ill-typed: (i64) gives i64", func(b *Builder, x, _, _ *Var) { b.Op(OpDiv, I64, somewhere, x) }},
		{"ill-typed: (seq(i64)) gives u8", func(b *Builder, _, xs, _ *Var) { b.Op(OpLen, U8, somewhere, xs) }},
		{"ill-typed: (i64) gives unit", func(b *Builder, x, _, _ *Var) { b.Effect(EffectPrint, Unit, somewhere, x) }},
		{"300 is no constant of type u8", func(b *Builder, _, _, _ *Var) { b.Copy(IntConst(U8, 300)) }},
		{"has type i64, not bool", func(b *Builder, x, _, _ *Var) { b.Check(x, assertion) }},
		{"belongs to another function", func(b *Builder, _, _, _ *Var) { b.Copy(NewFunc("g", RoleLocal, I64).Result) }},
		{"may be read before", func(b *Builder, x, _, flag *Var) {
			y := b.Temp(I64)
			b.If(flag, somewhere, func() { b.Move(y, x, somewhere) }, nil)
			b.Copy(y)
		}},
		{"may be read before", func(b *Builder, x, _, flag *Var) {
			var y *Var
			b.Loop(somewhere, func(_ *Loop, done *Block) {
				b.ExitUnless(flag, done, somewhere)
				y = b.Copy(x)
			})
			b.Copy(y)
		}},
		{"result%0 may be read before", func(b *Builder, _, _, flag *Var) { b.ExitUnless(flag, b.Func.Body, somewhere) }},
		{"is outside its block", func(b *Builder, _, _, _ *Var) { b.Exit(&Block{}) }},
		{"leaves a clause", func(b *Builder, _, _, _ *Var) { b.Fact(func() Operand { b.Exit(b.Func.Body); return True }) }},
		{"writes to the outer x", func(b *Builder, x, _, _ *Var) { b.Fact(func() Operand { b.Move(x, one, somewhere); return True }) }},
		{"needs a Site", func(b *Builder, x, _, _ *Var) { b.Op(OpDiv, I64, somewhere, x, x) }},
		{"needs a Site", func(b *Builder, x, xs, _ *Var) {
			b.Emit(&Store{Var: xs, Path: []Step{{Index: x}}, Value: x, Span: somewhere})
		}},
		{"has a Site but can't fail", func(b *Builder, x, _, _ *Var) {
			b.Emit(&Assign{Dst: x, Op: OpDiv, Args: []Operand{x, one}, Site: assertion})
		}},
		{"or is library code", func(b *Builder, x, xs, _ *Var) { b.Func.Role = RoleLibrary; b.Index(xs, x, "", somewhere) }},
		{"needs a kind and a span", func(b *Builder, _, _, flag *Var) { b.Check(flag, &Site{Kind: SiteAssert}) }},
		{"a call needs a span", func(b *Builder, x, xs, flag *Var) { b.Call(b.Func, source.Span{}, x, xs, flag) }},
		{"f takes 3 arguments", func(b *Builder, x, _, _ *Var) { b.Call(b.Func, somewhere, x) }},
		{"passes (i64, i64, bool)", func(b *Builder, x, _, flag *Var) { b.Call(b.Func, somewhere, x, x, flag) }},
		{"must be a variable of its own", func(b *Builder, x, xs, flag *Var) { x.InOut = true; b.Call(b.Func, somewhere, one, xs, flag) }},
		{"assigns the captured", func(b *Builder, x, _, _ *Var) { b.Move(b.Func.NewCapture("c", I64), x, somewhere) }},
		{"is outside a nursery", func(b *Builder, _, _, _ *Var) { b.Emit(&Spawn{&Call{}}) }},
		{"has no field 0", func(b *Builder, x, xs, _ *Var) { b.Emit(&Store{Var: xs, Path: []Step{{}}, Value: x}) }},
	} {
		f := sample(c.build)
		if err := validate(f); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q in\n%s", err, c.want, f.Dump())
		}
		if f.Broken = "broken"; validate(f) != nil {
			t.Errorf("a broken function was checked for %q", c.want)
		}
	}
}

func TestASoundFunctionValidatesAndPrints(t *testing.T) {
	f := sample(func(b *Builder, x, xs, flag *Var) {
		b.Count(b.Copy(one), x, somewhere, func(*Loop, *Block) {
			b.Emit(&Store{Var: xs, Path: []Step{{Index: x}}, Value: b.Index(xs, one, "", source.Span{})})
		})
		y := b.Choose(I64, flag, somewhere, func() Operand { return x }, func() Operand { return one })
		b.Func.Ensures = []*Clause{{
			Expr: b.Expr(func() Operand { return b.Op(OpLe, Bool, somewhere, y, b.Func.Result) }),
			Site: &Site{Kind: SiteEnsures, Span: somewhere},
		}}
	})
	if err := validate(f); err != nil {
		t.Error(err)
	}
	const want = `func f[](x%1 i64, xs%2 seq(i64), flag%3 bool) result%0 i64
  block 1
    %4 = move[1]
    block 2
      loop
        %5 = lt[%4 x%1]
        if %5
        else
          exit 2
        %6 = index[xs%2 1]
        xs%2[x%1] = %6
        %4 = add[%4 1]
    if flag%3
      %7 = move[x%1]
    else
      %7 = move[1]
    result%0 = move[x%1]
    exit 1
  ensures %8 where
    %8 = le[%7 result%0]
`
	if got := f.Dump(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestEveryOperationAndEffectHasItsName(t *testing.T) {
	if nameAt(opNames, int(OpPayload)) != "payload" || nameAt(effectNames, int(EffectClose)) != "close" {
		t.Error("the names are out of step with the constants")
	}
}
