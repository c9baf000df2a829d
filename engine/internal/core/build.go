package core

import (
	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Constants that front ends need often.
var (
	UnitValue = Const{Type: Unit}
	False     = Const{Type: Bool}
	True      = Const{Type: Bool, Value: value.Bool(true)}
)

// IntConst is n as a constant of the integer type t.
func IntConst(t *Type, n int64) Const { return Const{t, value.Int(n)} }

// FloatConst is f as a constant of the float type t.
func FloatConst(t *Type, f float64) Const {
	if t.Bits == 32 {
		f = float64(float32(f))
	}
	return Const{t, value.Float(f)}
}

// StringConst is text as a constant of the string type t.
func StringConst(t *Type, text string) Const { return Const{t, t.Encode(text)} }

// NewVar adds a variable to f. A temporary has no name.
func (f *Func) NewVar(name string, t *Type) *Var { return f.addVar(new(Var), name, t) }

func (f *Func) addVar(v *Var, name string, t *Type) *Var {
	v.Index, v.Name, v.Type = len(f.Vars), name, t
	f.Vars = append(f.Vars, v)
	return v
}

// NewParam adds a parameter to f.
func (f *Func) NewParam(name string, t *Type) *Var {
	v := f.NewVar(name, t)
	f.Params = append(f.Params, v)
	return v
}

// NewCapture adds a captured variable to f.
func (f *Func) NewCapture(name string, t *Type) *Var {
	v := f.NewVar(name, t)
	f.Captures = append(f.Captures, v)
	return v
}

// NewFunc starts a function with no parameters and an empty body.
func NewFunc(name string, role Role, result *Type) *Func {
	f := &Func{Name: name, Role: role, Body: &Block{}}
	f.Result = f.NewVar("result", result)
	return f
}

// A Builder appends statements to a function.
//
// A variable used as an operand is read when its statement runs. So where later
// code in the same expression can write to the variable, take a Copy first.
type Builder struct {
	Func *Func
	code []Stmt

	temps    slab.Of[Var]
	assigns  slab.Of[Assign]
	operands slab.Of[Operand]
	lists    slab.Of[Stmt]
}

// NewBuilder makes a builder for f.
func NewBuilder(f *Func) *Builder { return &Builder{Func: f} }

// Emit appends a statement.
func (b *Builder) Emit(s Stmt) { b.code = append(b.code, s) }

// Temp makes a temporary.
func (b *Builder) Temp(t *Type) *Var { return b.Func.addVar(b.temps.New(), "", t) }

// Code collects the statements that build emits, without emitting them.
func (b *Builder) Code(build func()) []Stmt {
	start := len(b.code)
	build()
	inner := b.lists.Clone(b.code[start:]...)
	b.code = b.code[:start]
	return inner
}

// Expr collects the statements that build emits, and the operand it returns.
func (b *Builder) Expr(build func() Operand) Expr {
	var e Expr
	e.Code = b.Code(func() { e.Value = build() })
	return e
}

// Body sets the function's body to what build emits.
func (b *Builder) Body(build func()) { b.Func.Body.Body = b.Code(build) }

// Return sets the result and leaves the body.
func (b *Builder) Return(x Operand, at source.Span) {
	b.Move(b.Func.Result, x, at)
	b.Exit(b.Func.Body)
}

// Assign emits an operation, which is the caller's to complete.
func (b *Builder) Assign(dst *Var, op Op, at source.Span, args ...Operand) *Assign {
	s := b.assigns.New()
	s.Dst, s.Op, s.Args, s.Span = dst, op, b.operands.Clone(args...), at
	b.Emit(s)
	return s
}

// Move assigns x to dst.
func (b *Builder) Move(dst *Var, x Operand, at source.Span) { b.Assign(dst, OpMove, at, x) }

// Copy is the value that x has now.
func (b *Builder) Copy(x Operand) *Var {
	return b.Op(OpMove, x.TypeOf(), source.Span{}, x)
}

// Op computes an operation that can't fail into a new temporary of type t.
func (b *Builder) Op(op Op, t *Type, at source.Span, args ...Operand) *Var {
	return b.OpN(op, 0, t, at, args...)
}

// OpN is Op for an operation that takes a field, a variant or WrapIntended.
func (b *Builder) OpN(op Op, n int, t *Type, at source.Span, args ...Operand) *Var {
	dst := b.Temp(t)
	b.Assign(dst, op, at, args...).N = n
	return dst
}

// Divide is x / y or x % y, by op. code is the dialect's name for a zero divisor.
func (b *Builder) Divide(op Op, x, y Operand, code string, at source.Span) *Var {
	s := b.Assign(b.Temp(x.TypeOf()), op, at, x, y)
	if op.CanFail(s.Args) {
		s.Site = &Site{Kind: SiteDivision, Span: at, Code: code}
	}
	return s.Dst
}

// Index is xs[i]. code is the dialect's name for a bad index. With a zero span,
// as in library code, the caller ensures that i is in range and there is no Site.
func (b *Builder) Index(xs, i Operand, code string, at source.Span) *Var {
	s := b.Assign(b.Temp(xs.TypeOf().Elem), OpIndex, at, xs, i)
	if !at.IsZero() {
		s.Site = &Site{Kind: SiteIndex, Span: at, Code: code}
	}
	return s.Dst
}

// NewCell makes a cell of type t that holds content.
func (b *Builder) NewCell(t *Type, content Operand, at source.Span) *Var {
	return b.Op(OpMakeSeq, t, at, content)
}

// Load is the content of a cell.
func (b *Builder) Load(cell Operand, at source.Span) *Var {
	return b.Op(OpIndex, cell.TypeOf().Elem, at, cell, Content.Index)
}

// Content is the step of a Store that goes into a cell.
var Content = Step{Index: IntConst(I64, 0)}

// Field is field n of a record.
func (b *Builder) Field(record Operand, n int, at source.Span) *Var {
	return b.OpN(OpField, n, record.TypeOf().Fields[n].Type, at, record)
}

// Is tests whether sum is the given variant.
func (b *Builder) Is(sum Operand, variant int) *Var {
	return b.OpN(OpIs, variant, Bool, source.Span{}, sum)
}

// Payload is one field of sum, which must be the given variant.
func (b *Builder) Payload(sum Operand, variant, field int) *Var {
	t := sum.TypeOf().Variants[variant].Fields[field].Type
	return b.OpN(OpPayload, variant, t, source.Span{}, sum, IntConst(I64, int64(field)))
}

// Call calls f.
func (b *Builder) Call(f *Func, at source.Span, args ...Operand) *Var {
	dst := b.Temp(f.Result.Type)
	b.Emit(&Call{Dst: dst, Func: f, Args: args, Span: at})
	return dst
}

// CallClosure calls a function value.
func (b *Builder) CallClosure(f Operand, at source.Span, args ...Operand) *Var {
	dst := b.Temp(f.TypeOf().Result)
	b.Emit(&Call{Dst: dst, Closure: f, Args: args, Span: at})
	return dst
}

// Apply runs a primitive whose result has type t.
func (b *Builder) Apply(p *Prim, t *Type, at source.Span, args ...Operand) *Var {
	dst := b.Temp(t)
	b.Emit(&Apply{Dst: dst, Prim: p, Args: args, Span: at})
	return dst
}

// Fact states the condition that build computes.
func (b *Builder) Fact(build func() Operand) { b.Emit(&Fact{b.Expr(build)}) }

// Check fails at site unless cond is true.
func (b *Builder) Check(cond Operand, site *Site) { b.Emit(&Check{cond, site}) }

// Effect performs an effect whose result has type t.
func (b *Builder) Effect(kind EffectKind, t *Type, at source.Span, args ...Operand) *Var {
	s := &Effect{Dst: b.Temp(t), Kind: kind, Args: args, Span: at}
	if kind.CanFail() {
		s.Site = &Site{Kind: SiteFault, Span: at}
	}
	b.Emit(s)
	return s.Dst
}

// Outside emits an EffectAny or an EffectUnknown, whose result has type t.
func (b *Builder) Outside(kind EffectKind, name string, t *Type, at source.Span, args ...Operand) *Effect {
	s := &Effect{Dst: b.Temp(t), Kind: kind, Name: name, Args: args, Span: at}
	b.Emit(s)
	return s
}

// If emits a branch. Either side may be nil.
func (b *Builder) If(cond Operand, at source.Span, then, otherwise func()) {
	s := &If{Cond: cond, Span: at}
	if then != nil {
		s.Then = b.Code(then)
	}
	if otherwise != nil {
		s.Else = b.Code(otherwise)
	}
	b.Emit(s)
}

// Choose is the value of then or of otherwise, of type t, running only that one.
func (b *Builder) Choose(t *Type, cond Operand, at source.Span, then, otherwise func() Operand) *Var {
	dst := b.Temp(t)
	b.If(cond, at, func() { b.Move(dst, then(), source.Span{}) }, func() { b.Move(dst, otherwise(), source.Span{}) })
	return dst
}

// AndThen is x && y, running y only if x is true.
func (b *Builder) AndThen(x Operand, y func() Operand) *Var {
	return b.Choose(Bool, x, source.Span{}, y, func() Operand { return False })
}

// OrElse is x || y, running y only if x is false.
func (b *Builder) OrElse(x Operand, y func() Operand) *Var {
	return b.Choose(Bool, x, source.Span{}, func() Operand { return True }, y)
}

// Block emits a block that build may Exit. A chain of else-ifs or match arms is
// one block holding `if test { ...; exit }` for each, so that it stays flat.
func (b *Builder) Block(build func(block *Block)) {
	block := &Block{}
	block.Body = b.Code(func() { build(block) })
	b.Emit(block)
}

// Exit leaves block.
func (b *Builder) Exit(block *Block) { b.Emit(&Exit{block}) }

// ExitUnless leaves block if cond is false.
func (b *Builder) ExitUnless(cond Operand, block *Block, at source.Span) {
	b.If(cond, at, nil, func() { b.Exit(block) })
}

// Loop emits a loop, which body ends by leaving done. For a continue, put a
// Block inside body and leave that.
func (b *Builder) Loop(at source.Span, body func(loop *Loop, done *Block)) {
	b.Block(func(done *Block) {
		loop := &Loop{Span: at}
		loop.Body = b.Code(func() { body(loop, done) })
		b.Emit(loop)
	})
}

// Count emits a loop that steps the variable i from its present value up to,
// and not including, hi, which must not change meanwhile.
func (b *Builder) Count(i *Var, hi Operand, at source.Span, body func(loop *Loop, done *Block)) {
	b.Loop(at, func(loop *Loop, done *Block) {
		b.ExitUnless(b.Op(OpLt, Bool, at, i, hi), done, at)
		body(loop, done)
		b.Assign(i, OpAdd, source.Span{}, i, IntConst(i.Type, 1))
	})
}
