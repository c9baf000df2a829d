package literal_test

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

func callOf(types ...*core.Type) *core.Program {
	f := core.NewFunc("f", core.RoleDeclared, core.Unit)
	for i, t := range types {
		f.NewParam(string(rune('a'+i)), t)
	}
	return &core.Program{Notation: named, Funcs: []*core.Func{f}}
}

func TestSharingIsReadBack(t *testing.T) {
	row := core.ArrayOf(core.I32)
	holder := &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Name: "rows", Type: core.SeqOf(row)}}}
	node := core.CellOf(nil)
	node.Name, node.Elem = "Node", &core.Type{Kind: core.KindRecord, Fields: []core.Field{{Name: "next", Type: core.OptionOf(node)}}}
	opaque := &core.Type{Kind: core.KindOpaque}
	for text, program := range map[string]*core.Program{
		"f([1], a, [1], c)":                                         callOf(row, row, row, row),
		"f([[], [], a[1]], a[0])":                                   callOf(core.ArrayOf(row), row),
		"f(Some([0]), a.value)":                                     callOf(core.OptionOf(row), row),
		"f({rows: [[2]]}, {rows: [a.rows[0]]})":                     callOf(holder, holder),
		"f(Node { next: Some(a) }, a)":                              callOf(node, node),
		"f(Node { next: Some(Node { next: None }) }, a.next.value)": callOf(node, node),
		"f([1], a, a)":                                              callOf(core.CellOf(row), core.CellOf(row), row),
		"f([1.0, -0.0], NaN)":                                       callOf(core.SeqOf(opaque), opaque),
	} {
		f, args, err := literal.ParseCall(program, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := literal.Call(named, f, args); got != text {
			t.Errorf("%s came back as %s", text, got)
		}
	}
	for _, text := range []string{"f([[]], a[1])", "f([[]], a)", "f([b], [])"} {
		if _, _, err := literal.ParseCall(callOf(core.ArrayOf(row), row), text); err == nil {
			t.Errorf("%s was read", text)
		}
	}
	const ring = "Node { next: Some(self) }"
	if v, err := literal.Parse(nil, node, ring); err != nil || literal.Format(named, node, v) != ring {
		t.Errorf("a ring: %v", err)
	} else if _, fits := literal.FormatWithin(named, node, v, 10); !fits {
		t.Error("a ring counts as large")
	}
	doubled, typ := value.Of(), row
	for range 60 {
		doubled, typ = value.Of(doubled, doubled), core.SeqOf(typ)
	}
	if _, fits := literal.FormatWithin(named, typ, doubled, 1000); fits {
		t.Error("2^60 parts fit")
	}
}

func TestEveryCutOfAStringIsReadBack(t *testing.T) {
	const whole = "a\"é\uFFFD😀1"
	units := value.Units(core.Units16.Encode(whole).Text())
	check := func(typ *core.Type, v value.Value) {
		text := literal.Format(plain, typ, v)
		if back, err := literal.Parse(nil, typ, text); err != nil || back.Text() != v.Text() {
			t.Errorf("%q was written %s, and came back as %q (%v)", v.Text(), text, back.Text(), err)
		}
	}
	for end := range len(whole) + 1 {
		for start := range end {
			check(core.Bytes, value.String(whole[start:end]))
			text := core.Text.Encode(whole[start:end])
			if check(core.Text, text); core.Text.Decode(text) != whole[start:end] || 4*value.CharLen(text.Text()) < len(text.Text()) {
				t.Errorf("%q is stored as %q", whole[start:end], text.Text())
			}
			if end <= len(units) {
				check(core.Units16, value.String(value.ToUnits(units[start:end])))
			}
		}
	}
}
