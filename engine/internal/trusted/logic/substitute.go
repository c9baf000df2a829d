package logic

import "slices"

// Substitute returns terms with every key of with replaced by its value, all at once. The values must be closed,
// and the keys too unless all are variables.
// Replace symbols, applications and the like: a sum inside a larger sum is no longer a term of its own.
func (b *Builder) Substitute(terms []*Term, with map[*Term]*Term) []*Term {
	var mask uint64
	for key, value := range with {
		need(value.Closed() && (key.Closed() || key.Op == OpVar), "a replacement has a free variable")
		mask |= key.free
	}
	return b.replace(terms, with, mask)
}

// replace is Substitute. If mask isn't 0, the keys are the variables with those numbers, and only where they are free.
func (b *Builder) replace(terms []*Term, with map[*Term]*Term, mask uint64) []*Term {
	var (
		done  Table[*Term]
		apply func([]*Term) []*Term
	)
	apply = func(terms []*Term) []*Term {
		b.guard.Enter()
		results := slices.Clone(terms)
		for i, t := range terms {
			if mask != 0 && t.free&mask == 0 {
				continue
			}
			result := done.At(t)
			if *result == nil {
				if *result = with[t]; *result == nil {
					*result = t
					if args := apply(t.Args); !slices.Equal(t.Args, args) {
						*result = b.Rebuild(t, args)
					}
				}
			}
			results[i] = *result
		}
		b.guard.Leave()
		return results
	}
	return apply(terms)
}

// Rebuild returns t, which may be another builder's, with arguments from this one.
func (b *Builder) Rebuild(t *Term, args []*Term) *Term {
	need(len(args) == len(t.Args), "the wrong number of arguments")
	switch t.Op {
	case OpConst, OpVar, OpDefault, OpTrue, OpFalse:
		return b.intern(head{op: t.Op, sort: t.Sort, k: t.K}, nil, nil)
	case OpApp:
		return b.App(t.Symbol, args...)
	case OpIte:
		return b.Ite(args[0], args[1], args[2])
	case OpSum:
		total := linear{k: t.K}
		for i, arg := range args {
			total = total.plus(t.Coefs[i], linearOf(arg))
		}
		return b.sum(total)
	case OpMul:
		return b.Mul(args[0], args[1])
	case OpQuo:
		return b.Quo(args[0], args[1])
	case OpFloor:
		return b.Floor(args[0], t.K)
	case OpBitAnd:
		return b.BitAnd(args[0], args[1])
	case OpNonNeg:
		return b.Ge(args[0], b.Int(0))
	case OpZero:
		return b.Eq(args[0], b.Int(0))
	case OpEq:
		return b.Eq(args[0], args[1])
	case OpNot:
		return b.Not(args[0])
	case OpAnd, OpOr:
		return b.junction(t.Op, args)
	case OpForall:
		return b.bind(args[0], args[1:])
	case OpWitness:
		return b.intern(head{op: OpWitness, sort: t.Sort, k: t.K}, args, nil)
	}
	return b.rebuildStructure(t, args)
}

func (b *Builder) rebuildStructure(t *Term, args []*Term) *Term {
	switch t.Op {
	case OpConstruct:
		return b.Construct(t.Symbol, args...)
	case OpSelect:
		return b.Select(args[0], t.Symbol)
	case OpTag:
		return b.Tag(args[0])
	case OpSize:
		return b.Size(args[0])
	case OpList:
		return b.List(t.Sort, args...)
	case OpCons:
		return b.Cons(args[0], args[1])
	case OpConcat:
		return b.Concat(args[0], args[1])
	case OpFill:
		return b.Fill(t.Sort, args[0], args[1])
	case OpUpdate:
		return b.Update(args[0], args[1], args[2])
	case OpSlice:
		return b.Slice(args[0], args[1], args[2])
	case OpTail:
		return b.Tail(args[0])
	case OpLen:
		return b.Len(args[0])
	case OpAt:
		return b.At(args[0], args[1])
	case OpCount:
		return b.Count(args[0], args[1])
	case OpLoad:
		return b.Load(args[0], args[1])
	}
	return b.Store(args[0], args[1], args[2])
}
