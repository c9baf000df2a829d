package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// JSON is a result of this package or of package engine as one line, with no newline.
// It leaves "<" as it is: escape that before putting the result in a script element.
func JSON(result any) []byte { return report.JSON(result) }

// ReportJSON is the report on some files as JSON.
func ReportJSON(files ...engine.File) []byte { return JSON(report.Of(files...)) }

func unitOf(src engine.Source) *compile.Unit {
	return compile.LoadIn(load.TreeOf(src.FS), src.Path, src.Text, dialect.Name(src.Dialect))
}
