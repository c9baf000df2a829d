package prove

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A route indexes the path of the latest question. The next is usually close by, so moving to it takes few steps.
type route struct {
	steps           []*vcgen.Path // outermost first
	summaries       []term        // of each step, as it was when the step was taken
	asCond, asWhole map[term]int  // how many steps have a term as their condition, and as their summary
}

// moveTo makes this the route of a path, and gives its steps.
func (r *route) moveTo(path *vcgen.Path) []*vcgen.Path {
	if r.asCond == nil {
		r.asCond, r.asWhole = map[term]int{}, map[term]int{}
	}
	var ahead []*vcgen.Path
	for ; path != nil && (path.Len() > len(r.steps) || r.steps[path.Len()-1] != path); path = path.Parent {
		ahead = append(ahead, path)
	}
	for last := len(r.steps) - 1; last >= path.Len(); last-- {
		r.asCond[r.steps[last].Cond]--
		r.asWhole[r.summaries[last]]--
		r.steps, r.summaries = r.steps[:last], r.summaries[:last]
	}
	for _, step := range slices.Backward(ahead) {
		r.asCond[step.Cond]++
		r.asWhole[step.Summary()]++
		r.steps, r.summaries = append(r.steps, step), append(r.summaries, step.Summary())
	}
	return r.steps
}

// implies reports whether t is a condition of the route, and whether it is the conjunction of its first few.
func (r *route) implies(t term) (isCond, isSummary bool) { return r.asCond[t] > 0, r.asWhole[t] > 0 }
