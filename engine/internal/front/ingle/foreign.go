package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

// A call into C, graphics or a module that we lack costs only itself: it is an
// unknown effect, which gives any value. Where nothing declares that value's type
// it is foreign, and becomes whatever type is asked of it, by another unknown effect.

var graphicsBuiltins = wordSet(`window_open window_close window_should_close frame_begin frame_end frame_capture frame_steps
	draw_rect draw_text fill_circle fill_grad fill_round stroke_round shadow set_alpha set_layer clip_push clip_pop
	key_down key_pressed key_repeat char_pressed mouse_x mouse_y mouse_down mouse_right_down mouse_wheel had_input dropped_files
	measure_text measure_misses text_line_height load_font set_font set_cursor set_event_waiting screen_width screen_height
	clipboard_get clipboard_set tape_open tape_close tape_mark`)

// unknownCall lowers a call of which not even the signature is known.
func (f *body) unknownCall(name string, c call) val {
	var args []val
	if c.receiver != nil {
		args = append(args, *c.receiver)
	}
	for _, arg := range c.args {
		args = append(args, f.value(arg.value, tForeign))
	}
	result := c.want
	if c.unused {
		result = tUnit
	} else if result.partial || result == tBad {
		result = tForeign
	}
	effect := &core.Effect{Dst: f.b.Temp(f.coreOf(result)), Kind: core.EffectUnknown, Name: name, Args: operandsOf(args), Span: c.at}
	var changed []*place
	for _, arg := range args {
		if p := changeable(arg); p != nil && f.clause == "" && !f.inHint {
			v := f.load(p).(*core.Var)
			if !slices.Contains(effect.Args, core.Operand(v)) {
				effect.Args = append(effect.Args, v)
			}
			if !slices.Contains(effect.Changes, v) {
				effect.Changes, changed = append(effect.Changes, v), append(changed, p)
			}
		}
	}
	f.b.Emit(effect)
	for i, p := range changed {
		f.store(p, effect.Changes[i], nowhere)
	}
	return val{op: effect.Dst, typ: result, at: c.at}
}

// changeable is the place that a callee could change through arg, widened to one with no index. It is nil if there is none.
func changeable(arg val) *place {
	if arg.place == nil || !arg.place.root.mutable() || !arg.typ.hasParts() {
		return nil
	}
	for _, step := range arg.place.path() {
		if step.index != nil {
			return step.parent
		}
	}
	return arg.place
}

// callOutside lowers a call whose arguments have been checked against a signature.
func (f *body) callOutside(fn *function, args []core.Operand, result *core.Type, c call) core.Operand {
	if c.unused {
		result = core.Unit
	}
	effect := f.b.Outside(core.EffectUnknown, fn.name, result, c.at, args...)
	for i, p := range fn.params {
		if v, isVar := args[i].(*core.Var); isVar && p.mode == "mut" && p.typ.hasParts() {
			effect.Changes = append(effect.Changes, v)
		}
	}
	return effect.Dst
}

// differsInForeign reports whether t could be want, were the foreign parts of both known.
func differsInForeign(t, want *typ) bool {
	return t == tForeign || want == tForeign && t != tUnit ||
		fits(t, want) || len(t.args) > 0 && sameShape(t, want) && slices.EqualFunc(t.args, want.args, differsInForeign)
}

// reinterpret is any value of type want, in place of v.
func (f *body) reinterpret(v val, want *typ) val {
	want = f.foreignForUnknown(want)
	name := f.file.Excerpt(v.at)
	return val{op: f.b.Outside(core.EffectUnknown, name, f.coreOf(want), v.at, v.op).Dst, typ: want, at: v.at}
}

func (c *compiler) foreignForUnknown(t *typ) *typ {
	if t == tUnknown {
		return tForeign
	}
	if !t.partial {
		return t
	}
	args := make([]*typ, len(t.args))
	for i, arg := range t.args {
		args[i] = c.foreignForUnknown(arg)
	}
	return c.compose(t.kind, t.decl, args...)
}

// assumeForeign settles the type arguments that only a foreign signature could tell.
func (c *compiler) assumeForeign(bound bindings) {
	for i, t := range bound.types {
		bound.types[i] = c.foreignForUnknown(t)
	}
}

// boundsForeign reports whether a builtin is asked to work on a foreign type, as `len` or `abs` can't.
func boundsForeign(params, args []*typ) bool {
	for i, param := range params {
		if args[i] == tForeign && len(param.bounds) > 0 && param.bounds[0] != abstractBounds["Printable"] {
			return true
		}
	}
	return false
}

// assume is v, as a t if it is foreign.
func (f *body) assume(v val, t *typ) val {
	if v.typ == tForeign {
		return f.reinterpret(v, t)
	}
	return v
}

// sequence is v, as an array if it is foreign, so that an index is still checked.
func (f *body) sequence(v val) val {
	if v.typ == tForeign {
		return f.reinterpret(v, f.compose(kindArray, nil, tForeign))
	}
	return v
}

// foreignOperation lowers an operator with a foreign operand, keeping the checks that the operator makes.
func (f *body) foreignOperation(symbol ident, x, y val) val {
	t := x.typ
	if t == tForeign {
		t = y.typ
	}
	if t == tForeign {
		t = tInt
	}
	result := f.operate(symbol, f.assume(x, t), f.assume(y, t))
	// A bare number would have taken its type from the other operand.
	_, xBare := x.op.(core.Const)
	_, yBare := y.op.(core.Const)
	if result.typ.isNumber() && (xBare || yBare || x.typ == y.typ) {
		return f.reinterpret(result, tForeign)
	}
	return result
}

// foreignMatch lowers a match of which any arm may fit, and the last must.
func (f *body) foreignMatch(s *matchStmt, subject val) (leaves bool) {
	leaves = len(s.arms) > 0
	f.b.Block(func(done *core.Block) {
		for i, arm := range s.arms {
			f.scoped(nil, func() {
				for _, name := range arm.leaves() {
					if !startsUpper(name.text) && !f.scopes.InInnermost(name.text) {
						f.declare(name, tForeign, f.b.Copy(f.reinterpret(subject, tForeign).op), fromPattern, arm.body.at)
					}
				}
				fits := f.reinterpret(subject, tBool).op
				if arm.guard != nil {
					fits = f.b.AndThen(fits, func() core.Operand { return f.expect(arm.guard, tBool).op })
				}
				run := func() {
					leaves = f.block(arm.body) && leaves
					f.b.Exit(done)
				}
				if i < len(s.arms)-1 {
					f.b.If(fits, nowhere, run, nil)
				} else {
					run()
				}
			})
		}
	})
	return leaves
}

// cFunctions are the stand-ins for C.
var cFunctions = nativesOf(false, map[string]lowering{
	"sin(x: f64) -> f64":                           foreign(library.Sin),
	"cos(x: f64) -> f64":                           foreign(library.Cos),
	"tan(x: f64) -> f64":                           foreign(library.Tan),
	"asin(x: f64) -> f64":                          foreign(library.Asin),
	"acos(x: f64) -> f64":                          foreign(library.Acos),
	"atan(x: f64) -> f64":                          foreign(library.Atan),
	"exp(x: f64) -> f64":                           foreign(library.Exp),
	"log(x: f64) -> f64":                           foreign(library.Log),
	"log2(x: f64) -> f64":                          foreign(library.Log2),
	"log10(x: f64) -> f64":                         foreign(library.Log10),
	"sinh(x: f64) -> f64":                          foreign(library.Sinh),
	"cosh(x: f64) -> f64":                          foreign(library.Cosh),
	"tanh(x: f64) -> f64":                          foreign(library.Tanh),
	"cbrt(x: f64) -> f64":                          foreign(library.Cbrt),
	"trunc(x: f64) -> f64":                         foreign(library.Trunc),
	"atan2(y: f64, x: f64) -> f64":                 foreign(library.Atan2),
	"hypot(x: f64, y: f64) -> f64":                 foreign(library.Hypot),
	"fmod(x: f64, y: f64) -> f64":                  foreign(library.Fmod),
	"strlen(s: string) -> i64":                     foreign(strlenPrim),
	"strncmp(a: string, b: string, n: i64) -> i64": foreign(strncmpPrim),
})

func foreign(standIn *core.Prim) lowering {
	return func(f *body, u use) core.Operand {
		dst := f.b.Temp(u.result)
		f.b.Emit(&core.Effect{Dst: dst, Kind: core.EffectForeign, Prim: standIn, Args: u.args, Span: u.at})
		return dst
	}
}
