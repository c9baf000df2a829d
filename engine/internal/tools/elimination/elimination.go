// Package elimination tells and draws Fourier–Motzkin elimination in two variables, for the book.
//
// The sorting, the sums, the rounding, the margins and the verdict are package omega's, as the
// prover uses it. This package lets the reader choose the variable, and keeps each step.
package elimination

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/omega"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/work"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// MaxLines is the most inequalities in a picture.
const MaxLines = 8

const maxWork = 2_000_000 // solver steps for one question

// A Picture is the steps of an elimination, and the shapes that go with them. If there are Problems, it has nothing else.
type Picture struct {
	Problems      []Problem `json:"problems,omitempty"`
	Width, Height int       `json:"-"`
	Steps         []string  `json:"steps"`  // sentences, with `code` quoted
	Shapes        []Shape   `json:"shapes"` // in the order of drawing
	Points        string    `json:"-"`      // whether "some" whole point meets every inequality, or "none"; empty if the work ran out
}

// A Problem is what is wrong with a line, counting from 1, or with the whole request if that is 0.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// A teller builds a picture, step by step.
type teller struct {
	canvas
	gone, kept linear.Var // the variable that is eliminated, and the other
	rows       []omega.Row
	numbers    map[*linear.Fact]int // by which the steps refer to each row
	next       int                  // the number of the next new row
}

// Draw eliminates the variable "x" or "y" from some inequalities, leaving out the blank ones.
func Draw(lines []string, eliminate string, window Window) Picture {
	bounds, problems := read(lines)
	if err := checkRequest(lines, eliminate, window); err != nil {
		problems = []Problem{{Message: err.Error()}}
	}
	if problems != nil {
		return Picture{Problems: problems}
	}
	gone := linear.Var(eliminate[0] - 'x')
	t := &teller{canvas: newCanvas(window), gone: gone, kept: 1 - gone, numbers: map[*linear.Fact]int{}, next: len(lines) + 1}
	t.region(bounds)
	if t.eliminate() {
		t.darkShadow()
	}
	t.verdict()
	return t.finish()
}

func checkRequest(lines []string, eliminate string, window Window) error {
	switch {
	case len(lines) > MaxLines:
		return fmt.Errorf("there are more inequalities than the limit of %d", MaxLines)
	case eliminate != "x" && eliminate != "y":
		return errors.New("the variable to eliminate is `x` or `y`")
	}
	return window.check()
}

// read returns the bounds on each line.
func read(lines []string) (bounds [][]bound, problems []Problem) {
	bounds = make([][]bound, len(lines))
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var err error
		if bounds[i], err = parse(line); err != nil {
			problems = append(problems, Problem{i + 1, err.Error()})
		}
	}
	return bounds, problems
}

func (t *teller) row(e linear.Expr, number int) omega.Row {
	r := omega.Row{Expr: e, Fact: &linear.Fact{}}
	t.numbers[r.Fact] = number
	return r
}

func (t *teller) cite(rows ...omega.Row) string {
	var names []string
	for _, r := range rows {
		names = append(names, "("+strconv.Itoa(t.numbers[r.Fact])+")")
	}
	return listText(slices.Compact(names))
}

func exprsOf(rows []omega.Row) []linear.Expr {
	exprs := make([]linear.Expr, len(rows))
	for i, r := range rows {
		exprs[i] = r.Expr
	}
	return exprs
}

// rounds reports whether tightening e moves its line.
func rounds(e linear.Expr) bool { return len(e.Form) > 0 && !e.K.Rem(e.Form.GCD(num.Int{})).IsZero() }

// region draws the inequalities as they were written and then, if that moves any, as the solver takes them.
func (t *teller) region(bounds [][]bound) {
	var written []omega.Row
	var moved []string
	for i, line := range bounds {
		var rounded []string
		for _, b := range line {
			written = append(written, t.row(b.Expr, i+1))
			if b.strict {
				b.Expr = b.Shift(linear.MinusOne)
			}
			r := t.row(b.Tightened(), i+1)
			if t.rows = append(t.rows, r); b.strict || rounds(b.Expr) {
				rounded = append(rounded, inequalityText(r.Expr))
			}
		}
		if rounded != nil {
			moved = append(moved, fmt.Sprintf("(%d) becomes %s", i+1, listText(rounded)))
		}
	}
	t.step("Each inequality allows one side of its line. " + t.describeRegion(written))
	t.dots("point", func(point [2]int) bool { return meets(t.rows, point) })
	if moved != nil {
		t.drawRows(written, thisStep)
		t.step("Only whole points count, so a line can move inward until it meets some: " + listText(moved) + ".")
	}
	t.drawRows(t.rows, fromNow)
}

func (t *teller) describeRegion(rows []omega.Row) string {
	const shaded = "Together they leave the shaded region, whose whole points are the large dots."
	inView := t.inside(exprsOf(rows))
	switch {
	case t.realShadow(rows, nil).empty:
		return "No point is on the allowed side of them all."
	case len(inView) == 0:
		return fmt.Sprintf("Together they leave a region that is out of view: the picture shows only `x` from %d to %d, and `y` from %d to %d.",
			t.low[0], t.high[0], t.low[1], t.high[1])
	case slices.ContainsFunc(inView, t.isOnFrame):
		return shaded + " It goes on past the edge of the picture."
	}
	return shaded
}

func (t *teller) drawRows(rows []omega.Row, when lifetime) {
	t.area(when, exprsOf(rows)...)
	for i, r := range rows {
		t.boundary(r.Expr, when)
		if i == 0 || t.numbers[rows[i-1].Fact] != t.numbers[r.Fact] {
			t.badge(r.Expr, t.numbers[r.Fact], when)
		}
	}
}

func meets(rows []omega.Row, point [2]int) bool {
	return !slices.ContainsFunc(rows, func(r omega.Row) bool {
		total := r.K
		for _, entry := range r.Form {
			total = total.Add(entry.Coef.Mul(num.Of(int64(point[entry.Var]))))
		}
		return total.Sign() < 0
	})
}

// realShadow pairs the bounds of rows, after adjust, if given, has had its way with each lower one.
func (t *teller) realShadow(rows []omega.Row, adjust func(omega.Projection, omega.Row) linear.Expr) span {
	p := omega.Project(rows, t.gone)
	exprs := exprsOf(p.Others)
	for _, lower := range p.Near {
		if adjust != nil {
			lower.Expr = adjust(p, lower)
		}
		for _, upper := range p.Far {
			sum, _, _ := omega.Cancel(t.gone, lower.Expr, upper.Expr)
			exprs = append(exprs, sum)
		}
	}
	return spanOf(exprs)
}

// solve returns a whole point that meets rows, or nil. It reports whether the solver could tell.
func solve(rows []omega.Row) (point []num.Int, decided bool) {
	point, contradiction := omega.Solve(slices.Clone(rows), 2, &work.Meter{Limit: maxWork})
	return point, point != nil || contradiction != nil
}
