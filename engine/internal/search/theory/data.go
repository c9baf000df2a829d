package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/axiom"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// readsPart reports whether t takes its first argument apart.
func readsPart(t term) bool {
	switch t.Op {
	case logic.OpLen, logic.OpAt, logic.OpCount, logic.OpTail, logic.OpTag, logic.OpSelect, logic.OpLoad:
		return true
	}
	return false
}

// readParts says what each part of a value is, where the value equals one that shows its parts.
func (r *round) readParts() {
	const mostShapes = 3
	for _, class := range r.classes {
		shapes := slices.DeleteFunc(slices.Clone(class.members), func(t term) bool { return !isShape(t) || isConstructor(t) })
		if made := class.constructor; made != nil && isShape(made) {
			shapes = slices.Insert(shapes, 0, made)
		}
		for _, shape := range shapes[:min(len(shapes), mostShapes)] {
			for _, user := range class.users {
				r.readPart(user, shape)
			}
			if first := shapes[0]; shape != first && shape.Op != logic.OpTail && first.Op != logic.OpTail && first.Sort.Kind == logic.KindSeq {
				r.compare(first, shape)
			}
		}
	}
	for _, t := range r.terms {
		if t.Op != logic.OpSize {
			continue
		}
		switch part := t.Args[0]; part.Op {
		case logic.OpSelect, logic.OpAt, logic.OpTail, logic.OpSlice:
			r.state(axiom.Of(axiom.PartSize, part), r.costs[t], t)
		}
	}
	r.breakCycles()
}

func (r *round) readPart(user, shape term) {
	whole := user.Args[0]
	switch {
	case r.nodes[whole] == nil || !r.equal(whole, shape) || whole == shape || isConstructor(whole):
		return
	case readsPart(user) && expanded(shape) != whole, user.Op == logic.OpSize, user.Op == logic.OpConcat && isConstructor(shape):
		r.replace(user, 0, shape)
	}
	if last := len(user.Args) - 1; user.Op == logic.OpConcat && shape.IsEmpty() && r.equal(user.Args[last], shape) {
		r.replace(user, last, shape)
	}
}

// replace says what t is with an equal argument in place of one of its own, if that is simpler and is news.
func (r *round) replace(t term, i int, arg term) {
	args := slices.Clone(t.Args)
	args[i] = arg
	if simpler := r.b.Rebuild(t, args); (simpler.Op != t.Op || !slices.Equal(simpler.Args, args)) && !r.settled(r.b.Same(t, simpler)) {
		r.congruent(t, args, max(r.costs[t], r.costs[arg]))
	}
}

// compare relates the elements of two sequences that are equal, and are written in different ways.
func (r *round) compare(x, y term) {
	if x.IsEmpty() && r.settled(r.b.Le(r.b.Len(y), r.b.Int(0))) {
		return
	}
	if r.state(axiom.Of(axiom.Extensionality, x, y), max(r.costs[x], r.costs[y]), y, r.b.Same(x, y)) || !r.p.Knows(r.b.Same(x, y)) {
		r.derive(x, y)
	}
}

// breakCycles brings in the sizes of values that the point makes parts of themselves.
func (r *round) breakCycles() {
	const open, done = 1, 2
	state := map[*node]int{}
	var trail []*node
	var visit func(class *node)
	visit = func(class *node) {
		switch {
		case class.constructor == nil || state[class] == done:
		case state[class] == open:
			for _, around := range trail[slices.Index(trail, class):] {
				r.measure(around)
			}
		default:
			state[class], trail = open, append(trail, class)
			for _, arg := range class.constructor.Args {
				if r.nodes[arg] != nil && len(trail) < 200 {
					visit(r.classOf(arg))
				}
			}
			state[class], trail = done, trail[:len(trail)-1]
		}
	}
	for _, class := range r.classes {
		visit(class)
	}
}

func (r *round) measure(class *node) {
	for _, member := range class.members {
		size := r.b.Size(member)
		if size.Op == logic.OpSum && len(size.Args) == 1 {
			size = size.Args[0]
		}
		if len(size.Args) == 1 && size.Args[0] == member {
			r.derive(member, class.constructor)
			r.state(axiom.Of(axiom.Congruence, size, class.constructor), 0, member, r.b.Same(member, class.constructor))
		}
	}
}

// splitCases says which constructor made each value whose tag or length the point has chosen,
// where anything but its parts depends on that.
func (r *round) splitCases() {
	for _, class := range r.classes {
		if class.constructor != nil || !r.equated[class] && !slices.ContainsFunc(class.users, func(t term) bool { return !readsPart(t) }) {
			continue
		}
		switch class.term.Sort.Kind {
		case logic.KindData:
			if i := slices.IndexFunc(class.users, func(t term) bool { return t.Op == logic.OpTag }); i >= 0 {
				tag := class.users[i]
				index := r.b.Const(r.p.Value(tag))
				r.state(axiom.Of(axiom.Constructor, tag.Args[0], index), r.costs[tag], tag, r.b.Eq(tag, index))
			}
		case logic.KindSeq:
			r.splitList(class)
		}
	}
}

func (r *round) splitList(class *node) {
	for _, list := range class.members {
		length, sure := r.m.Sure(r.b.Len(list))
		if !sure || list.Op == logic.OpIte {
			continue
		}
		if length.IsZero() {
			r.state(axiom.Of(axiom.Empty, list), r.costs[list], list, r.b.Le(r.b.Len(list), r.b.Int(0)))
			return
		}
		// A sequence that is read at unknown positions is an array, and taking that apart only leads through small examples.
		_, readsFirst := r.m.Sure(r.b.Element(list, r.b.Int(0)))
		readsFirst = readsFirst && !slices.ContainsFunc(class.users, func(t term) bool {
			return t.Op == logic.OpSlice || t.Op == logic.OpAt && t.Args[1].Op != logic.OpConst
		})
		cost, takenApart := r.costs[list], r.nodes[r.b.Tail(list)] != nil
		if !takenApart && readsFirst && length.BitLen() <= 2 && !list.Sort.Text {
			cost += step / 2
			takenApart = r.affords(cost)
		}
		if takenApart && (!list.IsBuilt() || list.Op == logic.OpTail) {
			r.state(axiom.Of(axiom.NonEmpty, list), cost, list, r.b.Gt(r.b.Len(list), r.b.Int(0)))
			return
		}
	}
}

// compareParts asks in which part two values differ that the point takes to be unequal, and relates what occurs in a sequence to where.
func (r *round) compareParts() {
	for _, equation := range r.unequal {
		x, y := equation.Args[0], equation.Args[1]
		for i, side := range equation.Args {
			if made := r.classOf(side).constructor; made != nil && made.IsEmpty() && r.classOf(equation.Args[1-i]).constructor == nil {
				r.state(axiom.Of(axiom.Empty, equation.Args[1-i]), r.costs[equation], equation, r.b.Not(equation))
			}
		}
		cost := r.costs[equation] + step
		if isResult(x) || isResult(y) {
			cost += step
		}
		switch {
		case x.Sort.Record || x.Sort.Kind == logic.KindSeq && r.mayBeAlike(x, y):
			if r.affords(cost) {
				r.state(axiom.Of(axiom.Extensionality, x, y), cost-step/2, equation, r.b.Not(equation))
			}
		case x.Sort.Kind == logic.KindData && r.affords(cost):
			r.compareTrees(equation, cost)
		}
	}
	for _, t := range r.terms {
		switch t.Op {
		case logic.OpCount:
			r.locate(t)
		case logic.OpApp:
			r.compareArguments(t)
		}
	}
}

// mayBeAlike reports whether anything is known of the elements or the lengths of two sequences.
func (r *round) mayBeAlike(x, y term) bool {
	known := func(class *node) bool {
		return slices.ContainsFunc(class.members, func(t term) bool { return isShape(t) }) || slices.ContainsFunc(class.users, readsPart)
	}
	return known(r.classOf(x)) && known(r.classOf(y)) && !r.settled(r.b.Not(r.b.Eq(r.b.Len(x), r.b.Len(y))))
}

func (r *round) compareTrees(equation term, cost int) {
	x, y := r.classOf(equation.Args[0]).constructor, r.classOf(equation.Args[1]).constructor
	switch {
	case x == nil && y != nil:
		r.state(axiom.Of(axiom.Constructor, equation.Args[0], r.b.Tag(y)), cost, equation, r.b.Not(equation))
	case x != nil && y == nil:
		r.state(axiom.Of(axiom.Constructor, equation.Args[1], r.b.Tag(x)), cost, equation, r.b.Not(equation))
	case x != nil && x.Symbol == y.Symbol:
		// Some field must differ, and which is then for the same laws to say.
		r.state(axiom.Of(axiom.Decomposition, x, y), cost, equation, r.b.Not(equation))
		if r.added {
			r.derive(equation.Args[0], x)
			r.derive(y, equation.Args[1])
			r.state(axiom.Of(axiom.Transitivity, equation.Args[0], x, y, equation.Args[1]), cost, equation, r.b.Not(equation))
		}
	}
}

// compareArguments asks whether two calls are of one sequence or record, written in two ways.
func (r *round) compareArguments(call term) {
	if !slices.ContainsFunc(call.Args, func(arg term) bool { return arg.Sort.Record || arg.Sort.Kind == logic.KindSeq }) {
		return
	}
	for _, other := range r.alike(call) {
		if other.ID >= call.ID || !r.p.Spend(2) {
			return
		}
		differing := -1
		for i, arg := range call.Args {
			if !r.equal(arg, other.Args[i]) {
				differing = i + len(call.Args)*max(0, min(1, differing+1))
			}
		}
		if differing < 0 || differing >= len(call.Args) || r.equal(call, other) {
			continue
		}
		x, y := call.Args[differing], other.Args[differing]
		rewritten := func(t term) bool { return isShape(t) && t.Op != logic.OpTail && t.Op != logic.OpCons && !t.IsEmpty() }
		cost := max(r.costs[call], r.costs[other]) + 2*step
		if !x.IsInt() && (x.Sort.Record || x.Sort.Kind == logic.KindSeq && r.settled(r.b.Eq(r.b.Len(x), r.b.Len(y)))) && (rewritten(x) || rewritten(y)) && r.affords(cost) {
			r.state(axiom.Of(axiom.Extensionality, x, y), cost-step, call)
		}
	}
}

// locate relates a count to the elements that are read, to a position, and to the counts of the slices of its sequence.
func (r *round) locate(count term) {
	list, item := count.Args[0], count.Args[1]
	cost := r.costs[count] + step
	if list.Op == logic.OpSlice && r.affords(cost+step) {
		for _, at := range list.Args[1:] {
			whole := list.Args[0]
			if r.state(axiom.Of(axiom.Split, whole, at), r.costs[count], count); !whole.IsBuilt() {
				halves := r.b.Concat(r.b.Slice(whole, r.b.Int(0), at), r.b.Slice(whole, at, r.b.Len(whole)))
				r.state(axiom.Of(axiom.Congruence, r.b.Count(whole, item), halves, item), r.costs[count], count)
			}
		}
	}
	if r.p.Value(count).Sign() > 0 && r.affords(cost+step) {
		r.state(axiom.Of(axiom.Position, list, item), cost, count, r.b.Gt(count, r.b.Int(0)))
	}
}

// countElements says that the elements read of a sequence occur in it, given a quantifier over what occurs there.
func (r *round) countElements(list term) {
	name, sure := r.m.Sure(list)
	id, _ := name.Int64()
	if !sure || r.byName[id] == nil {
		return
	}
	for _, read := range r.byName[id].users {
		if cost := r.costs[read] + step; read.Op == logic.OpAt && r.affords(cost+step) {
			if instance := axiom.Of(axiom.Occurrence, read.Args...); !r.settled(instance.Claim(r.b)) {
				r.state(instance, cost-step/2, read)
			}
		}
	}
}
