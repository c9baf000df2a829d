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
	imports []*importDecl
	types   []*typeDecl
	values  []*valueDecl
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
	path  ident
	alias string
	names []importedName
	bare  bool // it has no alias and no list, and so brings in every name
}

type importedName struct{ name, as ident }

// A typeDecl has constructors or else is an alias.
type typeDecl struct {
	name         ident
	params       []ident
	constructors []constructorDecl
	alias        *typeExpr
	broken       string
}

type constructorDecl struct {
	name   ident
	fields []*typeExpr
}

// A valueDecl is a function or, if it has no signature, a constant or a row of tests.
type valueDecl struct {
	name        ident
	span        source.Span
	exported    bool
	unrollHint  int
	typeParams  []ident
	signature   *signature
	annotation  *typeExpr // a constant's
	clauses     []clause
	tests       []expr
	body        expr // nil if it didn't parse
	hasContract bool
	broken      string

	testOf *valueDecl
	result *symbol
	inference
}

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
}

// A typeExpr is a written type. Its kind is kindData for any type written by name.
type typeExpr struct {
	kind    kind
	span    source.Span
	name    string
	args    []*typeExpr // a function's end with its result
	labels  []ident
	effects *row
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

		meaning meaning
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
	}
	// A block also stands for a chain of `let … in`.
	block struct {
		node
		statements []*statement
	}
	lambda struct {
		node
		signature
		body expr

		self *symbol // its own name, in a letrec
	}
	forall struct {
		node
		variable     ident
		lo, hi, body expr

		symbol *symbol
	}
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

	checked check.Pattern
}
