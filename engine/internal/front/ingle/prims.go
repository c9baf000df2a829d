package ingle

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

// The primitives that only Ingle has, and what the prover may know of them.

func prim(name string, eval func(x value.Value) value.Value) *core.Prim {
	return &core.Prim{Name: name, Eval: func(args []value.Value) value.Value { return eval(args[0]) }}
}

var (
	floatTextPrim  = prim("float to text", func(x value.Value) value.Value { return value.String(FormatFloat(x.Float())) })
	parseFloatPrim = prim("parse_float", func(s value.Value) value.Value { return value.Float(parseFloatPrefix(s.Text())) })
	hashPrim       = prim("hash", func(x value.Value) value.Value { return value.Int(hashText(x)) })
	strlenPrim     = prim("strlen", func(s value.Value) value.Value { return value.Int(int64(len(cString(s)))) })

	// unreachedPrim gives a value of any type in code that never runs.
	unreachedPrim = prim("no value", func(value.Value) value.Value { return value.Value{} })

	// floatBitsPrim gives every NaN the same bits, which processors don't.
	floatBitsPrim = prim("float_bits", func(x value.Value) value.Value {
		if math.IsNaN(x.Float()) {
			return value.Int(0x7FF8 << 48)
		}
		return value.Int(x.N)
	})
	charCodePrim = prim("char_code", func(s value.Value) value.Value {
		if s.Text() == "" {
			return value.Int(-1)
		}
		r, _ := utf8.DecodeRuneInString(s.Text())
		return value.Int(int64(r))
	})
	fromCharCodePrim = prim("from_char_code", func(n value.Value) value.Value {
		if n.N < 0 || n.N > utf8.MaxRune {
			return value.String(string(utf8.RuneError))
		}
		return value.String(string(rune(n.N)))
	})
	bytesPrim     = prim("bytes", func(s value.Value) value.Value { return byteArray([]byte(s.Text())) })
	fromBytesPrim = prim("from_bytes", func(bytes value.Value) value.Value { return value.String(string(bytesOf(bytes))) })
	strncmpPrim   = &core.Prim{Name: "strncmp", Eval: func(args []value.Value) value.Value {
		prefix := func(v value.Value) string {
			s := cString(v)
			return s[:min(uint64(len(s)), uint64(args[2].N))]
		}
		return value.Int(int64(strings.Compare(prefix(args[0]), prefix(args[1]))))
	}}
)

// abstractPrims are the methods of Hash, Eq and Show on a type parameter. They
// run as an int's do, but state no facts, since a struct's may answer anything.
var abstractPrims = map[string]*core.Prim{
	"hash": prim("hash", func(x value.Value) value.Value { return value.Int(hashNumber(x)) }),
	"show": prim("show", func(x value.Value) value.Value { return value.String(strconv.FormatInt(x.N, 10)) }),
	"eq":   {Name: "eq", Eval: func(args []value.Value) value.Value { return value.Bool(args[0].N == args[1].N) }},
}

func cString(s value.Value) string {
	text, _, _ := strings.Cut(s.Text(), "\x00")
	return text
}

// hashNumber is Ingle's hash of a number or a variant's index: half of MurmurHash3's final mix.
func hashNumber(x value.Value) int64 {
	h := uint64(x.N)
	h = (h ^ h>>33) * 0xff51afd7ed558ccd
	return int64((h ^ h>>33) & math.MaxInt64)
}

// hashText is FNV-1a from Ingle's own basis.
func hashText(x value.Value) int64 {
	const basis, prime = 1469598103934665603, 1099511628211
	h := uint64(basis)
	for _, b := range []byte(x.Text()) {
		h = (h ^ uint64(b)) * prime
	}
	return int64(h & math.MaxInt64)
}

// parseFloatPrefix reads the longest decimal number at the start of s, as C's strtod does; 0 if there is none.
func parseFloatPrefix(s string) float64 {
	s = strings.TrimLeft(s, " \t\n\v\f\r")
	end := 0
	skip := func(chars string, most int) int {
		start := end
		for end < len(s) && end-start < most && strings.IndexByte(chars, s[end]) >= 0 {
			end++
		}
		return end - start
	}
	const digits = decimalDigits
	skip("+-", 1)
	switch word := strings.ToLower(s[end:min(end+3, len(s))]); {
	case word == "nan":
		return math.NaN()
	case word == "inf":
		end += len(word)
	case skip(digits, len(s))+skip(".", 1)*skip(digits, len(s)) == 0:
		return 0
	default:
		if mantissa := end; skip("eE", 1) == 1 {
			if skip("+-", 1); skip(digits, len(s)) == 0 {
				end = mantissa
			}
		}
	}
	f, _ := strconv.ParseFloat(s[:end], 64) // out of range, it gives the infinity that strtod does
	return f
}

func (f *body) between(lo int64, x core.Operand, hi int64) core.Operand {
	return f.test(core.OpAnd, f.test(core.OpLe, integer(lo), x), f.test(core.OpLe, x, integer(hi)))
}

func lowerHash(f *body, u use) core.Operand {
	of := hashPrim
	if u.vals[0].typ.underlying() != tString {
		of = abstractPrims["hash"]
	}
	h := f.b.Apply(of, core.I64, u.at, u.args[0])
	f.b.Fact(func() core.Operand { return f.test(core.OpLe, integer(0), h) })
	return h
}

func lowerCharCode(f *body, u use) core.Operand {
	if s, constant := u.args[0].(core.Const); constant {
		return core.Const{Type: core.I64, Value: charCodePrim.Eval([]value.Value{s.Value})}
	}
	code := f.b.Apply(charCodePrim, core.I64, u.at, u.args[0])
	f.b.Fact(func() core.Operand { return f.between(-1, code, utf8.MaxRune) })
	f.b.Fact(func() core.Operand {
		return f.test(core.OpEq, f.test(core.OpEq, code, integer(-1)), f.test(core.OpEq, library.ByteLen(f.b, u.args[0]), integer(0)))
	})
	return code
}

func lowerFromCharCode(f *body, u use) core.Operand {
	s := f.b.Apply(fromCharCodePrim, core.Bytes, u.at, u.args[0])
	f.b.Fact(func() core.Operand { return f.test(core.OpEq, library.CharLen(f.b, s), integer(1)) })
	f.b.Fact(func() core.Operand { return f.between(1, library.ByteLen(f.b, s), utf8.UTFMax) })
	f.b.Fact(func() core.Operand {
		return f.test(core.OpEq, f.between(0, u.args[0], utf8.RuneSelf-1), f.test(core.OpEq, library.ByteLen(f.b, s), integer(1)))
	})
	return s
}

func lowerBytes(f *body, u use) core.Operand {
	bytes := f.b.Apply(bytesPrim, u.result, u.at, u.args[0])
	f.b.Fact(func() core.Operand {
		return f.test(core.OpEq, library.Len(f.b, bytes), library.ByteLen(f.b, u.args[0]))
	})
	return bytes
}

func lowerFromBytes(f *body, u use) core.Operand {
	s := f.b.Apply(fromBytesPrim, core.Bytes, u.at, u.args[0])
	f.b.Fact(func() core.Operand { return f.test(core.OpEq, library.ByteLen(f.b, s), library.Len(f.b, u.args[0])) })
	return s
}
