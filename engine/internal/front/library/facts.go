package library

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// AddFacts adds to a linked program the Facts about its float primitives, and
// those about its strings that depend on what it searches them for.
func AddFacts(program *core.Program) {
	funcs := slices.DeleteFunc(slices.Clone(program.Funcs), func(f *core.Func) bool { return f.Broken != "" })
	searches := relevantSearches(program, funcs)
	for _, f := range funcs {
		applies := false
		if f.Walk(func(s core.Stmt) { _, is := s.(*core.Apply); applies = applies || is }); !applies && len(*searches[f]) == 0 {
			continue
		}
		r := &relater{Builder: core.NewBuilder(f), searches: *searches[f], pieces: map[core.Operand][]core.Operand{}}
		lists := []*[]core.Stmt{&f.Body.Body}
		for _, clause := range slices.Concat(f.Requires, f.Ensures) {
			lists = append(lists, &clause.Code)
		}
		for ; len(lists) > 0; lists = lists[1:] {
			code := *lists[0]
			*lists[0] = r.Code(func() {
				for _, s := range code {
					r.Emit(s)
					r.describe(s)
					lists = append(lists, innerCode(s)...)
				}
			})
		}
	}
}

// innerCode is the lists of statements in s that a run goes through.
func innerCode(s core.Stmt) []*[]core.Stmt {
	switch s := s.(type) {
	case *core.If:
		return []*[]core.Stmt{&s.Then, &s.Else}
	case *core.Block:
		return []*[]core.Stmt{&s.Body}
	case *core.Loop:
		return []*[]core.Stmt{&s.Body}
	case *core.Quantify:
		return []*[]core.Stmt{&s.Body.Code}
	}
	return nil
}

// describe emits the Facts that follow s.
func (r *relater) describe(s core.Stmt) {
	// A Fact reads the operands after the statement, so it must have left them as they were.
	keeps := func(dst *core.Var, args []core.Operand) bool {
		return dst.Name == "" && !slices.Contains(args, core.Operand(dst))
	}
	switch s := s.(type) {
	case *core.Assign:
		if len(r.searches) > 0 && s.Op == core.OpConcat && s.Dst.Type.Kind == core.KindString && keeps(s.Dst, s.Args) {
			r.concat(s.Args[0], s.Args[1], s.Dst)
		}
	case *core.Apply:
		if len(s.Args) == 0 || !keeps(s.Dst, s.Args) {
			return
		}
		if law := floatLaws[s.Prim]; law != nil {
			r.Fact(func() core.Operand { return law(floats{r.Builder, s.Dst.Type}, s.Dst, s.Args) })
		} else {
			r.apply(s)
		}
	}
}

// floats emits conditions on floats of one type. Every comparison is false of a NaN.
type floats struct {
	b *core.Builder
	t *core.Type
}

func (f floats) of(x float64) core.Operand         { return core.FloatConst(f.t, x) }
func (f floats) le(x, y core.Operand) core.Operand { return test(f.b, core.OpLe, x, y) }
func (f floats) lt(x, y core.Operand) core.Operand { return test(f.b, core.OpLt, x, y) }
func (f floats) eq(x, y core.Operand) core.Operand { return test(f.b, core.OpEq, x, y) }
func (f floats) neg(x core.Operand) core.Operand   { return f.b.Op(core.OpFloatNeg, f.t, nowhere, x) }

func (f floats) isNumber(x core.Operand) core.Operand { return f.le(x, f.of(math.Inf(1))) }

func (f floats) isFinite(x core.Operand) core.Operand {
	return both(f.b, f.lt(f.of(math.Inf(-1)), x), f.lt(x, f.of(math.Inf(1))))
}

// when is true if cond is false, or else if every claim is true.
func (f floats) when(cond core.Operand, claims ...core.Operand) core.Operand {
	return implies(f.b, cond, both(f.b, claims...))
}

// rounds states that r is x made whole, which takes it past no whole number.
func (f floats) rounds(r, x core.Operand) core.Operand {
	claims := []core.Operand{f.eq(f.isFinite(x), f.isFinite(r)), f.eq(f.isNumber(x), f.isNumber(r))}
	for _, whole := range []core.Operand{f.of(-1), f.of(0), f.of(1)} {
		claims = append(claims, f.when(f.le(x, whole), f.le(r, whole)), f.when(f.le(whole, x), f.le(whole, r)))
	}
	// No whole number is a proper fraction.
	fraction := both(f.b, f.lt(f.of(-1), r), f.lt(r, f.of(1)))
	return both(f.b, append(claims, f.when(fraction, f.eq(r, f.of(0))))...)
}

// floatLaws says what is true of the result r of each primitive.
var floatLaws = map[*core.Prim]func(f floats, r core.Operand, args []core.Operand) core.Operand{
	Floor: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		return both(f.b, f.rounds(r, x[0]), f.when(f.isNumber(x[0]), f.le(r, x[0])))
	},
	Ceil: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		return both(f.b, f.rounds(r, x[0]), f.when(f.isNumber(x[0]), f.le(x[0], r)))
	},
	Round: func(f floats, r core.Operand, x []core.Operand) core.Operand { return f.rounds(r, x[0]) },
	Trunc: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		return both(f.b, f.rounds(r, x[0]), f.when(f.le(f.of(0), x[0]), f.le(r, x[0])), f.when(f.le(x[0], f.of(0)), f.le(x[0], r)))
	},
	FloatAbs: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		return both(f.b, f.eq(f.isNumber(x[0]), f.isNumber(r)),
			f.when(f.le(f.of(0), x[0]), f.eq(r, x[0])), f.when(f.le(x[0], f.of(0)), f.eq(r, f.neg(x[0]))))
	},
	Sqrt: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		return both(f.b, f.eq(f.le(f.of(0), x[0]), f.isNumber(r)),
			f.when(between(f.b, f.of(0), x[0], f.of(1)), between(f.b, x[0], r, f.of(1))),
			f.when(f.le(f.of(1), x[0]), between(f.b, f.of(1), r, x[0])))
	},
	Fmod: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		return f.when(both(f.b, f.isFinite(x[0]), f.lt(f.of(0), x[1])), f.lt(f.neg(x[1]), r), f.lt(r, x[1]),
			f.when(f.le(f.of(0), x[0]), between(f.b, f.of(0), r, x[0])), f.when(f.le(x[0], f.of(0)), between(f.b, x[0], r, f.of(0))))
	},
	Pow: func(f floats, r core.Operand, x []core.Operand) core.Operand {
		positiveBase := both(f.b, f.lt(f.of(0), x[0]), f.isNumber(x[1]))
		square := both(f.b, f.isNumber(x[0]), f.eq(x[1], f.of(2)))
		return f.when(either(f.b, positiveBase, square), f.le(f.of(0), r))
	},
}
