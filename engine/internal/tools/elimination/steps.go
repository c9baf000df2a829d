package elimination

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/omega"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// eliminate tells the pairings, and reports whether they leave a whole number in the shadow.
func (t *teller) eliminate() bool {
	if i := slices.IndexFunc(t.rows, func(r omega.Row) bool { return isImpossible(r.Expr) }); i >= 0 {
		t.step(t.cite(t.rows[i]) + " says " + inequalityText(t.rows[i].Expr) + ", which is impossible.")
		return false
	}
	p := omega.Project(t.rows, t.gone)
	t.sort(p)
	left := p.Others
	for _, lower := range p.Near {
		for _, upper := range p.Far {
			// The two halves of an equation say nothing together, unless rounding has parted them.
			if sum, _, _ := omega.Cancel(t.gone, lower.Expr, upper.Expr); t.numbers[lower.Fact] == t.numbers[upper.Fact] && !isImpossible(sum) {
				continue
			}
			r := t.pair(lower, upper)
			if isImpossible(r.Expr) {
				return false
			}
			left = append(left, r)
		}
	}
	return t.castShadow(omega.Project(left, t.kept))
}

func isImpossible(e linear.Expr) bool { return len(e.Form) == 0 && e.K.Sign() < 0 }

func (t *teller) sort(p omega.Projection) {
	side := func(name string, rows []omega.Row) string {
		if len(rows) == 0 {
			return "from " + name + " by nothing"
		}
		return "from " + name + " by " + t.cite(rows...)
	}
	text := "`" + nameOf(t.gone) + "` is held " + side("below", p.Near) + ", and " + side("above", p.Far) + "."
	if len(p.Near) == 0 || len(p.Far) == 0 {
		text += " There is always room for it, and nothing to pair."
	}
	t.step(text)
	t.highlight(slices.Concat(p.Near, p.Far)...)
}

func (t *teller) highlight(rows ...omega.Row) {
	for _, r := range rows {
		t.line("picked", r.Expr, thisStep)
	}
}

// pair tells what a lower and an upper bound say together, and returns that as a row.
func (t *teller) pair(lower, upper omega.Row) omega.Row {
	sum, a, b := omega.Cancel(t.gone, lower.Expr, upper.Expr)
	middle := linear.Expr{}.Plus(a.Mul(lower.Form.Coef(t.gone)), linear.Of(t.gone))
	text := fmt.Sprintf("Pair %s: `%s <= %s <= %s`, so ", t.citePair(lower, upper),
		sumText(middle.Plus(a.Neg(), lower.Expr)), sumText(middle), sumText(middle.Plus(b, upper.Expr)))
	r := t.row(sum.Tightened(), t.next)
	numbered := t.cite(r) + " " + inequalityText(r.Expr)
	switch {
	case len(sum.Form) == 0:
		t.step(text + constantText(sum))
	case rounds(sum):
		t.step(text + inequalityText(sum) + ".")
		t.highlight(lower, upper)
		t.line("derived", sum, thisStep)
		t.step("Round it: for whole numbers, " + inequalityText(sum) + " means " + numbered + ".")
		t.line("former", sum, thisStep)
	case scale(sum).Is(1):
		t.step(text + numbered + ".")
	default:
		t.step(text + inequalityText(sum) + ", that is, " + numbered + ".")
	}
	if !rounds(sum) {
		t.highlight(lower, upper)
	}
	if len(sum.Form) > 0 {
		t.line("derived", r.Expr, fromNow)
		t.badge(r.Expr, t.next, fromNow)
		t.next++
	}
	return r
}

func (t *teller) citePair(lower, upper omega.Row) string {
	if t.cite(lower) == t.cite(upper) {
		return "the two halves of " + t.cite(lower)
	}
	return t.cite(lower) + " with " + t.cite(upper)
}

func constantText(e linear.Expr) string {
	if isImpossible(e) {
		return inequalityText(e) + ", which is impossible."
	}
	return inequalityText(e) + ", which is always true."
}

// castShadow tells what the rows with one variable leave of it, and reports whether that is any whole number.
func (t *teller) castShadow(p omega.Projection) bool {
	tightest := func(x, y omega.Row) int { return x.K.Cmp(y.K) }
	var ends []omega.Row
	for _, side := range [][]omega.Row{p.Near, p.Far} {
		if len(side) > 0 {
			ends = append(ends, slices.MinFunc(side, tightest))
		}
	}
	shadow, whole, name := t.realShadow(t.rows, nil), spanOf(exprsOf(ends)), "`"+nameOf(t.kept)+"`"
	if !shadow.empty {
		text := "The shadow on the " + name + " axis " + shadow.text() + "."
		if whole.empty {
			text += " It has no whole number."
		} else if whole.text() != shadow.text() {
			text += " In whole numbers it " + whole.text() + "."
		}
		t.step(text)
		t.beam(t.rows, t.kept)
		t.bar("shade", t.kept, shadow)
	}
	if whole.empty {
		sum, _, _ := omega.Cancel(t.kept, ends[0].Expr, ends[1].Expr)
		t.step(fmt.Sprintf("Now eliminate %s. Pair %s: `%s <= %s <= %s`, so %s", name, t.citePair(ends[0], ends[1]),
			edgeText(ends[0].Expr), nameOf(t.kept), edgeText(ends[1].Expr), constantText(sum)))
		t.highlight(ends...)
	}
	return !whole.empty
}

// darkShadow tells where a whole point is certain, unless that is all of the shadow, and looks above the other whole numbers.
func (t *teller) darkShadow() {
	shadow := t.realShadow(t.rows, nil)
	dark := t.realShadow(t.rows, func(p omega.Projection, lower omega.Row) linear.Expr {
		if len(p.Far) == 0 {
			return lower.Expr
		}
		return lower.Shift(p.Margin(lower).Neg())
	})
	var holes []string
	var marks []int
	for value := t.low[t.kept]; value <= t.high[t.kept]; value++ {
		at := linear.Of(t.kept).Shift(num.Of(int64(-value)))
		pinned := append(slices.Clip(t.rows), t.row(at, 0), t.row(at.Neg(), 0))
		if point, decided := solve(pinned); point == nil && decided && !t.realShadow(pinned, nil).empty {
			holes, marks = append(holes, strconv.Itoa(value)), append(marks, value)
		}
	}
	if wholeText(dark) == wholeText(shadow) {
		return
	}
	text := "The dark shadow, drawn thick, falls where the region is too thick to miss a whole `" + nameOf(t.gone) + "`. It " + dark.text() + "."
	if holes != nil {
		text += " Outside it there may be holes, with no whole point behind them: here at " + listText(holes) + "."
	}
	t.step(text)
	t.bar("dark", t.kept, dark)
	for _, mark := range marks {
		t.hole(t.kept, mark)
	}
}

// wholeText describes the whole numbers of s.
func wholeText(s span) string {
	var ends []linear.Expr
	for _, end := range []*linear.Expr{s.lower, s.upper} {
		if end != nil {
			ends = append(ends, end.Tightened())
		}
	}
	whole := spanOf(ends)
	whole.empty = whole.empty || s.empty
	return whole.text()
}

func (t *teller) verdict() {
	switch point, decided := solve(t.rows); {
	case point != nil:
		t.Points = "some"
		t.step("Some whole point meets every inequality, such as `x = " + point[0].String() + "`, `y = " + point[1].String() + "`.")
		t.ring(point)
	case decided:
		t.Points = "none"
		t.step("So no whole point meets every inequality.")
	default:
		t.step("The solver ran out of steps before it could tell whether there is a whole point.")
	}
}
