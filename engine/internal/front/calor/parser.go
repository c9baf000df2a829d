package calor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A parser reads both block forms. A syntax error unwinds it, as a panic with a
// *source.Diagnostic, to the declaration that it was reading.
type parser struct {
	file   *source.File
	diags  *source.Diagnostics
	tokens []token
	pos    int
	closed bool // whether blocks end with closing tags
	module *module
	context
}

// A context is what the parser knows of the constructs around it.
type context struct {
	nesting  stack.Guard
	margin   int  // the indentation of the statement being read
	brackets int  // how many are open; layout means nothing inside one
	calls    int  // open calls with §A that the next §/C could close
	ifs      int  // open §IF statements
	oneLine  bool // in the statement of a one-line branch
	marked   bool // in a construct that began in a specification comment
	isGhost  bool // in a specification function or a ghost statement
	usage    *usage
}

func (p *parser) peek() *token { return &p.tokens[p.pos] }

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.pos+n, len(p.tokens)-1)] }

func (p *parser) next() *token {
	t := p.peek()
	if t.kind != tokenEnd {
		p.pos++
	}
	if t.problem != nil {
		panic(t.problem)
	}
	if t.marked != p.marked && t.kind != tokenEnd {
		panic(withHint(problemf(source.CodeContract, t.span, "%s continues something that is only partly in a specification comment", t),
			"start every line of it with `//@`, or none"))
	}
	return t
}

// begin starts a construct that may be in a specification comment. The function that it returns ends it.
func (p *parser) begin() (end func()) {
	outer := p.marked
	p.marked = outer || p.peek().marked
	return func() { p.marked = outer }
}

// record notes in u what is read until the function that it returns is called.
func (p *parser) record(u *usage) (stop func()) {
	outer := p.usage
	if p.usage = u; u.assigned == nil {
		u.assigned, u.passedOut = map[string]bool{}, map[string]bool{}
	}
	return func() { p.usage = outer }
}

// mention is n, noted as used.
func (p *parser) mention(n name) *name {
	if p.usage != nil {
		p.usage.mentions = append(p.usage.mentions, n)
	}
	return &n
}

// since is the span from start to the last token read.
func (p *parser) since(start source.Span) node {
	return node{start.To(p.tokens[p.pos-1].span)}
}

func (p *parser) acceptSymbol(text string) bool {
	found := p.peek().isSymbol(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) acceptTag(name string) bool {
	found := p.peek().isTag(name)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expectSymbol(text string) {
	if !p.acceptSymbol(text) {
		panic(p.unexpected("`" + text + "`"))
	}
}

// unexpected explains why the next token isn't what was wanted.
func (p *parser) unexpected(wanted string) *source.Diagnostic {
	t := p.peek()
	switch {
	case t.problem != nil:
		return t.problem
	case t.kind == tokenTag && !knownTags[t.text]:
		return refuseTag(t)
	case t.kind == tokenTag && !p.closed && closedFormTags[t.text]:
		return withHint(problemf(source.CodeLayout, t.span, "%s closes nothing here: this file's blocks end by indentation", t),
			"remove it, or close every block, functions too (`§/F`)")
	case t.kind == tokenEnd && p.pos > 0:
		return problemf(source.CodeSyntax, p.tokens[p.pos-1].span, "expected %s after this", wanted)
	}
	return problemf(source.CodeSyntax, t.span, "expected %s, found %s", wanted, t)
}

// missing is unexpected for something that belongs to the line just read.
func (p *parser) missing(wanted string) *source.Diagnostic {
	problem := p.unexpected(wanted)
	if t := p.peek(); t.first && t.problem == nil && problem.Code == source.CodeSyntax && p.pos > 0 {
		return problemf(source.CodeSyntax, p.tokens[p.pos-1].span, "expected %s after this", wanted)
	}
	return problem
}

// enter counts a level of nesting, which the caller leaves.
func (p *parser) enter(at source.Span) *stack.Guard {
	if p.nesting.Enter(); p.nesting.Depth() > source.MaxNesting {
		panic(new(source.Diagnostics).TooDeep(at))
	}
	return &p.nesting
}

// attempt runs parse, and reports and returns the error that stops it, if any.
func (p *parser) attempt(parse func()) (problem *source.Diagnostic) {
	outer := p.context
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case *source.Diagnostic:
			problem, p.context = caught, outer
			report(p.diags, problem)
		default:
			panic(caught)
		}
	}()
	parse()
	return nil
}

// within reads the whole of a tag's field, or of a hole in a string, with parse.
func within[T any](p *parser, span source.Span, parse func(*parser) T) T {
	inner := parser{file: p.file, diags: p.diags, tokens: scan(p.file, span, nil), closed: p.closed, module: p.module}
	inner.nesting, inner.brackets, inner.usage = p.nesting, 1, p.usage
	result := parse(&inner)
	if inner.peek().kind != tokenEnd {
		panic(inner.unexpected("nothing more"))
	}
	return result
}

func (p *parser) text(span source.Span) string { return p.file.Slice(span) }

// name = letter { letter | digit | "." } | "`" text "`" .
func (p *parser) name() name {
	if p.peek().kind != tokenName {
		panic(p.unexpected("a name"))
	}
	t := p.next()
	return name{node{t.span}, t.text}
}

// requireFields checks how many fields a tag has, and gives an example if that's wrong.
func requireFields(tag *token, least, most int, example string) {
	if len(tag.fields) < least || len(tag.fields) > most {
		panic(withHint(problemf(source.CodeSyntax, tag.span, "%s has the wrong number of fields", tag), "write it like `"+example+"`"))
	}
}

// splitID parts a tag's id, which is optional, from its other fields. With
// fewer than full fields, the first is an id only if it looks like one.
func (p *parser) splitID(tag *token, full int) (id string, rest []source.Span) {
	if n := len(tag.fields); n >= full || n > 1 && looksLikeID(p.text(tag.fields[0])) {
		return p.text(tag.fields[0]), tag.fields[1:]
	}
	return "", tag.fields
}

func looksLikeID(text string) bool {
	stem := strings.TrimRightFunc(text, isDigit)
	return stem != text && stem != "" && (strings.HasSuffix(stem, "_") || strings.TrimFunc(stem, unicode.IsLower) == "")
}

// firstField is the id of a tag that has no other field.
func (p *parser) firstField(tag *token) string {
	if len(tag.fields) == 0 {
		return ""
	}
	return p.text(tag.fields[0])
}

// inside reports whether the next token belongs to the block that opener heads.
func (p *parser) inside(opener *token) bool {
	t := p.peek()
	switch {
	case t.kind == tokenEnd, opener.marked && !t.marked:
		return false
	case t.marked && !opener.marked && t.isTag("F"):
		return false // however deep the marker makes it
	case p.closed:
		return t.kind != tokenTag || !strings.HasPrefix(t.text, "/") && !landmarkTags[t.text]
	}
	return !t.first || t.indent > opener.indent
}

// end reads the tag that ends a block. The indented form allows only some, and needs none.
func (p *parser) end(opener *token, id, closer string) {
	present := p.peek().isTag(closer) && p.peek().marked == opener.marked
	if p.closed && !opener.marked || present && (p.closed || !closedFormTags[closer] && p.peek().indent == opener.indent) {
		p.closer(opener, id, closer)
	}
}

// closer reads the tag that closes opener, and checks that it repeats the id.
func (p *parser) closer(opener *token, id, closer string) {
	t := p.peek()
	if !t.isTag(closer) {
		if t.problem != nil || t.kind != tokenEnd && (t.kind != tokenTag || !knownTags[t.text]) {
			panic(p.unexpected("`§" + closer + "`"))
		}
		panic(withHint(problemf(source.CodeLayout, opener.span, "this %s is never closed", opener),
			"expected `§"+closer+"` before "+t.String()))
	}
	p.next()
	if given := p.firstField(t); given != "" && id != "" && given != id {
		panic(withHint(problemf(source.CodeLayout, t.span, "%s names `%s`, but the block that it closes is `%s`", t, given, id),
			"write `§"+closer+"{"+id+"}`"))
	}
}

// type = "?" type | simple [ "!" type ] .
func (p *parser) typeExpr() *typeExpr {
	start := p.peek().span
	built := func(text string, args ...*typeExpr) *typeExpr { return &typeExpr{name{p.since(start), text}, args} }
	if p.acceptSymbol("?") {
		defer p.enter(start).Leave()
		return built("Option", p.typeExpr())
	}
	t := p.simpleType()
	for p.peek().isSymbol("[") && p.touching() {
		defer p.enter(start).Leave()
		if p.next(); p.peek().isSymbol(",") {
			panic(refusal(p.since(start).span, "two-dimensional arrays"))
		}
		p.expectSymbol("]")
		t = built("[]", t)
	}
	switch {
	case p.peek().isSymbol("?") && p.touching():
		p.next()
		return built("Option", t)
	case p.acceptSymbol("!"):
		defer p.enter(start).Leave()
		return built("Result", t, p.typeExpr())
	}
	return t
}

// simple = "[" type "]" | "(" type "," type { "," type } ")" | name [ "<" type { "," type } ">" ] .
func (p *parser) simpleType() *typeExpr {
	start, t := p.peek().span, &typeExpr{}
	switch {
	case p.acceptSymbol("("):
		defer p.enter(start).Leave()
		t.text, t.args = "()", p.typeList(")")
	case p.acceptSymbol("["):
		defer p.enter(start).Leave()
		t.text, t.args = "[]", []*typeExpr{p.typeExpr()}
		p.expectSymbol("]")
	case p.peek().kind != tokenName:
		panic(p.missing("a type"))
	default:
		if t.name = p.name(); p.acceptSymbol("<") {
			defer p.enter(start).Leave()
			t.args = p.typeList(">")
		}
	}
	t.node = p.since(start)
	return t
}

func (p *parser) typeList(closer string) (types []*typeExpr) {
	for more := true; more; more = p.acceptSymbol(",") {
		types = append(types, p.typeExpr())
	}
	p.expectSymbol(closer)
	return types
}

// touching reports whether the next token follows the last with no gap.
func (p *parser) touching() bool { return p.tokens[p.pos-1].span.End == p.peek().span.Start }

// typeFirst reports whether two fields that are a name and a type give the type first.
func (p *parser) typeFirst(fields []source.Span) bool {
	return looksLikeType(p.text(fields[0])) && !looksLikeType(p.text(fields[1]))
}

func looksLikeType(text string) bool {
	return scalarTypes[text] != nil || text == "object" || text == "any" || strings.ContainsAny(text, "[<?!") ||
		strings.IndexFunc(text, unicode.IsUpper) == 0
}

func anyTag(tokens []token, names ...string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.kind == tokenTag && slices.Contains(names, t.text) })
}
