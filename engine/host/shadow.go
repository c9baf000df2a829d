package host

import "github.com/proviso-verify/proviso/engine/internal/tools/elimination"

// The picture of an elimination in two variables, and its parts.
type (
	Shadow       = elimination.Picture
	ShadowShape  = elimination.Shape
	ShadowWindow = elimination.Window
)

// MaxShadowLines is the most inequalities that DrawShadow takes.
const MaxShadowLines = elimination.MaxLines

// DrawShadow eliminates the variable "x" or "y" from some inequalities, leaving out the blank ones.
func DrawShadow(lines []string, eliminate string, window ShadowWindow) Shadow {
	return elimination.Draw(lines, eliminate, window)
}

// ShadowJSON is a picture as the page reads it.
func ShadowJSON(p Shadow) []byte {
	var e encoder
	e.object(func() {
		list(&e, "problems", p.Problems, func(problem elimination.Problem) {
			e.object(func() {
				e.number("line", problem.Line)
				e.text("message", problem.Message)
			})
		})
		list(&e, "steps", p.Steps, e.quote)
		list(&e, "shapes", p.Shapes, func(s elimination.Shape) {
			e.object(func() {
				e.text("kind", s.Kind)
				e.textIfAny("path", s.Path)
				e.textIfAny("text", s.Text)
				e.numberIfAny("x", s.X)
				e.numberIfAny("y", s.Y)
				e.number("first", s.First)
				e.number("last", s.Last)
			})
		})
	})
	return e.bytes
}
