// Package calor is the front end for Calor (.calr): it reads both of the
// language's block forms, checks types as C# would, and lowers to the typed core.
//
// The lexer keeps a tag's fields as spans, because what they hold depends on the
// tag; the parser scans each again when it knows. Checking and lowering are one
// pass, since a type never depends on later code. An expression with an error has
// the type invalid, about which nothing more is reported, and a function with an
// error is Broken and loses its body.
//
// Objects and collections are cells. A class that others extend, and an interface,
// is the sum of the classes that it can be. A declaration is lowered again for each
// variant that a use needs: at other type arguments, or returning its exceptions.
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

var notation = &core.Notation{
	NamedRecords: true, QualifiedVariants: true, Exponents: true, Quote: quote, Prefix: true, SeqLen: "(len %s)", StringLen: "(len %s)",
	Choice: "(? %s %s %s)",
}

// Compile checks and lowers a project's Calor files, and those of their folders
// that they use. The program is linked, and holds every function that has a name,
// even if diags gets errors.
func Compile(project *load.Project, diags *source.Diagnostics) *core.Program {
	c := &compiler{
		project: project, allDiags: diags, names: project.Names, library: library.New(),
		units: map[*source.File]*unit{}, folders: map[string]*folder{}, routines: map[string]*core.Func{}, typeTable: newTypeTable(),
	}
	for _, root := range project.Roots {
		c.unit(root).include()
	}
	for i := 0; i < len(c.queue); i++ {
		c.queue[i].lower()
	}
	checkEffects(c.queue)
	program := project.Program(notation)
	for _, u := range c.included {
		for _, f := range u.declared {
			program.Funcs = append(program.Funcs, f.Func)
		}
	}
	brokenAsWritten := map[source.Span]bool{}
	for _, f := range c.queue {
		if f.Broken != "" && f.Role != core.RoleInstance {
			brokenAsWritten[f.NameSpan] = true
		}
	}
	for _, f := range c.queue {
		f.finish(brokenAsWritten)
	}
	program.Main = c.unit(project.Roots[0]).main()
	program.Link()
	library.AddFacts(program)
	return program
}

// A compiler holds what the files of one project share.
type compiler struct {
	project  *load.Project
	allDiags *source.Diagnostics
	names    *source.Names
	library  *library.Library
	units    map[*source.File]*unit
	folders  map[string]*folder
	included []*unit               // the roots, and the files that they use
	queue    []*function           // all that are to be lowered
	routines map[string]*core.Func // the library's function values
	typeTable
}

// reason is why a problem breaks a function.
func (u *unit) reason(problem *source.Diagnostic) string {
	return fmt.Sprintf("%s (%s)", problem.Message, u.project.Files.Where(problem.Span, u.file))
}

// suggest offers the key most like name. It stops after many uses, so that a
// file full of errors still takes linear time.
func suggest[T any](u *unit, name string, candidates map[string]T, more ...string) string {
	const most = 100
	if u.suggestions++; u.suggestions > most {
		return ""
	}
	return source.DidYouMean(name, slices.AppendSeq(more, maps.Keys(candidates)))
}
