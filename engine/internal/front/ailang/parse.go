package ailang

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A parser reads tokens by recursive descent. A syntax error abandons the
// declaration that it is in.
type parser struct {
	*compilation
	tokens []token
	at     int
	depth  int    // of nesting
	shared *token // see shareLevel
	margin int    // the indentation of the present declaration
	tree   tree

	value     *valueDecl // the present declaration, if it is one
	commented bool       // the tokens are those of a specification comment
	ownAssert bool       // the file gives `assert` a meaning of its own
}

func parse(c *compilation, tokens []token) *tree {
	p := &parser{compilation: c, tokens: tokens, ownAssert: declaresAssert(tokens)}
	p.declarations()
	return &p.tree
}

func (p *parser) declarations() {
	for p.inComment(p.declarations); !p.sees(tokenEnd); p.inComment(p.declarations) {
		p.declaration()
	}
}

func (p *parser) peek(ahead int) *token { return &p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) previous() *token { return &p.tokens[max(p.at-1, 0)] }

// sees reports whether the next tokens have the given kinds.
func (p *parser) sees(kinds ...tokenKind) bool {
	for i, kind := range kinds {
		if p.peek(i).kind != kind {
			return false
		}
	}
	return true
}

func (p *parser) seesAny(kinds ...tokenKind) bool { return slices.Contains(kinds, p.peek(0).kind) }

// seesWord reports whether the given name is next, followed by the given kind of token.
func (p *parser) seesWord(name string, then tokenKind) bool {
	return p.sees(tokenName, then) && p.peek(0).text == name
}

func (p *parser) next() *token {
	t := p.peek(0)
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) accept(kind tokenKind) bool {
	if !p.sees(kind) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tokenKind) *token {
	if !p.sees(kind) {
		p.unexpected("`"+string(kind)+"`", "")
	}
	return p.next()
}

func (p *parser) ident(what string) ident {
	if t := p.peek(0); t.kind != tokenName {
		hint := ""
		if keywords[string(t.kind)] && !t.startsLine {
			hint = "`" + t.text + "` is a keyword, so it can't be a name"
		}
		p.unexpected(what, hint)
	}
	t := p.next()
	return ident{t.text, t.span}
}

// since is the span from start to the last token read.
func (p *parser) since(start source.Span) source.Span { return start.To(p.previous().span) }

// list reads items with commas between them, and the closing token.
func (p *parser) list(closing tokenKind, item func()) {
	for !p.accept(closing) {
		item()
		if !p.accept(",") && !p.sees(closing) {
			p.unexpected("`,` or `"+string(closing)+"`", "")
		}
	}
}

// enter counts a level of nesting. Pair it with leave.
func (p *parser) enter() {
	if p.depth > source.MaxNesting {
		p.stop(p.diags.TooDeep(p.peek(0).span))
	}
	p.depth++
	p.guard.Enter()
}

func (p *parser) leave() {
	p.depth--
	p.guard.Leave()
}

func (p *parser) fail(code source.Code, at source.Span, message, hint string) {
	d := p.diags.Errorf(code, at, "%s", message)
	d.Hint = hint
	p.stop(d)
}

// refuse fails at the next token, which starts a feature outside our scope.
func (p *parser) refuse(feature, hint string) {
	p.fail(source.CodeUnsupported, p.peek(0).span, notSupported(feature), hint)
}

// habits are words and symbols from other languages, and what to write instead.
var habits = map[string]string{
	"return": "there is no `return`: a block's value is its last expression",
	"while":  "there are no loops: use recursion, or `map` and `foldl` from std/list",
	"for":    "there are no loops: use recursion, or `map` and `foldl` from std/list",
	"var":    "use `let`; a value never changes",
	"const":  "use `let`",
	"mut":    "a value never changes; a later `let` may reuse its name",
	"and":    "write `&&`",
	"or":     "write `||`",
	"elif":   "write `else if`",
	"=":      "`==` compares, and `let` names a value",
	"|":      "`||` joins two conditions, and `bitwiseOr` from std/math the bits of two ints",
	"?":      "`?` follows the whole value of a `let`, as in `let x = f(y)?`",
	"with":   "an update is written `{ point | x: 1 }`",
	"===":    "write `==`",
	"!==":    "write `!=`",
	"+=":     "a value never changes; a later `let` may reuse its name",
	"-=":     "a value never changes; a later `let` may reuse its name",
	"**":     "multiply, or use `pow` from std/math for floats",
	"/*":     "a comment starts with `--` and ends with its line",
	"#":      "a comment starts with `--`",
}

const implication = "implication is written `a ==> b`"

// mistaken holds the hint for a token that stands where a certain other is wanted.
var mistaken = map[[2]string]string{
	{"`,` or `}`", "=>"}:  implication,
	{"`,` or `}`", "->"}:  implication,
	{"`,` or `}`", ";"}:   "commas go between conditions, and between fields",
	{"`=>`", "->"}:        "an arm is written `pattern => value`",
	{"`=>`", "."}:         "import the constructor, and write it without its module",
	{"a type", "func"}:    "a function's type is written `(int, int) -> int`",
	{afterStatement, ","}: "a record names each field, as in `{ x: x, y: y }`; `;` goes between statements",
	{afterStatement, "|"}: "`||` joins two conditions; an update starts from a name, as in `{ point | x: 1 }`",
}

const afterStatement = "`;`, `}` or a new line"

// unexpected fails at the next token, which isn't what the grammar wants.
func (p *parser) unexpected(want, hint string) {
	t := p.peek(0)
	found := string(t.kind)
	switch t.kind {
	case tokenBad:
		p.fail(t.problem.Code, t.problem.Span, t.problem.Message, t.problem.Hint)
	case tokenStray:
		r, _ := utf8.DecodeRuneInString(t.text)
		d := p.diags.BadCharacter(r, t.span)
		if d.Hint == "" {
			d.Hint = habits[t.text]
		}
		p.stop(d)
	case tokenEnd:
		if p.commented {
			found, hint = "the end of the comment", cmp.Or(hint, "each line of a specification starts with `--@`")
		}
	case tokenString, tokenHead:
	case tokenMiddle, tokenTail:
		found = "`}`"
	default:
		found = "`" + t.text + "`"
		if habit := habits[t.text]; habit != "" && (hint == "" || !keywords[t.text]) {
			hint = habit
		}
		hint = cmp.Or(mistaken[[2]string{want, t.text}], hint)
		if misspelt := p.misspeltKeyword(want); misspelt != "" {
			hint = misspelt
		}
	}
	if before := p.previous(); before.kind == tokenName && habits[before.text] != "" {
		hint = habits[before.text]
	}
	if before := p.previous(); t.startsLine && p.at > 0 && p.startsDeclaration() && !p.sees("let") {
		// The fault lies in the declaration that was cut short, not in the next.
		p.fail(source.CodeSyntax, before.span, "expected "+want+" after this, found the next declaration", hint)
	}
	p.fail(source.CodeSyntax, t.span, "expected "+want+", found "+found, hint)
}

var (
	declarationWords = strings.Fields("module import export pure func type let test property invariant")
	expressionWords  = strings.Fields("let letrec match forall exists assert not if")
)

// misspeltKeyword offers the keyword that the next name, or the one before it, may be meant for.
func (p *parser) misspeltKeyword(want string) string {
	hint := func(t *token, keywords ...string) string {
		if t.kind != tokenName || len(t.text) < 2 || habits[t.text] != "" {
			return ""
		}
		return source.DidYouMean(t.text, keywords)
	}
	switch word := strings.Trim(want, "`"); {
	case want == "a declaration":
		return cmp.Or(hint(p.peek(0), declarationWords...), hint(p.peek(0), "requires", "ensures", "deriving"))
	case keywords[word]:
		return hint(p.peek(0), word)
	case !p.peek(0).startsLine && p.sees(tokenName) && len(p.previous().text) > 2:
		return hint(p.previous(), expressionWords...)
	}
	return ""
}

// atMargin reports whether the next token starts a line, no further in than the declaration does.
func (p *parser) atMargin() bool { return p.peek(0).startsLine && p.peek(0).indent <= p.margin }

func (t *token) nesting() int {
	switch t.kind {
	case "(", "[", "{", "#[":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// skipBracketed skips from an opening bracket to its partner.
func (p *parser) skipBracketed() {
	for depth := p.next().nesting(); depth > 0; depth += p.next().nesting() {
		if p.sees(tokenEnd) || p.peek(0).startsLine && p.startsDeclaration() {
			p.unexpected("a closing bracket", "")
		}
	}
}

var braceNesting = map[tokenKind]int{"{": 1, "}": -1}

// skipDeclaration moves on to the declaration after the one that starts at the given token.
func (p *parser) skipDeclaration(start int) {
	p.at = max(p.at, start+1)
	depth := 0
	for i := start; i < p.at; i++ {
		depth += braceNesting[p.tokens[i].kind]
	}
	for ; !p.sees(tokenEnd); depth += braceNesting[p.next().kind] {
		if !p.startsDeclaration() {
			continue
		}
		switch {
		case p.seesAny("let", "letrec", "@", tokenName): // these also occur inside a function
			if before := p.previous().kind; depth <= 0 && p.atMargin() && before != "in" && before != "=" {
				return
			}
		case depth <= 0 && p.previous().kind != tokenName || p.atMargin():
			return
		}
	}
}
