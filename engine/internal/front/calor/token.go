package calor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

type tokenKind uint8

const (
	tokenEnd     tokenKind = iota
	tokenTag               // text is what follows the §, such as "/F"
	tokenName              // text is the name, without backquotes
	tokenLiteral           // a number or a bool, in constant
	tokenString            // in pieces
	tokenSymbol            // text is one character, or "->"
	tokenBad               // has a problem
)

type token struct {
	kind     tokenKind
	first    bool // whether it starts its line
	marked   bool // whether it is in a specification comment
	text     string
	span     source.Span   // a tag's includes its fields
	word     source.Span   // of a tag, without its fields
	fields   []source.Span // of a tag, trimmed
	constant core.Const
	pieces   []piece
	indent   int // of its line
	// problem is reported only if the parser gets here, so that nothing is said
	// about the inside of a construct that it refused.
	problem *source.Diagnostic
}

// A piece of a string is text or, if hole is set, an expression to interpolate.
type piece struct {
	text string
	hole source.Span
}

func (t *token) isTag(name string) bool    { return t.kind == tokenTag && t.text == name }
func (t *token) isSymbol(text string) bool { return t.kind == tokenSymbol && t.text == text }

func (t *token) isLandmark() bool { return t.kind == tokenTag && landmarkTags[t.text] }

func (t *token) isOperator() bool {
	return t.kind == tokenSymbol && strings.Contains("+*/%=!<>&|", t.text)
}

// isWord reports whether t is a name with one of the given spellings.
func (t *token) isWord(words ...string) bool {
	return t.kind == tokenName && slices.Contains(words, t.text)
}

// keyword is the span of a word, or of a tag without its fields.
func (t *token) keyword() source.Span { return cmp.Or(t.word, t.span) }

func (t *token) String() string {
	switch t.kind {
	case tokenEnd:
		return "the end of the text"
	case tokenTag:
		return "`§" + t.text + "`"
	case tokenLiteral:
		return "a literal"
	case tokenString:
		return "a string"
	}
	return "`" + t.text + "`"
}

func problemf(code source.Code, at source.Span, format string, args ...any) *source.Diagnostic {
	return &source.Diagnostic{Code: code, Span: at, Message: fmt.Sprintf(format, args...)}
}

func withHint(problem *source.Diagnostic, hint string) *source.Diagnostic {
	problem.Hint = hint
	return problem
}

// refusal says that a feature, named in the plural, is out of scope.
func refusal(at source.Span, feature string) *source.Diagnostic {
	return problemf(source.CodeUnsupported, at, "%s are not supported", feature)
}

func report(diags *source.Diagnostics, problem *source.Diagnostic) {
	diags.Errorf(problem.Code, problem.Span, "%s", problem.Message).Hint = problem.Hint
}
