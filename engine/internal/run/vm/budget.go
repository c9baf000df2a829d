package vm

import (
	"math"
	"runtime/debug"
	"sync/atomic"

	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// What things cost in steps. A step is one instruction in dispatch, and the rest are
// priced by the time they take beside that, so that no endless loop is much
// slower to stop than another.
const (
	generalSteps     = 6
	allocationSteps  = 20
	comparisonSteps  = 4
	primitiveSteps   = 20
	hostSteps        = 30
	measuringSteps   = 30 // for each object
	bytesPerStep     = 8  // copied or compared
	bytesPerScanStep = 4  // looked at one by one
)

// What things cost in bytes. They are fixed, to be the same on every platform.
const (
	valueBytes  = 16
	objectBytes = 64
	windowBytes = 80
	entryBytes  = 32 // of the census itself, for an object that it can't mark
)

// spend takes steps from the budget, and stops the run if that is used up.
func (m *Machine) spend(steps int64) bool {
	if m.fuel -= steps; m.fuel >= 0 {
		return true
	}
	m.exceed(LimitSteps, m.limits.Steps, "steps")
	return false
}

// bytesFor is count times size, or more than any budget if that is huge.
func bytesFor(count, size int64) int64 {
	const huge = math.MaxInt64 / 4 / valueBytes
	return int64(min(uint64(count), huge)) * size
}

// allocate accounts for an allocation no larger than what the run already holds.
// The budgets are checked once the instruction is done.
func (m *Machine) allocate(bytes int64) {
	m.headroom -= bytes
	m.fuel -= allocationSteps + bytes/valueBytes
}

// adopt accounts for a value that a primitive or the host made.
func (m *Machine) adopt(v value.Value) value.Value {
	if v.Ref != nil {
		m.allocate(objectBytes + int64(len(v.Text())+len(v.Items())*valueBytes))
		for _, item := range v.Items() {
			if item.Ref != nil {
				m.allocate(objectBytes + int64(len(item.Text())))
			}
		}
	}
	return v
}

// reserve accounts for bytes about to be allocated, and stops the run if they
// don't fit. Once allocations could have filled the budget, it measures what
// the run can still reach. To keep that rare, it lets a nearly full run go a
// sixteenth over before it looks again.
func (m *Machine) reserve(bytes int64) bool {
	if m.headroom -= bytes; m.headroom >= 0 {
		return true
	}
	free := m.limits.Memory - m.reachable() - bytes
	if free < 0 {
		m.exceed(LimitMemory, m.limits.Memory, "bytes")
		return false
	}
	// Go would let garbage grow as large as what is in use, and the process to twice the limit.
	if m.limits.Memory-free > collectFrom {
		debug.FreeOSMemory()
	}
	m.headroom = max(free, m.limits.Memory/16)
	return true
}

// collectFrom is the memory in use from which the machine collects garbage itself.
const collectFrom = 32 << 20

// censuses numbers every census, so that an object's Mark tells whether the present one has counted it.
var censuses atomic.Uint32

// markable is the Mark of an object that the machine has made. Any other may be
// shared with another goroutine, and is never written to.
const markable = 1

// A census adds up the memory that can be reached from some values.
type census struct {
	bytes   int64
	mark    uint32
	counted int64
	objects map[*value.Object]struct{} // those that can't be marked
	storage map[any]struct{}           // what several objects may share
	pending [][]value.Value
}

func (m *Machine) reachable() int64 {
	c := census{mark: censuses.Add(2) + 1, objects: map[*value.Object]struct{}{}, storage: map[any]struct{}{}}
	for tasks := []*task{&m.main}; len(tasks) > 0; tasks = tasks[1:] {
		t := tasks[0]
		if t.done {
			continue
		}
		top := t.frames[t.top]
		inUse := int(top.base) + top.fn.size
		clear(t.stack[inUse:])
		c.bytes += int64(len(t.stack)) * valueBytes
		c.pending = append(c.pending, t.stack[:inUse])
		for _, n := range t.nurseries {
			tasks = append(tasks, n.tasks...)
		}
	}
	for len(c.pending) > 0 && c.bytes <= m.limits.Memory {
		// Taking one item at a time keeps the list as short as the data is deep.
		rest := &c.pending[len(c.pending)-1]
		item := (*rest)[0]
		if *rest = (*rest)[1:]; len(*rest) == 0 {
			c.pending = c.pending[:len(c.pending)-1]
		}
		m.fuel--
		c.count(item.Ref)
	}
	m.fuel -= c.counted * measuringSteps
	return c.bytes
}

func (c *census) count(o *value.Object) {
	switch {
	case o == nil || o.Mark == c.mark:
		return
	case o.Mark != 0:
		o.Mark = c.mark
	case firstSight(c.objects, o):
		c.bytes += entryBytes
	default:
		return
	}
	c.counted++
	c.bytes += objectBytes
	switch state := o.State.(type) {
	case *window:
		c.bytes += windowBytes - objectBytes
		c.countItems(state.buffer.items, state.buffer.items[state.buffer.lo:state.buffer.hi])
	case *textBuffer:
		if firstSight(c.storage, any(state)) {
			c.bytes += int64(state.room)
		}
	case *channel:
		c.countItems(state.queue, state.queue)
	default:
		c.bytes += int64(len(o.Text)+valueBytes-1) &^ (valueBytes - 1) // as Go rounds it
		c.countItems(o.Items, o.Items)
	}
}

func (c *census) countItems(storage, inUse []value.Value) {
	const few = 8 // counting so few twice costs less than remembering them
	if len(storage) <= few || firstSight(c.storage, any(&storage[0])) {
		c.bytes += int64(len(storage)+len(storage)%2) * valueBytes
		if len(inUse) > 0 {
			c.pending = append(c.pending, inUse)
		}
	}
}

func firstSight[K comparable](seen map[K]struct{}, key K) bool {
	before := len(seen)
	seen[key] = struct{}{}
	return len(seen) > before
}
