package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A Path is the branch conditions that lead to a point, innermost first. The
// nil Path is the one that every run is on.
type Path struct {
	Parent *Path
	Cond   *logic.Term
	depth  int
	all    *logic.Term
}

func (p *Path) and(cond *logic.Term) *Path {
	if cond.IsTrue() {
		return p
	}
	return &Path{Parent: p, Cond: cond, depth: p.Len() + 1}
}

// Len is the number of conditions.
func (p *Path) Len() int {
	if p == nil {
		return 0
	}
	return p.depth
}

// Conds lists the conditions of p that come after ancestor, outermost first.
func (p *Path) Conds(ancestor *Path) []*logic.Term {
	var conds []*logic.Term
	for ; p != ancestor; p = p.Parent {
		conds = append(conds, p.Cond)
	}
	slices.Reverse(conds)
	return conds
}

// Term is the conjunction of the conditions of p.
func (p *Path) Term(b *logic.Builder) *logic.Term {
	known := p
	for known != nil && known.all == nil {
		known = known.Parent
	}
	all := b.Bool(true)
	if known != nil {
		all = known.all
	}
	if p != known {
		p.all = b.And(append([]*logic.Term{all}, p.Conds(known)...)...)
		return p.all
	}
	return all
}

// Summary is what Term has made of p, or nil if it hasn't been asked.
func (p *Path) Summary() *logic.Term { return p.all }

// Implied lists all that Conds and Term have said of p and of the paths that it continues.
func (p *Path) Implied() (conds []*logic.Term) {
	for ; p != nil; p = p.Parent {
		if conds = append(conds, p.Cond); p.all != nil {
			conds = append(conds, p.all)
		}
	}
	return conds
}

func commonAncestor(p, q *Path) *Path {
	for p != q {
		if p.Len() >= q.Len() {
			p = p.Parent
		} else {
			q = q.Parent
		}
	}
	return p
}

// since is whether a run that was on an earlier path has got here.
func (x *executor) since(earlier *Path) *logic.Term {
	return x.b.And(x.path.Conds(commonAncestor(earlier, x.path))...)
}

// An arrival is the state of one way into a point where ways meet.
type arrival struct {
	path    *Path
	heaps   Heaps
	changes []binding // since the ways parted
}

// arrive records the present state, if it is reachable, and ends this way.
func (x *executor) arrive(arrivals []arrival, mark int) []arrival {
	if x.dead {
		return arrivals
	}
	x.dead = true
	return append(arrivals, arrival{x.path, x.heaps, x.frame.changesSince(mark)})
}

// branch runs then where cond holds and otherwise elsewhere. Either may be nil.
func (x *executor) branch(cond *logic.Term, then, otherwise func()) {
	mark, path, heap := len(x.frame.trail), x.path, x.heaps
	var arrivals []arrival
	side := func(cond *logic.Term, run func()) {
		if cond.IsFalse() {
			return
		}
		x.path, x.heaps, x.dead = path.and(cond), heap, false
		if run != nil {
			run()
		}
		arrivals = x.arrive(arrivals, mark)
		x.frame.rewind(mark)
	}
	side(cond, then)
	side(x.b.Not(cond), otherwise)
	x.join(arrivals)
}

func (x *executor) block(block *core.Block) {
	f := x.frame
	target := &exitTarget{block: block, mark: len(f.trail)}
	f.targets = append(f.targets, target)
	x.run(block.Body)
	f.targets = f.targets[:len(f.targets)-1]
	arrivals := x.arrive(target.arrivals, target.mark)
	f.rewind(target.mark)
	x.join(arrivals)
}

func (x *executor) exit(block *core.Block) {
	for _, target := range slices.Backward(x.frame.targets) {
		if target.block == block {
			target.arrivals = x.arrive(target.arrivals, target.mark)
			return
		}
	}
	panic("vcgen: exit from a block that isn't open")
}

// join continues from whichever of arrivals a run came by. The variables must
// be as they were where the ways parted.
//
// It merges from the last arrival to the first, telling each from the later
// ones by only the conditions after their common ancestor. An else-if chain then
// reads as it was written, and its path folds back to the one before it.
func (x *executor) join(arrivals []arrival) {
	if x.dead = len(arrivals) == 0; x.dead {
		return
	}
	vars := x.frame.survivors(arrivals)
	last := arrivals[len(arrivals)-1]
	path, heap, values := last.path, last.heaps, x.frame.valuesOn(last, vars)
	for _, a := range slices.Backward(arrivals[:len(arrivals)-1]) {
		fork := commonAncestor(a.path, path)
		this, later := x.b.And(a.path.Conds(fork)...), x.b.And(path.Conds(fork)...)
		path = fork
		if this != x.b.Not(later) {
			path = fork.and(x.b.Or(this, later))
		}
		heap = x.mergeHeaps(this, a.heaps, heap)
		for i, v := range x.frame.valuesOn(a, vars) {
			if v == nil || values[i] == nil {
				values[i] = nil
			} else {
				values[i] = x.b.Ite(this, v, values[i])
			}
		}
	}
	x.path, x.heaps = path, heap
	for i, v := range vars {
		x.frame.set(v, values[i])
		x.label(v, values[i])
	}
}

// aside runs code only where cond holds, and goes on as if it hadn't run. The
// facts and goals that it made stay, guarded by cond.
func (x *executor) aside(cond *logic.Term, code func()) {
	if cond.IsFalse() {
		return
	}
	mark, path, heap := len(x.frame.trail), x.path, x.heaps
	x.path = path.and(cond)
	code()
	x.frame.rewind(mark)
	x.path, x.heaps, x.dead = path, heap, false
}
