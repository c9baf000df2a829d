package literal

import (
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// maxDepth bounds the memory that reading a value of a recursive type can take.
const maxDepth = 100_000

// Parse reads text as a literal of type t. Type names may be left out, and a
// function value may be the name of one of the program's functions. It doesn't
// run refinements. An error gives the column at which reading stopped.
func Parse(program *core.Program, t *core.Type, text string) (v value.Value, err error) {
	p := parser{scanner: scanner{text: text}, program: program}
	err = attempt(func() {
		v = p.rooted(root, t)
		p.end()
	})
	return v, err
}

// ParseData is Parse for a value with no function in it, whose strings have Go's escapes.
func ParseData(t *core.Type, text string) (v value.Value, err error) {
	p := parser{scanner: scanner{text: text, byteEscapes: true}}
	err = attempt(func() {
		v = p.rooted(root, t)
		p.end()
	})
	return v, err
}

// ParseCall reads a call of one of the program's declared functions, as Call writes it.
func ParseCall(program *core.Program, text string) (*core.Func, []value.Value, error) {
	p := parser{scanner: scanner{text: text}, program: program}
	var f *core.Func
	var args []value.Value
	err := attempt(func() {
		f = p.callee()
		args = p.arguments(f)
		p.end()
	})
	if err != nil {
		return nil, nil, err
	}
	return f, args, nil
}

type parser struct {
	scanner
	program   *core.Program
	spellings []core.Spelling // of the function being called
	guard     stack.Guard

	roots place
	place *place // nil where there are no arrays to name
}

// rooted reads a value that paths may name.
func (p *parser) rooted(name string, t *core.Type) value.Value {
	if p.place = nil; holdsArrays(t) {
		p.place = &p.roots
	}
	return p.inside(name, t)
}

func (p *parser) end() {
	if p.skipBlanks() < len(p.text) {
		p.expected("the end")
	}
}

// unknown gives up on a name that is none of the known ones.
func (p *parser) unknown(offset int, what, name string, known []string) {
	const mostListed = 8
	hint := source.DidYouMean(name, known)
	if hint == "" && len(known) > 0 && len(known) <= mostListed {
		hint = "use one of `" + strings.Join(known, "`, `") + "`"
	}
	if hint != "" {
		hint = "; " + hint
	}
	p.failAt(offset, "there is no %s %s%s", what, quoted(name), hint)
}

// callee reads what stands before a call's parenthesis.
func (p *parser) callee() *core.Func {
	start := p.skipBlanks()
	name := strings.TrimSpace(p.takeWhile(func(r rune) bool { return r != '(' }))
	if name == "" {
		p.expected("a call, such as `f(1, 2)`")
	}
	return p.declared(start, strings.Trim(name, "`"))
}

func (p *parser) declared(offset int, name string) *core.Func {
	var known []string
	for _, f := range p.program.Funcs {
		switch {
		case f.Role != core.RoleDeclared:
		case f.Name != name:
			known = append(known, f.Name)
		case f.Broken != "":
			p.failAt(offset, "%s can't be run: %s", quoted(name), f.Broken)
		default:
			return f
		}
	}
	p.unknown(offset, "function", name, known)
	return nil
}

func (p *parser) arguments(f *core.Func) []value.Value {
	args := make([]value.Value, len(f.Params))
	p.spellings = f.Spellings
	p.exactly(len(args), quoted(f.Name), func(i int) {
		param := f.Params[i]
		p.accept(param.Name + ":")
		args[i] = p.rooted(param.Name, param.Type)
	})
	return args
}

// list = opening [item {"," item} [","]] closing .
func (p *parser) list(opening, closing string, item func(position int)) (count int) {
	p.expect(opening)
	for ; !p.accept(closing); count++ {
		item(count)
		if !p.accept(",") && !p.sees(closing) {
			p.expected("`,` or " + quoted(closing))
		}
	}
	return count
}

// exactly reads a parenthesised list of count items, which belong to owner.
func (p *parser) exactly(count int, owner string, item func(position int)) {
	start := p.skipBlanks()
	plural := "s"
	if count == 1 {
		plural = ""
	}
	given := p.list("(", ")", func(i int) {
		if i == count {
			p.failAt(p.skipBlanks(), "%s takes %d value%s, and this is one more", owner, count, plural)
		}
		item(i)
	})
	if given < count {
		p.failAt(start, "%s takes %d value%s, not %d", owner, count, plural, given)
	}
}

func (p *parser) value(t *core.Type) value.Value {
	if p.guard.Enter(); p.guard.Depth() > maxDepth {
		p.failAt(p.skipBlanks(), "the value is nested deeper than the limit of %d levels", maxDepth)
	}
	defer p.guard.Leave()
	if t.Abstract != nil {
		return p.abstract(t)
	}
	wrapped := t.Newtype && p.acceptName(t, "(")
	v := p.bare(t)
	if wrapped {
		p.expect(")")
	}
	return v
}

func (p *parser) abstract(t *core.Type) value.Value {
	a := t.Abstract
	if a.Parse != nil {
		p.skipBlanks()
		v, length := a.Parse(p.rest())
		if length == 0 {
			p.expected("a value of " + quoted(t.Name))
		}
		p.at += length
		return v
	}
	opened := p.accept(a.Open)
	v := a.Make(p.value(a.Parts))
	if opened {
		p.expect(a.Close)
	}
	return v
}

func (p *parser) elements(t *core.Type) (items []value.Value) {
	p.list("[", "]", func(i int) { items = append(items, p.inside(indexStep(i), t.Elem)) })
	return items
}

// opaque reads a value of a type parameter: a whole number, which may be written as a float, NaN or -0.0.
func (p *parser) opaque() value.Value {
	ahead := p.scanner
	if _, digits := ahead.number("a number"); digits != "NaN" && !strings.HasSuffix(digits, ".0") {
		return p.integer(core.I64)
	}
	switch f := p.float(core.F64).Float(); {
	case math.IsNaN(f):
		return value.Int(value.OpaqueNaN)
	case f == 0:
		return value.Float(f)
	default:
		return value.Int(int64(max(min(f, 1<<53), -1<<53)))
	}
}

func (p *parser) bare(t *core.Type) value.Value {
	switch t.Kind {
	case core.KindBool:
		return p.boolean()
	case core.KindInt:
		return p.integer(t)
	case core.KindOpaque:
		return p.opaque()
	case core.KindFloat:
		return p.float(t)
	case core.KindString:
		return p.string(t)
	case core.KindSeq:
		return value.Of(p.elements(t)...)
	case core.KindArray:
		return p.array(t)
	case core.KindRecord:
		if isTuple(t) {
			return value.Of(p.positional(t.Fields, "the tuple")...)
		}
		return p.record(t)
	case core.KindSum:
		if t.Transparent {
			return p.implementation(t)
		}
		return p.variant(t)
	case core.KindFunc:
		return p.function(t)
	case core.KindChannel:
		p.expect(newChannel)
		return value.Of()
	}
	p.expect("()")
	return value.Value{}
}

func (p *parser) boolean() value.Value {
	if p.accept("true") || p.accept("True") {
		return value.Bool(true)
	}
	if !p.accept("false") && !p.accept("False") {
		p.expected("`true` or `false`")
	}
	return value.Bool(false)
}

func (p *parser) positional(fields []core.Field, owner string) []value.Value {
	items := make([]value.Value, len(fields))
	p.exactly(len(fields), owner, func(i int) {
		if fields[i].Name != "" {
			p.accept(fields[i].Name + ":")
		}
		items[i] = p.inside(fieldStep(fields, i), fields[i].Type)
	})
	return items
}

// acceptName reads t's name, with or without its qualifier, and what follows it.
func (p *parser) acceptName(t *core.Type, after string) bool {
	name, _ := spelled(p.spellings, t)
	return p.accept(name+after) || p.accept(t.Name+after)
}

// record = [NAME] "{" {NAME ":" value [","]} "}" .
func (p *parser) record(t *core.Type) value.Value {
	start := p.skipBlanks()
	p.acceptName(t, "")
	if !p.accept("{") {
		p.expected(quoted(strings.TrimSpace(t.Name + " {")))
	}
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	items, given := make([]value.Value, len(names)), make([]bool, len(names))
	for !p.accept("}") {
		offset := p.skipBlanks()
		i := p.oneOf("field", names)
		if given[i] {
			p.failAt(offset, "the field %s is given twice", quoted(names[i]))
		}
		p.expect(":")
		items[i], given[i] = p.inside(fieldStep(t.Fields, i), t.Fields[i].Type), true
		p.accept(",")
	}
	if missing := slices.Index(given, false); missing >= 0 {
		p.failAt(start, "the field %s is missing", quoted(names[missing]))
	}
	return value.Of(items...)
}

// oneOf reads the longest of the names that comes next, and returns its index.
func (p *parser) oneOf(what string, names []string) int {
	start, best := p.skipBlanks(), -1
	for i, name := range names {
		if p.sees(name) && (best < 0 || len(name) > len(names[best])) {
			best = i
		}
	}
	if best < 0 {
		if word := p.word(); word != "" {
			p.unknown(start, what, word, names)
		}
		p.expected("a " + what + " name")
	}
	p.expect(names[best])
	return best
}

// variant = [NAME "."] NAME ["(" values ")"] .
func (p *parser) variant(t *core.Type) value.Value {
	if t.Name != "" {
		p.acceptName(t, ".")
	}
	names := make([]string, len(t.Variants))
	for i, variant := range t.Variants {
		names[i] = variant.Name
	}
	i := p.oneOf("variant", names)
	if len(t.Variants[i].Fields) == 0 {
		p.accept("()")
		return value.Variant(i)
	}
	return value.Variant(i, p.positional(t.Variants[i].Fields, quoted(names[i]))...)
}

// implementation reads a value of a Transparent sum. A type's name picks the
// variant; failing that it is the first whose unnamed type reads the text.
func (p *parser) implementation(t *core.Type) value.Value {
	var names []string
	for i, variant := range t.Variants {
		held := variant.Fields[0].Type
		named := held
		if held.Cell {
			var earlier value.Value
			found := false
			if attempt(func() { earlier, found = p.shared(held) }) == nil && found {
				return value.Variant(i, earlier)
			}
			named = content(held)
		}
		if named.Name != "" {
			if name, _ := spelled(p.spellings, named); p.sees(name) || p.sees(named.Name) {
				return value.Variant(i, p.value(held))
			}
			names = append(names, named.Name)
		}
	}
	for i, variant := range t.Variants {
		var v value.Value
		trial, held := *p, variant.Fields[0].Type
		if held.Name == "" && attempt(func() { v = trial.value(held) }) == nil {
			*p = trial
			return value.Variant(i, v)
		}
	}
	if len(names) == 0 {
		p.expected("a value of one of the types it can hold")
	}
	p.expected("a value of `" + strings.Join(names, "` or `") + "`")
	return value.Value{}
}

// function reads a function's name, or a lambda whose body is a literal or a parameter.
func (p *parser) function(t *core.Type) value.Value {
	const hole = "\x00"
	placeholders := paramNames(len(t.Params))
	head, tail, _ := strings.Cut(lambda(p.program.Notation, placeholders, hole), hole)
	params, isLambda := p.lambdaHead(head, placeholders)
	if !isLambda {
		return p.functionName(t, head+"..."+tail)
	}
	v := p.lambdaBody(t, params)
	p.expect(tail)
	return v
}

// lambdaHead reads the tokens of head, with any names in place of the placeholders.
func (p *parser) lambdaHead(head string, placeholders []string) (params []string, ok bool) {
	start, wanted := p.at, scanner{text: head}
	for token := wanted.token(); token != ""; token = wanted.token() {
		switch found := p.token(); {
		case found != "" && slices.Contains(placeholders, token):
			params = append(params, found)
		case found != token:
			p.at = start
			return nil, false
		}
	}
	return params, true
}

func (p *parser) lambdaBody(t *core.Type, params []string) value.Value {
	for i, param := range params {
		if core.Identical(t.Params[i], t.Result) && p.accept(param) {
			return value.Value{N: value.ConstantFunc - 1 - int64(i)}
		}
	}
	v := value.Of(p.value(t.Result))
	v.N = value.ConstantFunc
	return v
}

func (p *parser) functionName(t *core.Type, example string) value.Value {
	start := p.skipBlanks()
	name := p.word()
	if name == "" {
		p.expected("a function's name or " + quoted(example))
	}
	f := p.declared(start, name)
	fits := slices.EqualFunc(f.Params, t.Params, func(param *core.Var, wanted *core.Type) bool {
		return !param.InOut && core.Identical(param.Type, wanted)
	})
	if !fits || !core.Identical(f.Result.Type, t.Result) {
		p.failAt(start, "%s doesn't have the parameter and result types wanted here", quoted(name))
	}
	return value.Value{N: int64(f.Index)}
}
