package library

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Floats make the hardest keys: the two zeros are one key, and no NaN is ever found.
var floatKeys = rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1, 2, 3, math.NaN()})

// The machine checks the Facts of every operation on the way.
func TestMapsAndSetsAgreeWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(floatKeys, 0, 12).Draw(t, "keys")
		removes := rapid.SliceOfN(rapid.Bool(), len(keys), len(keys)).Draw(t, "removes")
		sought := floatKeys.Draw(t, "sought")
		got := eval(t, func(b *core.Builder) core.Operand {
			l := New()
			m, s := b.Copy(core.Const{Type: MapOf(core.F64, core.I64, "", "")}), b.Copy(core.Const{Type: SetOf(core.F64, "", "")})
			for i, k := range keys {
				if key := core.FloatConst(core.F64, k); removes[i] {
					l.Remove(b, m, key, nowhere)
					l.Remove(b, s, key, nowhere)
				} else {
					l.Put(b, m, key, integer(int64(i)), nowhere)
					l.Add(b, s, key, nowhere)
				}
			}
			key := core.FloatConst(core.F64, sought)
			has := pick(b, l.Has(b, s, key, nowhere), integer(1), integer(0))
			found := UnwrapOr(b, l.Lookup(b, m, key, nowhere), core.Some, integer(-1))
			return b.Op(core.OpMakeSeq, core.SeqOf(core.I64), nowhere, found, has, Len(b, l.Keys(b, m, nowhere)), Len(b, l.Values(b, m, nowhere)), Len(b, s))
		})
		model := map[float64]int64{}
		for i, k := range keys {
			if removes[i] {
				delete(model, k)
			} else {
				model[k] = int64(i)
			}
		}
		size := int64(len(model))
		want := []int64{-1, 0, size, size, size}
		if v, has := model[sought]; has {
			want[0], want[1] = v, 1
		}
		if !slices.EqualFunc(got.Items(), want, func(v value.Value, n int64) bool { return v.N == n }) {
			t.Fatalf("got %v, want %v", got.Items(), want)
		}
	})
}

func TestAMadeMapHoldsEachKeyOnce(t *testing.T) {
	entry := func(key string, n int64) value.Value { return value.Of(value.String(key), value.Int(n)) }
	m := MapOf(core.Text, core.I64, "", "")
	got := m.Abstract.Make(value.Of(entry("a", 1), entry("b", 2), entry("a", 3)))
	if !Equal(m, got, value.Of(entry("a", 3), entry("b", 2))) || Equal(m, got, value.Of(entry("a", 1), entry("b", 2))) {
		t.Errorf("made %+v", got.Items())
	}
}
