package calor

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (k *class) addParent(written *typeExpr) {
	f := k.checker()
	_, bare, _ := cutLast(written.text)
	declared, found := f.findType(written.name)
	switch {
	case !found && isExceptionName(bare):
		k.throws = bare
	case !found:
		k.open = true
	case declared == nil:
	case declared.unit != k.unit:
		f.fail(withHint(refusal(written.span, "classes that inherit from another file's"), "move the two into one file"))
	case declared.class == nil || declared.class.isValue() || k.decl.isValue():
		f.fail(refusal(written.span, "records, structs and enums in inheritance"))
	default:
		if parent := f.classOf[f.resolveObject(written)]; parent != nil {
			k.parents, parent.children = append(k.parents, parent), append(parent.children, k)
			if parent.decl.kind != kindInterface {
				k.base = parent
			}
		}
	}
	k.broken = cmp.Or(k.broken, f.Broken)
}

// makeHeir makes the instance of a class that could inherit from k, so that k's family is whole.
func (k *class) makeHeir(heir *classDecl) {
	args := make([]*core.Type, len(heir.typeParams))
	for _, written := range heir.bases {
		if written.last().text == k.decl.name.text {
			k.infer(written, k.typ, heir.typeParams, args)
		}
	}
	switch t := k.types[heir.name.text]; {
	case t.class != heir:
	case slices.Contains(args, nil):
		k.refuse(refusal(heir.name.span, "classes with a type parameter that their base lacks"))
	case len(t.instances) <= mostInstances:
		t.instance(args)
	}
}

// layOut gives k its lineage and the fields of its objects, after those of its parents.
func (k *class) layOut() {
	if k.lineage != nil {
		return
	}
	k.lineage = []*class{k}
	for _, parent := range k.parents {
		if parent.layOut(); slices.Contains(parent.lineage, k) || len(parent.lineage) > source.MaxNesting {
			k.refuse(problemf(source.CodeType, k.decl.name.span, "`%s` inherits from itself, or from more than the limit of %d classes", k.decl.name.text, source.MaxNesting))
			k.parents, k.base, k.lineage = nil, nil, k.lineage[:1]
			break
		}
		k.broken, k.open = cmp.Or(k.broken, parent.broken), k.open || parent.open
		for _, ancestor := range parent.lineage {
			if !slices.Contains(k.lineage, ancestor) {
				k.lineage = append(k.lineage, ancestor)
			}
		}
	}
	if k.base != nil {
		k.fields, k.throws = slices.Clone(k.base.fields), k.base.throws
	} else if k.throws != "" {
		k.fields = []*field{{fieldDecl: &fieldDecl{name: name{text: "Message"}}, owner: k, typ: str}}
		k.named["Message"] = cmp.Or(k.named["Message"], k.fields[0])
	}
	inherited := len(k.fields)
	for _, own := range k.ownFields {
		own.index, k.fields = len(k.fields), append(k.fields, own)
	}
	for _, old := range k.fields[:inherited] {
		if k.field(old.name.text) != old || k.methods[getterPrefix+old.name.text] != nil {
			k.refuse(refusal(k.decl.name.span, "fields and automatic properties that a subclass declares again (`"+old.name.text+"`)"))
		}
	}
}

func (k *class) gatherFamily() {
	seen := map[*class]bool{k: true}
	for pending := []*class{k}; len(pending) > 0; pending = pending[1:] {
		member := pending[0]
		if !member.decl.abstract && member.decl.kind != kindInterface {
			k.family = append(k.family, member)
		}
		// What a value of k does depends on every class that it can be.
		k.broken = cmp.Or(k.broken, member.broken)
		for _, child := range member.children {
			if !seen[child] && slices.Contains(child.lineage, k) {
				seen[child], pending = true, append(pending, child)
			}
		}
	}
	slices.SortStableFunc(k.family, func(a, b *class) int { return a.decl.span.Start - b.decl.span.Start })
	if len(k.family) > mostHeirs {
		k.refuse(problemf(source.CodeLimit, k.decl.name.span, "more than the limit of %d classes inherit from `%s`", mostHeirs, k.decl.name.text))
	}
	if k.family == nil {
		k.family = []*class{k} // stands for the classes elsewhere that implement it
	}
	if k.typ != k.own {
		for _, member := range k.family {
			k.typ.Variants = append(k.typ.Variants, core.Variant{Name: member.decl.name.text, Fields: []core.Field{{Type: member.own}}})
		}
	}
}

// implementation is what an object of exactly class k runs for a virtual method; nil if there is no such method.
func (k *class) implementation(virtual *function) *function {
	for ancestor := k; ancestor != nil; ancestor = ancestor.base {
		for _, m := range ancestor.methods[virtual.decl.name.text] {
			replaces := m.decl.override || virtual.class.decl.kind == kindInterface
			if m.decl == virtual.decl || replaces && (!m.sign() || m.takesAs(virtual)) {
				return m
			}
		}
	}
	return nil
}

// implemented is the method of an interface, or the abstract one, whose contract f takes on if it has none.
func (f *function) implemented() *function {
	if f.class == nil || !f.callable {
		return nil
	}
	for _, ancestor := range f.class.lineage[1:] {
		for _, m := range ancestor.methods[f.decl.name.text] {
			if m.decl.abstract && len(m.decl.requires)+len(m.decl.ensures) > 0 && m.sign() && m.takesAs(f) {
				return m
			}
		}
	}
	return nil
}
