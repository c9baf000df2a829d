package ingle

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

var (
	stringFunctions = nativesOf(true, map[string]lowering{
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
	})
	listFunctions = nativesOf(true, map[string]lowering{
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
	})
)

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
