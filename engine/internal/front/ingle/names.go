package ingle

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// What each name means is recorded for editors as it is resolved.

func (x *context) define(kind source.SymbolKind, name ident, extent source.Span, detail func() string) {
	x.names.Define(source.Symbol{Kind: kind, Name: name.at, Extent: extent, Detail: detail})
}

// refer records a use of what is defined at a span, which is zero for the library's names.
func (x *context) refer(name ident, definition source.Span, detail func() string) {
	if definition.IsZero() {
		x.names.Describe(name.at, detail)
	} else {
		x.names.Use(name.at, definition)
	}
}

func (x *context) referToType(name ident, t *namedType) {
	x.refer(name, t.syntax.name.at, t.self.String)
}

func (x *context) referToFunction(name ident, fn *function) {
	if fn.decl != nil {
		x.refer(name, fn.decl.name.at, fn.String)
	}
}

func (x *context) defineFunction(fn *function) {
	kind, extent := source.SymbolFunction, fn.decl.at
	if fn.owner != nil {
		kind = source.SymbolMethod
	}
	if extent.IsZero() {
		extent = fn.decl.name.at
	}
	x.define(kind, fn.decl.name, extent, fn.String)
}

func (x *context) defineLocal(l *local, name ident, scope source.Span) {
	kind := source.SymbolVariable
	if l.origin == fromParam || l.origin == fromMutParam {
		kind = source.SymbolParameter
	}
	if l.at = name.at; name.text != "_" {
		x.names.Define(source.Symbol{Kind: kind, Name: name.at, Scope: scope, Detail: l.typ.String})
	}
}

func (s *signature) String() string {
	var parts []string
	for _, p := range s.params {
		part := strings.TrimSpace(p.mode + " " + p.name)
		if p.name != "self" {
			part += ": " + p.typ.String()
		}
		parts = append(parts, part)
	}
	spelled := "fn " + s.name + "(" + strings.Join(parts, ", ") + ")"
	if s.result != tUnit {
		spelled += " -> " + s.result.String()
	}
	return spelled
}

func (v *variant) String() string {
	var parts []string
	for _, f := range v.fields {
		parts = append(parts, f.name+": "+f.typ.String())
	}
	if parts == nil {
		return v.enum.name + "." + v.name
	}
	return v.enum.name + "." + v.name + "(" + strings.Join(parts, ", ") + ")"
}
