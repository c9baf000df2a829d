// Package ingle is the front end for Ingle: it reads a file, checks it and
// lowers it to the typed core.
//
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

// A compiler holds what is known about one file.
type compiler struct {
	file    *source.File
	diags   *source.Diagnostics
	syntax  *fileSyntax
	library *library.Library
	guard   stack.Guard
	at      source.Span // what is being worked on, for an error about a limit

	interner
	weights        map[*typ]weight
	builtinTypes   map[string]*namedType
	option, result *namedType // those that the library returns
	natives        map[*native]*function

	namedTypes []*namedType // the built-in ones too, in source order
	types      map[string]*namedType
	variants   map[string]*variant
	constants  map[string]*constant
	modules    map[string]*module
	functions  map[string]*function // free ones, C's too
	declared   []*function          // methods too, in source order

	instances     map[instanceKey]*core.Func
	queue         []instance
	instanceCount int
	instanceBytes int
	dispatchers   []*dispatcher
	standIns      map[*function]*core.Func // for the methods of Hash, Eq and Show
	// methodKinds says what a method call on a type parameter was found to mean,
	// so that it means the same in every instance.
	methodKinds map[*suffix]methodKind
	pureCode    []pureCode
	implied     map[*namedType][]impliedClause
	refinements []*namedType
}

func newCompiler(file *source.File, diags *source.Diagnostics) *compiler {
	return &compiler{
		file: file, diags: diags, library: library.New(), interner: newInterner(),
		syntax:  newParser(file, diags).parseFile(),
		weights: map[*typ]weight{}, builtinTypes: map[string]*namedType{}, natives: map[*native]*function{},
		types: map[string]*namedType{}, variants: map[string]*variant{}, constants: map[string]*constant{},
		modules: map[string]*module{}, functions: map[string]*function{},
		instances: map[instanceKey]*core.Func{}, methodKinds: map[*suffix]methodKind{}, standIns: map[*function]*core.Func{},
		implied: map[*namedType][]impliedClause{},
	}
}

// Compile checks an Ingle file and lowers it. Functions that an error touches
// are in the program, but broken.
func Compile(project *load.Project, diags *source.Diagnostics) *core.Program {
	file := project.Roots[0]
	c := newCompiler(file, diags)
	program := project.Program(notation)
	if reason := c.withinLimits(func() { c.lower(program) }); reason != "" {
		program.Funcs, program.Main, program.Finish = nil, nil, nil
		for _, d := range c.syntax.funcs {
			program.Funcs = append(program.Funcs, brokenFunc(d, reason))
		}
		program.Link()
	}
	return program
}

func (c *compiler) lower(program *core.Program) {
	c.declareTypes()
	c.declareValues()
	for _, t := range c.namedTypes {
		c.checkInvariants(t)
	}
	for _, fn := range c.declared {
		c.checkGeneric(fn)
	}
	for _, fn := range c.declared {
		c.declareFunc(fn)
	}
	for _, fn := range c.declared {
		program.Funcs = append(program.Funcs, fn.core)
	}
	for _, t := range c.refinements {
		c.lowerRefinement(t)
	}
	c.lowerQueued()
	c.exemptHelpers()
	if main := c.entryPoint(); main != nil {
		program.Main, program.Finish = main.core, c.finisher(main)
	}
	program.Link()
	if !c.checkPurity(program) {
		program.Link()
	}
	library.AddFacts(program)
}

// A limitPassed abandons the whole file, since what was being built is shared by many functions.
type limitPassed struct{ message, hint string }

// passLimit is for the limits on what generics grow to.
func passLimit(format string, limit int) {
	panic(limitPassed{fmt.Sprintf(format, limit), "look for a generic type or function that uses itself at an ever larger type"})
}

func (c *compiler) withinLimits(work func()) (reason string) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case limitPassed:
			diagnostic := c.diags.Errorf(source.CodeLimit, c.at, "%s", failure.message)
			diagnostic.Hint = failure.hint
			reason = reasonOf(c.file, diagnostic)
		default:
			panic(failure)
		}
	}()
	work()
	return ""
}

// entryPoint is `main`, or else the first function, if it can be called with nothing.
func (c *compiler) entryPoint() *function {
	main := c.functions["main"]
	for i := 0; main == nil && i < len(c.declared); i++ {
		if c.declared[i].owner == nil && !c.declared[i].decl.ghost {
			main = c.declared[i]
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
	SeqLen:       "%s.len()",
	StringLen:    "%s.len()",
	Quote:        func(text string) string { return `"` + escaper.Replace(text) + `"` },
	Lambda: func(params []string, body string) string {
		if len(params) == 0 {
			return "| | " + body
		}
		return "|" + strings.Join(params, ", ") + "| " + body
	},
}

var escaper = strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`, "\x00", `\0`, `\`, `\\`, `"`, `\"`, "{", `\{`, "}", `\}`)
