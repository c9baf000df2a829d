package verify

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// To follow or to run a function costs as much as all the calls beneath it, so doing much of either for each
// function of a long chain would be quadratic. Where only a warning is at stake, a tall function gets little.

// nesting is how many calls deep a function is followed at first, and the height above which it is tall.
const nesting = 12

// heights gives, by index, the longest chain of the reader's own functions beneath each.
func heights(program *core.Program, graph *flow.Graph) []int {
	heights := make([]int, len(program.Funcs))
	for i, group := range graph.Groups {
		height := 0
		for _, f := range group {
			for _, callee := range graph.References(f) {
				if graph.GroupOf(callee) != i {
					height = max(height, heights[callee.Index]+btoi(vcgen.Reported(callee)))
				}
			}
		}
		for _, f := range group {
			heights[f.Index] = height
		}
	}
	return heights
}

func (a *analysis) isTall() bool { return a.heights[a.f.Index] > nesting }

// tryExtremes looks for an overflow with all the numbers of the input at their greatest, and then at their least.
func (a *analysis) tryExtremes() {
	c := a.first
	if c == nil || c.Valid == nil {
		return
	}
	var greatest, least []*logic.Term
	for _, n := range infer.Quantities(c.VC) {
		if known := c.Bounds.Of(n); n.IsUnknown() && known.Finite() {
			greatest, least = append(greatest, a.b.Eq(n, a.b.Const(known.Hi))), append(least, a.b.Eq(n, a.b.Const(known.Lo)))
		}
	}
	a.allow(glanceBudget)
	for _, extreme := range [][]*logic.Term{greatest, least} {
		if !a.overflow.open() {
			return
		}
		if m := c.At(*c.Valid).Ask(extreme...).Model; m != nil {
			a.try(c.VC, m)
		}
	}
}
