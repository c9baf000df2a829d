package host

import "github.com/proviso-verify/proviso/engine/internal/tools/elimination"

// The picture of an elimination in two variables, and its parts.
type (
	Elimination       = elimination.Picture
	EliminationShape  = elimination.Shape
	EliminationWindow = elimination.Window
)

// MaxEliminationLines is the most inequalities that DrawElimination takes.
const MaxEliminationLines = elimination.MaxLines

// DrawElimination eliminates the variable "x" or "y" from some inequalities, leaving out the blank ones.
func DrawElimination(lines []string, eliminate string, window EliminationWindow) Elimination {
	return elimination.Draw(lines, eliminate, window)
}

// EliminationJSON is a picture as the page reads it.
func EliminationJSON(p Elimination) []byte {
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
