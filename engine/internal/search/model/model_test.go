package model_test

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func TestModelRemembersAndForgets(t *testing.T) {
	b := logic.NewBuilder()
	f, x := &logic.Symbol{Name: "f", Sort: logic.Int}, &logic.Symbol{Name: "x", Sort: &logic.Sort{Range: logic.Between(num.Of(5), num.Of(9))}}
	draws := int64(0)
	m := model.New(func(*logic.Term, []num.Int) num.Int { draws++; return num.Of(draws) })
	expect := func(when string, term *logic.Term, want int64) {
		t.Helper()
		if got := m.Int(term); !got.Is(want) {
			t.Errorf("%s: %v is %v, want %d", when, term, got, want)
		}
	}
	at := b.App(f, b.App(x))
	expect("drawn", at, 2)
	expect("at an equal argument", b.App(f, b.Int(5)), 2)
	m.Set(b.App(x), nil, num.Of(6))
	m.Set(at, []num.Int{num.Of(6)}, num.Of(60))
	expect("set", at, 60)
	expect("kept by Set", b.App(f, b.Int(5)), 2)
	m.Forget()
	expect("kept by Forget", at, 60)
	expect("drawn again", b.App(f, b.Int(5)), 3)
}
