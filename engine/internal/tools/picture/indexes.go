package picture

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A variable is a position in an array if the code or a clause indexes the array by it, give or take a
// constant, or passes both to a function that does. So is one that is assigned to or from a position, or
// halfway between two; and one that a position is compared with to end a loop or a quantifier.

// An indexing relates a function's integers to its arrays.
type indexing struct {
	direct  map[place][]place // by array
	isIndex map[place]bool    // of any array
	alike   map[place][]place
	bounds  map[place][]place
	calls   []*core.Call
	// cursors has the variable that a loop over an array's elements sets, by the loop's hidden counter.
	cursors map[*core.Var]*core.Var
	found   map[place][]place
}

// A term is a multiple of an integer's place.
type term struct {
	place
	times float64
}

// terms adds to sum a multiple of x, leaving out constants. Named variables are followed back only if opens allows.
func (p *plan) terms(sum []term, x core.Operand, times float64, depth int, opens func(*core.Var) bool) []term {
	v, isVar := x.(*core.Var)
	if !isVar {
		return sum
	}
	if s, ok := p.defs[v].(*core.Assign); ok && depth < deepest && (v.Name == "" || opens != nil && opens(v)) {
		if expanded, isLinear := p.expand(sum, s, times, depth+1, opens); isLinear {
			return expanded
		}
	}
	at, _ := p.placeOf(v, 0)
	if strings.Contains(at.path, anyElement) || at.root == nil {
		at = place{root: v}
	}
	if i := slices.IndexFunc(sum, func(t term) bool { return t.place == at }); i >= 0 {
		sum[i].times += times
		return sum
	}
	return append(sum, term{at, times})
}

// expand is terms of what s computes, if that is linear.
func (p *plan) expand(sum []term, s *core.Assign, times float64, depth int, opens func(*core.Var) bool) ([]term, bool) {
	var factors [2]float64
	var k core.Const
	if len(s.Args) == 2 {
		k, _ = s.Args[1].(core.Const)
	}
	switch op := s.Op; {
	case op == core.OpMove || op == core.OpConvert || op == core.OpWrapConvert:
		factors[0] = 1
	case op == core.OpAdd || op == core.OpWrapAdd:
		factors = [2]float64{1, 1}
	case op == core.OpSub || op == core.OpWrapSub:
		factors = [2]float64{1, -1}
	case op == core.OpDiv && k.Value.N > 0:
		factors[0] = 1 / float64(k.Value.N)
	case op == core.OpShiftRight && k.Value.N == 1:
		factors[0] = 0.5
	default:
		return sum, false
	}
	for i, x := range s.Args {
		sum = p.terms(sum, x, times*factors[i], depth, opens)
	}
	return sum, true
}

// mean lists the places of a sum that is a weighted mean of them, as `i + 1` and `lo + (hi - lo) / 2` are.
func mean(sum []term) (places []place) {
	total := 0.0
	for _, t := range sum {
		if total += t.times; t.times <= 0 {
			return nil
		}
		places = append(places, t.place)
	}
	if total < 0.999 || total > 1.001 {
		return nil
	}
	return places
}

func (p *plan) meanOf(x core.Operand) []place { return mean(p.terms(nil, x, 1, 0, nil)) }

func link(links map[place][]place, from, to []place) {
	for _, at := range from {
		links[at] = append(links[at], to...)
	}
}

func (p *plan) equate(v *core.Var, sources []place) {
	link(p.alike, []place{{root: v}}, sources)
	link(p.alike, sources, []place{{root: v}})
}

// bound takes each side of a comparison to bound the other.
func (p *plan) bound(s core.Stmt) {
	if test, ok := s.(*core.Assign); ok && core.OpEq <= test.Op && test.Op <= core.OpLe && test.Args[0].TypeOf().Kind == core.KindInt {
		left, right := p.meanOf(test.Args[0]), p.meanOf(test.Args[1])
		link(p.bounds, left, right)
		link(p.bounds, right, left)
	}
}

func (p *plan) relate(s core.Stmt) {
	p.eachIndex(s, func(array place, _, index core.Operand) {
		array.old = false
		for _, at := range p.meanOf(index) {
			p.direct[array], p.isIndex[at] = append(p.direct[array], at), true
		}
	})
	switch s := s.(type) {
	case *core.Assign:
		p.relateAssign(s)
	case *core.Quantify:
		link(p.alike, []place{{root: s.Var}}, append(p.meanOf(s.Lo), p.meanOf(s.Hi)...))
	case *core.If:
		if cond, ok := s.Cond.(*core.Var); ok && p.loops[s] != nil && (exits(s.Then) || exits(s.Else)) {
			p.bound(p.defs[cond])
		}
	case *core.Call:
		if s.Func != p.f {
			p.calls = append(p.calls, s)
			break
		}
		for i, param := range p.f.Params {
			if param.Type.Kind == core.KindInt {
				p.equate(param, p.meanOf(s.Args[i]))
			}
		}
	}
}

func (p *plan) relateAssign(s *core.Assign) {
	if p.varies[s.Dst] != nil && s.Op >= core.OpLt {
		p.bound(s)
	}
	if s.Op == core.OpSlice {
		array, _ := p.placeOf(s.Args[0], 0)
		p.direct[array] = slices.Concat(p.direct[array], p.meanOf(s.Args[1]), p.meanOf(s.Args[2]))
	}
	if s.Dst.Name == "" && p.defs[s.Dst] != nil {
		return
	}
	if sum, isLinear := p.expand(nil, s, 1, 0, nil); isLinear && s.Dst.Type.Kind == core.KindInt {
		p.equate(s.Dst, mean(sum))
	}
	if s.Op == core.OpMove && s.Dst.Name != "" && p.varies[s.Dst] == nil {
		at, row := p.placeOf(s.Args[0], 0)
		if counter, ok := row.(*core.Var); ok && counter.Name == "" && p.defs[counter] == nil && p.loops[s] != nil && strings.HasSuffix(at.path, anyElement) {
			p.cursors[counter] = s.Dst
		}
	}
}

func exits(code []core.Stmt) bool {
	return slices.ContainsFunc(code, func(s core.Stmt) bool { _, ok := s.(*core.Exit); return ok })
}

// positions lists the places of p's function that hold positions in an array.
func (a *Album) positions(p *plan, array place, depth int) []place {
	if p.found == nil {
		p.indexing = indexing{
			direct: map[place][]place{}, isIndex: map[place]bool{}, alike: map[place][]place{}, bounds: map[place][]place{},
			cursors: map[*core.Var]*core.Var{}, found: map[place][]place{},
		}
		p.f.WalkRun(p.relate)
	}
	array.old = false
	if found, known := p.found[array]; known || depth > deepest {
		return found
	}
	p.found[array] = nil // for a call that comes back here
	var found []place
	seen := map[place]bool{}
	add := func(places []place, isDirect bool) {
		for _, at := range places {
			// What indexes only other arrays is none of this one's business.
			if !seen[at] && (isDirect || !p.isIndex[at]) {
				seen[at], found = true, append(found, at)
			}
		}
	}
	add(p.direct[array], true)
	for _, s := range p.calls {
		add(a.positionsPassed(p, s, array, depth), true)
	}
	for i := 0; i < len(found); i++ {
		add(p.alike[found[i]], false)
	}
	for _, at := range found {
		add(p.bounds[at], false)
	}
	p.found[array] = found
	return found
}

// positionsPassed lists what a call passes, or is given back, as positions in an array that it passes.
func (a *Album) positionsPassed(p *plan, s *core.Call, array place, depth int) (found []place) {
	if s.Func == nil || s.Func.Broken != "" {
		return nil
	}
	for i, arg := range s.Args {
		passed, _ := p.placeOf(arg, 0)
		rest, isInside := strings.CutPrefix(array.path, passed.path)
		if passed.root != array.root || !isInside {
			continue
		}
		for _, at := range a.positions(a.planOf(s.Func), place{root: s.Func.Params[i], path: rest}, depth+1) {
			switch n := slices.Index(s.Func.Params, at.root); {
			case at.root == s.Func.Result:
				found = append(found, place{root: s.Dst, path: at.path})
			case n >= 0 && at.path == "":
				found = append(found, p.meanOf(s.Args[n])...)
			case n >= 0:
				holder, _ := p.placeOf(s.Args[n], 0)
				found = append(found, holder.with(at.path))
			}
		}
	}
	return found
}
