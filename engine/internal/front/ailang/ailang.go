// Package ailang is the front end for AILANG, a strict functional language.
//
// It works in five passes, each of which gives up on one declaration at a time:
//
//	lex, parse  text to a tree in which long chains are lists
//	load        each import to a module, by way of the packages' manifests
//	declare     imports, types and signatures to a table of top-level names
//	infer       Hindley-Milner inference, with effects; it writes types on the tree
//	lower       the tree to the core, once for each use of a generic function
//
// The standard library is tables of builtins (std_*.go) and AILANG source (std/),
// which goes through the same passes when a file imports it.
package ailang

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Compile lowers a project's files, and those that they import, to a linked program.
// A function with an error in it, or in something that it depends on, is still listed, as broken.
func Compile(project *load.Project, diags *source.Diagnostics) *core.Program {
	c := newCompilation(project, diags)
	for _, root := range project.Roots {
		c.load(root)
	}
	for _, m := range c.modules {
		m.check()
	}
	program := lower(c)
	program.Link()
	library.AddFacts(program)
	return program
}

// A compilation is the state that all the passes share.
type compilation struct {
	project *load.Project
	names   *source.Names
	diags   *source.Diagnostics
	guard   stack.Guard

	modules      []*module // of the reader's files, each after those that it imports
	files        map[*source.File]*module
	std          map[string]*module
	manifests    map[*source.File]*manifest
	ambientTypes map[string]*namedType
	budget
}

func newCompilation(project *load.Project, diags *source.Diagnostics) *compilation {
	return &compilation{
		project: project, names: project.Names, diags: diags, ambientTypes: ambientTypes(),
		files: map[*source.File]*module{}, std: map[string]*module{}, manifests: map[*source.File]*manifest{},
	}
}

// A budget is the steps that one pass over one file may take.
type budget struct {
	limit, fuel int
	exhausted   bool
}

// Limits on what can grow far faster than the text.
const (
	maxTypeSize  = 100_000
	maxTypeDepth = 2 * source.MaxNesting
	maxInstances = 10_000
)

func (c *compilation) refuel(textLength int) {
	limit := 2_000_000 + 20*textLength
	c.budget = budget{limit: limit, fuel: limit}
}

// spend takes one step of the budget, for the code at the given span.
func (c *compilation) spend(at source.Span) {
	if c.fuel--; c.fuel >= 0 {
		return
	}
	message := fmt.Sprintf("working out the file's types takes more than the limit of %d steps", c.limit)
	if !c.exhausted {
		c.exhausted = true
		c.diags.Errorf(source.CodeLimit, at, "%s", message)
	}
	panic(abandon(c.reason(at, message)))
}

// An abandon unwinds the work on one declaration. It says why that is broken.
type abandon string

// attempt runs work, and returns the reason if it was abandoned.
func (c *compilation) attempt(work func()) (reason string) {
	guard := c.guard
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case abandon:
			reason, c.guard = string(problem), guard
		default:
			panic(problem)
		}
	}()
	work()
	return ""
}

// stop abandons the present declaration because of d.
func (c *compilation) stop(d *source.Diagnostic) { panic(abandon(c.reasonOf(d))) }

func (c *compilation) stopAtLargeType(at source.Span) {
	c.stop(c.diags.Errorf(source.CodeLimit, at, "a type here is past the limit of %d parts or %d levels", maxTypeSize, maxTypeDepth))
}

func (c *compilation) reason(at source.Span, message string) string {
	return fmt.Sprintf("%s (line %d)", message, c.line(at))
}

func (c *compilation) line(at source.Span) int { return c.project.Files.Line(at.Start) }

func (c *compilation) reasonOf(d *source.Diagnostic) string { return c.reason(d.Span, d.Message) }

// didYouMean is source.DidYouMean for the first errors only, since each takes
// time in proportion to the file.
func (c *compilation) didYouMean(name string, candidates func() []string) string {
	const mostHints = 100
	if c.diags.Len() > mostHints {
		return ""
	}
	return source.DidYouMean(name, candidates())
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
