package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// withArgumentsLowered computes those arguments of a call whose types don't depend on the callee.
func (f *function) withArgumentsLowered(c *call) *call {
	made := *c
	made.args = slices.Clone(c.args)
	for i, arg := range c.args {
		a, isArgument := arg.(*argument)
		if none, isNone := plain(arg).(*construction); f.isNull(plain(arg)) || isNone && none.payload == nil || isArgument && a.mode != "" {
			continue
		}
		made.args[i] = &lowered{node{arg.at()}, f.value(plain(arg), nil)}
		if isArgument {
			made.args[i] = &argument{a.node, a.label, "", made.args[i]}
		}
	}
	return &made
}

// place gives the argument for each of f's parameters, or nil where its default serves.
func (f *function) place(c *call) (placed []expr, problem *source.Diagnostic) {
	params := f.decl.params
	placed = make([]expr, len(params))
	miscount := problemf(source.CodeArity, c.span, "`%s` takes %s, but is given %d", c.target.text, plural(len(params), "argument"), len(c.args))
	for i, arg := range c.args {
		if a, isArgument := arg.(*argument); isArgument && a.label.text != "" {
			if i = slices.IndexFunc(params, func(p param) bool { return p.name.text == a.label.text }); i < 0 || placed[i] != nil {
				return nil, problemf(source.CodeUndefined, a.label.span, "`%s` has no parameter `%s` left to give", c.target.text, a.label.text)
			}
		}
		if i >= len(params) || placed[i] != nil {
			return nil, miscount
		}
		placed[i] = arg
	}
	for i, p := range params {
		if placed[i] == nil && p.fallback == nil {
			return nil, miscount
		}
	}
	return placed, nil
}

// chooseOverload picks the function whose parameters suit the arguments best, or reports that none does.
func (f *function) chooseOverload(c *call, overloads []*function) *function {
	if len(overloads) == 1 {
		return overloads[0]
	}
	var best *function
	var bestTypes []*core.Type
	var signatures []string
	for _, g := range overloads {
		signatures = append(signatures, "`"+g.signature()+"`")
		if types, suits := f.parameterTypes(c, g); suits && (best == nil || f.narrower(types, bestTypes) || slices.Equal(types, bestTypes) && len(g.params) < len(best.params)) {
			best, bestTypes = g, types
		}
	}
	if best == nil && !slices.ContainsFunc(c.args, func(arg expr) bool { return valueOf(arg) != nil && poisoned(valueOf(arg)) }) {
		const mostShown = 4
		f.fail(withHint(problemf(source.CodeType, c.span, "no `%s` takes these arguments", c.target.text), "there are "+strings.Join(signatures[:min(len(signatures), mostShown)], ", ")))
	}
	return best
}

// parameterTypes gives the type that g wants for each argument, and whether they all suit.
func (f *function) parameterTypes(c *call, g *function) (types []*core.Type, suits bool) {
	placed, problem := g.place(c)
	if problem != nil {
		return nil, false
	}
	for _, arg := range c.args {
		p, x := g.params[slices.Index(placed, arg)], valueOf(arg)
		t := p.Type
		switch a, isArgument := arg.(*argument); {
		case isArgument && a.mode != "":
			suits = p.InOut
		case x == nil:
			suits = isOption(t) || f.isExternal(t)
		case len(g.decl.typeParams) > 0 && t.Contains(func(part *core.Type) bool { return part.Kind == core.KindOpaque }):
			t, suits = x.TypeOf(), true
		default:
			suits = !p.InOut && f.convertible(x, t)
		}
		if !suits {
			return nil, false
		}
		if x != nil && x.TypeOf() == t {
			t = nil // which nothing beats
		}
		types = append(types, t)
	}
	return types, true
}

// narrower reports whether each of some types is at least as near its argument as the other's, and one nearer.
func (f *function) narrower(types, others []*core.Type) bool {
	for i, t := range types {
		if other := others[i]; t != nil && (other == nil || !f.convertible(&core.Var{Type: t}, other)) {
			return false
		}
	}
	return !slices.Equal(types, others)
}

// arguments lowers a call's arguments in the order written, and gives them in that of the parameters.
func (f *function) arguments(c *call, callee *function, placed []expr) []core.Operand {
	args := make([]core.Operand, len(placed))
	for i, arg := range c.args {
		if placed[i] != arg {
			i = slices.Index(placed, arg)
		}
		p := callee.params[i]
		if a, isArgument := arg.(*argument); isArgument {
			f.names.Use(a.label.span, p.at)
		}
		if a, isArgument := arg.(*argument); p.InOut || isArgument && a.mode != "" {
			args[i] = f.byReference(arg, p, args)
		} else {
			args[i] = f.typed(plain(arg), p.Type)
		}
	}
	for i, p := range callee.decl.params {
		if placed[i] != nil {
			continue
		}
		switch p.fallback.(type) {
		case *constant, *name:
			f.inSetting(callee.setting, nil, func() { args[i] = f.typed(p.fallback, callee.params[i].Type) })
		default:
			args[i] = f.failf(source.CodeType, p.fallback.at(), "a default value must be a constant")
		}
	}
	return args
}

func (f *function) byReference(arg expr, p *local, others []core.Operand) core.Operand {
	if !p.InOut {
		return f.failf(source.CodeType, arg.at(), "`%s` is no `ref` or `out` parameter", p.Name)
	}
	target := f.outVariable(arg, p.Type)
	if !poisoned(target) && slices.Contains(others, target) {
		return f.fail(refusal(arg.at(), "calls that are handed one variable twice by reference"))
	}
	return target
}

// outVariable is the variable of an argument written `§A{out} x` or `§A{ref} x`. It has type t, unless that is nil.
func (f *function) outVariable(arg expr, t *core.Type) core.Operand {
	a, isArgument := arg.(*argument)
	n, isName := plain(arg).(*name)
	if !isArgument || a.mode == "" || !isName {
		return f.fail(withHint(problemf(source.CodeType, arg.at(), "this argument must be a variable passed by reference"), "write `§A{ref} name` or `§A{out} name`"))
	}
	l, found := f.scopes.Lookup(n.text)
	switch {
	case !found && f.startsWithValue(n.parts()[0]):
		return f.fail(refusal(n.span, "fields passed by reference"))
	case !found:
		return f.undefined(*n)
	case f.pure > 0:
		return f.failf(source.CodeContract, n.span, "a specification can't pass a variable by reference")
	case poisoned(f.read(l, *n)):
		return poison
	case l.refinements != nil:
		return f.fail(refusal(n.span, "variables of a refinement type passed by reference"))
	case t != nil && l.Type != t:
		return f.failf(source.CodeType, n.span, "expected a variable of %s, found %s", typeName(t), typeName(l.Type))
	}
	l.assigned = true
	return l.Var
}
