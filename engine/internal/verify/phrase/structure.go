package phrase

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// structure writes what is neither arithmetic nor logic: a call, a value that has parts, or one of those parts.
func (p *Printer) structure(t *logic.Term) Text {
	arg := func(i int) string { return p.Term(t.Args[i], OfChoice) }
	whole := func() string { return p.Term(t.Args[0], OfAtom) }
	if text, known := vcgen.TextOf(t); known && t.Sort.Text {
		return atom(p.Notation.Quote(text))
	}
	switch t.Op {
	case logic.OpApp:
		return p.application(t)
	case logic.OpVar:
		if p.bound[t] != "" {
			return atom(p.bound[t])
		}
		return p.loosely(atom("k"))
	case logic.OpWitness:
		return p.loosely(atom(p.variableName(t.Args[0], int(t.K.Low64()))))
	case logic.OpConstruct:
		return p.construction(t)
	case logic.OpSelect:
		if text, isValue := p.valueOfKey(t); isValue {
			return text
		}
		p.flawed = p.flawed || !t.Args[0].Sort.Record || !isNamed(t.Symbol)
		return atom(whole() + "." + t.Symbol.Name)
	case logic.OpList, logic.OpCons, logic.OpConcat:
		return p.list(t)
	case logic.OpLen:
		if t.Args[0].Sort.Text && !p.Notation.ByteStrings {
			return p.loosely(p.builtIn("bytes", p.Text(t.Args[0])))
		}
		return p.length(t.Args[0])
	case logic.OpAt:
		p.flawed = p.flawed || p.Notation.Lists || t.Args[0].Sort.Text
		if p.Notation.Prefix {
			return p.element(t)
		}
		return atom(whole() + "[" + arg(1) + "]")
	case logic.OpSlice:
		return p.loosely(atom(whole() + "[" + arg(1) + ".." + arg(2) + "]"))
	case logic.OpUpdate:
		return p.loosely(atom("(" + whole() + " with " + arg(2) + " at " + arg(1) + ")"))
	case logic.OpLoad:
		return p.loosely(p.Text(t.Args[1]))
	case logic.OpDefault:
		return p.loosely(atom("_"))
	}
	return p.loosely(p.builtIn(t.Op.String(), each(p, t.Args, p.Text)...))
}

// element is an index in prefix form, where only a name can be indexed, and so old goes around the whole.
func (p *Printer) element(t *logic.Term) Text {
	name, index := p.Term(t.Args[0], OfAtom), "{"+p.Term(t.Args[1], OfChoice)+"}"
	inner, isOld := strings.CutPrefix(name, "(old ")
	if isOld && !logic.Any(t.Args[1], func(part *logic.Term) bool { return part.Op == logic.OpApp && part.Born() > p.Entry }) {
		return atom("(old " + strings.TrimSuffix(inner, ")") + index + ")")
	}
	p.flawed = p.flawed || strings.ContainsAny(name, "({")
	return atom(name + index)
}

func isNamed(field *logic.Symbol) bool { return field.Name[0] > '9' }

func (p *Printer) length(of *logic.Term) Text {
	format, context := p.Notation.SeqLen, OfChoice
	if of.Sort.Text {
		format = p.Notation.StringLen
	}
	if strings.HasPrefix(format, "%s") {
		context = OfAtom
	}
	return atom(fmt.Sprintf(format, p.Term(of, context)))
}

// isBoxed reports whether t is a condition kept as 1 or 0.
func isBoxed(t *logic.Term) bool {
	return t.Op == logic.OpIte && t.Args[1].Op == logic.OpConst && t.Args[1].K.Is(1) && t.Args[2].Op == logic.OpConst && t.Args[2].K.IsZero()
}

// value writes t as a value of a sort, which may be one whose values are kept as numbers.
func (p *Printer) value(t *logic.Term, sort *logic.Sort) Text {
	n, _ := t.K.Int64()
	switch {
	case sort == logic.Flag && t.Op == logic.OpConst:
		return atom(fmt.Sprint(n != 0))
	case sort == logic.Flag && isBoxed(t):
		return p.Text(t.Args[0])
	case t.Op == logic.OpConst && n >= 0 && int(n) < len(sort.Values):
		return p.variant(sort, sort.Values[n])
	case len(p.Narrow) > 0 && sort.Machine.Finite() && sort.Kind == logic.KindInt && sort != p.Generator.SortOf(core.I64):
		p.flawed = p.flawed || t.IsArithmetic() && t.Op != logic.OpConst
		return p.unwidened(t)
	case p.isFloat(sort), (sort == logic.Flag || sort.Values != nil) && t.IsArithmetic():
		p.flawed = true
	}
	return p.Text(t)
}

func (p *Printer) variant(sort *logic.Sort, name string) Text {
	if p.Notation.QualifiedVariants && sort.Name != "" {
		return atom(sort.Name + "." + name)
	}
	return atom(name)
}

func (p *Printer) construction(t *logic.Term) Text {
	fields := each(p, t.Symbol.Fields, func(field *logic.Symbol) Text { return p.value(t.Args[field.Index], field.Sort) })
	if t.Sort.Record {
		return p.record(t.Sort, fields)
	}
	name := p.variant(t.Sort, t.Symbol.Name)
	if p.flawed = p.flawed || p.Notation.Prefix; len(fields) == 0 {
		return name
	}
	return atom(name.Words + "(" + joined(fields, ", ", OfChoice) + ")")
}

// record writes a record of fields, or the one that they are all taken from.
func (p *Printer) record(sort *logic.Sort, fields []Text) Text {
	symbols, sources, labelled := sort.Constructors[0].Fields, make([]string, len(fields)), make([]Text, len(fields))
	for i, field := range fields {
		if source, isField := strings.CutSuffix(field.Words, "."+symbols[i].Name); isField && field.Precedence == OfAtom {
			sources[i] = source
		}
		labelled[i] = atom(symbols[i].Name + ": " + field.Words)
	}
	if sources = slices.Compact(sources); len(sources) == 1 && sources[0] != "" {
		return atom(sources[0])
	}
	switch p.flawed = p.flawed || p.Notation.Prefix; {
	case len(fields) == 0 || !isNamed(symbols[0]):
		return atom("(" + joined(fields, ", ", OfChoice) + ")")
	case p.Notation.NamedRecords:
		return atom(sort.Name + " { " + joined(labelled, ", ", OfChoice) + " }")
	}
	return atom("{" + joined(labelled, ", ", OfChoice) + "}")
}

func (p *Printer) list(t *logic.Term) Text {
	item := func(x *logic.Term) Text { return p.value(x, t.Sort.Elem) }
	var items []*logic.Term
	rest := t
	for ; rest.Op == logic.OpCons && (rest == t || p.names[rest] == ""); rest = rest.Args[1] {
		items = append(items, rest.Args[0])
	}
	if rest.Op == logic.OpList {
		p.flawed = p.flawed || p.Notation.Prefix || t.Sort.Text
		return atom("[" + joined(each(p, append(items, rest.Args...), item), ", ", OfChoice) + "]")
	}
	if p.flawed = p.flawed || !p.Notation.Lists || t.Sort.Text; t.Op == logic.OpConcat {
		return p.operation(" ++ ", OfAtom, OfCons, p.Text(t.Args[0]), p.Text(t.Args[1]))
	}
	return p.operation(" :: ", OfAtom, OfCons, append(each(p, items, item), p.Text(rest))...)
}

func (p *Printer) application(t *logic.Term) Text {
	name := t.Symbol.Name
	switch f, isValue := p.Generator.FuncOf(t.Symbol); {
	case f != nil && !isValue:
		return p.call(f, t.Args)
	case f != nil && f.Role == core.RoleDeclared:
		return atom(name)
	case f != nil:
		return p.loosely(atom("(a lambda)"))
	case len(t.Args) == 0:
		return p.loosely(atom(name))
	case name == "len" && len(t.Args) == 1:
		return p.length(t.Args[0])
	case vcgen.IsSearch(t):
		return p.search("position", t)
	case name == "":
		p.flawed = p.flawed || p.Notation.Prefix
		return atom(p.Term(t.Args[0], OfAtom) + "(" + joined(each(p, t.Args[1:], p.Text), ", ", OfChoice) + ")")
	}
	return p.loosely(atom(PlainName(name) + "(" + joined(each(p, t.Args, p.Text), ", ", OfChoice) + ")"))
}

// PlainName is a function's name without what marks it as one of the library's own.
func PlainName(name string) string {
	for _, prefix := range []string{"_list_", "_str_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

// call writes a call of f, putting back together the records that its keys are the leaves of.
func (p *Printer) call(f *core.Func, keys []*logic.Term) Text {
	var next func(sort *logic.Sort) Text
	next = func(sort *logic.Sort) Text {
		if sort.Record {
			return p.record(sort, each(p, sort.Constructors[0].Fields, func(field *logic.Symbol) Text { return next(field.Sort) }))
		}
		if len(keys) == 0 {
			return p.loosely(atom("…"))
		}
		key := keys[0]
		keys = keys[1:]
		return p.value(key, sort)
	}
	args := each(p, f.Params, func(param *core.Var) Text { return next(p.Generator.SortOf(param.Type)) })
	name := f.Name
	if f.Role == core.RoleLibrary {
		name = PlainName(name)
	}
	p.flawed = p.flawed || len(keys) > 0 || f.Imported || f.Role == core.RoleLibrary || f.Role == core.RoleLocal
	if _, method, isMethod := strings.Cut(name, "."); isMethod && len(args) > 0 && slices.Contains([]string{"self", "this"}, f.Params[0].Name) {
		name, args = args[0].Within(OfAtom)+"."+method, args[1:]
	}
	if !p.Notation.Prefix {
		return atom(name + "(" + joined(args, ", ", OfChoice) + ")")
	}
	return atom(joined(append([]Text{atom("§C{" + name + "}")}, args...), " §A ", OfChoice) + " §/C")
}
