package logictest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/big"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Parse reads conditions and "name := expression" definitions, written as Go statements, and returns
// the conditions. Besides operators there are ite, wrap32 and wrap64; any other name is an unbounded
// symbol, and xs[i] applies the symbol "xs[]". It panics on anything else.
func Parse(b *logic.Builder, text string) []*logic.Term { return ParseAs(b, logic.Int, text) }

// ParseAs is Parse with symbols that are copies of like.
func ParseAs(b *logic.Builder, sort *logic.Sort, text string) (conditions []*logic.Term) {
	function, err := parser.ParseExpr("func() {" + text + "\n}")
	if err != nil {
		panic(err)
	}
	r := reader{b, sort, map[string]*logic.Term{}, map[string]*logic.Symbol{}}
	for _, statement := range function.(*ast.FuncLit).Body.List {
		if definition, ok := statement.(*ast.AssignStmt); ok {
			name := definition.Lhs[0].(*ast.Ident).Name
			r.defined[name] = r.term(definition.Rhs[0])
			b.Label(r.defined[name], logic.Label{Name: name})
		} else {
			conditions = append(conditions, r.term(statement.(*ast.ExprStmt).X))
		}
	}
	return conditions
}

type reader struct {
	*logic.Builder
	sort    *logic.Sort
	defined map[string]*logic.Term
	symbols map[string]*logic.Symbol
}

func (r reader) term(e ast.Expr) *logic.Term {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.term(e.X)
	case *ast.BasicLit:
		value, _ := new(big.Int).SetString(e.Value, 10)
		return r.Const(num.OfBig(value))
	case *ast.Ident:
		return r.call(e.Name)
	case *ast.CallExpr:
		return r.call(e.Fun.(*ast.Ident).Name, e.Args...)
	case *ast.IndexExpr:
		return r.call(e.X.(*ast.Ident).Name+"[]", e.Index)
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return r.Not(r.term(e.X))
		}
		return r.Neg(r.term(e.X))
	}
	binary := e.(*ast.BinaryExpr)
	return r.operate(binary.Op, r.term(binary.X), r.term(binary.Y))
}

func (r reader) operate(op token.Token, x, y *logic.Term) *logic.Term {
	switch op {
	case token.LAND:
		return r.And(x, y)
	case token.LOR:
		return r.Or(x, y)
	case token.NEQ:
		return r.Not(r.Eq(x, y))
	}
	return operators[op](r.Builder, x, y)
}

var operators = map[token.Token]func(b *logic.Builder, x, y *logic.Term) *logic.Term{
	token.ADD: (*logic.Builder).Add, token.SUB: (*logic.Builder).Sub, token.MUL: (*logic.Builder).Mul,
	token.QUO: (*logic.Builder).Quo, token.REM: (*logic.Builder).Rem, token.EQL: (*logic.Builder).Eq,
	token.LSS: (*logic.Builder).Lt, token.LEQ: (*logic.Builder).Le, token.GTR: (*logic.Builder).Gt, token.GEQ: (*logic.Builder).Ge,
}

func (r reader) call(name string, exprs ...ast.Expr) *logic.Term {
	var args []*logic.Term
	for _, e := range exprs {
		args = append(args, r.term(e))
	}
	switch {
	case r.defined[name] != nil:
		return r.defined[name]
	case name == "ite":
		return r.Ite(args[0], args[1], args[2])
	case name == "wrap32":
		return wrap(r.Builder, args[0], 32)
	case name == "wrap64":
		return wrap(r.Builder, args[0], 64)
	case r.symbols[name] == nil:
		r.symbols[name] = &logic.Symbol{Name: name, Sort: r.sort}
	}
	return r.App(r.symbols[name], args...)
}

func wrap(b *logic.Builder, x *logic.Term, bits int) *logic.Term {
	return b.Sub(x, b.Scale(num.Pow2(bits), b.Floor(b.Add(x, b.Const(num.Pow2(bits-1))), num.Pow2(bits))))
}
