package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Binding is a variable and what it held.
type Binding struct {
	Func  *core.Func // that the variable belongs to
	Var   *core.Var
	Value value.Value
}

// Details are what a reader needs, beyond the arguments, to see why a run failed.
type Details struct {
	// Changed holds the final values of the parameters that the call changed for its caller.
	Changed []Binding
	// Witnesses are the values that decided the false condition's quantifiers, outermost first.
	Witnesses []Binding
	// Locals are the variables in scope, for a failure inside a body: those that the function assigns.
	Locals []Binding
	// InLoop is whether that failure is in a loop, and Passes how many passes the innermost had finished.
	InLoop bool
	Passes int64
}

// A scope lists the variables that have a value at some instruction, newest first.
type scope struct {
	variable *core.Var
	outer    *scope
}

// A witness is the value that decided a quantifier, and how far each call had got.
type witness struct {
	Binding
	spans []source.Span // by frame
}

func (c *compiler) inspecting() bool { return c.mode&inspecting != 0 }

// inspect emits an instruction that only inspecting needs.
func (c *compiler) inspect(op opcode, a int32) {
	if c.inspecting() {
		c.emit(op, a, 0, 0)
	}
}

// declare brings into scope the named variables that s assigns.
func (c *compiler) declare(s core.Stmt) {
	if _, binds := s.(*core.Quantify); binds {
		return
	}
	for _, v := range core.Writes(s) {
		if v.Name != "" && v != c.source.Result && !c.given[v.Index] {
			c.at.scope = &scope{v, c.at.scope}
		}
	}
}

// WitnessOf is the variable that stands for the turn of a quantifier, or nil.
func WitnessOf(s *core.Quantify) *core.Var {
	if s.Var.Name != "" {
		return s.Var
	}
	for _, inner := range s.Body.Code {
		for _, v := range core.Writes(inner) {
			if v.Name != "" {
				return v
			}
		}
	}
	return nil
}

// noteWitness puts the deciding value of s before those of the quantifiers inside it, which start at mark.
func (m *Machine) noteWitness(fn *function, regs []value.Value, s *core.Quantify, mark int64) {
	v := WitnessOf(s)
	if v == nil {
		return
	}
	w := witness{Binding: Binding{fn.source, v, shared(fn.read(regs, v))}}
	for i := range m.task.top + 1 {
		w.spans = append(w.spans, m.task.frames[i].origin().span)
	}
	m.fuel -= int64(len(w.spans))
	m.witnesses = slices.Insert(m.witnesses, min(int(mark), len(m.witnesses)), w)
}

// of reports whether w was found while the given frame evaluated the condition at site.
func (w witness) of(top int, site *core.Site) bool {
	return top < len(w.spans) && within(w.spans[top], site.Span)
}

// dropWitnesses forgets those of a condition that held.
func (m *Machine) dropWitnesses(site *core.Site) {
	m.fuel -= int64(len(m.witnesses))
	m.witnesses = slices.DeleteFunc(m.witnesses, func(w witness) bool { return w.of(m.task.top, site) })
}

// witnessesOf lists those of a condition that has just been found false.
func (m *Machine) witnessesOf(site *core.Site) (found []Binding) {
	const most = 8
	for _, w := range m.witnesses {
		if w.of(m.task.top, site) && len(found) < most {
			found = append(found, w.Binding)
		}
	}
	return found
}

func (m *Machine) details(site *core.Site) *Details {
	d := &Details{Changed: m.changed(), Witnesses: m.witnessesOf(site)}
	f := &m.task.frames[m.task.top]
	at, regs := f.origin(), m.task.stack[f.base:]
	if at.old {
		return d
	}
	seen := map[string]bool{}
	for s := at.scope; s != nil; s = s.outer {
		v := s.variable
		flag, isGhost := f.fn.ghosts[v]
		if unset := isGhost && regs[flag].N != 0; !seen[v.Name] && !unset && v.Type.Kind != core.KindUnit {
			d.Locals = append(d.Locals, Binding{f.fn.source, v, shared(f.fn.read(regs, v))})
		}
		seen[v.Name] = true
	}
	slices.SortFunc(d.Locals, func(a, b Binding) int { return a.Var.Index - b.Var.Index })
	if d.InLoop = at.passes > 0; d.InLoop {
		d.Passes = regs[at.passes].N
	}
	return d
}

// changed compares the parameters of the function called first with its arguments.
func (m *Machine) changed() []Binding {
	var changed []Binding
	entry := &m.main.frames[0]
	lent := m.depth() > 1 && entry.pc < entry.fn.returnAt // an InOut parameter may then be in a callee's hands
	for i, param := range entry.fn.source.Params {
		now := entry.fn.argument(m.main.stack, i)
		switch {
		case param.InOut && !lent:
			now = entry.fn.read(m.main.stack, param)
		case param.InOut, !param.Type.Contains(isArray):
			continue
		}
		if !sameContents(param.Type, now, m.args[i]) {
			changed = append(changed, Binding{entry.fn.source, param, shared(now)})
		}
	}
	return changed
}

func isArray(t *core.Type) bool { return t.Kind == core.KindArray }

// sameContents compares two values of t as their literals would, looking into arrays.
func sameContents(t *core.Type, a, b value.Value) bool {
	type pair struct {
		t    *core.Type
		a, b value.Value
	}
	seen := map[[2]*value.Object]bool{}
	for pending := []pair{{t, a, b}}; len(pending) > 0; pending = pending[1:] {
		p := pending[0]
		objects := [2]*value.Object{p.a.Ref, p.b.Ref}
		if p.a.N != p.b.N || p.a.Text() != p.b.Text() || len(p.a.Items()) != len(p.b.Items()) {
			return false
		}
		if p.a.Ref != p.b.Ref && !seen[objects] && p.t.Kind != core.KindFunc {
			seen[objects] = true
			for i, item := range p.a.Items() {
				pending = append(pending, pair{p.t.Item(p.a, i), item, p.b.Items()[i]})
			}
		}
	}
	return true
}
