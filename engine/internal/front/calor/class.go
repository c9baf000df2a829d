package calor

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A class is a class, an interface, a struct or a record, at some type arguments.
type class struct {
	setting
	decl *classDecl
	args []*core.Type
	// own is the type of an object of exactly this class: a cell, or for a struct or a
	// record the record itself. typ is the same, or the sum of the family if it has heirs.
	own, typ *core.Type
	base     *class
	parents  []*class // its base and interfaces
	children []*class
	lineage  []*class // itself and all that it inherits from, nearest first
	family   []*class // what a value of it can be, in the order of typ's variants
	simplest *class   // one of those, of which an object can be made with no other of its kind
	throws   string   // the .NET exception that it extends, if any
	open     bool     // whether it extends something that we don't have

	ownFields []*field
	fields    []*field // of an object, those of its base first
	statics   map[string]*field
	methods   map[string][]*function
	members   []*function // all the methods, in source order

	invariantNames map[string]bool
	maker          *core.Func // gives a blank object; made on first use
	broken         string
}

type field struct {
	*fieldDecl
	owner      *class
	typ        *core.Type
	index      int
	broken     string
	evaluating bool      // whether its default is being lowered
	getter     *function // of a static one; made on first use
}

func (d *classDecl) isValue() bool { return d.kind == kindStruct || d.kind == kindRecord }

// linksToItself reports whether an object has a field of its own class, so that a chain of them must end in null.
func (d *classDecl) linksToItself() bool {
	return !d.isValue() && slices.ContainsFunc(d.fields, func(f *fieldDecl) bool { return !f.static && f.typ.text == d.name.text })
}

// instance is the class at some type arguments. It is complete unless another is still being made.
func (t *typeDecl) instance(args []*core.Type) *class {
	u, decl := t.unit, t.class
	key := u.keyOf(args)
	if k := t.instances[key]; k != nil {
		return k
	}
	k := &class{decl: decl, args: args, statics: map[string]*field{}, methods: map[string][]*function{}}
	k.setting = setting{u, k, bind(nil, decl.typeParams, args)}
	k.own = &core.Type{Kind: core.KindRecord, Name: decl.name.text}
	if !decl.isValue() {
		k.own = core.CellOf(k.own)
		k.own.Name = applied(decl.name.text, args)
	}
	if k.typ = k.own; len(u.heirs[decl.name.text]) > 0 && !decl.isValue() {
		k.typ = &core.Type{Kind: core.KindSum, Transparent: true, Name: k.own.Name}
	}
	t.instances[key], u.classOf[k.own], u.classOf[k.typ] = k, k, k
	if len(args) > 0 {
		u.depths[k.typ], u.depths[k.own] = u.depthOver(args), u.depthOver(args)
	}
	if problem := cmp.Or(decl.problem, u.module.refused[decl.name.text]); problem != nil {
		k.broken = u.reason(problem)
	}
	if u.unfinished = append(u.unfinished, k); len(u.unfinished) == 1 {
		u.finishClasses()
	}
	return k
}

// finishClasses completes the classes begun so far, which may refer to each other.
func (c *compiler) finishClasses() {
	for i := 0; i < len(c.unfinished); i++ {
		c.unfinished[i].declare()
	}
	batch := c.unfinished
	for _, k := range batch {
		k.layOut()
	}
	for _, k := range batch {
		k.gatherFamily()
	}
	endChains(batch)
	c.unfinished = nil
}

// checker is a function in which to resolve k's types and report its errors.
func (k *class) checker() *function {
	f := newFunction(k.setting, &funcDecl{}, 0)
	if !k.isDeclared() {
		f.asInstance()
	}
	return f
}

// isDeclared reports whether k is the class as written, and not an instance of a generic one.
func (k *class) isDeclared() bool { return slices.Equal(k.args, k.types[k.decl.name.text].opaque) }

func (k *class) refuse(problem *source.Diagnostic) {
	f := k.checker()
	f.fail(problem)
	k.broken = cmp.Or(k.broken, f.Broken)
}

func (k *class) declare() {
	for _, written := range k.decl.bases {
		k.addParent(written)
	}
	for _, heir := range k.heirs[k.decl.name.text] {
		k.makeHeir(heir)
	}
	for _, decl := range k.decl.fields {
		k.addField(decl)
	}
	for _, decl := range k.decl.methods {
		if decl.kind == kindConstructor && decl.static {
			k.refuse(refusal(decl.name.span, "static constructors"))
		}
		k.members = append(k.members, k.addMethod(decl))
	}
	if k.methods[constructorName] == nil && !k.decl.isValue() {
		k.addMethod(&funcDecl{node: k.decl.name.node, kind: kindConstructor, name: name{k.decl.name.node, constructorName}, unwritten: true})
	}
}

func (k *class) addMethod(decl *funcDecl) *function {
	f := newFunction(k.setting, decl, len(k.methods[decl.name.text]))
	if !k.isDeclared() {
		f.asInstance()
	}
	k.methods[decl.name.text] = append(k.methods[decl.name.text], f)
	return f
}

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

func (k *class) addField(decl *fieldDecl) {
	f := k.checker()
	if k.statics[decl.name.text] != nil || slices.ContainsFunc(k.ownFields, func(other *field) bool { return other.name.text == decl.name.text }) {
		k.refuse(problemf(source.CodeDuplicate, decl.name.span, "`%s` is declared twice", decl.name.text))
	}
	made := &field{fieldDecl: decl, owner: k, typ: f.resolveValue(decl.typ)}
	unset := decl.value == nil && !k.decl.isValue() && !k.decl.alwaysSets(decl.name.text)
	if k.module.nulled[decl.name.text] || mayBeNullLiteral(decl.value) || unset && isReference(made.typ) {
		made.typ = f.orNull(made.typ, decl.span)
	}
	if made.broken = f.Broken; decl.static || k.decl.static {
		k.statics[decl.name.text] = made
	} else {
		k.ownFields = append(k.ownFields, made)
	}
	if k.isDeclared() {
		k.names.Define(source.Symbol{Kind: source.SymbolField, Name: decl.name.span, Extent: decl.span, Detail: func() string { return spell(made.typ) + ":" + decl.name.text }})
	}
}

// alwaysSets reports whether every constructor assigns a field before anything can read it.
func (d *classDecl) alwaysSets(field string) bool {
	some := false
	for _, method := range d.methods {
		if method.kind != kindConstructor || method.chained != nil && method.chained.target.text == "this" {
			continue
		}
		if some = true; !d.sets(method, field) {
			return false
		}
	}
	return some
}

func (d *classDecl) sets(constructor *funcDecl, field string) bool {
	hidden := slices.ContainsFunc(constructor.params, func(p param) bool { return p.name.text == field })
	isField := func(n name) bool { return n.text == "this."+field || n.text == field && !hidden }
	couldRead := func(n name) bool {
		parts := n.parts()
		member := parts[0]
		if isThis(member.text) && len(parts) > 1 {
			member = parts[1]
		} else if member.text == field && hidden {
			return false
		}
		return isThis(member.text) || member.text == field ||
			slices.ContainsFunc(d.methods, func(m *funcDecl) bool {
				return !m.static && (m.name.text == member.text || m.name.text == getterPrefix+member.text)
			})
	}
	for _, s := range constructor.body {
		a, assigns := s.(*assignment)
		if !assigns {
			continue
		}
		if target, isName := a.target.(*name); isName && isField(*target) {
			return (constructor.firstReturn == 0 || constructor.firstReturn > a.span.Start) && !slices.ContainsFunc(constructor.mentions, func(n name) bool {
				return n.span != target.span && n.span.Start < a.span.End && couldRead(n)
			})
		}
	}
	return false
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
	if k.family == nil {
		k.family = []*class{k} // stands for the classes elsewhere that implement it
	}
	if k.typ != k.own {
		for _, member := range k.family {
			k.typ.Variants = append(k.typ.Variants, core.Variant{Name: member.decl.name.text, Fields: []core.Field{{Type: member.own}}})
		}
	}
}

// endChains lets null end any chain of objects that would otherwise be endless, and then fills in the records.
func endChains(batch []*class) {
	finite := map[*class]bool{}
	var ends func(t *core.Type) bool
	ends = func(t *core.Type) bool {
		switch k := batch[0].classOf[t]; {
		case k != nil:
			return k.simplest != nil
		case isTuple(t):
			return !slices.ContainsFunc(t.Parts(), not(ends))
		case isResult(t):
			return ends(payloadOf(t, core.Ok))
		}
		return true
	}
	for changed := true; changed; {
		changed = false
		for _, k := range batch {
			if !finite[k] && !slices.ContainsFunc(k.fields, func(f *field) bool { return !ends(f.typ) }) {
				finite[k], changed = true, true
			}
			if i := slices.IndexFunc(k.family, func(member *class) bool { return finite[member] }); k.simplest == nil && i >= 0 {
				k.simplest, changed = k.family[i], true
			}
		}
	}
	for _, k := range batch {
		for _, f := range k.ownFields {
			if !ends(f.typ) {
				f.typ = k.checker().compose(nullableName, f.span, f.typ)
			}
		}
	}
	for _, k := range batch {
		k.simplest = cmp.Or(k.simplest, k.family[0])
		for _, f := range k.fields {
			k.record().Fields = append(k.record().Fields, core.Field{Name: f.name.text, Type: f.typ})
		}
	}
}

func (k *class) record() *core.Type {
	if k.own.Cell {
		return k.own.Elem
	}
	return k.own
}

func (f *function) usable(k *class) bool {
	if k.broken != "" {
		f.dependOn(k.unit, k.decl.name.text, k.broken)
	}
	return k.broken == ""
}

// familyOf lists the classes that a value of type t can be exactly.
func (tt *typeTable) familyOf(t *core.Type) []*class {
	switch k := tt.classOf[t]; {
	case k == nil:
		return nil
	case t == k.typ:
		return k.family
	default:
		return []*class{k}
	}
}

func (k *class) isA(other *class) bool { return slices.Contains(k.lineage, other) }

// field is the nearest field of that name, static or not, or nil.
func (k *class) field(name string) *field {
	for _, f := range slices.Backward(k.fields) {
		if f.name.text == name {
			return f
		}
	}
	for _, ancestor := range k.lineage {
		if f := ancestor.statics[name]; f != nil {
			return f
		}
	}
	return nil
}

// methodsNamed lists k's methods of one name, and those that it inherits and doesn't replace.
func (k *class) methodsNamed(name string) (found []*function) {
	for _, ancestor := range k.lineage {
		nearer := found
		for _, m := range ancestor.methods[name] {
			if !slices.ContainsFunc(nearer, func(other *function) bool { return other.sign() && m.sign() && other.takesAs(m) }) {
				found = append(found, m)
			}
		}
	}
	return found
}

// hasValue reports whether k has a field or a property of that name.
func (k *class) hasValue(name string) bool {
	return k.field(name) != nil || k.methodsNamed(getterPrefix+name) != nil || k.methodsNamed(setterPrefix+name) != nil
}

func (k *class) isStatic(name string) bool {
	if f := k.field(name); f != nil {
		return f.owner.statics[name] == f
	}
	return !slices.Concat(k.methodsNamed(getterPrefix+name), k.methodsNamed(setterPrefix+name))[0].takesThis()
}

func (k *class) valueNames() (names []string) {
	for _, f := range k.fields {
		names = append(names, f.name.text)
	}
	return names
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
