package surface

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Lemma is the header of a lemma to declare.
type Lemma struct {
	Name     string
	Params   []*core.Var
	Requires []string
}

// CanWrite reports whether a lemma in file can be given a parameter of type t.
// A type in the core has lost its type arguments, so this keeps to those that have none.
func CanWrite(file *source.File, t *core.Type) bool {
	switch t.Kind {
	case core.KindBool, core.KindInt, core.KindString:
		return true
	case core.KindSeq, core.KindArray:
		return !t.Cell && CanWrite(file, t.Elem)
	}
	plain := strings.Contains(file.Text, t.Name) && !strings.Contains(file.Text, t.Name+"[") && !strings.Contains(file.Text, t.Name+"<") && !strings.Contains(file.Text, "."+t.Name)
	return plain && t.Name != "" && (t.Kind == core.KindSum || t.Kind == core.KindRecord) && t.Abstract == nil
}

func (sp *Spelling) typeName(t *core.Type) string {
	switch {
	case t.Kind == core.KindSeq, t.Kind == core.KindArray:
		return "[" + sp.typeName(t.Elem) + "]"
	case t.Newtype, t.Kind == core.KindSum, t.Kind == core.KindRecord:
		return t.Name
	case t.Kind == core.KindBool:
		return "bool"
	case t.Kind == core.KindString && sp.headers != nil:
		return "str"
	case t.Kind == core.KindString:
		return "string"
	case !t.Signed:
		return fmt.Sprintf("u%d", t.Bits)
	case t.Bits == 64 && sp.headers == nil:
		return "int"
	}
	return fmt.Sprintf("i%d", t.Bits)
}

// declaration is a whole lemma, whose claim is given.
func (sp *Spelling) declaration(lemma *Lemma, claim string) string {
	params := make([]string, len(lemma.Params))
	for i, param := range lemma.Params {
		params[i] = fmt.Sprintf(sp.param, param.Name, sp.typeName(param.Type))
	}
	var clauses strings.Builder
	requires, indent := lemma.Requires, "\n"+cmp.Or(sp.indent, "  ")
	if sp.braced && len(requires) > 0 {
		requires = []string{strings.Join(requires, ", ")}
	}
	for _, condition := range requires {
		clauses.WriteString(indent + sp.Write(Addition{Kind: "requires", Code: condition}))
	}
	clauses.WriteString(indent + sp.Write(Addition{Kind: "ensures", Code: claim}))
	return fmt.Sprintf(sp.lemma, lemma.Name, strings.Join(params, ", "), clauses.String())
}
