package source

import (
	"fmt"
	"slices"
)

// A Code names a kind of diagnostic. Codes are stable and shared by all dialects.
type Code string

// The codes. The manual's page of errors gives an example of each.
const (
	CodeSyntax        Code = "syntax"          // text that the grammar doesn't allow
	CodeCharacter     Code = "character"       // a character that starts no token, such as a curly quote
	CodeLiteral       Code = "literal"         // a malformed or out-of-range number, string or escape
	CodeLayout        Code = "layout"          // bad indentation, or a closing tag that doesn't match
	CodeUnsupported   Code = "unsupported"     // a feature outside the dialect's scope
	CodeMissingImport Code = "missing-import"  // a module or library function that proviso lacks
	CodeImport        Code = "import"          // an import that can't be followed, or whose module has an error
	CodeMissingBody   Code = "missing-body"    // a function with a signature alone
	CodeUndefined     Code = "undefined"       // an unknown name, type, field or variant
	CodeDuplicate     Code = "duplicate"       // a name, field or arm given twice
	CodeType          Code = "type"            // a value of the wrong type
	CodeArity         Code = "arity"           // the wrong number of arguments or fields
	CodeNotExhaustive Code = "not-exhaustive"  // a match that misses a case
	CodeMissingReturn Code = "missing-return"  // a path that ends without a value
	CodeImmutable     Code = "immutable"       // a write to something read-only
	CodeAliasing      Code = "aliasing"        // one place passed twice for writing
	CodeEffect        Code = "effect"          // an effect that the function doesn't declare
	CodeContract      Code = "contract"        // a clause that misuses result, mutates or has effects
	CodeMisplaced     Code = "misplaced"       // a break, spawn or the like outside its construct
	CodeEncoding      Code = "encoding"        // bytes that aren't text
	CodeDialect       Code = "unknown-dialect" // text in none of the three languages
	CodeLimit         Code = "limit"           // past a limit on size or nesting
	CodeInternal      Code = "internal"        // a bug in proviso
)

// A Diagnostic is one message about the text. It feeds the terminal, the JSON
// report and the editor alike.
type Diagnostic struct {
	Code    Code
	Warning bool
	Span    Span
	Message string // a lower-case clause with no final full stop
	Hint    string // what to do about it; may be empty
}

// Diagnostics collects messages. The zero value is empty.
type Diagnostics struct {
	list   []*Diagnostic
	errors int
}

// Errorf records an error and returns it, so that a hint can be set.
func (d *Diagnostics) Errorf(code Code, at Span, format string, args ...any) *Diagnostic {
	return d.Add(&Diagnostic{Code: code, Span: at, Message: fmt.Sprintf(format, args...)})
}

// Warnf records a warning and returns it, so that a hint can be set.
func (d *Diagnostics) Warnf(code Code, at Span, format string, args ...any) *Diagnostic {
	return d.Add(&Diagnostic{Code: code, Warning: true, Span: at, Message: fmt.Sprintf(format, args...)})
}

// Add records a diagnostic and returns it.
func (d *Diagnostics) Add(diagnostic *Diagnostic) *Diagnostic {
	if !diagnostic.Warning {
		d.errors++
	}
	d.list = append(d.list, diagnostic)
	return diagnostic
}

// ErrorCount is the number of errors recorded so far.
func (d *Diagnostics) ErrorCount() int { return d.errors }

// Len is the number of diagnostics recorded so far, for use with Since.
func (d *Diagnostics) Len() int { return len(d.list) }

// Since lists the diagnostics recorded after Len returned mark.
func (d *Diagnostics) Since(mark int) []*Diagnostic { return d.list[mark:] }

// Sorted lists the diagnostics in source order, without repeats.
func (d *Diagnostics) Sorted() []Diagnostic {
	seen := map[Diagnostic]bool{}
	var sorted []Diagnostic
	for _, diagnostic := range d.list {
		if !seen[*diagnostic] {
			seen[*diagnostic] = true
			sorted = append(sorted, *diagnostic)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int { return a.Span.Start - b.Span.Start })
	return sorted
}
