package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A module is a parsed file.
type module struct {
	name      string
	functions []*funcDecl
	enums     []*enumDecl
	refused   map[string]*source.Diagnostic // why each class, record and the like wasn't read
}

// A node is anything with a place in the text.
type node struct{ span source.Span }

func (n *node) at() source.Span { return n.span }

type name struct {
	node
	text string
}

type funcDecl struct {
	node
	id          string
	name        name
	params      []param
	result      *typeExpr // nil for void
	effects     []name
	requires    []clause
	ensures     []clause
	body        []stmt
	hasContract bool
	problem     *source.Diagnostic // why it wasn't read to its end; then only id, name and hasContract hold
}

type param struct {
	name name
	typ  *typeExpr
}

// A clause is a §Q, a §S, a §PROOF or a parameter's refinement.
type clause struct {
	node
	keyword   source.Span
	message   string
	condition expr
	subject   string // the parameter that # stands for
}

type enumDecl struct {
	name    name
	members []member
	problem *source.Diagnostic
}

type member struct {
	name  name
	value int64
}

// A typeExpr is a name with its arguments. Arrays are named "[]", and the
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
		body      expr
	}

	// A call is a statement too.
	call struct {
		node
		target name
		args   []expr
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

	// A while is §WH, or §DO if it tests last. The span of a loop is its header's.
	while struct {
		node
		condition expr
		testsLast bool
		body      []stmt
	}

	counted struct {
		node
		variable       name
		from, to, step expr
		body           []stmt
	}

	each struct {
		node
		variable param // its type may be nil
		items    expr
		body     []stmt
	}
)
