package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Constant is the term for v, which has no array, function or channel inside.
func (g *Generator) Constant(t *core.Type, v value.Value) term {
	b := g.Builder
	items := func() []term {
		items := make([]term, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = g.Constant(t.Item(v, i), item)
		}
		return items
	}
	switch t.Kind {
	case core.KindBool:
		return b.Bool(v.Bool())
	case core.KindInt:
		if !t.Signed {
			return b.Const(num.OfUint(uint64(v.N)))
		}
		return b.Int(v.N)
	case core.KindFloat:
		return b.Int(RankOf(v.Float()))
	case core.KindString:
		bytes := make([]term, len(v.Text()))
		for i := range bytes {
			bytes[i] = b.Int(int64(v.Text()[i]))
		}
		return b.List(g.SortOf(t), bytes...)
	case core.KindSeq:
		return b.List(g.SortOf(t), g.boxed(items())...)
	case core.KindSum:
		return g.construct(t, int(v.N), items())
	case core.KindRecord, core.KindUnit:
		return g.construct(t, 0, items())
	}
	return g.applied(core.KindOpaque, "value", Origin{}, g.SortOf(t), b.Int(v.N))
}

// literal undoes Constant. It fails unless v is the same small value in every run, and fits its type.
func (g *Generator) literal(t *core.Type, v term, room *int) (value.Value, bool) {
	if *room--; *room < 0 {
		return value.Value{}, false
	}
	parts, ok := []value.Value{}, true
	add := func(t *core.Type, stored term) {
		if ok {
			var part value.Value
			part, ok = g.literal(t, g.unboxed(t, stored), room)
			parts = append(parts, part)
		}
	}
	switch {
	case v.IsBool():
		return value.Bool(v.IsTrue()), v.IsTrue() || v.IsFalse()
	case v.Op == logic.OpConst && t.Kind == core.KindFloat:
		return core.FloatConst(t, FloatOf(v.K)).Value, true
	case v.Op == logic.OpConst:
		return value.Int(int64(v.K.Low64())), t.Kind != core.KindInt || Limits(t).Contains(v.Range())
	case t.Kind == core.KindString:
		text, known := TextOf(v)
		return value.String(text), known
	case t.Kind == core.KindSeq:
		for ; v.Op == logic.OpCons && ok; v = v.Args[1] {
			add(t.Elem, v.Args[0])
		}
		for _, item := range v.Args {
			if ok = ok && v.Op == logic.OpList; ok {
				add(t.Elem, item)
			}
		}
		return value.Of(parts...), ok && v.Op == logic.OpList
	case v.Op != logic.OpConstruct || t.Kind == core.KindUnit:
		return value.Value{}, t.Kind == core.KindUnit
	}
	for i, field := range fieldsOf(t, v.Symbol.Index) {
		add(field.Type, v.Args[i])
	}
	return value.Variant(v.Symbol.Index, parts...), ok
}

// TextOf is the text of a string literal.
func TextOf(s term) (text string, known bool) {
	if s.Op != logic.OpList || slices.ContainsFunc(s.Args, func(item term) bool { return item.Op != logic.OpConst }) {
		return "", false
	}
	bytes := make([]byte, len(s.Args))
	for i, item := range s.Args {
		bytes[i] = byte(item.K.Low64())
	}
	return string(bytes), true
}

func (g *Generator) boxed(values []term) []term {
	stored := make([]term, len(values))
	for i, v := range values {
		stored[i] = g.Builder.Box(v)
	}
	return stored
}

func (g *Generator) unboxed(t *core.Type, stored term) term {
	if t.Kind == core.KindBool {
		return g.Builder.Unbox(logic.Flag, stored)
	}
	return stored
}

func fieldsOf(t *core.Type, variant int) []core.Field {
	if t.Kind == core.KindSum {
		return t.Variants[variant].Fields
	}
	return t.Fields
}

// construct makes a record, whose variant is 0, or a value of a sum.
func (g *Generator) construct(t *core.Type, variant int, fields []term) term {
	if sort := g.SortOf(t); sort.Kind == logic.KindData {
		return g.Builder.Construct(sort.Constructors[variant], g.boxed(fields)...)
	}
	return g.Builder.Int(int64(variant))
}

// Field is a field of v, wherever v is that variant of t.
func (g *Generator) Field(t *core.Type, v term, variant, field int) term {
	return g.unboxed(fieldsOf(t, variant)[field].Type, g.Builder.Payload(v, v.Sort.Constructors[variant].Fields[field]))
}

// Tag is the index of the variant of v, a value of a sum.
func (g *Generator) Tag(v term) term {
	if v.IsInt() {
		return v
	}
	return g.Builder.Tag(v)
}

// Leaves appends the parts of a value that are no records. Values of one type have as many, in the same order.
func (g *Generator) Leaves(leaves []Leaf, whole Leaf) []Leaf {
	if !whole.Term.Sort.Record {
		return append(leaves, whole)
	}
	g.Builder.Spend()
	for i, field := range whole.Type.Fields {
		name := whole.Name + "." + whole.Term.Sort.Constructors[0].Fields[i].Name
		leaves = g.Leaves(leaves, Leaf{name, field.Type, g.Field(whole.Type, whole.Term, 0, i)})
	}
	return leaves
}

// assemble makes a value of type t from what leaf gives for each of its leaves.
func (g *Generator) assemble(t *core.Type, name string, leaf func(t *core.Type, name string) term) term {
	sort := g.SortOf(t)
	if !sort.Record {
		return leaf(t, name)
	}
	g.Builder.Spend()
	fields := make([]term, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = g.assemble(field.Type, name+"."+sort.Constructors[0].Fields[i].Name, leaf)
	}
	return g.construct(t, 0, fields)
}

// unknown is a new unknown. Inside a quantifier it depends on the position.
func (x *executor) unknown(sort *logic.Sort, name string, origin *Origin) term {
	if sort == logic.Flag && len(x.positions) == 0 {
		return x.b.App(x.symbol(name, logic.Bool, origin))
	}
	return x.b.Unbox(sort, x.b.App(x.symbol(name, sort, origin), x.positions...))
}

// arbitrary is a new value of type t. Only if the run holds it are its numbers known to fit.
func (x *executor) arbitrary(t *core.Type, name string, origin *Origin, held bool) term {
	return x.assemble(t, name, func(t *core.Type, name string) term {
		if held && (t.Kind == core.KindInt || t.Kind == core.KindFloat) {
			return x.unknown(x.sorts.fittedSort(t), name, origin)
		}
		return x.unknown(x.SortOf(t), name, origin)
	})
}

// fresh is an unknown value that the code being run holds.
func (x *executor) fresh(t *core.Type, name string, origin *Origin) term {
	v := x.held(t, x.arbitrary(t, name, origin, !x.unbounded))
	if !x.unbounded {
		x.elementsFit(Leaf{Type: t, Term: v})
	}
	return v
}

type heldRecord struct {
	t       *core.Type
	v       term
	path    *Path
	premise *Premise
}

// held notes that the real program holds v, which therefore fits its type and meets
// its refinement. Elements and payloads wait until they are read, since they may not exist.
func (x *executor) held(t *core.Type, v term) term {
	if x.unbounded || x.dead {
		return v
	}
	const deepest = 500 // a refinement may hold a value of its own type
	if t.Refinement != nil && x.frame.depth < deepest {
		// A refinement is outside the call graph, so what it calls may not have been verified yet.
		summary := x.summary
		x.summary = func(*core.Func) Summary { return Summary{} }
		x.offTheRecord(func() {
			if holds, _ := x.invoke(&core.Call{}, t.Refinement, nil, []term{v}); !x.dead {
				x.assume(holds)
			}
		})
		x.summary = summary
	}
	if !v.Sort.Record {
		x.add(Fact{Claim: x.Fits(Leaf{Type: t, Term: v}), Source: Source{Kind: FromType}, Lazy: true})
		return v
	}
	// Each read of one field of an object reads all of it, and saying the same again would be quadratic.
	if key := (heldRecord{t, v, x.path, x.premise}); !x.formula && len(x.positions) == 0 {
		if x.records[key] {
			return v
		} else if x.records == nil {
			x.records = map[heldRecord]bool{}
		}
		x.records[key] = true
	}
	for i, field := range t.Fields {
		x.held(field.Type, x.Field(t, v, 0, i))
	}
	return v
}

// elementsFit states of a value that the program holds, for the sake of hints that read it, that the elements of its sequences fit too.
func (x *executor) elementsFit(whole Leaf) {
	if !x.layoutOf(x.vc.Func).specifies {
		return
	}
	for _, leaf := range x.Leaves(nil, whole) {
		t, elements := leaf.Type, leaf.Term
		if t.Kind == core.KindArray {
			elements = x.contents(t, elements)
		} else if t.Kind != core.KindSeq {
			continue
		}
		k := x.Unknown("k", logic.Int)
		fits := x.Fits(Leaf{Type: t.Elem, Term: x.unboxed(t.Elem, x.b.Element(elements, k))})
		x.add(Fact{Claim: x.b.Forall([]term{k}, x.b.Implies(x.b.Inside(elements, k), fits)), Source: Source{Kind: FromType}, Lazy: true})
	}
}

// Fits is whether the numbers and lengths that the values hold outright are ones that a run could hold.
func (g *Generator) Fits(values ...Leaf) term {
	var conds []term
	for _, whole := range values {
		for _, leaf := range g.Leaves(nil, whole) {
			switch t := leaf.Type; t.Kind {
			case core.KindInt:
				conds = append(conds, g.within(leaf.Term, Limits(t)))
			case core.KindSeq, core.KindString:
				conds = append(conds, g.Builder.Le(g.Length(t, leaf.Term), g.Builder.Const(MaxLen(t))))
			}
		}
	}
	return g.Builder.And(conds...)
}

func (g *Generator) within(v term, limits logic.Interval) term {
	b := g.Builder
	if limits.Contains(v.Range()) {
		return b.Bool(true)
	}
	return b.And(b.Ge(v, b.Const(limits.Lo)), b.Le(v, b.Const(limits.Hi)))
}
