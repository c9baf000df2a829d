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
	fields    []*field          // of an object, those of its base first
	named     map[string]*field // its own, static or not
	methods   map[string][]*function
	members   []*function // all the methods, in source order

	setBy          []map[string]bool // the fields that each constructor sets first
	invariantNames map[string]bool
	maker          *core.Func // gives a blank object; made on first use
	broken         string
}

// mostHeirs bounds a family, since each use of a value tests which member it is.
const mostHeirs = 100

type field struct {
	*fieldDecl
	owner      *class
	typ        *core.Type
	index      int
	broken     string
	evaluating bool      // whether its default is being lowered
	getter     *function // of a static one; made on first use
}

func (f *field) isStatic() bool { return f.static || f.owner.decl.static }

func (d *classDecl) isValue() bool { return d.kind == kindStruct || d.kind == kindRecord }

// instance is the class at some type arguments. It is complete unless another is still being made.
func (t *typeDecl) instance(args []*core.Type) *class {
	u, decl := t.unit, t.class
	key := u.keyOf(args)
	if k := t.instances[key]; k != nil {
		return k
	}
	k := &class{decl: decl, args: args, named: map[string]*field{}, methods: map[string][]*function{}}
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

func (k *class) addField(decl *fieldDecl) {
	f := k.checker()
	if k.named[decl.name.text] != nil {
		k.refuse(problemf(source.CodeDuplicate, decl.name.span, "`%s` is declared twice", decl.name.text))
	}
	made := &field{fieldDecl: decl, owner: k, typ: f.resolveValue(decl.typ)}
	unset := (isReference(made.typ) || k.module.tested[decl.name.text]) && decl.value == nil && !k.decl.isValue() && !k.alwaysSets(decl.name.text)
	if k.module.nulled[decl.name.text] || mayBeNullLiteral(decl.value) || unset {
		made.typ = f.orNull(made.typ, decl.span)
	}
	if made.broken, k.named[decl.name.text] = f.Broken, made; !made.isStatic() {
		k.ownFields = append(k.ownFields, made)
	}
	if k.isDeclared() {
		k.names.Define(source.Symbol{Kind: source.SymbolField, Name: decl.name.span, Extent: decl.span, Detail: func() string { return spell(made.typ) + ":" + decl.name.text }})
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
	for _, ancestor := range k.lineage {
		if f := ancestor.named[name]; f != nil {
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
		return f.isStatic()
	}
	return !slices.Concat(k.methodsNamed(getterPrefix+name), k.methodsNamed(setterPrefix+name))[0].takesThis()
}

func (k *class) valueNames() (names []string) {
	for _, f := range k.fields {
		names = append(names, f.name.text)
	}
	return names
}
