// Package ingle is the front end for Ingle: it reads files and what they import,
// checks them and lowers them to the typed core.
//
// Imports may form cycles, so each stage runs over every module before the next.
// After parsing, the declarations are resolved: types, then constants and
// signatures. Each body is then checked and lowered in one walk, with the type
// that its context expects passed down. A generic function is walked once with
// abstract type parameters, which finds its errors, and again for each instance.
// Last comes what needs the whole program: interface dispatch, and whether the
// clauses are free of effects.
package ingle

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A compiler holds what the modules of one program share.
type compiler struct {
	project *load.Project
	diags   *source.Diagnostics
	library *library.Library
	guard   stack.Guard
	at      source.Span // what is being worked on, for an error about a limit

	parsed   map[*source.File]*fileSyntax
	modules  []*module // the prelude, the roots, then the imports as they are found
	byFile   map[*source.File]*module
	standard map[string]*module
	prelude  *module

	interner
	weights map[*typ]weight
	natives map[*native]*function

	instances   map[instanceKey]*core.Func
	queue       []instance
	dispatchers []*dispatcher
	standIns    map[standInKey]*core.Func // for the methods of Hash, Eq and Show
	// methodKinds says what a method call on a type parameter was found to mean,
	// so that it means the same in every instance.
	methodKinds  map[*suffix]methodKind
	pureCode     []pureCode
	implied      map[*namedType][]impliedClause
	refinements  []*namedType
	sharedFields []sharedField

	hasResource bool          // whether any file declares one
	resources   map[*typ]bool // a cache for holdsResource
	droppers    map[*typ]*core.Func
}

func newCompiler(project *load.Project, diags *source.Diagnostics, parsed map[*source.File]*fileSyntax) *compiler {
	return &compiler{
		project: project, diags: diags, library: library.New(), interner: newInterner(),
		parsed: parsed, byFile: map[*source.File]*module{}, standard: map[string]*module{},
		weights: map[*typ]weight{}, natives: map[*native]*function{}, instances: map[instanceKey]*core.Func{},
		standIns: map[standInKey]*core.Func{}, methodKinds: map[*suffix]methodKind{}, implied: map[*namedType][]impliedClause{},
		resources: map[*typ]bool{}, droppers: map[*typ]*core.Func{},
	}
}

// Compile checks the roots of a project and lowers them, with all that they
// import. Functions that an error touches are in the program, but broken.
func Compile(project *load.Project, diags *source.Diagnostics) *core.Program {
	parsed := map[*source.File]*fileSyntax{}
	for {
		c, program := newCompiler(project, diags, parsed), project.Program(notation)
		if c.withinLimits(func() { c.lower(program) }) {
			return program
		}
	}
}

func (c *compiler) lower(program *core.Program) {
	c.loadModules()
	types := c.declareTypes()
	declared := c.declareValues()
	for _, t := range types {
		c.checkConformance(t)
	}
	for _, t := range types {
		c.checkInvariants(t)
	}
	for _, fn := range declared {
		c.checkGeneric(fn)
	}
	for _, fn := range declared {
		if !fn.module.builtin { // the library's are lowered when they are called
			c.declareFunc(fn)
			program.Funcs = append(program.Funcs, fn.core)
		}
	}
	for _, t := range c.refinements {
		c.lowerRefinement(t)
	}
	c.lowerQueued()
	for _, t := range types {
		exemptHelpers(c.implied[t])
	}
	if main := c.byFile[program.File].entryPoint(); main != nil {
		program.Main, program.Finish = main.core, c.finisher(main)
	}
	for _, m := range c.modules {
		if !m.builtin {
			m.workAt(m.file.Start())
			m.noteSpellings()
		}
	}
	c.checkSharedFields()
	program.Link()
	if !c.checkPurity(program) {
		program.Link()
	}
	c.warnOfBrokenImports()
	library.AddFacts(program)
}

// A limitPassed abandons a whole file, since what was being built is shared by many functions.
type limitPassed struct{ message, hint string }

// passLimit is for the limits on what generics grow to.
func passLimit(format string, limit int) {
	panic(limitPassed{fmt.Sprintf(format, limit), "look for a generic type or function that uses itself at an ever larger type"})
}

// withinLimits reports whether work ran to its end. If not, the file that passed
// a limit is emptied, so that the others can be compiled afresh without it.
func (c *compiler) withinLimits(work func()) (finished bool) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case limitPassed:
			diagnostic := c.diags.Errorf(source.CodeLimit, c.at, "%s", failure.message)
			file := c.project.Files.File(c.at.Start)
			diagnostic.Hint, c.parsed[file] = failure.hint, c.parsed[file].abandon(reasonOf(file, diagnostic))
		default:
			panic(failure)
		}
	}()
	work()
	return true
}

// abandon is what is left of a file that can't be used at all: the names of its functions.
func (s *fileSyntax) abandon(reason string) *fileSyntax {
	if s.abandoned != "" {
		panic("ingle: an empty file passed a limit")
	}
	left := &fileSyntax{abandoned: reason}
	for _, d := range s.funcs {
		name := ident{d.name.node, label(d)}
		left.funcs = append(left.funcs, &funcDecl{node: d.node, name: name, hasContract: d.hasContract, ghost: d.ghost, broken: reason})
	}
	return left
}

// entryPoint is `main`, or else the first function, if it can be called with nothing.
func (m *module) entryPoint() *function {
	main := m.functions["main"]
	for i := 0; main == nil && i < len(m.declared); i++ {
		if m.declared[i].owner == nil && !m.declared[i].decl.ghost {
			main = m.declared[i]
		}
	}
	if main == nil || main.core == nil || main.decl.ghost || len(main.decl.params)+len(main.typeParams) > 0 {
		return nil
	}
	return main
}

// finisher faults if main returns an Err or a None. It is nil if main can't.
func (c *compiler) finisher(main *function) *core.Func {
	if main.unusable != "" {
		return nil
	}
	outcome, fallible := outcomeOf(main.result)
	if !fallible {
		return nil
	}
	site := fault(main.decl.name.at, "unhandled_error", "an Err returned by main was never handled")
	if outcome.failure.name == "None" {
		site = fault(main.decl.name.at, "unhandled_none", "a None returned by main was never handled")
	}
	finish := core.NewFunc(main.core.Name, core.RoleLocal, core.Unit)
	finish.NameSpan, finish.Span = main.core.NameSpan, main.core.Span
	returned, b := finish.NewParam("result", c.coreOf(main.result)), core.NewBuilder(finish)
	b.Body(func() { b.Check(b.Is(returned, outcome.success.index), site) })
	return finish
}

// fault is a place where a run can fail, with the code and the words of Ingle's own compiler.
func fault(at source.Span, code, message string) *core.Site {
	return &core.Site{Kind: core.SiteFault, Span: at, Code: code, Message: message}
}

var notation = &core.Notation{
	NamedRecords: true,
	ByteStrings:  true,
	SeqLen:       "%s.len()",
	StringLen:    "%s.len()",
	Widen:        "int(%s)",
	Quote:        func(text string) string { return `"` + escaper.Replace(text) + `"` },
	Lambda: func(params []string, body string) string {
		if len(params) == 0 {
			return "| | " + body
		}
		return "|" + strings.Join(params, ", ") + "| " + body
	},
}

var escaper = strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`, "\x00", `\0`, `\`, `\\`, `"`, `\"`, "{", `\{`, "}", `\}`)
