package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A `mut` argument is copied in and back. That is what Ingle does only if the callee
// can't see its writes through another parameter, and every proof takes that for granted.

// lend runs emit with a variable for each `mut` argument, then stores what it left
// there back where the argument came from. emit gives the function that it calls, if any.
func (f *body) lend(params []param, args []val, spawned bool, emit func(args []core.Operand) *core.Func) {
	operands := operandsOf(args)
	var lent []int
	for i, arg := range args {
		switch {
		case params[i].mode != "mut" || !arg.typ.hasParts():
		case arg.place == nil:
			operands[i] = f.b.Copy(arg.op)
		case spawned:
			f.errorf(source.CodeUnsupported, arg.at, "lending a variable to a spawned task with `mut` is not supported").Hint = "send the result back on a channel"
		case f.writable(arg.place, "change"):
			lent = append(lent, i)
		}
	}
	shared := f.keepApart(params, args, lent)
	if callee := emit(operands); callee != nil {
		for _, s := range shared {
			s.in, s.caller, s.callee = f.module, f.b.Func, callee
			f.sharedFields = append(f.sharedFields, s)
		}
	}
	for _, i := range lent {
		if p := args[i].place; p.parent == nil {
			p.root.writes++
		} else {
			f.store(p, operands[i], nowhere)
		}
	}
}

// A sharedField is a field of a lent struct that the same call borrows too, as in
// `self.merge(self.other)`. That is harmless if the callee leaves the field alone.
type sharedField struct {
	in             *module
	caller, callee *core.Func
	param, field   int
	at             source.Span
}

// keepApart makes sure that no place is both lent with `mut` and passed again.
// Where that turns on the values of indexes, the run checks it.
func (f *body) keepApart(params []param, args []val, lent []int) (shared []sharedField) {
	for _, i := range lent {
		for j, other := range args {
			alsoLent := slices.Contains(lent, j)
			borrowed := params[j].mode == "" && other.typ.hasParts() && !isFlat(other.typ)
			if j == i || alsoLent && j > i || other.place == nil || !alsoLent && !borrowed && other.typ != args[i].typ {
				continue
			}
			path, depth := other.place.path(), len(args[i].place.path())
			switch pairs, possible := overlap(args[i].place, other.place); {
			case !possible:
			case borrowed && depth < len(path) && path[depth].index == nil:
				shared = append(shared, sharedField{param: i, field: path[depth].field, at: other.at})
			case len(pairs) == 0:
				f.passedTwice(args[max(i, j)].at, args[i].at)
				return nil
			case alsoLent || borrowed:
				apart := core.Operand(core.False)
				for _, pair := range pairs {
					apart = f.test(core.OpOr, apart, f.test(core.OpNe, pair[0], pair[1]))
				}
				f.check(apart, fault(args[min(i, j)].at.To(args[max(i, j)].at), "", "one element is passed twice with `mut`"))
			}
		}
	}
	return shared
}

func (x *context) passedTwice(at, place source.Span) {
	x.errorf(source.CodeAliasing, at, "`%s` is passed twice, and the callee may change it", x.file.Excerpt(place)).
		Hint = "pass a `.clone()` in one of the two places"
}

// checkSharedFields breaks each function that shares a field which its callee writes to.
func (c *compiler) checkSharedFields() {
	type question struct {
		callee       *core.Func
		param, field int
	}
	answers := map[question]bool{}
	for _, s := range c.sharedFields {
		q := question{s.callee, s.param, s.field}
		if _, known := answers[q]; !known {
			answers[q] = writesField(s.callee, s.param, s.field)
		}
		if answers[q] && s.caller.Broken == "" {
			x := s.in.newContext(s.at)
			x.passedTwice(s.at, s.at)
			s.caller.Broken = x.broken
		}
	}
}

// writesField reports whether a function, or one that it lends a parameter on to, may write to a field of it.
func writesField(f *core.Func, param, field int) (writes bool) {
	type lending struct {
		to *core.Func
		as *core.Var
	}
	seen := map[lending]bool{}
	for queue := []lending{{f, f.Params[param]}}; len(queue) > 0 && !writes; queue = queue[1:] {
		next := queue[0]
		if seen[next] || next.to.Broken != "" {
			continue
		}
		seen[next] = true
		core.Walk(next.to.Body.Body, func(s core.Stmt) {
			if !slices.Contains(core.Writes(s), next.as) {
				return
			}
			switch s := s.(type) {
			case *core.Store:
				writes = writes || s.Path[0].Field == field
			case *core.Call:
				for i, arg := range s.Args {
					if arg == core.Operand(next.as) && s.Func.Params[i].InOut {
						queue = append(queue, lending{s.Func, s.Func.Params[i]})
					}
				}
			default:
				writes = true
			}
		})
	}
	return writes
}
