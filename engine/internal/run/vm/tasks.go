package vm

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A task is one thread of a program. Only one runs at a time, until it ends or blocks.
type task struct {
	stack  []value.Value
	frames []frame
	top    int // the innermost frame

	parent    *task      // nil for the main task
	spawnedBy *core.Call // in the parent's innermost frame
	depth     int        // calls under way in its ancestors
	nesting   int        // nurseries open in its ancestors
	nurseries []nursery

	blocked *channel
	sending bool // whether it is blocked on a send, and not a receive
	done    bool
	result  value.Value

	trace taskTrace
}

type nursery struct {
	site  *core.Site
	tasks []*task
}

type channel struct {
	queue    []value.Value
	capacity int64
	closed   bool
}

func newChannel(capacity int64) value.Value {
	return value.Value{Ref: &value.Object{State: &channel{capacity: max(capacity, 1)}}}
}

func (c *channel) full() bool { return int64(len(c.queue)) >= c.capacity }

func (c *channel) awaited() bool { return len(c.queue) == 0 && !c.closed }

func (t *task) runnable() bool {
	switch {
	case t.blocked == nil:
		return true
	case t.sending:
		return !t.blocked.full()
	}
	return !t.blocked.awaited()
}

func (t *task) innermostNursery() *nursery { return &t.nurseries[len(t.nurseries)-1] }

func (t *task) closeNurseries(count int) {
	t.nurseries = slices.Delete(t.nurseries, len(t.nurseries)-count, len(t.nurseries))
}

func (m *Machine) openNursery(site *core.Site) {
	t := m.task
	if t.nesting+len(t.nurseries) == MaxNurseries {
		m.fail(site, fmt.Sprintf("more than %d nested nurseries", MaxNurseries))
		return
	}
	t.nurseries = append(t.nurseries, nursery{site: site})
}

func (m *Machine) spawn(fn *function, regs []value.Value, call *core.Call) {
	parent := m.task
	n := parent.innermostNursery()
	t := &task{parent: parent, spawnedBy: call, depth: parent.depth + parent.top + 1, nesting: parent.nesting + len(parent.nurseries)}
	t.trace.depth = parent.trace.depth
	switch {
	case len(n.tasks) == MaxTasks:
		m.fail(n.site, fmt.Sprintf("more than %d tasks in a nursery", MaxTasks))
		return
	case t.depth == MaxCallDepth:
		m.exceed(LimitDepth, MaxCallDepth, "calls")
		return
	}
	n.tasks = append(n.tasks, t)
	args := fn.collect(regs, call.Args)
	if call.Func != nil {
		m.begin(t, m.function(call.Func.Index), args)
	} else if closure := fn.read(regs, call.Closure); closure.N >= 0 {
		m.begin(t, m.function(int(closure.N)), append(args, closure.Items()...))
	} else {
		t.done = true // a stand-in does nothing but give a result
	}
	m.fuel -= 8*allocationSteps + int64(len(t.stack))
}

// joinNursery sweeps the nursery's tasks, in the order they were spawned, until all are done.
func (m *Machine) joinNursery() {
	parent := m.task
	n := parent.innermostNursery()
	for len(n.tasks) > 0 {
		progress := false
		for _, t := range n.tasks {
			if t.runnable() {
				progress, t.blocked, m.task = true, nil, t
				m.execute(t)
				if m.task = parent; m.stopped() {
					return
				}
			}
		}
		if !progress {
			m.fail(n.site, "deadlock: every task in the nursery is blocked")
			return
		}
		m.fuel -= int64(len(n.tasks))
		n.tasks = slices.DeleteFunc(n.tasks, func(t *task) bool { return t.done })
	}
	parent.closeNurseries(1)
}

// useChannel performs an effect on the channel args[0].
func (m *Machine) useChannel(s *core.Effect, args []value.Value) value.Value {
	switch c := args[0].Ref.State.(*channel); {
	case s.Kind == core.EffectClose:
		c.closed = true
	case s.Kind == core.EffectSend && c.closed:
		m.fail(s.Site, "send on a closed channel")
	case s.Kind == core.EffectSend && c.full(), s.Kind == core.EffectReceive && c.awaited():
		m.block(s, c)
	case s.Kind == core.EffectSend:
		m.allocate(valueBytes)
		c.queue = append(c.queue, args[1])
	case len(c.queue) > 0:
		received := value.Value{N: core.Some, Ref: m.newObject(1, false)}
		received.Ref.Items[0] = c.queue[0]
		c.queue[0], c.queue = value.Value{}, c.queue[1:]
		return received
	}
	return value.Value{} // unit, or None
}

// block parks the running task at its effect, which it tries again when it is woken.
func (m *Machine) block(s *core.Effect, c *channel) {
	if m.task.parent == nil {
		m.fail(s.Site, "deadlock: the main task blocked on a channel")
		return
	}
	m.task.blocked, m.task.sending = c, s.Kind == core.EffectSend
}
