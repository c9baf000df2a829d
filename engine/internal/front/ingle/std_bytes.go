package ingle

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

var (
	encodingFunctions = nativesOf(true, map[string]lowering{
		"to_hex(bytes: [u8]) -> string":                     encodeWith(toHexPrim, fromHexPrim, 1, 2),
		"to_base64(bytes: [u8]) -> string":                  encodeWith(toBase64Prim, fromBase64Prim, 3, 4),
		"from_hex(text: string) -> Result<[u8], string>":    apply(fromHexPrim),
		"from_base64(text: string) -> Result<[u8], string>": apply(fromBase64Prim),
	})
	sha256Functions = nativesOf(true, map[string]lowering{
		"digest(bytes: [u8]) -> [u8]": lowerDigest,
		"digest_str(text: string) -> [u8]": func(f *body, u use) core.Operand {
			u.args = []core.Operand{lowerBytes(f, u)}
			return lowerDigest(f, u)
		},
	})
)

func bytesOf(v value.Value) []byte {
	bytes := make([]byte, len(v.Items()))
	for i, b := range v.Items() {
		bytes[i] = byte(b.N)
	}
	return bytes
}

func byteArray(bytes []byte) value.Value {
	items := make([]value.Value, len(bytes))
	for i, b := range bytes {
		items[i] = value.Int(int64(b))
	}
	return value.Of(items...)
}

func failed(message string) value.Value { return value.Variant(core.Err, value.String(message)) }

var (
	toHexPrim    = prim("to_hex", func(v value.Value) value.Value { return value.String(hex.EncodeToString(bytesOf(v))) })
	toBase64Prim = prim("to_base64", func(v value.Value) value.Value { return value.String(base64.StdEncoding.EncodeToString(bytesOf(v))) })
	digestPrim   = prim("digest", func(v value.Value) value.Value {
		sum := sha256.Sum256(bytesOf(v))
		return byteArray(sum[:])
	})
	fromHexPrim = prim("from_hex", func(text value.Value) value.Value {
		if len(text.Text())%2 != 0 {
			return failed("hex: odd number of digits")
		}
		bytes, err := hex.DecodeString(text.Text())
		if err != nil {
			return failed("hex: invalid digit")
		}
		return value.Variant(core.Ok, byteArray(bytes))
	})
	fromBase64Prim = prim("from_base64", func(text value.Value) value.Value {
		digits, _, _ := strings.Cut(blankRemover.Replace(text.Text()), "=")
		size := len(digits) * 3 / 4
		// Zeros complete the last group, so that its spare bits can be dropped with them.
		bytes, err := base64.StdEncoding.DecodeString(digits + "AAA"[:-len(digits)&3])
		if err != nil {
			return failed("base64: invalid character")
		}
		return value.Variant(core.Ok, byteArray(bytes[:size]))
	})
	blankRemover = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "")
)

// encodeWith lowers an encoding that writes each group of bytes as a number of digits.
func encodeWith(encode, decode *core.Prim, group, digits int64) lowering {
	return func(f *body, u use) core.Operand {
		b, bytes := f.b, u.args[0]
		encoded := b.Apply(encode, core.Bytes, u.at, bytes)
		b.Fact(func() core.Operand {
			groups := b.Divide(core.OpDiv, b.Op(core.OpAdd, core.I64, nowhere, library.Len(b, bytes), integer(group-1)), integer(group), "", nowhere)
			length := b.Op(core.OpMul, core.I64, nowhere, groups, integer(digits))
			return f.test(core.OpAnd, f.test(core.OpEq, library.ByteLen(b, encoded), length), f.test(core.OpEq, library.CharLen(b, encoded), length))
		})
		b.Fact(func() core.Operand {
			decoded := f.coreOf(f.apply(f.prelude.types["Result"], u.vals[0].typ, tString))
			return f.test(core.OpEq, b.Apply(decode, decoded, nowhere, encoded), b.OpN(core.OpMakeVariant, core.Ok, decoded, nowhere, bytes))
		})
		return encoded
	}
}

func lowerDigest(f *body, u use) core.Operand {
	sum := f.b.Apply(digestPrim, u.result, u.at, u.args[0])
	f.b.Fact(func() core.Operand { return f.test(core.OpEq, library.Len(f.b, sum), integer(sha256.Size)) })
	return sum
}
