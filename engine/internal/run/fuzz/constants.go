package fuzz

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Bounds on the search for constants, which goes through the nearest callees first.
const (
	mostConstants  = 256 // of each kind
	mostFuncsRead  = 48
	longestPattern = 256 // bytes of a string constant
)

// constants are the literals in a function and in those it calls, each once.
type constants struct {
	ints   []int64
	floats []float64
	texts  []string
	// separators are the short texts and character codes that may stand between the fields of a format.
	separators []string
}

func constantsOf(f *core.Func) *constants {
	c := &constants{ints: []int64{0, 1}, floats: []float64{0, 1}, texts: []string{""}}
	funcs := []*core.Func{f}
	read := func(g *core.Func) {
		if g != nil && g.Role != core.RoleLibrary && len(funcs) < mostFuncsRead && !slices.Contains(funcs, g) {
			funcs = append(funcs, g)
		}
	}
	for _, param := range f.Params {
		param.Type.Contains(func(t *core.Type) bool {
			read(t.Refinement)
			return false
		})
	}
	for i := 0; i < len(funcs); i++ {
		funcs[i].Walk(func(s core.Stmt) {
			for _, operand := range core.Reads(s) {
				if k, constant := operand.(core.Const); constant {
					c.add(k)
				}
			}
		})
		for _, g := range funcs[i].References() {
			read(g)
		}
	}
	c.findSeparators()
	return c
}

func (c *constants) findSeparators() {
	const longest = 3
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for _, text := range c.texts {
		if text != "" && len(text) <= longest && (len(text) == 1 || !strings.ContainsFunc(text, isWord)) {
			c.separators = addOnce(c.separators, text)
		}
	}
	for _, n := range c.ints {
		if len(c.texts) < longest && ' ' <= n && n <= '~' && !isWord(rune(n)) {
			c.separators = addOnce(c.separators, string(rune(n)))
		}
	}
}

func (c *constants) add(k core.Const) {
	if abstract := k.Type.Abstract; abstract != nil { // its values are drawn by their parts
		c.add(core.Const{Type: abstract.Parts, Value: abstract.Split(k.Value)})
		return
	}
	switch k.Type.Kind {
	case core.KindSum:
		for i, item := range k.Value.Items() {
			c.add(core.Const{Type: k.Type.Item(k.Value, i), Value: item})
		}
	case core.KindInt:
		c.ints = addOnce(c.ints, k.Value.N)
	case core.KindFloat:
		if f := k.Value.Float(); !math.IsNaN(f) {
			c.floats = addOnce(c.floats, f)
			if math.Abs(f) < hugeFloat {
				c.ints = addOnce(c.ints, int64(f))
			}
		}
	case core.KindString:
		if len(k.Value.Text()) <= longestPattern {
			c.texts = addOnce(c.texts, core.Text.Encode(k.Type.Decode(k.Value)).Text())
		}
	}
}

func addOnce[T comparable](list []T, item T) []T {
	if len(list) == mostConstants || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// boundaries lists the values of t that are most worth trying: the constants and
// their neighbours, the type's own extremes, and each variant.
func (fz *Fuzzer) boundaries(t *core.Type) []value.Value {
	var marks []value.Value
	switch t.Kind {
	case core.KindBool:
		marks = []value.Value{value.Bool(false), value.Bool(true)}
	case core.KindInt:
		marks = fz.constants.integerBoundaries(t)
	case core.KindOpaque:
		marks = append(fz.constants.integerBoundaries(width(t)), opaqueFloats...)
	case core.KindFloat:
		for _, f := range specialFloats(t) {
			marks = append(marks, floatValue(t, f))
		}
		for _, f := range fz.constants.floats {
			for _, near := range []float64{f, adjacent(t, f, math.Inf(1)), adjacent(t, f, math.Inf(-1)), f + 1, -f} {
				marks = append(marks, floatValue(t, near))
			}
		}
	case core.KindString:
		for _, text := range fz.constants.texts {
			marks = append(marks, t.Encode(text), t.Encode(text+"a"), t.Encode("a"+text))
		}
	case core.KindSum:
		for i := range t.Variants {
			if fz.types.possible(t, i) {
				marks = append(marks, fz.types.simplestVariant(t, i))
			}
		}
	case core.KindFunc:
		marks = projections(t)
	}
	return marks
}

func (c *constants) integerBoundaries(t *core.Type) []value.Value {
	var marks []value.Value
	seen := map[int64]bool{}
	add := func(ns ...int64) {
		for _, n := range ns {
			if wrap(t, n).N == n && !seen[n] {
				seen[n] = true
				marks = append(marks, value.Int(n))
			}
		}
	}
	for _, n := range c.ints {
		add(n, n+1, n-1)
	}
	add(int64(t.Max()), t.Min(), int64(t.Max()-1), t.Min()+1, int64(t.Max()/2+1), 1<<(t.Bits/2))
	for _, n := range c.ints {
		add(-n)
	}
	return marks
}
