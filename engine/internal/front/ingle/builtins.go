package ingle

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A native is a function of Ingle's library: its signature as source text, and how to lower a call.
type native struct {
	signature string
	lower     lowering
	isValue   bool // whether it can be passed as a function
}

type lowering func(f *body, u use) core.Operand

// A use is a checked call of a native. A `mut` argument is a variable to assign.
type use struct {
	args   []core.Operand
	vals   []val
	result *core.Type
	at     source.Span
}

// nativesOf indexes natives by the names in their signatures.
func nativesOf(areValues bool, lowerings map[string]lowering) map[string]*native {
	natives := map[string]*native{}
	for signature, lower := range lowerings {
		natives[signature[:strings.IndexAny(signature, "<(")]] = &native{"fn " + signature, lower, areValues}
	}
	return natives
}

// nativeFunction reads the signature of n, which belongs to m, on its first use.
func (m *module) nativeFunction(n *native) *function {
	if m.natives[n] == nil {
		fn := &function{decl: &funcDecl{}, module: m, native: n}
		newParser(libraryFile(n.signature), m.diags).signature(fn.decl)
		fn.name = fn.decl.name.text
		m.newContext(nowhere).resolveSignature(fn)
		m.natives[n] = fn
	}
	return m.natives[n]
}

var (
	builtins      map[string]*native // these win over a function of the file
	optionHelpers map[string]*native // these lose to one
	nativeMethods map[kind]map[string]*native
	keyMethods    map[string]*native // Hash, Eq and Show, of the types that have them unasked
)

// The tables are filled here because lowering refers back to them.
func init() {
	builtins = nativesOf(false, map[string]lowering{
		"print<V: Printable>(v: V)":   func(f *body, u use) core.Operand { return f.print(f.show(u.vals[0]), u) },
		"println<V: Printable>(v: V)": lowerPrintln,
		"len<S: Sized>(s: S) -> int":  lowerLen,

		"to_int<F: Float>(x: F) -> int":                lowerToInt,
		"to_float(n: int) -> float":                    operation(core.OpToFloat, 0),
		"sqrt<F: Float>(x: F) -> float":                onFloats(library.Sqrt),
		"abs<F: Float>(x: F) -> float":                 onFloats(library.FloatAbs),
		"floor<F: Float>(x: F) -> float":               onFloats(library.Floor),
		"ceil<F: Float>(x: F) -> float":                onFloats(library.Ceil),
		"round<F: Float>(x: F) -> float":               onFloats(library.Round),
		"pow<F: Float>(base: F, exponent: F) -> float": onFloats(library.Pow),
		"float_bits<F: Float>(x: F) -> int":            apply(floatBitsPrim),
		"parse_float(s: string) -> float":              apply(parseFloatPrim),
		"wrapping_add<N: Integer>(a: N, b: N) -> N":    operation(core.OpWrapAdd, core.WrapIntended),
		"wrapping_sub<N: Integer>(a: N, b: N) -> N":    operation(core.OpWrapSub, core.WrapIntended),
		"wrapping_mul<N: Integer>(a: N, b: N) -> N":    operation(core.OpWrapMul, core.WrapIntended),

		"char_code(s: string) -> int":                       lowerCharCode,
		"from_char_code(n: int) -> string":                  lowerFromCharCode,
		"concat(parts: [string]) -> string":                 func(f *body, u use) core.Operand { return library.Join(f.b, u.args[0], text(""), u.at) },
		"from_bytes(bytes: [u8]) -> string":                 lowerFromBytes,
		"byte_slice(s: string, lo: int, hi: int) -> string": lowerByteSlice,
		"hash(s: string) -> int":                            lowerHash,

		"args() -> [string]":                     effect(core.EffectArgs),
		"env(name: string) -> string":            effect(core.EffectEnv),
		"exit(code: int)":                        effect(core.EffectExit),
		"random() -> float":                      effect(core.EffectRandom),
		"clock() -> float":                       effect(core.EffectClock),
		"read_line() -> string":                  textOrEmpty(core.EffectReadLine),
		"read_file(path: string) -> string":      textOrEmpty(core.EffectReadFile),
		"list_dir(path: string) -> string":       effect(core.EffectListDir),
		"write_file(path: string, text: string)": effect(core.EffectWriteFile),

		"channel<T>(capacity: int) -> Channel<T>": effect(core.EffectMakeChannel),
		"send<T>(c: Channel<T>, move v: T)":       effect(core.EffectSend),
		"recv<T>(c: Channel<T>) -> Option<T>":     effect(core.EffectReceive),
		"try_recv<T>(c: Channel<T>) -> Option<T>": effect(core.EffectTryReceive),
		"close<T>(c: Channel<T>)":                 effect(core.EffectClose),
	})
	optionHelpers = nativesOf(true, map[string]lowering{
		"is_some<T>(o: Option<T>) -> bool":      operation(core.OpIs, core.Some),
		"is_none<T>(o: Option<T>) -> bool":      operation(core.OpIs, core.None),
		"is_ok<T, E>(r: Result<T, E>) -> bool":  operation(core.OpIs, core.Ok),
		"is_err<T, E>(r: Result<T, E>) -> bool": operation(core.OpIs, core.Err),
		"unwrap_or<T>(o: Option<T>, move fallback: T) -> T": func(f *body, u use) core.Operand {
			return library.UnwrapOr(f.b, u.args[0], core.Some, u.args[1])
		},
		"ok_or<T, E>(o: Option<T>, move error: E) -> Result<T, E>": lowerOkOr,
		"map<T, U>(o: Option<T>, f: fn(T) -> U) -> Option<U>": func(f *body, u use) core.Operand {
			return library.MapPayload(f.b, u.result, u.args[0], core.Some, u.args[1], u.at)
		},
		"and_then<T, U>(o: Option<T>, f: fn(T) -> Option<U>) -> Option<U>": func(f *body, u use) core.Operand {
			return library.AndThen(f.b, u.args[0], core.Some, u.args[1], u.at)
		},
	})
	nativeMethods = map[kind]map[string]*native{
		kindArray: nativesOf(false, map[string]lowering{
			"len<T>(xs: [T]) -> int":                     lowerLen,
			"append<T>(mut xs: [T], move x: T)":          lowerAppend,
			"remove_last<T>(mut xs: [T]) -> T":           lowerRemoveLast,
			"remove_at<T>(mut xs: [T], i: int) -> T":     lowerRemoveAt,
			"slice<T>(xs: [T], lo: int, hi: int) -> [T]": lowerSlice,
		}),
		kindSlice: nativesOf(false, map[string]lowering{
			"len<T>(xs: Slice<T>) -> int":                     lowerLen,
			"slice<T>(xs: Slice<T>, lo: int, hi: int) -> [T]": lowerSlice,
		}),
		kindString: nativesOf(false, map[string]lowering{
			"len(s: string) -> int":                           lowerLen,
			"char_count(s: string) -> int":                    operation(core.OpCharLen, 0),
			"chars(s: string) -> [string]":                    onText(library.Chars),
			"bytes(s: string) -> [u8]":                        lowerBytes,
			"parse_int(s: string) -> Option<int>":             onText(library.ParseInt),
			"split(s: string, separator: string) -> [string]": onPair(library.Split),
		}),
	}
	keyMethods = nativesOf(false, map[string]lowering{
		"hash<K>(key: K) -> int":          lowerHash,
		"eq<K>(key: K, other: K) -> bool": lowerEq,
		"show<K>(key: K) -> string":       func(f *body, u use) core.Operand { return f.show(u.vals[0]) },
	})
}

func operation(op core.Op, n int) lowering {
	return func(f *body, u use) core.Operand { return f.b.OpN(op, n, u.result, u.at, u.args...) }
}

func apply(prim *core.Prim) lowering {
	return func(f *body, u use) core.Operand { return f.b.Apply(prim, u.result, u.at, u.args...) }
}

// lowerToInt gives the least int for a float that doesn't fit, as x86-64 does.
func lowerToInt(f *body, u use) core.Operand {
	b, x := f.b, u.args[0]
	above := b.Op(core.OpLe, core.Bool, nowhere, core.FloatConst(x.TypeOf(), -(1<<63)), x)
	below := b.Op(core.OpLt, core.Bool, nowhere, x, core.FloatConst(x.TypeOf(), 1<<63))
	return b.Choose(core.I64, b.Op(core.OpAnd, core.Bool, nowhere, above, below), nowhere,
		func() core.Operand { return b.Op(core.OpToInt, core.I64, u.at, x) },
		func() core.Operand { return core.IntConst(core.I64, core.I64.Min()) })
}

// onFloats applies a primitive of float64s.
func onFloats(prim *core.Prim) lowering {
	return func(f *body, u use) core.Operand {
		for i, x := range u.args {
			if x.TypeOf().Bits != 64 {
				u.args[i] = f.b.Op(core.OpToFloat, core.F64, nowhere, x)
			}
		}
		return f.b.Apply(prim, u.result, u.at, u.args...)
	}
}

func onText(routine func(*core.Builder, core.Operand, source.Span) *core.Var) lowering {
	return func(f *body, u use) core.Operand { return routine(f.b, u.args[0], u.at) }
}

func onPair(routine func(b *core.Builder, x, y core.Operand, at source.Span) *core.Var) lowering {
	return func(f *body, u use) core.Operand { return routine(f.b, u.args[0], u.args[1], u.at) }
}

func effect(kind core.EffectKind) lowering {
	return func(f *body, u use) core.Operand { return f.b.Effect(kind, u.result, u.at, u.args...) }
}

// textOrEmpty performs a read that gives "" where the core gives None.
func textOrEmpty(kind core.EffectKind) lowering {
	return func(f *body, u use) core.Operand {
		return library.UnwrapOr(f.b, f.b.Effect(kind, core.OptionOf(core.Bytes), u.at, u.args...), core.Some, text(""))
	}
}

func (f *body) print(line core.Operand, u use) core.Operand {
	return f.b.Effect(core.EffectPrint, core.Unit, u.at, line)
}

func lowerPrintln(f *body, u use) core.Operand {
	return f.print(f.b.Op(core.OpConcat, core.Bytes, nowhere, f.show(u.vals[0]), text("\n")), u)
}

func lowerLen(f *body, u use) core.Operand {
	if u.vals[0].typ == tString {
		return f.b.Op(core.OpByteLen, core.I64, u.at, u.args[0])
	}
	return f.b.Op(core.OpLen, core.I64, u.at, u.args[0])
}

func lowerOkOr(f *body, u use) core.Operand {
	return f.b.Choose(u.result, f.b.Is(u.args[0], core.Some), nowhere, func() core.Operand {
		return f.b.OpN(core.OpMakeVariant, core.Ok, u.result, u.at, f.b.Payload(u.args[0], core.Some, 0))
	}, func() core.Operand {
		return f.b.OpN(core.OpMakeVariant, core.Err, u.result, u.at, u.args[1])
	})
}

func lowerEq(f *body, u use) core.Operand {
	if f.holdsFunction(u.vals[0].typ) {
		f.errorf(source.CodeType, u.at, "`%s` can't be compared, because it can hold a function", u.vals[0].typ)
	}
	return f.b.Op(core.OpEq, core.Bool, u.at, u.args...)
}

func (f *body) update(xs core.Operand, op core.Op, at source.Span, args ...core.Operand) {
	f.b.Emit(&core.Assign{Dst: xs.(*core.Var), Op: op, Args: args, Span: at})
}

func lowerAppend(f *body, u use) core.Operand {
	f.update(u.args[0], core.OpAppend, u.at, u.args...)
	return core.UnitValue
}

func lowerRemoveLast(f *body, u use) core.Operand {
	xs, length := u.args[0], library.Len(f.b, u.args[0])
	f.check(f.test(core.OpLt, integer(0), length), &core.Site{Kind: core.SiteIndex, Span: u.at, Message: "remove_last on an empty array"})
	last := f.b.Op(core.OpSub, core.I64, nowhere, length, integer(1))
	removed := f.b.Index(xs, last, "", nowhere)
	f.update(xs, core.OpSlice, u.at, xs, integer(0), last)
	return removed
}

func lowerRemoveAt(f *body, u use) core.Operand {
	xs, i, length := u.args[0], u.args[1], library.Len(f.b, u.args[0])
	site := &core.Site{Kind: core.SiteIndex, Span: u.at, Code: "remove_at_out_of_range", Message: "remove_at index out of range"}
	f.check(f.test(core.OpAnd, f.test(core.OpLe, integer(0), i), f.test(core.OpLt, i, length)), site)
	removed := f.b.Index(xs, i, "", nowhere)
	f.removeAt(xs, i, u.at)
	return removed
}

func (f *body) removeAt(xs, i core.Operand, at source.Span) {
	before := f.b.Op(core.OpSlice, xs.TypeOf(), nowhere, xs, integer(0), i)
	after := f.b.Op(core.OpSlice, xs.TypeOf(), nowhere, xs, f.b.Op(core.OpAdd, core.I64, nowhere, i, integer(1)), library.Len(f.b, xs))
	f.update(xs, core.OpConcat, at, before, after)
}

func lowerSlice(f *body, u use) core.Operand { return f.slice(u.args[0], u.args[1], u.args[2], u.at) }

func lowerByteSlice(f *body, u use) core.Operand {
	from, to := library.ClampRange(f.b, u.args[1], u.args[2], library.ByteLen(f.b, u.args[0]))
	return library.ByteSlice(f.b, u.args[0], from, to, u.at)
}
