package verify

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// style writes the terms of c in the program's dialect.
func (a *analysis) style(c *prove.Conditions) phrase.Style {
	style := phrase.Style{Notation: a.program.Notation, Builder: a.b, Generator: a.gate.Generator}
	for _, param := range c.Params {
		style.Entry = max(style.Entry, param.Born())
	}
	return style
}

// inputsOf lists the parameters of c as they are on entry.
func inputsOf(c *prove.Conditions) (inputs []vcgen.Leaf) {
	for i, param := range c.Func.Params {
		inputs = append(inputs, vcgen.Leaf{Name: param.Name, Type: param.Type, Term: c.Params[i]})
	}
	return inputs
}

// namesOf names the parts of some variables. Of two names for one value, the first wins.
func namesOf(c *prove.Conditions, heaps vcgen.Heaps, variables []vcgen.Leaf) phrase.Names {
	names := phrase.Names{}
	for _, v := range variables {
		names.Add(phrase.Parts(c.Generator, heaps, v)...)
	}
	return names
}

// variablesAt lists the variables in scope at the head of a loop, with their values at the start of a pass.
// The core keeps no scopes, but a local that has a value there and is used from there on must be in one.
func variablesAt(loop *vcgen.Loop) (variables []vcgen.Leaf) {
	used, bound, reached := map[*core.Var]bool{}, map[*core.Var]bool{}, false
	loop.Func.Walk(func(s core.Stmt) {
		if q, ok := s.(*core.Quantify); ok {
			bound[q.Var] = true
		}
		if reached = reached || s == core.Stmt(loop.Stmt); reached {
			for _, operand := range core.Reads(s) {
				if v, isVar := operand.(*core.Var); isVar {
					used[v] = true
				}
			}
		}
	})
	for _, v := range loop.Func.Vars {
		if value := loop.Vars[v.Index]; value != nil && v.Name != "" && !bound[v] && (used[v] || slices.Contains(loop.Func.Params, v)) {
			variables = slices.DeleteFunc(variables, func(shadowed vcgen.Leaf) bool { return shadowed.Name == v.Name })
			variables = append(variables, vcgen.Leaf{Name: v.Name, Type: v.Type, Term: value})
		}
	}
	return variables
}

// position is the hidden counter of a loop over a collection, under words that say what it is. It is none for any other loop.
func position(loop *vcgen.Loop, names phrase.Names) []vcgen.Leaf {
	for _, c := range loop.State {
		if names[c.Term] == "" && c.Type.Kind == core.KindInt && c.Entry.Op == logic.OpConst && c.Entry.K.IsZero() && c.Name == "index" {
			return []vcgen.Leaf{{Name: "(passes so far)", Type: c.Type, Term: c.Term}}
		}
	}
	return nil
}

// partsAt lists what an invariant of a loop can name. Of a narrow parameter and its widened copy, the copy comes first.
func partsAt(c *prove.Conditions, loop *vcgen.Loop) (parts []vcgen.Leaf) {
	for _, v := range variablesAt(loop) {
		parts = append(parts, phrase.Parts(c.Generator, loop.Heaps, v)...)
	}
	if apart := infer.Apart(c); len(apart) > 0 {
		for i, t := range c.Builder.Substitute(vcgen.Terms(parts), apart) {
			parts = append(parts, vcgen.Leaf{Name: parts[i].Name, Type: parts[i].Type, Term: t})
		}
	}
	isNarrow := func(v vcgen.Leaf) int { return btoi(v.Type.Kind == core.KindInt && v.Type.Bits < 64) }
	slices.SortStableFunc(parts, func(x, y vcgen.Leaf) int { return isNarrow(x) - isNarrow(y) })
	return parts
}

// namesAt are the names that an invariant of a loop can use.
func (a *analysis) namesAt(c *prove.Conditions, loop *vcgen.Loop) phrase.Names {
	names := phrase.Names{}
	names.Add(partsAt(c, loop)...)
	if loop.Call == nil {
		for t, name := range namesOf(c, c.Heaps, inputsOf(c)) {
			names[t] = cmp.Or(names[t], a.style(c).Old(name))
		}
	}
	return names
}

// sourceOf writes a condition, and reports whether a program could say that where the names are in scope.
// It takes the variables that have those names, where their types may differ.
func (a *analysis) sourceOf(c *prove.Conditions, names phrase.Names, condition *logic.Term, variables ...vcgen.Leaf) (text string, isSource bool) {
	var named []*logic.Term
	logic.Walk([]*logic.Term{condition}, func(t *logic.Term) {
		if names[t] != "" && t.Op != logic.OpApp {
			named = append(named, t)
		}
	})
	// What has a name is written by it, whatever wraps around inside.
	if plain := phrase.Unwrapped(a.b, condition, named); !plain.IsTrue() && !plain.IsFalse() {
		condition = plain
	}
	if a.program.Notation.Choice == "" {
		condition = phrase.Unchosen(a.b, condition, named)
	}
	style := a.style(c)
	narrow, convertible := a.narrowIn(condition, names, variables)
	style.Narrow = narrow
	text, isSource = style.Write(names, condition)
	return text, isSource && convertible
}

// narrowIn finds the integers of a condition that must be converted, since it has several types of them and the dialect mixes none.
// It reports whether every conversion keeps the value.
func (a *analysis) narrowIn(condition *logic.Term, names phrase.Names, variables []vcgen.Leaf) (narrow map[*logic.Term]bool, convertible bool) {
	if a.program.Notation.Widen == "" || len(variables) == 0 {
		return nil, true
	}
	usual := a.gate.SortOf(core.I64)
	var sorts []*logic.Sort
	narrow, convertible = map[*logic.Term]bool{}, true
	logic.Walk([]*logic.Term{condition}, func(t *logic.Term) {
		sort := t.Sort
		if i := slices.IndexFunc(variables, func(v vcgen.Leaf) bool { return v.Term == t && v.Name == names[t] }); i >= 0 {
			sort = a.gate.SortOf(variables[i].Type)
		} else if t.IsArithmetic() {
			return
		}
		if sort.Kind != logic.KindInt || sort == logic.Flag || sort.Values != nil || t.Op == logic.OpTag {
			return
		}
		if !sort.Machine.Finite() || t.Op == logic.OpVar || t.Op == logic.OpLen {
			sort = usual
		}
		if sorts = append(sorts, sort); t.Op == logic.OpAt {
			sorts = append(sorts, usual) // of its index
		}
		narrow[t], convertible = sort != usual, convertible && usual.Machine.Contains(sort.Machine)
	})
	if !slices.ContainsFunc(sorts, func(sort *logic.Sort) bool { return sort != sorts[0] }) {
		return nil, true
	}
	return narrow, convertible
}
