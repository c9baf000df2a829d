package ingle

import "github.com/proviso-verify/proviso/engine/internal/source"

// The syntax tree. Whatever can be long without being nested is a list:
// operands of one precedence, the suffixes of a chain, the arms of an else-if.

type node struct{ at source.Span }

func (n node) span() source.Span { return n.at }

type ident struct {
	node
	text string
}

// A fileSyntax holds the declarations of a file, each kind in source order.
type fileSyntax struct {
	funcs   []*funcDecl // methods too
	types   []*typeDecl
	consts  []*constDecl
	externs []*funcDecl
	imports []*importDecl
	// unread has the names that skipped text may have declared, and why it was skipped.
	unread map[string]string
	// abandoned is why nothing in the file can be used, or "".
	abandoned string
}

// In each declaration, broken is why it can't be used, or "".

type funcDecl struct {
	node
	name        ident
	owner       *typeDecl // of a method
	typeParams  []typeParamSyntax
	params      []paramSyntax
	result      *typeSyntax // nil for none
	hasHeader   bool        // whether all of the above was read
	clauses     []clause
	body        *block
	reassigned  map[string]bool // names that the body assigns to as a whole
	hasContract bool
	ghost       bool // in specification comments
	broken      string
}

type typeParamSyntax struct {
	name   ident
	bounds []*typeSyntax
}

type paramSyntax struct {
	name ident
	mode string      // "mut", "move" or ""
	typ  *typeSyntax // nil for self, and where a lambda leaves it out
}

// A clause is a keyword and an expression. That of `decreases` is a tuple, and that of `use` a call.
type clause struct {
	keyword  ident
	expr     expr
	marked   bool
	onReturn bool // a `use` that mentions `result`
}

type typeDecl struct {
	node
	kind       kind // kindStruct, kindEnum, kindInterface or kindNewtype
	name       ident
	shared     bool // an rc struct
	resource   bool // a struct whose `drop` runs when its owner goes out of scope
	typeParams []typeParamSyntax
	implements []*typeSyntax
	fields     []fieldSyntax
	variants   []variantSyntax
	methods    []*funcDecl
	invariants []clause
	base       *typeSyntax
	where      *clause
	broken     string
}

type fieldSyntax struct {
	name ident
	typ  *typeSyntax
}

type variantSyntax struct {
	name   ident
	fields []fieldSyntax
}

type constDecl struct {
	name   ident
	typ    *typeSyntax
	value  expr
	ghost  bool
	broken string
}

type importDecl struct {
	path   ident
	alias  ident
	broken string
}

// A typeSyntax is an array, a function type (whose last argument is its result,
// nil for none) or else a name with its arguments.
type typeSyntax struct {
	node
	kind   kind // kindArray, kindFunc, or kindBad for a name
	module *ident
	name   ident
	args   []*typeSyntax
}

type stmt interface{ span() source.Span }

type (
	block struct {
		node
		stmts []stmt
	}
	letStmt struct {
		node
		mutable bool
		name    ident
		typ     *typeSyntax
		value   expr
	}
	assignStmt struct {
		node
		target expr
		op     ident
		value  expr
	}
	returnStmt struct {
		node
		value expr // nil for none
	}
	jumpStmt struct{ ident } // break or continue
	ifStmt   struct {
		node
		arms      []ifArm
		otherwise *block
	}
	ifArm struct {
		cond expr
		body *block
	}
	// A loopStmt is `loop` if from is nil, a range if to is set, and else runs over an array.
	loopStmt struct {
		node        // the header
		index, item *ident
		from, to    expr
		clauses     []clause
		body        *block
	}
	matchStmt struct {
		node    // the header
		subject expr
		arms    []matchArm
	}
	matchArm struct {
		patterns []*pattern
		guard    expr
		body     *block
	}
	nurseryStmt struct {
		node // the keyword
		body *block
	}
	// A ghostStmt is a statement in a specification comment.
	ghostStmt struct{ stmt }
	useStmt   struct {
		node
		clause
	}
	callStmt struct {
		node
		call    *chain
		spawned bool
	}
)

// A pattern is a literal, or a name with an optional qualifier and parts.
type pattern struct {
	node
	literal   expr
	qualifier *ident
	name      ident
	parts     []*pattern
	hasParts  bool
}

type expr interface{ span() source.Span }

type (
	intLit struct {
		node
		magnitude uint64
		negative  bool
		suffix    *typ
	}
	floatLit struct {
		node
		value float64
	}
	boolLit struct {
		node
		value bool
	}
	textLit struct {
		node
		text string
	}
	// An interpolation is a string with holes. Its text is among the parts as textLits.
	interpolation struct {
		node
		parts []expr
	}
	parenExpr struct {
		node
		inner expr
	}
	arrayLit struct {
		node
		items []expr
	}
	structLit struct {
		node
		typ    *typeSyntax
		fields []argument
	}
	lambda struct {
		node
		params []paramSyntax
		body   *block // an expression is held as a return of it
	}
	unaryExpr struct {
		node
		op      string
		operand expr
	}
	// A binaryExpr is operands joined by operators of one precedence, grouped to the left.
	binaryExpr struct {
		node
		operands []expr
		ops      []ident
	}
	// An implication is `a ==> b ==> c`, grouped to the right.
	implication struct {
		node
		operands []expr
	}
	// A quantifier runs over a range if to is set, and else over an array.
	quantifier struct {
		node
		keyword, name  ident
		from, to, body expr
	}
	tuple struct {
		node
		parts []expr
	}
	// A chain is an expression followed by selections, calls, indexes and `?`.
	chain struct {
		node
		head     expr
		suffixes []*suffix
	}
)

type suffixKind uint8

const (
	suffixField  suffixKind = iota // .name
	suffixMethod                   // .name(args)
	suffixCall                     // (args)
	suffixIndex                    // [from]
	suffixSlice                    // [from..to]
	suffixTry                      // ?
)

type suffix struct {
	node     // from the start of the chain
	kind     suffixKind
	name     ident
	args     []argument
	from, to expr
}

// An inclusiveEnd is the `..=last` of a range or a slice.
type inclusiveEnd struct {
	node
	value expr
}

type argument struct {
	label *ident
	value expr
}

// unparen strips the parentheses around e.
func unparen(e expr) expr {
	for {
		paren, ok := e.(*parenExpr)
		if !ok {
			return e
		}
		e = paren.inner
	}
}
