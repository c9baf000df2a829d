package memo

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A writer spells out some functions as a key. Every list is written with its
// length, so that different code can't give the same bytes.
type writer struct {
	*index
	key    []byte
	layout *Layout
	group  map[*core.Func]int
	met    map[any]int // the blocks, sites and primitives, whose identity is their pointer
}

func (x *index) newWriter(layout *Layout, funcs []*core.Func) *writer {
	w := &writer{index: x, key: make([]byte, 1, 512), layout: layout, group: map[*core.Func]int{}, met: map[any]int{}}
	w.key[0] = ofFuncs
	w.ints(x.context, len(funcs))
	for i, f := range funcs {
		w.group[f] = i
	}
	return w
}

func (w *writer) number(n uint64) {
	for ; n >= 0x80; n >>= 7 {
		w.key = append(w.key, byte(n)|0x80)
	}
	w.key = append(w.key, byte(n))
}

func (w *writer) ints(ns ...int) {
	for _, n := range ns {
		w.number(uint64(n))
	}
}

func (w *writer) flags(flags ...bool) {
	for _, flag := range flags {
		w.number(uint64(value.Bool(flag).N))
	}
}

func (w *writer) text(texts ...string) {
	for _, text := range texts {
		w.ints(len(text))
		w.key = append(w.key, text...)
	}
}

func (w *writer) identity(pointer any) {
	if _, met := w.met[pointer]; !met {
		w.met[pointer] = len(w.met)
	}
	w.ints(w.met[pointer])
}

// span writes a place within its block. One that isn't is written in full, and so can't move.
func (w *writer) span(s source.Span) {
	file := w.layout.file
	switch b := w.layout.holder(s.Start); {
	case s.IsZero():
		w.ints(0)
	case b != nil && (s.End < b.End || file.Line(s.End) == b.last):
		w.ints(1, b.id, s.Start-b.Start, s.End-s.Start)
	default:
		at := file.Position(s.Start)
		w.ints(2, at.Line, at.Column)
		w.text(file.Text[s.Start:s.End])
	}
}

func (w *writer) typeHead(t *core.Type) {
	w.ints(int(t.Kind), t.Bits, int(t.Encoding), len(t.Params), len(t.Variants))
	w.flags(t.Signed, t.Newtype, t.Transparent, t.Cell, t.Abstract != nil)
	w.text(t.Name)
	w.fieldNames(t.Fields)
	for _, variant := range t.Variants {
		w.text(variant.Name)
		w.fieldNames(variant.Fields)
	}
}

func (w *writer) fieldNames(fields []core.Field) {
	w.ints(len(fields))
	for _, field := range fields {
		w.text(field.Name)
	}
}

func (w *writer) function(f *core.Func) {
	w.text(f.Name, f.ID)
	w.ints(int(f.Role), f.UnrollHint, len(f.Vars), len(f.Captures), len(f.Params))
	w.flags(f.Exported, f.Generic, f.HasContract, f.Ghost)
	w.span(f.NameSpan)
	w.span(f.Span)
	for _, v := range f.Vars {
		w.text(v.Name)
		w.ints(w.typeID(v.Type))
		w.flags(v.InOut, v.Ghost)
	}
	w.vars(f.Captures)
	w.vars(f.Params)
	w.operand(f.Result)
	w.clauses(f.Requires)
	w.clauses(f.Ensures)
	w.measure(f.Measure)
	w.site(f.Endless)
	w.ints(len(f.EntryUses), len(f.ExitUses))
	w.identity(f.Body)
	w.ints(len(f.Body.Body))
	f.Walk(w.statement)
}

func (w *writer) vars(vars []*core.Var) {
	w.ints(len(vars))
	for _, v := range vars {
		w.ints(v.Index)
	}
}

func (w *writer) clauses(clauses []*core.Clause) {
	w.ints(len(clauses))
	for _, clause := range clauses {
		w.ints(len(clause.Code))
		w.operand(clause.Value)
		w.site(clause.Site)
		w.flags(clause.Hint)
	}
}

func (w *writer) measure(m *core.Measure) {
	if w.flags(m != nil); m != nil {
		w.ints(len(m.Parts))
		for _, part := range m.Parts {
			w.ints(len(part.Code))
			w.operand(part.Value)
		}
		w.site(m.Site)
		w.flags(m.Hint)
	}
}

func (w *writer) site(site *core.Site) {
	if w.flags(site != nil); site != nil {
		w.identity(site)
		w.text(string(site.Kind), site.Code, site.Message)
		w.span(site.Span)
		w.span(site.Keyword)
	}
}

func (w *writer) operand(operand core.Operand) {
	switch o := operand.(type) {
	case *core.Var:
		w.ints(0, o.Index)
	case core.Const:
		w.ints(1, w.typeID(o.Type))
		w.number(uint64(o.Value.N))
		w.text(o.Value.Text())
	}
}

func (w *writer) reference(f *core.Func) {
	place, inGroup := w.group[f]
	switch known, isKnown := w.known[f]; {
	case f == nil:
		w.ints(0)
	case inGroup:
		w.ints(1, place)
	case isKnown:
		w.ints(2, known[0], known[1])
	default:
		panic("memo: " + f.Name + " is called before it has a key")
	}
}

// primitive writes what can be known of Go code, which may have captured any of the file's declarations.
func (w *writer) primitive(prim *core.Prim) {
	if w.flags(prim != nil); prim != nil {
		w.identity(prim)
		w.text(prim.Name)
		w.ints(w.rest)
	}
}

// statement writes s without the statements inside it, which follow it.
func (w *writer) statement(s core.Stmt) {
	w.particulars(s)
	reads, lists := core.Reads(s), core.Lists(s)
	w.ints(len(reads), len(lists))
	for _, operand := range reads {
		w.operand(operand)
	}
	for _, list := range lists {
		w.ints(len(list))
	}
	w.vars(core.Writes(s))
}

func (w *writer) particulars(s core.Stmt) {
	switch s := s.(type) {
	case *core.Assign:
		w.ints(0, int(s.Op), s.N)
		w.site(s.Site)
		w.span(s.Span)
	case *core.Store:
		w.ints(1, len(s.Path))
		for _, step := range s.Path {
			w.ints(step.Field)
			w.flags(step.Index != nil)
			w.site(step.Site)
		}
		w.span(s.Span)
	case *core.Call:
		w.ints(2)
		w.reference(s.Func)
		w.span(s.Span)
	case *core.MakeClosure:
		w.ints(3)
		w.reference(s.Func)
		w.span(s.Span)
	case *core.Apply:
		w.ints(4)
		w.primitive(s.Prim)
		w.span(s.Span)
	case *core.Fact:
		w.ints(5)
	case *core.Check:
		w.ints(6)
		w.site(s.Site)
	case *core.Overflow:
		w.ints(7)
		w.span(s.Span)
	case *core.If:
		w.ints(8)
		w.span(s.Span)
	case *core.Block:
		w.ints(9)
		w.identity(s)
	case *core.Exit:
		w.ints(10)
		w.identity(s.From)
	case *core.Loop:
		w.ints(11)
		w.clauses(s.Invariants)
		w.measure(s.Measure)
		w.site(s.Endless)
		w.span(s.Span)
	case *core.Quantify:
		w.ints(12)
		w.flags(s.Exists)
		w.span(s.Span)
	case *core.Effect:
		w.ints(13, int(s.Kind))
		w.text(s.Name)
		w.primitive(s.Prim)
		w.site(s.Site)
		w.span(s.Span)
	case *core.Nursery:
		w.ints(14)
		w.site(s.Site)
	case *core.Spawn:
		w.ints(15)
	case *core.Hint:
		w.ints(16)
	case *core.Use:
		w.ints(17)
		w.reference(s.Func)
		w.span(s.Span)
	case *core.Old:
		w.ints(18)
	default:
		panic("memo: a kind of statement has no key")
	}
}
