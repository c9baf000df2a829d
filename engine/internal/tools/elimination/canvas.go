package elimination

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/omega"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A Window is the part of the plane that is drawn.
type Window struct{ Left, Right, Bottom, Top int }

func (w Window) check() error {
	const widest = 40
	for _, ends := range [][2]int{{w.Left, w.Right}, {w.Bottom, w.Top}} {
		if ends[0] < -maxNumber || ends[1] > maxNumber || ends[1] <= ends[0] || ends[1]-ends[0] > widest {
			return fmt.Errorf("a range is from 1 to %d wide, and within %d of zero", widest, maxNumber)
		}
	}
	return nil
}

// A Shape is an SVG path, or else some Text centred at X and Y. It shows from step First to step Last, counting from 0.
type Shape struct {
	Kind  string `json:"kind"` // one of layers
	Path  string `json:"path,omitempty"`
	Text  string `json:"text,omitempty"`
	X     int    `json:"x,omitempty"`
	Y     int    `json:"y,omitempty"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// layers are the kinds of shape, from the back to the front.
var layers = []string{
	"beam", "side", "region", "grid", "axis", "tick", "name", "edge", "outline", "former", "derived", "picked",
	"shade", "onward", "dark", "gap", "hole", "point", "ring", "badge", "number",
}

// A lifetime says for which steps a shape stays.
type lifetime bool

const (
	thisStep lifetime = false
	fromNow  lifetime = true
)

// Sizes in the picture's own units, which are about pixels on a phone.
const (
	plotSize   = 290 // of its longer side
	axisGap    = 10  // from the plot to an axis
	nearMargin = 40  // at the left and the bottom
	farMargin  = 14
	overhang   = 0.4 // in steps of the grid, past the window
)

// A canvas collects a picture's steps and shapes.
type canvas struct {
	Picture
	low, high [2]int
	unit      point // the length of 1 along each axis
	frame     []point
	badges    []point
}

func newCanvas(w Window) canvas {
	c := canvas{low: [2]int{w.Left, w.Bottom}, high: [2]int{w.Right, w.Top}}
	left, right, bottom, top := float64(w.Left)-overhang, float64(w.Right)+overhang, float64(w.Bottom)-overhang, float64(w.Top)+overhang
	c.frame = []point{{left, bottom}, {right, bottom}, {right, top}, {left, top}}
	// The grid is square, unless that would make the plot more than twice as long as it is broad.
	square := plotSize / max(right-left, top-bottom)
	c.unit = point{max(square, plotSize/2/(right-left)), max(square, plotSize/2/(top-bottom))}
	c.Width, c.Height = int(c.unit[0]*(right-left))+nearMargin+farMargin, int(c.unit[1]*(top-bottom))+nearMargin+farMargin
	c.dots("grid", func([2]int) bool { return true })
	c.drawAxis(0)
	c.drawAxis(1)
	return c
}

func (c *canvas) step(text string) { c.Steps = append(c.Steps, text) }

func (c *canvas) add(s Shape, when lifetime) {
	s.First = max(0, len(c.Steps)-1)
	if s.Last = s.First; when == fromNow {
		s.Last = math.MaxInt
	}
	if s.Path != "" || s.Text != "" {
		c.Shapes = append(c.Shapes, s)
	}
}

func (c *canvas) finish() Picture {
	for i, s := range c.Shapes {
		c.Shapes[i].Last = min(s.Last, len(c.Steps)-1)
	}
	var layered []Shape
	for _, kind := range layers {
		for _, s := range c.Shapes {
			if s.Kind == kind {
				layered = append(layered, s)
			}
		}
	}
	c.Shapes = layered
	return c.Picture
}

// place turns a point of the plane into one of the picture.
func (c *canvas) place(p point) point {
	return point{nearMargin + (p[0]-c.frame[0][0])*c.unit[0], farMargin + (c.frame[2][1]-p[1])*c.unit[1]}
}

// onAxis is the point of the plane that is drawn at a value on v's axis, or beyond it by some of the picture's units.
func (c *canvas) onAxis(v linear.Var, value, beyond float64) (p point) {
	p[v], p[1-v] = value, c.frame[0][1-v]-(axisGap+beyond)/c.unit[1-v]
	return p
}

// path joins points by straight lines. One point alone is a dot, as wide as the stroke.
func (c *canvas) path(points ...point) string {
	var out strings.Builder
	for i, p := range points {
		p = c.place(p)
		out.WriteString("ML"[min(i, 1):][:1] + tenths(p[0]) + " " + tenths(p[1]))
	}
	if len(points) > 0 {
		out.WriteString("z")
	}
	return out.String()
}

func tenths(v float64) string { return strconv.FormatFloat(math.Round(10*v)/10, 'f', -1, 64) }

func (c *canvas) text(kind, text string, at point, when lifetime) {
	at = c.place(at)
	c.add(Shape{Kind: kind, Text: text, X: int(math.Round(at[0])), Y: int(math.Round(at[1]))}, when)
}

func (c *canvas) drawAxis(v linear.Var) {
	const tickGap, nameGap = 17, 9
	c.add(Shape{Kind: "axis", Path: c.path(c.onAxis(v, c.frame[0][v], 0), c.onAxis(v, c.frame[2][v], 0))}, fromNow)
	c.text("name", nameOf(v), c.onAxis(v, c.frame[2][v]+nameGap/c.unit[v], 0), fromNow)
	longest, every := max(len(strconv.Itoa(c.low[v])), len(strconv.Itoa(c.high[v]))), 1
	for _, wider := range []int{2, 5, 10} {
		if float64(every)*c.unit[v] < float64(8*longest+6) {
			every = wider
		}
	}
	for value := c.low[v]; value <= c.high[v]; value++ {
		if value%every == 0 {
			c.text("tick", strconv.Itoa(value), c.onAxis(v, float64(value), tickGap), fromNow)
		}
	}
}

// dots marks the whole points that pass a test.
func (c *canvas) dots(kind string, test func([2]int) bool) {
	var path strings.Builder
	for x := c.low[0]; x <= c.high[0]; x++ {
		for y := c.low[1]; y <= c.high[1]; y++ {
			if test([2]int{x, y}) {
				path.WriteString(c.path(point{float64(x), float64(y)}))
			}
		}
	}
	c.add(Shape{Kind: kind, Path: path.String()}, fromNow)
}

func (c *canvas) inside(exprs []linear.Expr) []point {
	polygon := c.frame
	for _, e := range exprs {
		polygon = clip(polygon, sideOf(e))
	}
	return polygon
}

func (c *canvas) isOnFrame(p point) bool {
	return min(p[0]-c.frame[0][0], p[1]-c.frame[0][1], c.frame[2][0]-p[0], c.frame[2][1]-p[1]) < slack
}

// area shades a region, and outlines it only where one of its own inequalities ends it.
func (c *canvas) area(when lifetime, exprs ...linear.Expr) {
	region := c.inside(exprs)
	c.add(Shape{Kind: "region", Path: c.path(region...)}, when)
	var outline strings.Builder
	for _, e := range exprs {
		outline.WriteString(c.path(chord(region, sideOf(e))...))
	}
	c.add(Shape{Kind: "outline", Path: outline.String()}, when)
}

// line draws the edge of e. One that is level or upright goes on to its axis.
func (c *canvas) line(kind string, e linear.Expr, when lifetime) {
	ends := chord(c.frame, sideOf(e))
	if len(e.Form) == 1 && ends != nil {
		v := e.Form[0].Var
		ends[0][1-v] = c.frame[2][1-v]
		ends[1] = c.onAxis(v, ends[0][v], 0)
	}
	c.add(Shape{Kind: kind, Path: strings.TrimSuffix(c.path(ends...), "z")}, when)
}

// boundary draws the edge of e, with a band along its allowed side.
func (c *canvas) boundary(e linear.Expr, when lifetime) {
	const breadth = 7
	s := sideOf(e)
	far := s.opposite()
	far.k += breadth * math.Hypot(s.a/c.unit[0], s.b/c.unit[1])
	if len(e.Form) > 0 {
		c.add(Shape{Kind: "side", Path: c.path(clip(c.frame, s, far)...)}, when)
		c.line("edge", e, when)
	}
}

// badge puts a number on the edge of e, near an end and clear of the other numbers.
func (c *canvas) badge(e linear.Expr, number int, when lifetime) {
	const clearance = 22
	ends := chord(c.frame, sideOf(e))
	if ends == nil {
		return
	}
	if ends[0][0]+ends[0][1] < ends[1][0]+ends[1][1] {
		slices.Reverse(ends)
	}
	var at point
	for _, share := range []float64{0.05, 0.95, 0.15, 0.85, 0.25, 0.75, 0.5} {
		at = between(ends[0], ends[1], share)
		p := c.place(at)
		if !slices.ContainsFunc(c.badges, func(q point) bool { return math.Hypot(p[0]-q[0], p[1]-q[1]) < clearance }) {
			break
		}
	}
	if when == fromNow {
		c.badges = append(c.badges, c.place(at))
	}
	c.add(Shape{Kind: "badge", Path: c.path(at)}, when)
	c.text("number", strconv.Itoa(number), at, when)
}

// bar lays a span along v's axis.
func (c *canvas) bar(kind string, v linear.Var, s span) {
	from, to := c.frame[0][v], c.frame[2][v]
	if s.lower != nil {
		from = max(from, -floatOf(s.lower.K)/floatOf(scale(*s.lower)))
	}
	if s.upper != nil {
		to = min(to, floatOf(s.upper.K)/floatOf(scale(*s.upper)))
	}
	if s.empty || from > to {
		return
	}
	// An arrow takes the place of an end that is out of view.
	const length, breadth = 12, 8
	ends := [2]float64{from, to}
	for i, inward := range []float64{length / c.unit[v], -length / c.unit[v]} {
		if tip := c.frame[2*i][v]; ends[i] == tip {
			ends[i] += inward
			c.add(Shape{Kind: "onward", Path: c.path(c.onAxis(v, tip, 0), c.onAxis(v, ends[i], breadth), c.onAxis(v, ends[i], -breadth))}, fromNow)
		}
	}
	c.add(Shape{Kind: kind, Path: c.path(c.onAxis(v, ends[0], 0), c.onAxis(v, ends[1], 0))}, fromNow)
}

// beam shades the way from the region to the axis on which its shadow falls.
func (c *canvas) beam(rows []omega.Row, kept linear.Var) {
	var path strings.Builder
	region := c.inside(exprsOf(rows))
	for i, p := range region {
		// The polygon runs anticlockwise, so this picks the edges that face the axis.
		if q := region[(i+1)%len(region)]; (q[kept] > p[kept]) == (kept == 0) {
			path.WriteString(c.path(p, q, c.onAxis(kept, q[kept], 0), c.onAxis(kept, p[kept], 0)))
		}
	}
	c.add(Shape{Kind: "beam", Path: path.String()}, fromNow)
}

// hole marks a whole number in the shadow on v's axis that no whole point casts.
func (c *canvas) hole(v linear.Var, value int) {
	dot := c.path(c.onAxis(v, float64(value), 0))
	c.add(Shape{Kind: "gap", Path: dot}, fromNow)
	c.add(Shape{Kind: "hole", Path: dot}, fromNow)
}

// ring marks a whole point, if it is in the window.
func (c *canvas) ring(at []num.Int) {
	for v, value := range at {
		if value.Cmp(num.Of(int64(c.low[v]))) < 0 || value.Cmp(num.Of(int64(c.high[v]))) > 0 {
			return
		}
	}
	c.add(Shape{Kind: "ring", Path: c.path(point{floatOf(at[0]), floatOf(at[1])})}, fromNow)
}
