package vm

import (
	"maps"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A History is a traced run.
type History struct {
	Outcome Outcome
	// Steps are the first and the last of the run. Omitted more came before Steps[Gap].
	Steps   []Step
	Omitted int
	Gap     int
	// Last is the call that was under way when the run ended, if any.
	Last *Activation
	// Operands are those of the operation that stopped the run, if one did, without its constants.
	Operands []Datum
	// Returns has the End of the longest calls, by Start: all of LongCall steps or more, unless those are very many.
	Returns map[int]int

	standing []Step // the omitted steps that later ones need for Standing
}

// Trace is Call, or RunMain if f is nil, and keeps at most limit of the steps
// taken: half from the start and half from the end. Watching a step costs some
// of the step budget, so that a traced run takes no longer to stop than another.
func (m *Machine) Trace(f *core.Func, args []value.Value, options Options, limit int) History {
	return m.TraceUntil(f, args, options, limit, math.MaxInt, nil)
}

// TraceUntil is Trace of a run that is cut short after count steps. Since runs
// are repeatable, it reaches the steps that Trace omits. The watcher may be nil.
func (m *Machine) TraceUntil(f *core.Func, args []value.Value, options Options, limit, count int, watcher Watcher) History {
	t := &tracer{first: limit / 2, last: max(limit-limit/2, 1), until: count, returns: map[int]int{}, longCall: LongCall, watcher: watcher}
	outcome := m.start(f, args, options, t)
	t.trim()
	history := History{Outcome: outcome, Steps: t.steps, Omitted: t.count - len(t.steps), Last: t.call, Operands: t.operands, Returns: t.returns, standing: t.standing}
	if history.Omitted > 0 {
		history.Gap = t.first
	}
	return history
}

// Count is the number of steps taken.
func (h *History) Count() int { return len(h.Steps) + h.Omitted }

// Step finds a step by its number. It is nil if that one wasn't kept.
func (h *History) Step(number int) *Step {
	if number >= h.Gap {
		if number -= h.Omitted; number < h.Gap {
			return nil
		}
	}
	if number < 0 || number >= len(h.Steps) {
		return nil
	}
	return &h.Steps[number]
}

// Standing lists, newest first, the latest thing that had happened at each place
// in a call by a kept step: its own steps, and the returns of the calls it made.
func (h *History) Standing(in *Activation, number int) (steps []*Step) {
	runs := [][]Step{h.Steps[:number+1-min(h.Omitted, max(number+1-h.Gap, 0))]}
	if h.Omitted > 0 && number >= h.Gap {
		runs = [][]Step{runs[0][h.Gap:], h.standing, h.Steps[:h.Gap]}
	}
	seen := map[stepPlace]struct{}{}
	for _, run := range runs {
		for i := len(run) - 1; i >= 0 && run[i].Number >= in.Start; i-- {
			if step := &run[i]; step.shownIn() == in && firstSight(seen, step.place()) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// A stepPlace is shared by the steps that supersede one another.
type stepPlace struct {
	in   *Activation
	span source.Span
	kind StepKind
	v    *core.Var
}

// shownIn is the call in which a step goes on mattering.
func (s *Step) shownIn() *Activation {
	if s.Kind == StepReturn {
		return s.In.Caller
	}
	return s.In
}

func (s *Step) place() stepPlace {
	place := stepPlace{in: s.shownIn(), span: s.Span, kind: s.Kind}
	switch s.Kind {
	case StepReturn:
		place.span = s.In.From
	case StepAssign:
		place.v = s.Values[0].Var
	}
	return place
}

// A tracer keeps the first steps and the last, and of those between, the ones still standing.
type tracer struct {
	first, last int
	until       int
	watcher     Watcher
	steps       []Step
	standing    []Step
	count       int
	call        *Activation // under way
	operands    []Datum
	returns     map[int]int
	longCall    int // the shortest in returns
}

// LongCall is the number of steps from which a History remembers where a call returned.
const LongCall = 512

func (t *tracer) noteReturn(call *Activation) {
	const most = 1 << 15
	if call.End = t.count; call.End-call.Start < t.longCall {
		return
	}
	t.returns[call.Start] = call.End
	for len(t.returns) > most {
		t.longCall *= 2
		maps.DeleteFunc(t.returns, func(start, end int) bool { return end-start < t.longCall })
	}
}

func (t *tracer) add(step Step) {
	// Waiting for as many steps as a trim must look at again keeps its cost constant for each.
	if len(t.steps) >= t.first+2*t.last+len(t.standing) {
		t.trim()
	}
	step.Number = t.count
	t.steps = append(t.steps, step)
	t.count++
}

// trim drops the steps between the first and the last.
func (t *tracer) trim() {
	end := len(t.steps) - t.last
	if end <= t.first {
		return
	}
	var standing []Step
	seen := map[stepPlace]struct{}{}
	for _, run := range [][]Step{t.steps[t.first:end], t.standing} {
		for i := len(run) - 1; i >= 0; i-- {
			in := run[i].shownIn()
			if in != nil && (in.End == 0 || in.End >= t.count-t.last) && firstSight(seen, run[i].place()) {
				standing = append(standing, run[i])
			}
		}
	}
	slices.Reverse(standing)
	t.standing, t.steps = standing, slices.Delete(t.steps, t.first, end)
}
