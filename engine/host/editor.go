package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/tools/navigation"
	"github.com/proviso-verify/proviso/engine/internal/tools/tests"
)

type (
	// Names answers an editor's questions about a program, as the language server does.
	Names = navigation.Index
	// A Position is a line and a column, counted as in a Range.
	Position = source.Position
	// Verdicts gives a hover the verdict on a function.
	Verdicts = navigation.Verdicts
)

// NewNames compiles a program and its imports, noting what each name means.
func NewNames(src engine.Source) *Names {
	return navigation.New(load.NewReader(load.TreeOf(src.FS)), compile.Read(src.Path, src.Text, dialect.Name(src.Dialect)))
}

// VerdictsIn gives the verdicts of a program's own report, and none on what it imports.
func VerdictsIn(file engine.File) Verdicts {
	return func(path string, heading engine.Heading) *engine.Function {
		if path != "" {
			return nil
		}
		return navigation.Find(file, heading)
	}
}

// A Kept is the edit that keeps a counterexample as a test, or else why there is none.
type Kept struct {
	Edit  *engine.Edit `json:"edit,omitempty"`
	Error string       `json:"error,omitempty"`
}

// Keep writes a counterexample, given by its call and its tape, as a test in its program.
func Keep(src engine.Source, call, tape string) Kept {
	edit, err := tests.Keep(unitOf(src), call, tape)
	if err != nil {
		return Kept{Error: err.Error()}
	}
	return Kept{Edit: &edit}
}
