package strength

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A table is a long run of branches, each of which compares one key with constants and then leaves: a match, an
// else-if chain, or a row of early returns. A change to one arm matters only for some keys. Narrowing both
// versions to those keys keeps the cost of each change from growing with the table.
type table struct {
	f     *core.Func
	code  *[]core.Stmt // that holds it
	key   *core.Var
	arms  []arm
	texts *dictionary // shared with the changed versions
}

// An arm is the statements from one index up to another: a test, and then its branch.
type arm struct {
	from, to int
	test     source.Span
	keys     valueSet // that pass the test
}

const fewestArms = 6

// A dictionary numbers strings from 0. Every other number stands for those that it doesn't have.
type dictionary struct {
	list    []core.Const
	numbers map[string]int64
}

func (d *dictionary) number(text core.Const) int64 {
	if _, known := d.numbers[text.Value.Text()]; !known {
		d.numbers[text.Value.Text()], d.list = int64(len(d.list)), append(d.list, text)
	}
	return d.numbers[text.Value.Text()]
}

// tablesOf finds the tables that a call of f goes through at most once.
func tablesOf(f *core.Func, texts *dictionary) (tables []*table) {
	for pending := []*[]core.Stmt{&f.Body.Body}; len(pending) > 0; pending = pending[1:] {
		code := pending[0]
		for from := 0; from < len(*code); {
			t := &table{f: f, code: code, texts: texts}
			next := max(t.read(from), from+1)
			if len(t.arms) >= fewestArms && t.key != nil {
				tables, from = append(tables, t), next
				continue
			}
			for ; from < next; from++ {
				switch s := (*code)[from].(type) {
				case *core.Block:
					pending = append(pending, &s.Body)
				case *core.If:
					pending = append(pending, &s.Then, &s.Else)
				}
			}
		}
	}
	return tables
}

// read takes arms from an index on, and gives the index after the last.
func (t *table) read(from int) int {
	r := testReader{key: t.key, texts: t.texts}
	for i, code := from, *t.code; i < len(code); i++ {
		branch, isBranch := code[i].(*core.If)
		if !isBranch || branch.Span.IsZero() {
			if !r.step(code[i], allValues) {
				break
			}
			continue
		}
		keys, known := r.truth(branch.Cond)
		known = known && !slices.ContainsFunc(r.temps, func(t temp) bool { return !t.read })
		if !known || len(branch.Else) > 0 || len(branch.Then) == 0 || !isExit(branch.Then[len(branch.Then)-1]) {
			break
		}
		t.key, t.arms, from = r.key, append(t.arms, arm{from, i + 1, branch.Span, keys}), i+1
		r.temps = r.temps[:0]
	}
	return from
}

func isExit(s core.Stmt) bool {
	_, exits := s.(*core.Exit)
	return exits
}

// A testReader works out for which keys each temporary of one test is true.
type testReader struct {
	key   *core.Var // nil until one is compared
	temps []temp
	texts *dictionary
}

// A temp holds a condition, or else a variant.
type temp struct {
	v       *core.Var
	keys    valueSet
	variant int
	read    bool // by the test; one that isn't is there for other code, and can't be dropped with the arm
}

func (r *testReader) find(operand core.Operand) *temp {
	if i := slices.IndexFunc(r.temps, func(t temp) bool { return t.v == operand }); i >= 0 {
		r.temps[i].read = true
		return &r.temps[i]
	}
	return nil
}

func (r *testReader) truth(operand core.Operand) (keys valueSet, known bool) {
	if t := r.find(operand); t != nil {
		return t.keys, true
	}
	k, isConst := operand.(core.Const)
	if isConst && k.Value.Bool() {
		keys = allValues
	}
	return keys, isConst
}

// step takes in a statement that is run for some keys, and reports whether it can be part of a test.
func (r *testReader) step(s core.Stmt, where valueSet) bool {
	if branch, isBranch := s.(*core.If); isBranch {
		keys, known := r.truth(branch.Cond)
		return known && !slices.ContainsFunc(branch.Then, func(s core.Stmt) bool { return !r.step(s, where.and(keys)) }) &&
			!slices.ContainsFunc(branch.Else, func(s core.Stmt) bool { return !r.step(s, where.without(keys)) })
	}
	assign, isAssign := s.(*core.Assign)
	if !isAssign || assign.Dst.Name != "" {
		return false
	}
	if assign.Op == core.OpMakeVariant && len(assign.Args) == 0 && r.find(assign.Dst) == nil {
		r.temps = append(r.temps, temp{v: assign.Dst, variant: assign.N})
		return true
	}
	keys, known := r.condition(assign)
	if earlier := r.find(assign.Dst); earlier != nil {
		earlier.keys = earlier.keys.without(where).or(keys.and(where))
	} else {
		r.temps = append(r.temps, temp{v: assign.Dst, keys: keys})
	}
	return known
}

func (r *testReader) condition(s *core.Assign) (keys valueSet, known bool) {
	if s.Dst.Type.Kind != core.KindBool {
		return nil, false
	}
	switch s.Op {
	case core.OpMove:
		return r.truth(s.Args[0])
	case core.OpNot:
		keys, known = r.truth(s.Args[0])
		return keys.not(), known
	case core.OpAnd, core.OpOr:
		left, leftKnown := r.truth(s.Args[0])
		right, rightKnown := r.truth(s.Args[1])
		if s.Op == core.OpAnd {
			return left.and(right), leftKnown && rightKnown
		}
		return left.or(right), leftKnown && rightKnown
	case core.OpIs:
		return valueSet{int64(s.N), int64(s.N)}, r.isKey(s.Args[0])
	case core.OpEq, core.OpNe, core.OpLt, core.OpLe:
		return r.comparison(s.Op, s.Args[0], s.Args[1])
	}
	return nil, false
}

func (r *testReader) comparison(op core.Op, left, right core.Operand) (keys valueSet, known bool) {
	n, onRight := r.constant(right)
	if !onRight {
		if n, known = r.constant(left); !known {
			return nil, false
		}
		left = right
	}
	switch {
	case op == core.OpEq:
		keys = valueSet{n, n}
	case op == core.OpNe:
		keys = valueSet{n, n}.not()
	case (op == core.OpLe) == onRight:
		keys = valueSet{math.MinInt64, n}
	default:
		keys = valueSet{n, math.MaxInt64}
	}
	// Each strict comparison is the denial of the loose one that faces the other way.
	if op == core.OpLt {
		keys = keys.not()
	}
	return keys, r.isKey(left)
}

func (r *testReader) constant(operand core.Operand) (n int64, known bool) {
	t := operand.TypeOf()
	k, isConst := operand.(core.Const)
	switch {
	case isConst && t.Kind == core.KindString:
		return r.texts.number(k), true
	case isConst:
		return k.Value.N, t.Kind == core.KindInt || vcgen.IsEnum(t)
	}
	if variant := r.find(operand); variant != nil && t.Kind == core.KindSum {
		return int64(variant.variant), true
	}
	return 0, false
}

// isKey reports whether an operand is the key. The first that could be one becomes it.
func (r *testReader) isKey(operand core.Operand) bool {
	v, isVar := operand.(*core.Var)
	if t := operand.TypeOf(); r.key == nil && isVar && r.find(v) == nil && (t.Kind == core.KindSum || t.Kind == core.KindString || t.Kind == core.KindInt && (t.Signed || t.Bits < 64)) {
		r.key = v
	}
	return isVar && v == r.key
}

// armAt is the index of the arm that holds a span, or -1. Where the last one ends isn't known.
func (t *table) armAt(at source.Span) int {
	next, _ := slices.BinarySearchFunc(t.arms, at.Start+1, func(a arm, offset int) int { return a.test.Start - offset })
	if next == len(t.arms) || at.End > t.arms[next].test.Start {
		return -1
	}
	return next - 1
}

// A tableEdit is a change to one arm of a table, or else the zero value.
type tableEdit struct {
	before, after *table
	keys          valueSet // for which it can make any difference
}

// editOf finds what has become of some tables in a function that was edited at a span.
func editOf(tables []*table, changed *core.Func, at source.Span) tableEdit {
	for _, before := range tables {
		edited := before.armAt(at)
		if edited < 0 {
			continue
		}
		for _, after := range tablesOf(changed, before.texts) {
			if len(before.arms) == len(after.arms) && before.arms[0].test.Start == after.arms[0].test.Start && before.key.Index == after.key.Index {
				return tableEdit{before, after, before.affectedKeys(after, edited, at)}
			}
		}
	}
	return tableEdit{}
}

func (t *table) affectedKeys(changed *table, edited int, at source.Span) valueSet {
	before, after := t.arms[edited].keys, changed.arms[edited].keys
	keys := before.or(after)
	if inside(at, t.arms[edited].test) {
		keys = keys.without(before.and(after))
	}
	for _, earlier := range t.arms[:edited] {
		keys = keys.without(earlier.keys)
	}
	switch kind := t.key.Type; kind.Kind {
	case core.KindSum:
		return keys.and(valueSet{0, int64(len(kind.Variants) - 1)})
	case core.KindInt:
		return keys.and(valueSet{kind.Min(), int64(kind.Max())})
	}
	return keys
}

// narrow makes every run exit that comes to the table with any other keys, and drops the arms that are then never taken.
func (t *table) narrow(keys valueSet) (restore func()) {
	code, vars, b := *t.code, t.f.Vars, core.NewBuilder(t.f)
	narrowed := slices.Concat(code[:t.arms[0].from], b.Code(func() { t.exitUnless(b, keys) }))
	for _, a := range t.arms {
		if keys.meets(a.keys) {
			narrowed, keys = append(narrowed, code[a.from:a.to]...), keys.without(a.keys)
		}
	}
	*t.code = append(narrowed, code[t.arms[len(t.arms)-1].to:]...)
	return func() { *t.code, t.f.Vars = code, vars }
}

func (t *table) exitUnless(b *core.Builder, keys valueSet) {
	var nowhere source.Span
	exit := func() { b.Effect(core.EffectExit, core.Unit, t.f.NameSpan, core.IntConst(core.I64, 0)) }
	// The strings that no arm names can't be listed, so a set with those in it is told by the rest.
	if t.key.Type.Kind == core.KindString && keys.meets(valueSet{-1, -1}) {
		t.eachTest(b, keys.not(), func(cond core.Operand) { b.If(cond, nowhere, exit, nil) })
		return
	}
	b.Block(func(wanted *core.Block) {
		t.eachTest(b, keys, func(cond core.Operand) { b.If(cond, nowhere, func() { b.Exit(wanted) }, nil) })
		exit()
	})
}

// eachTest emits conditions, one of which holds just if the key is among some.
func (t *table) eachTest(b *core.Builder, keys valueSet, use func(cond core.Operand)) {
	test := func(op core.Op, args ...core.Operand) core.Operand {
		return b.Op(op, core.Bool, source.Span{}, args...)
	}
	for ends := range slices.Chunk(keys, 2) {
		kind := t.key.Type
		if kind.Kind == core.KindInt {
			use(test(core.OpAnd, test(core.OpLe, core.IntConst(kind, ends[0]), t.key), test(core.OpLe, t.key, core.IntConst(kind, ends[1]))))
			continue
		}
		for n := ends[0]; n <= ends[1]; n++ {
			if kind.Kind == core.KindSum {
				use(b.Is(t.key, int(n)))
			} else {
				use(test(core.OpEq, t.key, t.texts.list[n]))
			}
		}
	}
}
