// Package picture finds what there is to draw at each step of a run: arrays with their index
// variables and the ranges that clauses speak of, lists and trees. It gives data, which the page lays out.
//
// Which variables are indexes is read from the code (indexes.go). All else is seen in the run: a
// clause's range is the cells that checking it read (claims.go). Every figure is of bounded size.
package picture

import (
	"cmp"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// reach is how many steps on each side of a wanted one are drawn with it.
const reach = 256

// An Album holds the figures of some steps of a run. It watches the run once from end to end, and then again for each stretch of steps.
type Album struct {
	unit   *compile.Unit
	plans  map[*core.Func]*plan
	shapes map[*core.Type]*shape
	// subjects has the arrays that each clause was ever seen to range over, so that it is shown with them while its range is empty.
	subjects map[*core.Site][]place
	hasAny   bool // whether any call of the run could have something to draw

	from, until int
	figures     map[int][]report.Figure
	next        int // the number of the step to come
}

// NewAlbum makes an empty album for one run of a unit's program.
func NewAlbum(unit *compile.Unit) *Album {
	return &Album{unit: unit, plans: map[*core.Func]*plan{}, shapes: map[*core.Type]*shape{}, subjects: map[*core.Site][]place{}}
}

// Survey is the watcher for the first run, which draws nothing.
func (a *Album) Survey() vm.Watcher { return watcher{a} }

// Around empties the album, and gives the watcher for a run that fills it with the steps near one.
func (a *Album) Around(number int) vm.Watcher {
	a.from, a.until, a.figures = number-reach, number+reach, map[int][]report.Figure{}
	return watcher{a}
}

// Has reports whether At can answer for a step.
func (a *Album) Has(number int) bool { return !a.hasAny || a.from < number && number < a.until }

// At gives the figures of a step. The one after the last is where the run stopped.
func (a *Album) At(number int) []report.Figure {
	if figures, drawn := a.figures[number]; drawn {
		return figures
	}
	return a.figures[number-1]
}

// A call is what is known of one that is under way.
type call struct {
	*vm.Activation
	*plan
	loop    *core.Loop           // the innermost, at its last step
	wholes  map[*core.Var]*whole // by parameter
	touched []touch              // since its last step
	latest  touch
	drawn   []report.Figure // at its last step
	checks
}

// noStmt stands in for nil, which Go's wasm runtime hashes wrongly as the key of a large map.
var noStmt core.Stmt = &core.Block{}

// Stmt is the statement that the call is at, or noStmt.
func (c *call) Stmt() core.Stmt { return cmp.Or(c.Activation.Stmt(), noStmt) }

func callOf(in *vm.Activation) *call { return in.Watched.(*call) }

// follow notes which loop a step is in. A counter's first value counts as in its loop.
func (c *call) follow(step *vm.Step) {
	switch s := c.Stmt(); step.Kind {
	case vm.StepReturn:
		c.loop = nil
	case vm.StepTurn:
		c.loop, _ = s.(*core.Loop)
	case vm.StepClause:
		c.loop = cmp.Or(c.loops[step.Site], c.loops[s])
	case vm.StepAssign:
		c.loop = cmp.Or(c.counted[step.Values[0].Var], c.loops[s])
	default:
		c.loop = c.loops[s]
	}
}

func (c *call) isIn(loop *core.Loop) bool {
	around := c.loop
	for around != nil && around != loop {
		around = c.loops[around]
	}
	return around != nil
}

type watcher struct{ *Album }

func (w watcher) Stepped(step *vm.Step) {
	if step.Kind == vm.StepCall {
		w.enter(step.In)
	}
	c := callOf(step.In)
	c.follow(step)
	w.judge(c, step)
	w.draw(c, step.Number)
	w.next, c.touched = step.Number+1, c.touched[:0]
}

func (w watcher) enter(in *vm.Activation) {
	c := &call{Activation: in, plan: w.planOf(in.Func)}
	in.Watched = c
	if in.Caller == nil {
		return
	}
	caller := callOf(in.Caller)
	c.asker = caller.checking()
	// A function that the library calls, or a task, was not given the arguments that its caller wrote.
	if s, ok := caller.Stmt().(*core.Call); ok && s.Func == in.Func {
		for i, param := range in.Func.Params {
			w.lend(caller, s.Args[i], c, param)
		}
	}
}

func (w watcher) Faulted(in *vm.Activation) {
	c := callOf(in)
	if c.touched = c.touched[:0]; c.latest.stmt != nil && c.latest.stmt == c.Stmt() {
		c.latest.kind = outside
		c.touched = append(c.touched, c.latest)
	}
	w.draw(c, w.next)
}

// draw shows the innermost call that has anything to show, if it is near.
func (w watcher) draw(c *call, number int) {
	const farthest = 8
	if number < w.from || number >= w.until {
		return
	}
	figures := w.figuresOf(c)
	markChanges(figures, c.drawn)
	c.drawn = figures
	for in := c.Caller; figures == nil && in != nil && c.Depth-in.Depth <= farthest; in = in.Caller {
		figures = w.figuresOf(callOf(in))
		for i := range figures {
			figures[i].Outer = true
		}
	}
	w.figures[number] = figures
}
