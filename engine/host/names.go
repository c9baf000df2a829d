package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/tools/navigation"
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
