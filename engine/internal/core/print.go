package core

import (
	"fmt"
	"strconv"
	"strings"
)

// Dump writes f out, a statement a line. It is for debugging a failed test.
func (f *Func) Dump() string {
	if f.Broken != "" {
		return fmt.Sprintf("func %s is broken: %s\n", f.Name, f.Broken)
	}
	d := dumper{blocks: map[*Block]int{}}
	d.line("func %s[%s](%s) %s", f.Name, declared(f.Captures), declared(f.Params), declared([]*Var{f.Result}))
	d.depth++
	d.clauses(f.Requires)
	d.measure(f.Measure)
	d.uses(f.EntryUses)
	d.stmt(f.Body)
	d.uses(f.ExitUses)
	d.clauses(f.Ensures)
	return d.text.String()
}

type dumper struct {
	text   strings.Builder
	depth  int
	blocks map[*Block]int
}

func (d *dumper) line(format string, args ...any) {
	d.text.WriteString(strings.Repeat("  ", d.depth) + fmt.Sprintf(format, args...) + "\n")
}

func (d *dumper) code(code []Stmt) {
	d.depth++
	for _, s := range code {
		d.stmt(s)
	}
	d.depth--
}

func (d *dumper) clauses(clauses []*Clause) {
	for _, clause := range clauses {
		d.line("%s%s %s where", commented(clause.Hint), clause.Site.Kind, clause.Value)
		d.code(clause.Code)
	}
}

func commented(hint bool) string {
	if hint {
		return "hint "
	}
	return ""
}

func (d *dumper) measure(m *Measure) {
	if m == nil {
		return
	}
	for _, part := range m.Parts {
		d.line("%sdecreases %s where", commented(m.Hint), part.Value)
		d.code(part.Code)
	}
}

func (d *dumper) uses(uses []*Use) {
	for _, use := range uses {
		d.stmt(use)
	}
}

func (d *dumper) stmt(s Stmt) {
	switch s := s.(type) {
	case *Block:
		d.blocks[s] = len(d.blocks) + 1
		d.line("block %d", d.blocks[s])
		d.code(s.Body)
	case *Exit:
		d.line("exit %d", d.blocks[s.From])
	case *If:
		d.line("%s", headline(s))
		d.code(s.Then)
		if len(s.Else) > 0 {
			d.line("else")
			d.code(s.Else)
		}
	case *Loop:
		d.clauses(s.Invariants)
		d.measure(s.Measure)
		d.line("loop")
		d.code(s.Body)
	default:
		d.line("%s", headline(s))
		for _, list := range Lists(s) {
			d.code(list)
		}
	}
}

// headline is s without the statements inside it.
func headline(s Stmt) string {
	switch s := s.(type) {
	case *Assign:
		op := nameAt(opNames, int(s.Op))
		if s.N != 0 || s.Op >= OpField && s.Op <= OpPayload {
			op += "." + strconv.Itoa(s.N)
		}
		return fmt.Sprintf("%s = %s%v", s.Dst, op, s.Args)
	case *Store:
		path := ""
		for _, step := range s.Path {
			if step.Index != nil {
				path += fmt.Sprintf("[%s]", step.Index)
			} else {
				path += "." + strconv.Itoa(step.Field)
			}
		}
		return fmt.Sprintf("%s%s = %s", s.Var, path, s.Value)
	case *Call:
		if s.Func != nil {
			return fmt.Sprintf("%s = call %s%v", s.Dst, s.Func.Name, s.Args)
		}
		return fmt.Sprintf("%s = call %s%v", s.Dst, s.Closure, s.Args)
	case *MakeClosure:
		if s.Func != nil {
			return fmt.Sprintf("%s = closure %s%v", s.Dst, s.Func.Name, s.Captures)
		}
	case *Apply:
		if s.Prim != nil {
			return fmt.Sprintf("%s = apply %s%v", s.Dst, s.Prim.Name, s.Args)
		}
	case *Effect:
		return fmt.Sprintf("%s = effect %s%v", s.Dst, strings.TrimSpace(nameAt(effectNames, int(s.Kind))+" "+s.Name), s.Args)
	case *Old:
		return fmt.Sprintf("%s = old %s where", s.Dst, s.Value)
	case *Use:
		if s.Func != nil {
			return fmt.Sprintf("use %s%v where", s.Func.Name, s.Args)
		}
	case *Quantify:
		word := map[bool]string{false: "forall", true: "exists"}[s.Exists]
		return fmt.Sprintf("%s = %s %s in %s..%s: %s where", s.Dst, word, s.Var, s.Lo, s.Hi, s.Body.Value)
	}
	text := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", s), "*core."))
	for _, x := range Reads(s) {
		text += fmt.Sprint(" ", x)
	}
	return text
}

const (
	opNames = "move add sub mul neg div rem convert wrapadd wrapsub wrapmul wrapneg wrapconvert " +
		"bitand bitor bitxor bitnot shl shr fadd fsub fmul fdiv fneg tofloat toint not and or eq ne lt le " +
		"concat bytelen charlen seq fill len index slice append prepend record field variant is payload elements permutation"
	effectNames = "print printerror exit random randomint seed clock now sleep readline readfile fileexists " +
		"listdir writefile appendfile args env foreign any unknown channel send receive tryreceive close"
)

func nameAt(names string, i int) string {
	if list := strings.Fields(names); i < len(list) {
		return list[i]
	}
	return "?"
}

// String is the variable's name and number, for debugging.
func (v *Var) String() string { return v.Name + "%" + strconv.Itoa(v.Index) }

// String is the constant's value, for debugging.
func (c Const) String() string {
	switch t := c.Type; {
	case t == nil:
		return "?"
	case t.Kind == KindBool:
		return strconv.FormatBool(c.Value.Bool())
	case t.Kind == KindInt && !t.Signed:
		return strconv.FormatUint(uint64(c.Value.N), 10)
	case t.Kind == KindFloat:
		return strconv.FormatFloat(c.Value.Float(), 'g', -1, 64)
	case t.Kind == KindString:
		return strconv.Quote(c.Value.Text())
	case t.Kind == KindSeq:
		return "[]"
	case t.Kind == KindUnit:
		return "()"
	}
	return strconv.FormatInt(c.Value.N, 10)
}

func declared(vars []*Var) string {
	parts := make([]string, len(vars))
	for i, x := range vars {
		parts[i] = fmt.Sprintf("%s %s", x, typeName{x.Type})
		if x.InOut {
			parts[i] = "inout " + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

// typeName and typeNames print the outer levels of types, and only when asked to.
type (
	typeName  struct{ *Type }
	typeNames []*Type
)

func (n typeName) String() string { return spell(n.Type, 3) }

func (n typeNames) String() string { return spellAll(n, 3) }

func spell(t *Type, levels int) string {
	head := nameAt("unit bool u f string seq array record sum func channel opaque", int(t.Kind))
	switch {
	case t.Kind == KindInt && t.Signed:
		return "i" + strconv.Itoa(t.Bits)
	case t.Cell && levels > 0:
		return "cell" + spellAll(t.Parts(), levels-1)
	case t.Bits > 0:
		return head + strconv.Itoa(t.Bits)
	case t.Kind == KindString:
		return nameAt("text bytes units", int(t.Encoding))
	case levels > 0 && len(t.Parts()) > 0:
		return head + spellAll(t.Parts(), levels-1)
	}
	return head
}

func spellAll(types []*Type, levels int) string {
	parts := make([]string, len(types))
	for i, t := range types {
		parts[i] = spell(t, levels)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
