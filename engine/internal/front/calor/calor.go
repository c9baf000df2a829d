// Package calor is the front end for Calor (.calr): it reads both of the
// language's block forms, checks types as C# would, and lowers to the typed core.
//
// The lexer keeps a tag's fields as spans, because what they hold depends on the
// tag; the parser scans each again when it knows. Checking and lowering are one
// pass, since a type never depends on later code. An expression with an error has
// the type invalid, about which nothing more is reported, and a function with an
// error is Broken and loses its body.
package calor

import (
	"fmt"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var notation = &core.Notation{QualifiedVariants: true, Exponents: true, Quote: quote, Prefix: true, SeqLen: "(len %s)", StringLen: "(len %s)"}

// Compile checks and lowers a Calor file. The program is linked, and holds
// every function that has a name, even if diags gets errors.
func Compile(project *load.Project, diags *source.Diagnostics) *core.Program {
	file := project.Roots[0]
	c := &compiler{
		file: file, diags: diags, module: parse(file, diags), library: library.New(),
		functions: map[string]*function{}, enums: map[string]*enum{}, composites: map[composite]*core.Type{}, depths: map[*core.Type]int{},
	}
	for _, decl := range c.module.enums {
		c.declareEnum(decl)
	}
	program := project.Program(notation)
	functions := make([]*function, len(c.module.functions))
	for i, decl := range c.module.functions {
		functions[i] = c.declareFunction(decl, i)
		program.Funcs = append(program.Funcs, functions[i].Func)
	}
	for _, f := range functions {
		if f.decl.problem == nil {
			f.lower()
		}
	}
	checkEffects(functions)
	for _, f := range functions {
		if f.Broken != "" {
			f.Body, f.Requires, f.Ensures = &core.Block{}, nil, nil
		}
	}
	if main := c.functions["Main"]; main != nil && len(main.decl.params) == 0 {
		program.Main = main.Func
	}
	program.Link()
	library.AddFacts(program)
	return program
}

// A compiler holds what the functions of one file share.
type compiler struct {
	file        *source.File
	diags       *source.Diagnostics
	module      *module
	library     *library.Library
	functions   map[string]*function
	enums       map[string]*enum
	composites  map[composite]*core.Type
	depths      map[*core.Type]int // how deep each composite nests
	suggestions int
}

// reason is why a problem breaks a function.
func (c *compiler) reason(problem *source.Diagnostic) string {
	return fmt.Sprintf("%s (line %d)", problem.Message, c.file.Line(problem.Span.Start))
}

// suggest offers the key most like name. It stops after many uses, so that a
// file full of errors still takes linear time.
func suggest[T any](c *compiler, name string, candidates map[string]T, more ...string) string {
	const most = 100
	if c.suggestions++; c.suggestions > most {
		return ""
	}
	return source.DidYouMean(name, slices.AppendSeq(more, maps.Keys(candidates)))
}

func (c *compiler) declareFunction(decl *funcDecl, index int) *function {
	f := &function{compiler: c, decl: decl, Func: core.NewFunc(decl.name.text, core.RoleDeclared, core.Unit)}
	f.b, f.missing, f.widened = core.NewBuilder(f.Func), map[string]bool{}, map[core.Operand]bool{}
	f.ID, f.NameSpan, f.Span, f.HasContract, f.Exported = decl.id, decl.name.span, decl.span, decl.hasContract, true
	if f.ID == "" {
		f.ID = fmt.Sprintf("f%03d", index+1)
	}
	if decl.problem != nil {
		f.Broken = c.reason(decl.problem)
	} else {
		f.declareSignature()
	}
	if first := c.functions[f.Name]; first != nil {
		f.fail(withHint(refusal(f.NameSpan, "overloaded names"), fmt.Sprintf("`%s` is also declared on line %d", f.Name, c.file.Line(first.NameSpan.Start))))
		first.breakFor(f.Broken)
		first.callable = false
	} else {
		c.functions[f.Name], f.callable = f, f.Broken == ""
	}
	return f
}
