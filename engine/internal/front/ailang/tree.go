package ailang

import (
	"unicode"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A tree is a parsed file. Fields that follow a blank line in the types here are
// filled in by later passes.
type tree struct {
	path    string // from its `module` line
	imports []*importDecl
	types   []*typeDecl
	values  []*valueDecl
	tests   []*valueDecl // `test` blocks and properties
	// lost is the names that text which didn't parse may have declared.
	lost []lostName
}

type lostName struct {
	name, reason string
	hides        bool // it is in an import or a type, and so is likely to hide a library name
}

type ident struct {
	text string
	span source.Span
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

type importDecl struct {
	path     ident
	alias    ident
	names    []importedName
	bare     bool // it has no alias and no list, and so brings in every name
	exported bool

	target *module // nil if there is none to be had
	// failure is why not, if that is an error. Otherwise the module is one that we lack.
	failure string
	cyclic  *module // the target, if the failure is that it leads into a cycle
}

type importedName struct{ name, as ident }

// A typeDecl has constructors or else is an alias.
type typeDecl struct {
	name                    ident
	params                  []ident
	constructors            []constructorDecl
	alias                   *typeExpr
	span                    source.Span
	exported                bool
	derivesJSON             source.Span // of the word that asks for it
	invariants              []*clause
	broken, brokenInvariant string
}

type constructorDecl struct {
	name   ident
	fields []*typeExpr
	labels []string // of those fields that have one
}

// A valueDecl is a function or, if it has no signature, a constant or a row of
// tests. A `test` block, a property and a type's invariant are functions too.
type valueDecl struct {
	name        ident
	span        source.Span
	exported    bool
	ghost       bool // declared in a specification comment
	unrollHint  int
	fault       fault
	typeParams  []ident
	signature   *signature
	annotation  *typeExpr // a constant's
	clauses     []*clause
	measure     *measureClause
	uses        []*lemmaUse
	rows        []expr
	body        expr // nil if it didn't parse
	hasContract bool
	broken      string
	test        testKind
	testOf      *valueDecl

	module     *module
	result     *symbol
	needs      []*valueDecl // what it names, and the invariants that it may take on
	invariants []invariantUse
	// hidesEffects is set if it lets a callback with no row pass for a pure function, as by returning it.
	hidesEffects bool
	// specifiesCallbacks is set if a specification of it calls one, which must then be pure.
	specifiesCallbacks bool
	inference
}

// A fault says what it means for a library function's requires to be false.
type fault struct{ kind, message string }

type testKind uint8

const (
	notTest testKind = iota
	testRow
	testBlock
	testProperty
)

func (d *valueDecl) isFunction() bool { return d.signature != nil }

type signature struct {
	params  []*param
	result  *typeExpr // may be nil
	effects *row      // may be nil
}

type param struct {
	name       ident
	annotation *typeExpr // may be nil

	symbol *symbol
}

// A row is a written list of effects.
type row struct{ names []string }

// A clause is one condition of a contract.
type clause struct {
	kind      core.SiteKind
	keyword   source.Span
	condition expr
	span      source.Span // of the condition, with any brackets around it
	hint      bool        // it is in a comment, or names something that is
}

// A measureClause is a `decreases`.
type measureClause struct {
	keyword, span source.Span
	parts         []expr
	hint          bool
}

// A typeExpr is a written type. Its kind is kindData for any type written by name.
type typeExpr struct {
	kind    kind
	span    source.Span
	module  ident // the alias that qualifies its name, if any
	name    ident
	args    []*typeExpr // a function's end with its result
	labels  []ident
	open    bool // it is a record that may have other fields, which name may stand for
	effects *row

	named *namedType
}

type patternKind uint8

const (
	patternName patternKind = iota // or `_`
	patternLiteral
	patternConstructor
	patternTuple
	patternRecord
	patternList
)

type pattern struct {
	kind    patternKind
	span    source.Span
	name    ident
	literal *literal
	parts   []*pattern
	labels  []ident
	rest    *pattern // of a list; nil if nothing may follow its parts
}

type expr interface{ info() *node }

type node struct {
	span source.Span

	typ *typ
}

func (n *node) info() *node { return n }

func spanOf(e expr) source.Span { return e.info().span }

type (
	literal struct {
		node
		value core.Const
	}
	// An interpolation's parts are its text and holes, in order.
	interpolation struct {
		node
		parts []expr
	}
	nameExpr struct {
		node
		name string

		meaning           meaning
		callbacks         *effects // what a meaning's effect variables stand for here
		called, projected bool     // a call follows it, or a field's name
		// typeArgs is what the meaning's generics stand for here. It is nil
		// in a recursive use, where they stand for themselves.
		typeArgs []*typ
	}
	tupleExpr struct {
		node
		items []expr
	}
	listExpr struct {
		node
		items []expr
		array bool
	}
	// A recordExpr is an update if it has a base.
	recordExpr struct {
		node
		base   expr
		labels []ident
		values []expr
	}
	unary struct {
		node
		op      tokenKind
		operand expr
	}
	// A chain is operands with operators of one precedence between them.
	chain struct {
		node
		operands []expr
		ops      []tokenKind
		spans    []source.Span // of each operation, from the chain's start
	}
	// A postfix is an operand followed by calls and field accesses.
	postfix struct {
		node
		operand  expr
		suffixes []*suffix
	}
	// An ifExpr is a whole chain of else-ifs. It has one more branch than conditions.
	ifExpr struct {
		node
		conditions, branches []expr
	}
	matchExpr struct {
		node
		keyword source.Span
		subject expr
		arms    []*arm

		partial bool // see newerVariants
	}
	// A block also stands for a chain of `let … in`.
	block struct {
		node
		statements []*statement

		tail bool // its value is that of the function or lambda
	}
	lambda struct {
		node
		signature
		body expr

		self *symbol // its own name, in a letrec
	}
	// A quantifier ranges over a collection, or else from lo up to hi.
	quantifier struct {
		node
		exists                   bool
		variable                 ident
		lo, hi, collection, body expr

		symbol *symbol
	}
	assertion struct {
		node
		clause
	}
	lemmaUse struct {
		node
		call *postfix

		atExit bool // it mentions `result`
	}
	// An oldExpr is `old(e)`.
	oldExpr struct {
		node
		inner expr
	}
	// An unknownCall is the body of an `extern` function.
	unknownCall struct{ node }
)

// A suffix is a field access if it has a label, else a call. Its span starts at the operand.
type suffix struct {
	node
	label ident
	args  []expr
}

type arm struct {
	pattern     *pattern
	guard, body expr

	checked check.Pattern
}

// A statement is a let if it has a pattern.
type statement struct {
	pattern    *pattern
	recursive  bool
	annotation *typeExpr
	value      expr
	try        *token // the `?` after its value, if it has one
	ghost      bool   // it is in a comment, and its block is not

	checked check.Pattern
}
