package library

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// texts draws strings of a type from few pieces, so that one often holds another.
// They include letters whose cases differ in length, and whatever isn't UTF-8.
func texts(of *core.Type, most int) *rapid.Generator[string] {
	pieces := []string{"a", "B", " ", "\u00a0", "é", "ı", "Ⱥ", "1", "-", "\uFFFD", of.Encode("😀").Text()}
	switch of.Encoding {
	case core.RawBytes:
		pieces = append(pieces, "\x80", "\xc3", "\xa9", "\xff")
	case core.UTF16:
		pieces = append(pieces, value.ToUnits([]uint16{0xD83D}))
	}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(drawn []string) string { return strings.Join(drawn, "") })
}

// A wrong Fact would be a wrong proof, so each is checked in every encoding.
func TestTextLawsAndFacts(t *testing.T) {
	for _, of := range []*core.Type{core.Text, core.Bytes, core.Units16} {
		rapid.Check(t, func(t *rapid.T) { checkText(t, of) })
	}
}

func checkText(t *rapid.T, of *core.Type) {
	whole, piece := texts(of, 6).Draw(t, "s"), texts(of, 2).Draw(t, "part")
	s, part := core.Const{Type: of, Value: value.String(whole)}, core.Const{Type: of, Value: value.String(piece)}
	lo, hi := rapid.Int64Range(-1, 8).Draw(t, "lo"), rapid.Int64Range(-1, 8).Draw(t, "hi")
	type b = *core.Builder
	type x = core.Operand
	expect := func(name string, want value.Value, build func(b) x) {
		if got := eval(t, build); got.N != want.N || got.Text() != want.Text() {
			t.Errorf("%s gives %d %q, want %d %q", name, got.N, got.Text(), want.N, want.Text())
		}
	}
	expect("contains", value.Bool(strings.Contains(whole, piece)), func(b b) x { return Contains(b, s, part, nowhere) })
	expect("starts", value.Bool(strings.HasPrefix(whole, piece)), func(b b) x { return StartsWith(b, s, part, nowhere) })
	expect("ends", value.Bool(strings.HasSuffix(whole, piece)), func(b b) x { return EndsWith(b, s, part, nowhere) })
	expect("compare", value.Int(int64(strings.Compare(whole, piece))), func(b b) x { return Compare(b, s, part, nowhere) })
	expect("repeat", value.String(strings.Repeat(whole, int(max(lo, 0)))), func(b b) x { return Repeat(b, s, integer(lo), nowhere) })
	expect("split and join", s.Value, func(b b) x { return Replace(b, s, part, part, nowhere) })
	if whole == "" || value.CharLen(whole) > 0 {
		expect("chars", s.Value, func(b b) x { return Join(b, Chars(b, s, nowhere), core.Const{Type: of}, nowhere) })
	}
	if of != core.Bytes {
		expect("three slices", s.Value, func(b b) x {
			from, to := ClampRange(b, integer(lo), integer(hi), CharLen(b, s))
			start := b.Op(core.OpConcat, of, nowhere, Substring(b, s, integer(0), from, nowhere), Substring(b, s, from, to, nowhere))
			return b.Op(core.OpConcat, of, nowhere, start, Substring(b, s, to, CharLen(b, s), nowhere))
		})
	}
	eval(t, func(b b) x { // for the Facts alone
		from, to := ClampRange(b, integer(lo), integer(hi), CharLen(b, s))
		Substring(b, s, from, to, nowhere)
		if of == core.Bytes {
			from, to = ClampRange(b, integer(lo), integer(hi), ByteLen(b, s))
			ByteSlice(b, s, from, to, nowhere)
		}
		for how := range trimPrims {
			Trim(b, Trimming(how), s, nowhere)
		}
		for to := range casePrims {
			ChangeCase(b, Casing(to), s, nowhere)
		}
		ParseInt(b, part, nowhere)
		return IndexOf(b, core.I32, s, part, nowhere)
	})
}

// Each kind of search is made for a constant and for an unknown, beside every way of making one string from another.
func TestFactsThatRelateSearches(t *testing.T) {
	at := source.Span{End: 1}
	for _, of := range []*core.Type{core.Text, core.Bytes, core.Units16} {
		rapid.Check(t, func(t *rapid.T) {
			for range 10 {
				draw := func(most int) core.Const {
					return core.Const{Type: of, Value: value.String(texts(of, most).Draw(t, "text"))}
				}
				eval(t, func(b *core.Builder) core.Operand {
					x, y := b.Copy(draw(4)), b.Copy(draw(3))
					for _, search := range []func(*core.Builder, core.Operand, core.Operand, source.Span) *core.Var{StartsWith, EndsWith, Contains} {
						search(b, x, draw(2), at)
						search(b, x, y, at)
					}
					Contains(b, y, draw(1), at)
					StartsWith(b, y, draw(2), at)
					from, to := ClampRange(b, integer(rapid.Int64Range(0, 2).Draw(t, "lo")), integer(rapid.Int64Range(0, 5).Draw(t, "hi")), CharLen(b, x))
					Substring(b, x, from, to, at)
					Trim(b, TrimBoth, x, at)
					joined := IntToText(b, of, integer(rapid.Int64Range(-120, 120).Draw(t, "n")), at)
					for _, piece := range []core.Operand{x, draw(2), y} {
						joined = b.Op(core.OpConcat, of, at, joined, piece)
					}
					return joined
				})
			}
		})
	}
}

func TestChangingCaseTwiceChangesNothing(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		if upper, lower := unicode.ToUpper(r), unicode.ToLower(r); unicode.ToUpper(upper) != upper || unicode.ToLower(lower) != lower {
			t.Errorf("%U changes again", r)
		}
	}
}

func TestFactsOfShortNumbers(t *testing.T) {
	for n := range int64(128) {
		eval(t, func(b *core.Builder) core.Operand {
			IntToText(b, core.Text, core.IntConst(core.I8, -n), nowhere)
			IntToText(b, core.Text, core.IntConst(core.U64, -n), nowhere)
			return IntToText(b, core.Text, core.IntConst(core.U8, n), nowhere)
		})
	}
}

func TestIntToText(t *testing.T) {
	for want, n := range map[string]core.Const{
		"0": integer(0), "-128": core.IntConst(core.I8, -128),
		strconv.Itoa(math.MinInt64): integer(math.MinInt64), "18446744073709551615": core.IntConst(core.U64, -1),
	} {
		if got := eval(t, func(b *core.Builder) core.Operand { return IntToText(b, core.Text, n, nowhere) }).Text(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
