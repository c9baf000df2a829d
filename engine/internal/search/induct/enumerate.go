package induct

import (
	"fmt"
	"iter"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Bounds on enumeration.
const (
	maxFunctions = 12
	probes       = 12   // the tests that tell terms apart
	maxEntries   = 400  // terms of one cost in a bank
	maxCompared  = 8000 // terms of one cost that a left side is compared with
)

// An operator is a term whose variables are to be filled in.
type operator struct {
	template term
	holes    []term
}

// survey collects the operators of the theory that s is about.
func (w *waterfall) survey(s statement) {
	b := w.b
	w.explorer = explorer{banks: map[string]*bank{}, equations: map[term][]term{}, constants: []term{b.Int(0), b.Int(1)}}
	var sorts []*logic.Sort
	uses := map[logic.Op]bool{}
	for bodies := []term{s.claim(b)}; len(bodies) > 0; bodies = bodies[1:] {
		for _, t := range w.parts(bodies[0]) {
			if uses[t.Op] = true; !slices.Contains(sorts, t.Sort) {
				sorts = append(sorts, t.Sort)
			}
			if w.isCall(t) && len(w.functions) < maxFunctions && !slices.ContainsFunc(w.functions, func(f term) bool { return f.Symbol == t.Symbol }) {
				d := w.definitions[t.Symbol]
				w.functions, bodies = append(w.functions, b.App(t.Symbol, w.renamed(d.keys)...)), append(bodies, d.Body)
			}
		}
	}
	slices.SortStableFunc(w.functions, func(f, g term) int { return w.rank(f.Symbol) - w.rank(g.Symbol) })
	add := func(template term) {
		if holes := w.variablesOf(template); len(holes) == 0 {
			w.constants = append(w.constants, template)
		} else if len(holes) <= 4 {
			w.operators = append(w.operators, operator{template, holes})
		}
	}
	for _, sort := range sorts {
		x, y := w.variable(sort, 0), w.variable(sort, 1)
		for _, shape := range w.shapes(x, nil) {
			add(shape.made)
		}
		switch {
		case sort.Kind == logic.KindSeq:
			add(b.Concat(x, y))
			if add(b.Len(x)); uses[logic.OpCount] {
				add(b.Count(x, w.fresh(sort.Elem, []term{x})))
			}
		case sort == logic.Flag:
			add(b.Box(b.Or(b.Unbox(sort, x), b.Unbox(sort, y))))
			add(b.Box(b.And(b.Unbox(sort, x), b.Unbox(sort, y))))
			add(b.Box(b.Not(b.Unbox(sort, x))))
		}
	}
	x, y := w.variable(logic.Int, 0), w.variable(logic.Int, 1)
	if add(b.Add(x, y)); uses[logic.OpMul] {
		add(b.Mul(x, y))
	}
	for _, f := range w.functions {
		add(f)
	}
}

// A bank holds terms over some variables, no two of which the probes find equal. A term's cost is the number of its operators.
type bank struct {
	*waterfall
	entries [3]map[*logic.Sort][]*entry // by cost
	met     map[fingerprint]bool
}

type fingerprint struct {
	sort   *logic.Sort
	values [probes]int32
}

type entry struct {
	fingerprint
	term term
}

// classOf is the sort under which a bank files a term.
func classOf(t term) *logic.Sort {
	if t.IsInt() && t.Sort != logic.Flag && t.Sort.Values == nil && (t.Op != logic.OpIte || !logic.Flag.Has(t)) {
		return logic.Int
	} else if t.Op == logic.OpIte && t.IsInt() {
		return logic.Flag
	}
	return t.Sort
}

func (w *waterfall) bankOf(variables []term) *bank {
	slices.SortFunc(variables, func(x, y term) int { return x.ID - y.ID })
	key := ""
	for _, v := range variables {
		key += fmt.Sprint(v.ID, ",")
	}
	if w.banks[key] != nil {
		return w.banks[key]
	}
	k := &bank{waterfall: w, met: map[fingerprint]bool{}, entries: [3]map[*logic.Sort][]*entry{{}, {}, {}}}
	for _, t := range slices.Concat(variables, w.constants) {
		k.add(0, fingerprint{classOf(t), [probes]int32(w.valuesOf(t, 0)[:])}, func() term { return t })
	}
	for cost := 1; cost < len(k.entries); cost++ {
		for _, op := range w.operators {
			room := maxEntries / 2
			k.fill(op, cost-1, nil, func(args []*entry) bool {
				values := fingerprint{sort: classOf(op.template)}
				for i := range probes {
					values.values[i] = k.apply(op, args, i)
				}
				k.add(cost, values, func() term { return k.build(op, args) })
				room--
				return room > 0
			})
		}
	}
	w.banks[key] = k
	return k
}

func (k *bank) add(cost int, values fingerprint, build func() term) {
	if k.met[values] || len(k.entries[cost][values.sort]) >= maxEntries {
		return
	}
	t := build()
	k.met[values], k.entries[cost][values.sort] = true, append(k.entries[cost][values.sort], &entry{values, t})
	if k.numbers[values.sort] != nil {
		number := k.numberOf(t)
		k.add(cost, fingerprint{logic.Int, [probes]int32(k.valuesOf(number, 0)[:])}, func() term { return number })
	}
}

// fill offers each way to fill the holes of op at the given cost in all, the most even first, until offer says to stop.
func (k *bank) fill(op operator, cost int, args []*entry, offer func([]*entry) bool) bool {
	if len(args) == len(op.holes) {
		return offer(args)
	}
	hole := op.holes[len(args)]
	for _, share := range []int{1, 0, 2} {
		if share > cost || len(args) == len(op.holes)-1 && share != cost {
			continue
		}
		for _, e := range k.entries[share][classOf(hole)] {
			if hole.Sort.Has(e.term) && !k.fill(op, cost-share, append(args, e), offer) {
				return false
			}
		}
	}
	return true
}

// apply is the value of op in one test.
func (k *bank) apply(op operator, args []*entry, test int) int32 {
	var visit func(t term) int32
	visit = func(t term) int32 {
		if i := slices.Index(op.holes, t); i >= 0 {
			return args[i].values[test]
		}
		values := make([]int32, 0, 4)
		for _, arg := range t.Args {
			values = append(values, visit(arg))
		}
		return k.compute(t, values)
	}
	return visit(op.template)
}

func (k *bank) build(op operator, args []*entry) term {
	terms := make([]term, len(args))
	for i, arg := range args {
		terms[i] = arg.term
	}
	return k.replace(op.template, op.holes, terms)
}

// equals lists the terms that agree with t in the probes, the cheapest first.
func (k *bank) equals(t term) iter.Seq[term] {
	const mostFound = 40
	want, sort := k.valuesOf(t, 0), classOf(t)
	// A large value is the likeliest to tell a wrong term at once.
	var order []int
	for i := range probes {
		if want[i] != undefined {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return int(want[j] - want[i]) })
	return func(yield func(term) bool) {
		found := 0
		leaves := k.entries[0][sort]
		if sort == logic.Flag {
			leaves = slices.Clone(leaves)
			for _, constant := range k.constants[:2] {
				leaves = append(leaves, &entry{fingerprint{sort, [probes]int32(k.valuesOf(constant, 0)[:])}, constant})
			}
		}
		for _, e := range slices.Concat(leaves, k.entries[1][sort]) {
			if !slices.ContainsFunc(order, func(i int) bool { return e.values[i] != want[i] }) && !yield(e.term) {
				return
			}
		}
		for cost := 0; cost < len(k.entries) && len(order) > probes/2; cost++ {
			for _, op := range k.operators {
				room, stopped := maxCompared/len(k.operators), false
				if classOf(op.template) != sort {
					continue
				}
				k.fill(op, cost, nil, func(args []*entry) bool {
					if room--; !slices.ContainsFunc(order, func(i int) bool { return k.apply(op, args, i) != want[i] }) {
						found++
						stopped = !yield(k.build(op, args)) || found > mostFound
					}
					return room > 0 && !stopped
				})
				if stopped {
					return
				}
			}
		}
	}
}
