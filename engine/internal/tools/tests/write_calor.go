package tests

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
)

func calorTest(unit *compile.Unit, f *core.Func, args []value.Value) draft {
	w := calorWriter{notation: unit.Program.Notation, arrays: map[*value.Object]string{}}
	call := "§C{" + f.Name + "}"
	for i, param := range f.Params {
		call += " §A " + w.value(param.Name, param.Type, args[i])
	}
	text, d := unit.File.Text, draft{after: lastLine(unit.File)}
	id := fmt.Sprintf("t%03d", len(unit.Funcs)+1)
	body := []string{"§O{void}"}
	if _, rest, declared := strings.Cut(unit.File.Slice(f.Span), "§E{"); declared {
		effects, _, _ := strings.Cut(rest, "}")
		body = append(body, "§E{"+effects+"}")
	}
	d.lines = []string{"§F{" + id + ":" + freshName(unit, "Test_", f) + ":pub}"}
	for _, line := range append(append(body, w.declarations...), call+" §/C") {
		d.lines = append(d.lines, "  "+line)
	}
	if before, _, found := strings.Cut(text, "§F{"); found {
		d.indent = before[len(strings.TrimRight(before, " \t")):]
	}
	if end := strings.LastIndex(strings.ReplaceAll(text, "§/MT", "§/--"), "§/M"); end >= 0 {
		d.after = unit.File.Line(unit.File.Base + len(strings.TrimRight(text[:end], " \t\n")))
	}
	if strings.Contains(text, "§/F") {
		d.lines = append(d.lines, "§/F{"+id+"}")
	}
	return d
}

// A calorWriter spells values as expressions. An array is declared first, so that it can be passed twice.
type calorWriter struct {
	notation     *core.Notation
	arrays       map[*value.Object]string
	declarations []string
}

var calorVariants = map[string]string{"None": "§NN", "Some": "§SM", "Ok": "§OK", "Err": "§ERR"}

func (w *calorWriter) value(name string, t *core.Type, v value.Value) string {
	switch {
	case t.Kind == core.KindArray && !t.Cell:
		return w.array(name, t, v)
	case t.Kind == core.KindSum && calorVariants[t.Variants[v.N].Name] != "" && len(t.Variants[core.Some].Fields) == 1:
		text := calorVariants[t.Variants[v.N].Name]
		for i, item := range v.Items() {
			text += " " + w.value(name, t.Item(v, i), item)
		}
		return text
	case t.Kind == core.KindFloat && t.Bits == 32:
		return "SINGLE:" + literal.Format(w.notation, t, v)
	case t.Kind == core.KindInt && t.Name == "" && !t.Signed && t.Bits >= 32:
		return literal.Format(w.notation, t, v) + map[int]string{32: "U", 64: "UL"}[t.Bits]
	}
	return literal.Format(w.notation, t, v)
}

func (w *calorWriter) array(name string, t *core.Type, v value.Value) string {
	if earlier, declared := w.arrays[v.Ref]; declared && v.Ref != nil {
		return earlier
	}
	w.arrays[v.Ref] = name
	declaration := fmt.Sprintf("§ARR{%s:%s:0}", calorType(t.Elem), name)
	if len(v.Items()) > 0 {
		declaration = fmt.Sprintf("§ARR{%s:%s}", name, calorType(t.Elem))
		for i, item := range v.Items() {
			declaration += " " + w.value(fmt.Sprintf("%s_%d", name, i), t.Elem, item)
		}
		declaration += " §/ARR{" + name + "}"
	}
	w.declarations = append(w.declarations, declaration)
	return name
}

func calorType(t *core.Type) string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Kind == core.KindBool:
		return "bool"
	case t.Kind == core.KindString:
		return "str"
	case t.Kind == core.KindFloat:
		return fmt.Sprintf("f%d", t.Bits)
	case t.Kind == core.KindArray:
		return "[" + calorType(t.Elem) + "]"
	case t.Signed:
		return fmt.Sprintf("i%d", t.Bits)
	}
	return fmt.Sprintf("u%d", t.Bits)
}
