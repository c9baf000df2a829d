package check

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An Arm is one case of a match. Guard and Body emit its code, once each, and
// are given the variables that the pattern binds, from left to right.
type Arm struct {
	Pattern Pattern
	Span    source.Span                        // of the pattern
	Guard   func(bound []Binding) core.Operand // nil if it has none
	Body    func(bound []Binding)
}

// A Binding is the variable that holds what a Bind matched.
type Binding struct {
	Bind
	Var *core.Var
}

// Match emits the arms as one flat block, which runs the first that fits the
// subject. If they may not cover every value, otherwise (which may be nil) emits
// what happens when none does. If they do, the last one that can run is untested.
func Match(b *core.Builder, subject core.Operand, arms []Arm, otherwise func()) {
	var unguarded []Pattern
	last := -1
	for i, arm := range arms {
		if arm.Guard == nil {
			unguarded, last = append(unguarded, arm.Pattern), i
		}
	}
	if v, ok := subject.(*core.Var); ok && v.Name != "" && len(unguarded) < len(arms) {
		subject = b.Copy(v) // a guard could write to it
	}
	exhaustive := Cover(unguarded).Exhaustive
	b.Block(func(done *core.Block) {
		for i, arm := range arms {
			switch {
			case !exhaustive || i < last:
				tryArm(b, subject, arm, done)
			case i == last:
				arm.Body(Destructure(b, arm.Pattern, subject))
			default: // unreachable, but its errors still count
				b.Code(func() { tryArm(b, subject, arm, done) })
			}
		}
		if !exhaustive && otherwise != nil {
			otherwise()
		}
	})
}

func tryArm(b *core.Builder, subject core.Operand, arm Arm, done *core.Block) {
	b.If(test(b, arm.Pattern, subject), arm.Span, func() {
		bound := Destructure(b, arm.Pattern, subject)
		body := func() {
			code := b.Code(func() { arm.Body(bound) })
			for _, s := range code {
				b.Emit(s)
			}
			if len(code) == 0 || !isExit(code[len(code)-1]) {
				b.Exit(done)
			}
		}
		if arm.Guard == nil {
			body()
		} else {
			b.If(arm.Guard(bound), arm.Span, body, nil)
		}
	}, nil)
}

func isExit(s core.Stmt) bool {
	_, exits := s.(*core.Exit)
	return exits
}

// Destructure emits code that binds the names in p to the parts of a subject
// that is known to match it, as in a `let` with an irrefutable pattern.
func Destructure(b *core.Builder, p Pattern, subject core.Operand) []Binding {
	var bound []Binding
	var walk func(Pattern, core.Operand)
	walk = func(p Pattern, x core.Operand) {
		if bind, ok := p.(Bind); ok {
			v := b.Func.NewVar(bind.Name, x.TypeOf())
			b.Move(v, x, bind.Span)
			bound = append(bound, Binding{bind, v})
		}
		for _, part := range partsOf(b, p, x) {
			if _, ignored := part.pattern.(Wildcard); !ignored {
				walk(part.pattern, part.read())
			}
		}
	}
	walk(p, subject)
	return bound
}

// A part is a pattern inside another, with the code that reads its subject.
type part struct {
	pattern Pattern
	read    func() core.Operand
}

// partsOf lists the patterns that must also match once x has the shape of p.
func partsOf(b *core.Builder, p Pattern, x core.Operand) []part {
	var parts []part
	var nowhere source.Span
	switch p := p.(type) {
	case And:
		for _, q := range p {
			parts = append(parts, part{q, func() core.Operand { return x }})
		}
	case Variant:
		for i, q := range p.Payload {
			parts = append(parts, part{q, func() core.Operand { return b.Payload(x, p.Index, i) }})
		}
	case Record:
		for i, q := range p.Fields {
			field := i
			if p.Names != nil {
				field = slices.IndexFunc(x.TypeOf().Fields, func(f core.Field) bool { return f.Name == p.Names[i] })
			}
			parts = append(parts, part{q, func() core.Operand { return b.Field(x, field, nowhere) }})
		}
	case List:
		p = p.flat()
		for i, q := range p.Items {
			parts = append(parts, part{q, func() core.Operand { return b.Index(x, count(i), "", nowhere) }})
		}
		if p.Rest != nil {
			parts = append(parts, part{p.Rest, func() core.Operand {
				return b.Op(core.OpSlice, x.TypeOf(), nowhere, x, count(len(p.Items)), b.Op(core.OpLen, core.I64, nowhere, x))
			}})
		}
	}
	return parts
}

func count(n int) core.Const { return core.IntConst(core.I64, int64(n)) }

// test emits whether x matches p.
func test(b *core.Builder, p Pattern, x core.Operand) core.Operand {
	shape := testShape(b, p, x)
	parts := slices.DeleteFunc(partsOf(b, p, x), func(part part) bool { return matchesAnything(part.pattern) })
	if len(parts) == 0 {
		return shape
	}
	matched := b.Copy(shape)
	for _, part := range parts {
		b.If(matched, source.Span{}, func() { b.Move(matched, test(b, part.pattern, part.read()), source.Span{}) }, nil)
	}
	return matched
}

// testShape emits whether x matches p, its parts aside.
func testShape(b *core.Builder, p Pattern, x core.Operand) core.Operand {
	op := func(op core.Op, args ...core.Operand) core.Operand {
		return b.Op(op, core.Bool, source.Span{}, args...)
	}
	switch p := p.(type) {
	case Literal:
		return op(core.OpEq, x, core.Const(p))
	case Relation:
		order := core.OpLt
		if p.OrEqual {
			order = core.OpLe
		}
		if p.Greater {
			return op(order, p.Bound, x)
		}
		return op(order, x, p.Bound)
	case Variant:
		return b.Is(x, p.Index)
	case List:
		p = p.flat()
		length := b.Op(core.OpLen, core.I64, source.Span{}, x)
		if p.Rest == nil {
			return op(core.OpEq, length, count(len(p.Items)))
		}
		return op(core.OpLe, count(len(p.Items)), length)
	case Not:
		return op(core.OpNot, test(b, p.Pattern, x))
	case Or:
		matched := test(b, p[0], x)
		for _, q := range p[1:] {
			matched = op(core.OpOr, matched, test(b, q, x))
		}
		return matched
	}
	return core.True
}
