package vm

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A reference runs the core in the plainest way: it walks the statements, uses
// exact integers, and never writes to any object but an array.
type reference struct {
	program *core.Program
	output  strings.Builder
	wrapped bool
}

// A halt unwinds the reference. Its end is Limited when the data has grown too large to be worth checking.
type halt struct {
	end  End
	site *core.Site
}

type variables map[*core.Var]value.Value

func (r *reference) run(f *core.Func, args []value.Value) (result value.Value, stop halt) {
	defer func() {
		if problem := recover(); problem != nil {
			stop = problem.(halt)
		}
	}()
	return r.call(f, args, nil)[f.Result], halt{}
}

func (r *reference) call(f *core.Func, args, captures []value.Value) variables {
	vars := variables{}
	for i, v := range slices.Concat(f.Params, f.Captures) {
		vars[v] = slices.Concat(args, captures)[i]
	}
	r.clauses(vars, f.Requires)
	r.code(vars, []core.Stmt{f.Body})
	r.clauses(vars, f.Ensures)
	return vars
}

func (vars variables) get(x core.Operand) value.Value {
	if c, ok := x.(core.Const); ok {
		return c.Value
	}
	return vars[x.(*core.Var)]
}

func (vars variables) all(xs []core.Operand) (values []value.Value) {
	for _, x := range xs {
		values = append(values, vars.get(x))
	}
	return values
}

func (r *reference) holds(vars variables, e core.Expr) bool {
	r.code(vars, e.Code)
	return vars.get(e.Value).Bool()
}

func (r *reference) clauses(vars variables, clauses []*core.Clause) {
	for _, clause := range clauses {
		failUnless(r.holds(vars, clause.Expr), clause.Site)
	}
}

func failUnless(holds bool, site *core.Site) {
	if !holds {
		panic(halt{Failed, site})
	}
}

// code gives the block that an Exit is leaving, or nil.
func (r *reference) code(vars variables, code []core.Stmt) (leaving *core.Block) {
	for _, s := range code {
		switch s := s.(type) {
		case *core.If:
			if vars.get(s.Cond).Bool() {
				leaving = r.code(vars, s.Then)
			} else {
				leaving = r.code(vars, s.Else)
			}
		case *core.Block:
			if leaving = r.code(vars, s.Body); leaving == s {
				leaving = nil
			}
		case *core.Exit:
			leaving = s.From
		case *core.Loop:
			for leaving == nil {
				r.clauses(vars, s.Invariants)
				leaving = r.code(vars, s.Body)
			}
		default:
			r.stmt(vars, s)
		}
		if leaving != nil {
			return leaving
		}
	}
	return nil
}

func (r *reference) stmt(vars variables, s core.Stmt) {
	switch s := s.(type) {
	case *core.Assign:
		vars[s.Dst] = r.assign(s, vars.all(s.Args))
		if len(vars[s.Dst].Items()) > 30 || r.output.Len() > 50_000 {
			panic(halt{end: Limited})
		}
	case *core.Store:
		vars[s.Var] = stored(vars, s.Var.Type, vars[s.Var], s.Path, vars.get(s.Value))
	case *core.Call:
		f, captures := s.Func, []value.Value(nil)
		if f == nil {
			f, captures = r.program.Funcs[vars.get(s.Closure).N], vars.get(s.Closure).Items()
		}
		after := r.call(f, vars.all(s.Args), captures)
		for i, param := range f.Params {
			if param.InOut {
				vars[s.Args[i].(*core.Var)] = after[param]
			}
		}
		vars[s.Dst] = after[f.Result]
	case *core.MakeClosure:
		vars[s.Dst] = value.Variant(s.Func.Index, vars.all(s.Captures)...)
	case *core.Apply:
		vars[s.Dst] = s.Prim.Eval(vars.all(s.Args))
	case *core.Effect:
		r.output.WriteString(vars.get(s.Args[0]).Text())
	case *core.Check:
		failUnless(vars.get(s.Cond).Bool(), s.Site)
	case *core.Quantify:
		decided := false
		for i := vars.get(s.Lo).N; i < vars.get(s.Hi).N && !decided; i++ {
			vars[s.Var] = value.Int(i)
			decided = r.holds(vars, s.Body) == s.Exists
		}
		vars[s.Dst] = value.Bool(decided == s.Exists)
	}
}

func stored(vars variables, t *core.Type, whole value.Value, path []core.Step, x value.Value) value.Value {
	if len(path) == 0 {
		return x
	}
	at := int64(path[0].Field)
	if path[0].Index != nil {
		at = vars.get(path[0].Index).N
	}
	failUnless(0 <= at && at < int64(len(whole.Items())), path[0].Site)
	if t.Kind != core.KindArray {
		whole = value.Of(slices.Clone(whole.Items())...)
	}
	whole.Ref.Items[at] = stored(vars, path[0].Into(t), whole.Items()[at], path[1:], x)
	return whole
}

func (r *reference) assign(s *core.Assign, args []value.Value) value.Value {
	switch s.Op {
	case core.OpMove:
		return args[0]
	case core.OpMakeSeq, core.OpMakeRecord:
		return value.Of(args...)
	case core.OpMakeVariant:
		return value.Variant(s.N, args...)
	case core.OpConcat:
		return value.Value{Ref: &value.Object{Text: args[0].Text() + args[1].Text(), Items: slices.Concat(args[0].Items(), args[1].Items())}}
	case core.OpFill:
		return value.Of(slices.Repeat(args[1:], int(args[0].N))...)
	case core.OpLen:
		return value.Int(int64(len(args[0].Items())))
	case core.OpIndex, core.OpPayload:
		failUnless(0 <= args[1].N && args[1].N < int64(len(args[0].Items())), s.Site)
		return args[0].Items()[args[1].N]
	case core.OpSlice:
		return value.Of(args[0].Items()[args[1].N:args[2].N]...)
	case core.OpAppend:
		return value.Of(slices.Concat(args[0].Items(), args[1:])...)
	case core.OpPrepend:
		return value.Of(slices.Concat(args[:1], args[1].Items())...)
	case core.OpField:
		return args[0].Items()[s.N]
	case core.OpIs:
		return value.Bool(args[0].N == int64(s.N))
	case core.OpNot:
		return value.Bool(!args[0].Bool())
	}
	x, y := args[0], args[len(args)-1]
	switch t := s.Args[0].TypeOf(); t.Kind {
	case core.KindFloat:
		return r.floating(s, x.Float(), y.Float())
	case core.KindInt, core.KindBool:
		return r.integer(s, exact(t, x), exact(s.Args[len(args)-1].TypeOf(), y))
	}
	return value.Bool((spelled(x) == spelled(y)) == (s.Op == core.OpEq))
}

// spelled shows all that a value holds.
func spelled(v value.Value) string {
	return string(appendSpelled(nil, v))
}

func appendSpelled(text []byte, v value.Value) []byte {
	text = append(strconv.AppendInt(append(text, '('), v.N, 10), v.Text()...)
	for _, item := range v.Items() {
		text = appendSpelled(append(text, ' '), item)
	}
	return append(text, ')')
}

func exact(t *core.Type, v value.Value) *big.Int {
	if t.Signed {
		return big.NewInt(v.N)
	}
	return new(big.Int).SetUint64(uint64(v.N))
}

func (r *reference) integer(s *core.Assign, x, y *big.Int) value.Value {
	z := new(big.Int)
	switch order := x.Cmp(y); s.Op {
	case core.OpEq, core.OpNe:
		return value.Bool((order == 0) == (s.Op == core.OpEq))
	case core.OpLt, core.OpLe:
		return value.Bool(order < 0 || order == 0 && s.Op == core.OpLe)
	case core.OpAnd:
		return value.Int(z.And(x, y).Int64())
	case core.OpOr:
		return value.Int(z.Or(x, y).Int64())
	case core.OpToFloat:
		f, _ := new(big.Float).SetInt(x).Float64()
		if narrow, _ := new(big.Float).SetInt(x).Float32(); s.Dst.Type.Bits == 32 {
			f = float64(narrow)
		}
		return value.Float(f)
	case core.OpDiv, core.OpRem:
		failUnless(y.Sign() != 0, s.Site)
	case core.OpNeg, core.OpWrapNeg:
		return r.fitted(s, z.Neg(x))
	case core.OpConvert, core.OpWrapConvert:
		return r.fitted(s, x)
	case core.OpBitNot:
		return r.fitted(s, z.Not(x))
	case core.OpShiftLeft:
		return r.fitted(s, z.Lsh(x, uint(y.Int64())))
	case core.OpShiftRight:
		return r.fitted(s, z.Rsh(x, uint(y.Int64())))
	}
	return r.fitted(s, map[core.Op]func(x, y *big.Int) *big.Int{
		core.OpAdd: z.Add, core.OpWrapAdd: z.Add, core.OpSub: z.Sub, core.OpWrapSub: z.Sub, core.OpMul: z.Mul, core.OpWrapMul: z.Mul,
		core.OpDiv: z.Quo, core.OpRem: z.Rem, core.OpBitAnd: z.And, core.OpBitOr: z.Or, core.OpBitXor: z.Xor,
	}[s.Op](x, y))
}

func (r *reference) fitted(s *core.Assign, z *big.Int) value.Value {
	t := s.Dst.Type
	least := big.NewInt(t.Min())
	low := new(big.Int).Sub(z, least)
	low.Mod(low, new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))).Add(low, least)
	if low.Cmp(z) != 0 {
		switch s.Op {
		case core.OpWrapAdd, core.OpWrapSub, core.OpWrapMul, core.OpWrapNeg, core.OpWrapConvert:
			r.wrapped = r.wrapped || s.N != core.WrapIntended
		case core.OpBitNot, core.OpShiftLeft:
		default:
			panic(halt{end: Overflowed})
		}
	}
	if t.Signed {
		return value.Int(low.Int64())
	}
	return value.Int(int64(low.Uint64()))
}

func (r *reference) floating(s *core.Assign, x, y float64) value.Value {
	switch s.Op {
	case core.OpEq, core.OpNe:
		return value.Bool((x == y) == (s.Op == core.OpEq))
	case core.OpLt, core.OpLe:
		return value.Bool(x < y || x == y && s.Op == core.OpLe)
	case core.OpFloatNeg:
		return value.Float(-x)
	case core.OpToInt:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			panic(halt{end: Overflowed})
		}
		whole, _ := big.NewFloat(x).Int(nil)
		return r.fitted(s, whole)
	}
	if s.Dst.Type.Bits == 32 {
		return value.Int(floatBits(float64(calculate(s.Op, float32(x), float32(y)))))
	}
	return value.Int(floatBits(calculate(s.Op, x, y)))
}

func calculate[F float32 | float64](op core.Op, x, y F) F {
	return map[core.Op]F{core.OpFloatAdd: x + y, core.OpFloatSub: x - y, core.OpFloatMul: x * y, core.OpFloatDiv: x / y, core.OpToFloat: x}[op]
}
