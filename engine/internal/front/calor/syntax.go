package calor

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A module is a parsed file.
type module struct {
	name        name
	functions   []*funcDecl
	enums       []*enumDecl
	classes     []*classDecl
	refinements []*refinementDecl
	delegates   []*funcDecl
	namespaces  map[string]bool               // each part of the module's name and of its §NS
	aliases     map[string]string             // from §U{Alias:Name}
	opened      []string                      // the types of §U{static:Name}
	written     map[string]bool               // the last parts of the names that are assigned
	nulled      map[string]bool               // those that are given `null`
	tested      map[string]bool               // those that are tested for null, with opIndex for any element
	imports     bool                          // whether it has a §U
	refused     map[string]*source.Diagnostic // why each declaration that is out of scope wasn't read
}

// A node is anything with a place in the text.
type node struct{ span source.Span }

func (n *node) at() source.Span { return n.span }

type name struct {
	node
	text string
}

type funcKind uint8

const (
	kindFunction funcKind = iota
	kindMethod
	kindConstructor
	kindGetter
	kindSetter
)

// A funcDecl is a function, a method, a constructor or a property's accessor.
type funcDecl struct {
	node
	modifiers
	kind       funcKind
	id         string
	name       name
	async      bool
	unwritten  bool // whether it stands for initial values, and has no report or contract
	ghost      bool // whether it is written in specification comments
	typeParams []name
	params     []param
	result     *typeExpr // nil for void
	effects    []name
	requires   []clause
	ensures    []clause
	measure    *measure
	uses       []*use
	chained    *call // a constructor's call of `base` or `this`
	body       []stmt
	usage
	hasContract bool
	problem     *source.Diagnostic // why it wasn't read to its end; then only id, name and hasContract hold
}

// usage is what a declaration does with names, as far as its text tells.
type usage struct {
	mentions    []name          // every name that is read, assigned or called, in order
	assigned    map[string]bool // the names that a statement assigns
	passedOut   map[string]bool // the names that an expression assigns, such as `out` arguments
	firstReturn int             // the offset of the first §R, or 0
	returnsNull bool
	throws      bool
}

type modifiers struct {
	visible                                     bool // public or internal
	static, abstract, virtual, override, frozen bool // frozen is const or readonly
	partial, isStruct                           bool
}

type classKind uint8

const (
	kindClass classKind = iota
	kindInterface
	kindStruct
	kindRecord
)

type classDecl struct {
	node
	modifiers
	kind       classKind
	name       name
	typeParams []name
	bases      []*typeExpr
	fields     []*fieldDecl
	methods    []*funcDecl
	selfLinked bool // whether an object has a field of its own class, so that a chain of them must end in null
	invariants []clause
	usage      usage // of the invariants
	problem    *source.Diagnostic
}

// A fieldDecl is a field, or a property with no code of its own.
type fieldDecl struct {
	node
	modifiers
	name  name
	typ   *typeExpr
	value expr
}

type param struct {
	name     name
	typ      *typeExpr
	byRef    bool // `ref` or `out`
	fallback expr // its default value
}

// A clause is a §Q, a §S, a §PROOF, an invariant or a parameter's refinement.
type clause struct {
	node
	keyword   source.Span
	message   string
	condition expr
	subject   string // the parameter that # stands for
	marked    bool   // whether it is in a comment
}

// A measure is `decreases`.
type measure struct {
	node
	keyword source.Span
	parts   []expr
	marked  bool
}

// A use is `use CALL`. It is a statement too.
type use struct {
	node
	call     *call
	onReturn bool // whether it mentions `result`
}

// A loopHead is what every loop has. Its span is the header's.
type loopHead struct {
	node
	invariants []clause
	measure    *measure
	body       []stmt
}

// A refinementDecl is §RTYPE or, if it has a size, §ITYPE, whose predicate is of the length and may be missing.
type refinementDecl struct {
	node
	name, size name
	base       *typeExpr
	predicate  clause
}

type enumDecl struct {
	node
	name    name
	members []enumMember
	problem *source.Diagnostic
}

type enumMember struct {
	name  name
	value int64
}

// A typeExpr is a name with its arguments. Arrays are named "[]", tuples "()", and the
// short forms `?T` and `T!E` are spelled out.
type typeExpr struct {
	name
	args []*typeExpr
}

type (
	expr interface{ at() source.Span }

	constant struct {
		node
		value core.Const
	}

	// An operation is `(op operands...)`, an interpolated string, §LEN or §IDX.
	operation struct {
		node
		op       name // in its canonical spelling
		operands []expr
		mode     name // such as :ignore-case
	}

	cast struct {
		node
		to      *typeExpr
		operand expr
	}

	// A choice is `(? c a b)` or an §IF that gives a value. It has one more value than conditions.
	choice struct {
		node
		conditions, values []expr
	}

	quantifier struct {
		node
		exists    bool
		variables []param
		over      expr // the collection, in `(x in xs)`
		body      expr
	}

	// A call is a statement too. With a receiver, its target is a method's bare name.
	call struct {
		node
		receiver expr
		target   name
		types    []*typeExpr // its type arguments
		args     []expr
		awaited  bool
		exact    bool // of `base`, which is never virtual
	}

	// An argument is one with a label, or passed by `ref` or `out`.
	argument struct {
		node
		label name
		mode  string
		value expr
	}

	// A selection is `.member` after something that is no name. A name holds its own dots.
	selection struct {
		node
		object expr
		path   name
	}

	// A creation is §NEW or §D. With an original, it is §WITH.
	creation struct {
		node
		typ      *typeExpr
		original expr
		args     []expr
		settings []fieldSetting
	}

	// A newCollection is §LIST, §HSET or §DICT, whose items are keys and values in
	// turn. As a statement it declares its name.
	newCollection struct {
		node
		name  name
		typ   *typeExpr
		items []expr
	}

	// A typeTest is `(is e T)` or `(as e T)`. As a pattern, it has no operand and may bind a name.
	typeTest struct {
		node
		converts bool
		operand  expr
		typ      *typeExpr
		bound    name
	}

	// A lambda has a value or a body.
	lambda struct {
		node
		params []param
		value  expr
		body   []stmt
		usage
	}

	// A lowered stands in a tree for a value that is already computed.
	lowered struct {
		node
		value core.Operand
	}

	// A construction is §SM, §NN, §OK or §ERR, as a value or a pattern.
	construction struct {
		node
		tag     string
		typ     *typeExpr // of §NN{type}
		payload expr
	}

	// A newArray has a size or items. As a statement it declares its name.
	newArray struct {
		node
		name  name
		elem  *typeExpr
		size  expr
		items []expr
	}

	// A match is a statement too.
	match struct {
		node
		subject expr
		arms    []arm
	}

	// A relation is the pattern §PREL{op} bound. The other patterns are a
	// constant, a name, a construction, and the operations &&, || and !.
	relation struct {
		node
		greater, orEqual bool
		bound            expr
	}
)

// A fieldSetting gives a field its value in a creation.
type fieldSetting struct {
	field name
	value expr
}

// An arm has a value or a body.
type arm struct {
	pattern, guard, value expr
	body                  []stmt
}

type (
	stmt interface{ at() source.Span }

	binding struct {
		node
		name    name
		mutable bool
		typ     *typeExpr
		value   expr
	}

	assignment struct {
		node
		target, value expr
	}

	returning struct {
		node
		value expr
	}

	printing struct {
		node
		value   expr
		newline bool
	}

	// A jump is §BK or §CN.
	jump struct {
		node
		breaks bool
	}

	// A conditional has a body for each condition, and one more if it has an §EL.
	conditional struct {
		node
		conditions []expr
		bodies     [][]stmt
	}

	// A while is §WH, or §DO if it tests last.
	while struct {
		loopHead
		condition expr
		testsLast bool
	}

	counted struct {
		loopHead
		variable       name
		from, to, step expr
	}

	// An each is §EACH or, if it has a key, §EACHKV.
	each struct {
		loopHead
		variable   param // its type may be nil
		key, index name
		items      expr
	}

	// A scoped is some statements in a scope of their own.
	scoped struct {
		node
		body []stmt
	}

	// A ghost is a statement in a comment.
	ghost struct{ stmt }

	// A throwing is §TH or, with no value, §RT.
	throwing struct {
		node
		value expr
	}

	trying struct {
		node
		body    []stmt
		catches []catch
		finally *[]stmt
	}
)

type catch struct {
	node
	typ      *typeExpr // nil to catch everything
	variable name
	filter   expr
	body     []stmt
}

// head is what stands before a name's first dot.
func (n name) head() string {
	head, _, _ := strings.Cut(n.text, ".")
	return head
}

// last is the part after a name's last dot.
func (n name) last() name {
	parts := n.parts()
	return parts[len(parts)-1]
}

// parts splits a name at its dots.
func (n name) parts() []name {
	var parts []name
	exact, at := len(n.text) == n.span.End-n.span.Start, n.span.Start
	for text := range strings.SplitSeq(n.text, ".") {
		part := name{n.node, text}
		if exact {
			part.span = source.Span{Start: at, End: at + len(text)}
		}
		parts, at = append(parts, part), at+len(text)+len(".")
	}
	return parts
}

// qualifier is what stands before a name's last dot, if it has one.
func (n name) qualifier() (before name, dotted bool) {
	text, _, dotted := cutLast(n.text)
	if parts := n.parts(); dotted {
		before = name{node{n.span.To(parts[len(parts)-2].span)}, text}
	}
	return before, dotted
}

// owner is s without its last member.
func (s *selection) owner() expr {
	if path, dotted := s.path.qualifier(); dotted {
		return &selection{node{s.span.To(path.span)}, s.object, path}
	}
	return s.object
}
