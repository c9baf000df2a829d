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
