package source

// A SymbolKind says what a name stands for.
type SymbolKind string

// The kinds of symbol.
const (
	SymbolFunction  SymbolKind = "function"
	SymbolMethod    SymbolKind = "method"
	SymbolType      SymbolKind = "type"
	SymbolVariant   SymbolKind = "variant"
	SymbolField     SymbolKind = "field"
	SymbolConstant  SymbolKind = "constant"
	SymbolParameter SymbolKind = "parameter"
	SymbolVariable  SymbolKind = "variable"
	SymbolModule    SymbolKind = "module" // an import's alias
)

// A Symbol is the definition of a name.
type Symbol struct {
	Kind   SymbolKind
	Name   Span // of the name alone; it is the symbol's identity
	Extent Span // of the whole declaration; may be zero for a local name
	Scope  Span // where a local name can be used; zero for any other
	// Detail gives the type or signature as the dialect writes it. It is called only
	// once the front end is done, so it can read inferred types. It may be nil.
	Detail func() string
}

// A Use is a place where a name refers to a symbol.
type Use struct {
	At         Span // of the name alone, without a qualifier
	Definition Span // a Symbol's Name, or the Start of an imported file; zero for a library's name
	Detail     func() string
}

// Names is what a front end found each name to mean, for editors. A nil *Names
// records nothing, and recording one place twice is harmless.
type Names struct {
	Symbols []Symbol
	Uses    []Use
}

// Define records a definition.
func (n *Names) Define(symbol Symbol) {
	if n != nil && !symbol.Name.IsZero() {
		n.Symbols = append(n.Symbols, symbol)
	}
}

// Use records that the name at one span refers to the one defined at another.
func (n *Names) Use(at, definition Span) {
	if n != nil && !at.IsZero() && at != definition {
		n.Uses = append(n.Uses, Use{At: at, Definition: definition})
	}
}

// Describe records the type of a name that no file defines, such as a library's.
func (n *Names) Describe(at Span, detail func() string) {
	if n != nil && !at.IsZero() {
		n.Uses = append(n.Uses, Use{At: at, Detail: detail})
	}
}
