// Package eval gives terms their real meaning on small, concrete values: sequences are lists of
// elements, quantifiers are tried at each position, and defined functions are run.
//
// The search uses it to throw away false guesses in microseconds, before any is put to the solver.
package eval

import (
	"math/big"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

type term = *logic.Term

// A Value is a number, 0 or 1 for a condition, or else the index of an object. Equal values are the same.
type Value = num.Int

// A Function is a symbol's definition: its Body, where Guard holds, over some unknowns.
type Function struct {
	Params      []term
	Guard, Body term
}

// An Evaluator evaluates the terms of one builder.
type Evaluator struct {
	Objects
	// Functions are those that are defined, and Closures what calling each function value comes to, given its captures after its arguments.
	Functions, Closures map[*logic.Symbol]*Function
	// Unknown, if set, gives the value of a term of which nothing else is known, or says that it can't.
	Unknown func(t term) (Value, bool)
	Steps   int // taken in all

	bound     logic.Table[binding]
	memos     logic.Table[memo]
	scope     uint32 // memos of another scope are stale
	last      uint32
	calls     map[string]Value
	limit     int
	depth     int
	guard     stack.Guard
	partsLeft int // of the value being drawn
}

type binding struct {
	value Value
	set   bool
}

type memo struct {
	value Value
	scope uint32
}

// New makes an evaluator with no function defined.
func New() *Evaluator {
	return &Evaluator{Functions: map[*logic.Symbol]*Function{}, Closures: map[*logic.Symbol]*Function{}, calls: map[string]Value{}, scope: 1, last: 1}
}

// undefined unwinds an evaluation that has left a function's domain, or has grown too large.
type undefined struct{}

// Bounds on one evaluation.
const (
	maxDepth  = 200
	maxBits   = 400
	maxLength = 200
)

// Bind gives a value to an unknown.
func (e *Evaluator) Bind(unknown term, v Value) {
	*e.bound.At(unknown) = binding{v, true}
	e.rescope()
}

// Unbind takes it away.
func (e *Evaluator) Unbind(unknown term) {
	*e.bound.At(unknown) = binding{}
	e.rescope()
}

func (e *Evaluator) rescope() {
	e.last++
	e.scope = e.last
}

// Try runs work, which may call Value, for at most about the given steps. It reports whether all that it asked for was defined.
func (e *Evaluator) Try(steps int, work func()) (defined bool) {
	limit, depth := e.limit, e.depth
	e.limit = e.Steps + steps
	defer func() {
		e.limit, e.depth = limit, depth
		if cause := recover(); cause != nil && cause != (undefined{}) {
			panic(cause)
		}
	}()
	work()
	return true
}

// Eval is the value of t, if it is defined and takes few steps.
func (e *Evaluator) Eval(t term) (v Value, defined bool) {
	const steps = 20_000
	defined = e.Try(steps, func() { v = e.Value(t) })
	return v, defined
}

func require(defined bool) {
	if !defined {
		panic(undefined{})
	}
}

// Holds is Value for a condition.
func (e *Evaluator) Holds(t term) bool { return !e.Value(t).IsZero() }

// Value is that of t. Call it inside Try.
func (e *Evaluator) Value(t term) Value {
	if t.Op == logic.OpConst {
		return t.K
	}
	if t.Op == logic.OpApp || t.Op == logic.OpVar {
		if b := e.bound.At(t); b.set {
			return b.value
		}
	}
	known := e.memos.At(t)
	if known.scope != e.scope {
		e.Steps++
		require(e.Steps <= e.limit)
		e.guard.Enter()
		value := e.compute(t)
		e.guard.Leave()
		*known = memo{value, e.scope}
	}
	return known.value
}

func truth(holds bool) Value {
	if holds {
		return num.Of(1)
	}
	return Value{}
}

func (e *Evaluator) compute(t term) Value {
	switch args := t.Args; t.Op {
	case logic.OpSum:
		total := t.K
		for i, arg := range args {
			total = total.Add(t.Coefs[i].Mul(e.Value(arg)))
		}
		return total
	case logic.OpIte:
		if e.Holds(args[0]) {
			return e.Value(args[1])
		}
		return e.Value(args[2])
	case logic.OpNonNeg:
		return truth(e.Value(args[0]).Sign() >= 0)
	case logic.OpZero, logic.OpNot:
		return truth(e.Value(args[0]).IsZero())
	case logic.OpTrue, logic.OpFalse:
		return truth(t.IsTrue())
	case logic.OpAnd, logic.OpOr:
		return truth(e.junction(args, t.Op == logic.OpOr))
	case logic.OpForall:
		return truth(e.counterexample(t) == nil)
	case logic.OpWitness:
		found := e.counterexample(args[0])
		require(found != nil)
		return found[t.K.Low64()]
	}
	if t.Op == logic.OpApp && e.Functions[t.Symbol] == nil && e.Unknown != nil {
		if v, known := e.Unknown(t); known {
			return v
		}
	}
	values := make([]Value, len(t.Args))
	for i, arg := range t.Args {
		values[i] = e.Value(arg)
	}
	return e.Apply(t, values)
}

// junction is decided by any part that decides it. The builder orders the parts its
// own way, so one that is undefined may have been guarded by one that comes later.
func (e *Evaluator) junction(parts []term, decisive bool) bool {
	defined := true
	for _, part := range parts {
		decides := false
		if part.Op == logic.OpNonNeg && part.Args[0].IsUnknown() || len(e.Functions) == 0 {
			decides = e.Holds(part) == decisive
		} else if !e.Try(e.limit-e.Steps, func() { decides = e.Holds(part) == decisive }) {
			defined = false
		}
		if decides {
			return decisive
		}
	}
	require(defined)
	return !decisive
}

// Apply is the value of the operator of t, which is no condition, sum or choice, at some values.
func (e *Evaluator) Apply(t term, args []Value) Value {
	switch t.Op {
	case logic.OpApp:
		return e.call(t, args)
	case logic.OpMul:
		require(args[0].BitLen()+args[1].BitLen() <= maxBits)
		return args[0].Mul(args[1])
	case logic.OpQuo:
		if args[1].IsZero() {
			return Value{}
		}
		return args[0].Quo(args[1])
	case logic.OpFloor:
		return args[0].FloorDiv(t.K)
	case logic.OpBitAnd:
		return num.OfBig(new(big.Int).And(args[0].Big(), args[1].Big()))
	case logic.OpEq:
		return truth(args[0].Equal(args[1]))
	}
	require(t.Op != logic.OpVar)
	return e.structure(t, args)
}

// call runs a defined function, and remembers its result. An unknown one gives some value, the same for the same arguments.
func (e *Evaluator) call(t term, args []Value) Value {
	f := e.Functions[t.Symbol]
	if e.Closures[t.Symbol] != nil {
		return e.Make(t.Symbol, args)
	}
	if t.Symbol.Name == "" && len(args) > 0 {
		if closure := e.Object(args[0]); e.Closures[closure.Symbol] != nil {
			f, args = e.Closures[closure.Symbol], append(args[1:len(args):len(args)], closure.Items...)
			return e.run(f, args)
		}
	}
	if len(args) == 2 && t.Symbol.Name == core.SearchName {
		return e.search(t.Args[0].Sort, args[0], args[1])
	}
	key := e.key(t.Symbol, args)
	if v, known := e.calls[key]; known {
		return v
	}
	var v Value
	if f != nil {
		v = e.run(f, args)
	} else {
		v = e.Draw(t.Sort, NewDice(hashOf(key)), 2)
	}
	e.calls[key] = v
	return v
}

// Redefine forgets the results of calls, once a function has been added.
func (e *Evaluator) Redefine() { clear(e.calls) }

func (e *Evaluator) run(f *Function, args []Value) (result Value) {
	require(e.depth < maxDepth && len(args) == len(f.Params))
	e.with(f.Params, args, func() {
		require(e.Holds(f.Guard))
		result = e.Value(f.Body)
	})
	return result
}

// with binds some unknowns for the length of work.
func (e *Evaluator) with(unknowns []term, values []Value, work func()) {
	scope, saved := e.scope, make([]binding, len(unknowns))
	for i, unknown := range unknowns {
		b := e.bound.At(unknown)
		saved[i], *b = *b, binding{values[i], true}
	}
	e.rescope()
	e.depth++
	defer func() {
		for i, unknown := range unknowns {
			*e.bound.At(unknown) = saved[i]
		}
		e.scope = scope
		e.depth--
	}()
	work()
}

// counterexample tries a quantifier over one variable at each value that can matter, and gives the first that breaks it.
func (e *Evaluator) counterexample(q term) (found []Value) {
	if q.Op != logic.OpForall {
		return nil
	}
	require(len(q.Args) == 2)
	for _, v := range e.domain(q) {
		if e.with(q.Args[1:], []Value{v}, func() {
			if !e.Holds(q.Args[0]) {
				found = []Value{v}
			}
		}); found != nil {
			break
		}
	}
	return found
}

// domain is the elements of the sequences in which q counts its variable, or else the positions between the bounds that q puts on it.
func (e *Evaluator) domain(q term) (values []Value) {
	variable := q.Args[1]
	var lo, hi []Value
	var visit func(t term, holds bool)
	visit = func(t term, holds bool) {
		switch {
		case !t.Mentions(variable):
		case t.Op == logic.OpCount:
			values = append(values, e.Object(e.Value(t.Args[0])).Items...)
		case t.Op == logic.OpNot:
			visit(t.Args[0], !holds)
		case t.Op == logic.OpOr && !holds, t.Op == logic.OpAnd && holds, t.Op == logic.OpZero, t.Op == logic.OpSum:
			for _, arg := range t.Args {
				visit(arg, holds)
			}
		case t.Op == logic.OpNonNeg:
			e.boundOn(variable, t.Args[0], holds, &lo, &hi)
		}
	}
	if visit(q.Args[0], false); len(lo) == 0 || len(hi) == 0 {
		require(logic.Any(q, func(t term) bool { return t.Op == logic.OpCount }))
		return values
	}
	first, last := lo[0], hi[0]
	for _, bound := range lo {
		first = num.Max(first, bound)
	}
	for _, bound := range hi {
		last = num.Min(last, bound)
	}
	for require(last.Sub(first).Cmp(num.Of(maxLength)) <= 0); first.Cmp(last) <= 0; first = first.Add(num.Of(1)) {
		values = append(values, first)
	}
	return values
}

// boundOn takes in whether t >= 0, if t is the variable or its negation, plus something else.
func (e *Evaluator) boundOn(variable, t term, holds bool, lo, hi *[]Value) {
	parts, coefs, rest, sign := []term{t}, []num.Int{num.Of(1)}, Value{}, 0
	if t.Op == logic.OpSum {
		parts, coefs, rest = t.Args, t.Coefs, t.K
	}
	for i, part := range parts {
		if part == variable && coefs[i].Abs().Is(1) {
			sign = coefs[i].Sign()
		} else if part.Mentions(variable) {
			return
		}
	}
	for i, part := range parts {
		if part != variable {
			rest = rest.Add(coefs[i].Mul(e.Value(part)))
		}
	}
	if !holds {
		sign, rest = -sign, rest.Neg().Sub(num.Of(1))
	}
	if sign > 0 {
		*lo = append(*lo, rest.Neg())
	} else {
		*hi = append(*hi, rest)
	}
}
