package ingle

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

var standardModules = map[string]map[string]*native{
	"std/string": nativesOf(true, map[string]lowering{
		"to_upper(s: string) -> string": changeCase(library.UpperASCII),
		"to_lower(s: string) -> string": changeCase(library.LowerASCII),
		"trim(s: string) -> string": func(f *body, u use) core.Operand {
			return library.Trim(f.b, library.TrimASCII, u.args[0], u.at)
		},
		"contains(s: string, part: string) -> bool":          onPair(library.Contains),
		"starts_with(s: string, part: string) -> bool":       onPair(library.StartsWith),
		"ends_with(s: string, part: string) -> bool":         onPair(library.EndsWith),
		"repeat(s: string, n: int) -> string":                onPair(library.Repeat),
		"join(parts: [string], separator: string) -> string": onPair(library.Join),
		"index_of(s: string, part: string) -> int": func(f *body, u use) core.Operand {
			return library.IndexOf(f.b, core.I64, u.args[0], u.args[1], u.at)
		},
		"replace(s: string, from: string, to: string) -> string": func(f *body, u use) core.Operand {
			return library.Replace(f.b, u.args[0], u.args[1], u.args[2], u.at)
		},
		"less(a: string, b: string) -> bool": func(f *body, u use) core.Operand {
			return f.test(core.OpLt, library.Compare(f.b, u.args[0], u.args[1], u.at), integer(0))
		},
		"substring(s: string, lo: int, hi: int) -> string": func(f *body, u use) core.Operand { return f.substring(u, u.args[1], u.args[2]) },
		"cp_slice(s: string, lo: int, hi: int) -> string":  func(f *body, u use) core.Operand { return f.substring(u, u.args[1], u.args[2]) },
		"cp_prefix(s: string, n: int) -> string":           func(f *body, u use) core.Operand { return f.substring(u, integer(0), u.args[1]) },
		"cp_at(s: string, i: int) -> string":               func(f *body, u use) core.Operand { return f.substring(u, u.args[1], f.successor(u.args[1])) },
		"cp_count(s: string) -> int":                       operation(core.OpCharLen, 0),
		"cp_insert(s: string, i: int, part: string) -> string": func(f *body, u use) core.Operand {
			return f.splice(u, u.args[1], u.args[2])
		},
		"cp_delete(s: string, i: int) -> string": func(f *body, u use) core.Operand {
			return f.splice(u, f.successor(u.args[1]), text(""))
		},
	}),
	"std/list": nativesOf(true, map[string]lowering{
		"map<T, U>(xs: [T], f: fn(T) -> U) -> [U]": func(f *body, u use) core.Operand {
			return f.library.Map(f.b, u.args[0], u.args[1], u.at)
		},
		"filter<T>(xs: [T], keep: fn(T) -> bool) -> [T]": func(f *body, u use) core.Operand {
			return f.library.Filter(f.b, u.args[0], u.args[1], u.at)
		},
		"reduce<T, U>(xs: [T], move initial: U, f: fn(U, T) -> U) -> U": func(f *body, u use) core.Operand {
			return f.library.Fold(f.b, u.args[0], u.args[1], u.args[2], u.at)
		},
		"sort<T>(xs: [T], less: fn(T, T) -> bool) -> [T]": func(f *body, u use) core.Operand {
			return f.library.Sort(f.b, u.args[0], u.args[1], u.at)
		},
	}),
}

func changeCase(to library.Casing) lowering {
	return func(f *body, u use) core.Operand { return library.ChangeCase(f.b, to, u.args[0], u.at) }
}

// substring is the characters of the first argument from lo up to hi, both clamped.
func (f *body) substring(u use, lo, hi core.Operand) core.Operand {
	from, to := library.ClampRange(f.b, lo, hi, library.CharLen(f.b, u.args[0]))
	return library.Substring(f.b, u.args[0], from, to, u.at)
}

// splice puts part in the first argument, from the position in the second up to end.
func (f *body) splice(u use, end, part core.Operand) core.Operand {
	start := f.b.Op(core.OpConcat, core.Bytes, nowhere, f.substring(u, integer(0), u.args[1]), part)
	return f.b.Op(core.OpConcat, core.Bytes, u.at, start, f.substring(u, end, integer(math.MaxInt64)))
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
