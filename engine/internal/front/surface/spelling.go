// Package surface knows just enough of each dialect's syntax to edit a program's
// text: its tokens, where a function's body is, and where a new clause goes.
package surface

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Spelling is that knowledge of one dialect.
type Spelling struct {
	// Lex is the front end's own lexer. It leaves out comments, but for those that hold specifications.
	Lex func(*source.File) []source.Span

	Constant string // the word that declares one, outside any function
	Returns  string // the word before a result; empty if a body is an expression
	Guard    string // the word between a pattern and its guard
	// Words are operators written as names, with the symbol for each.
	Words map[string]string
	// Enders are the tokens that end an expression, closing brackets apart.
	Enders []string
	// Keywords are the words worth offering as one types.
	Keywords []string
	// Public tells whether another file may use a name, given its function if it is one.
	Public func(name string, f *core.Func) bool

	marker string // of a specification comment
	// A dialect that doesn't bracket a body has headers, the tags that come before it, and a closer.
	headers []string
	closer  string
	// keywords are the clauses that don't open with their kind's own name.
	keywords map[string]string
	braced   bool   // whether a clause's conditions are a list in braces
	indent   string // of a clause, from its function
	// param is a format for a name and a type, and lemma one for a name, parameters and clauses.
	param, lemma string
}

// Of is a dialect's spelling.
func Of(name dialect.Name) *Spelling { return spellings[name] }

func exported(_ string, f *core.Func) bool { return f == nil || f.Exported }

var spellings = map[dialect.Name]*Spelling{
	dialect.AILANG: {
		Lex:      ailang.Tokens,
		Constant: "let",
		Guard:    "if",
		Words:    map[string]string{"not": "!"},
		Enders:   strings.Fields(", ; : = => if then else in match"),
		marker:   "--@ ",
		Keywords: strings.Fields("module import export pure func type let letrec in if then else match requires ensures decreases assert use forall exists result old not true false"),
		Public:   exported,
		braced:   true,
		param:    "%s: %s",
		lemma:    "func %s(%s) -> bool%s\n= true",
	},
	dialect.Ingle: {
		Lex:      ingle.Tokens,
		Constant: "let",
		Returns:  "return",
		Guard:    "if",
		Enders:   strings.Fields(", ; : = if else return match"),
		marker:   "//@ ",
		Keywords: strings.Fields("import fn struct enum interface type let var mut if else match case for in loop break continue return requires ensures invariant decreases assert use forall exists result old self true false"),
		Public:   func(name string, _ *core.Func) bool { return !strings.HasPrefix(name, "_") },
		indent:   "    ",
		param:    "%s: %s",
		lemma:    "fn %s(%s) -> bool%s\n{ return true }",
	},
	dialect.Calor: {
		Lex:     calor.Tokens,
		Returns: "§R",
		Guard:   "§WHEN",
		Words: map[string]string{
			"add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "%", "and": "&&", "or": "||", "not": "!",
			"eq": "==", "ne": "!=", "neq": "!=", "lt": "<", "le": "<=", "lte": "<=", "gt": ">", "ge": ">=", "gte": ">=",
		},
		Enders:   strings.Fields("→ -> §EI §EL §K §/I §/K §/W §/L §/WH §/F"),
		marker:   "//@ ",
		headers:  strings.Fields("§F §MT §CTOR §I §O §E §Q §S §AS §TD §FX §HK"),
		Keywords: strings.Fields("invariant decreases use forall exists result old len true false"),
		Public:   exported,
		closer:   "§/F",
		param:    "%[2]s:%[1]s",
		lemma:    "§F{%[1]s:%[1]s:pub} (%[2]s) -> bool%[3]s\n  §R true",
		keywords: map[string]string{"requires": "§Q", "ensures": "§S"},
	},
}
