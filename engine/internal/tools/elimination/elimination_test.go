package elimination

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var window = Window{0, 10, 0, 8}

func TestSteps(t *testing.T) {
	for _, c := range []struct{ lines, eliminate, want string }{
		{"x >= 2; 2y >= x; x + y <= 9; x >= 7", "y", `
'y' is held from below by (2), and from above by (3).
Pair (2) with (3): 'x <= 2y <= 18 - 2x', so '3x <= 18', that is, (5) 'x <= 6'.
Now eliminate 'x'. Pair (4) with (5): '7 <= x <= 6', so '0 >= 1', which is impossible.
So no whole point meets every inequality.`},
		{"x >= 2; 2*y >= x; x + y <= 10;", "y", `
'y' is held from below by (2), and from above by (3).
Pair (2) with (3): 'x <= 2y <= 20 - 2x', so '3x <= 20'.
Round it: for whole numbers, '3x <= 20' means (5) 'x <= 6'.
The shadow on the 'x' axis runs from 2 to 20/3. In whole numbers it runs from 2 to 6.
Some whole point meets every inequality, such as 'x = 2', 'y = 1'.`},
		{"2y <= x; x + 1 <= 3y; x == 3", "y", `
'y' is held from below by (2), and from above by (1).
Pair (2) with (1): '2x + 2 <= 6y <= 3x', so (4) 'x >= 2'.
The shadow on the 'x' axis is the single value 3.
The dark shadow, drawn thick, falls where the region is too thick to miss a whole 'y'. It is empty. Outside it there may be holes, with no whole point behind them: here at 3.
So no whole point meets every inequality.`},
		{"2x + 2y ≤ 7; y > −1", "x", `
Only whole points count, so a line can move inward until it meets some: (1) becomes 'x + y <= 3' and (2) becomes 'y >= 0'.
'x' is held from below by nothing, and from above by (1). There is always room for it, and nothing to pair.
The shadow on the 'y' axis runs from 0 upward.
Some whole point meets every inequality, such as 'x = 0', 'y = 0'.`},
		{"2x = 2y + 1", "y", `
Only whole points count, so a line can move inward until it meets some: (1) becomes 'x - y >= 1' and 'x - y <= 0'.
'y' is held from below by (1), and from above by (1).
Pair the two halves of (1): 'x <= y <= x - 1', so '0 >= 1', which is impossible.
So no whole point meets every inequality.`},
		{"x + 1 <= x", "y", `
(1) says '0 >= 1', which is impossible.
So no whole point meets every inequality.`},
	} {
		p := Draw(strings.Split(c.lines, ";"), c.eliminate, window)
		if got := "\n" + strings.ReplaceAll(strings.Join(p.Steps[1:], "\n"), "`", "'"); got != c.want {
			t.Errorf("%s reads%s", c.lines, got)
		}
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"x": "write it like", "x <=": "write it like", "x*y <= 1": "write it like", "z <= 1": "write it like",
		"1.5x <= 1": "write it like", "0 <= x <= 3": "write it like", "x != 1": "write it like", "x + <= 1": "write it like",
		"x2 <= 1": "write it like", "x <= 1 2": "write it like", "*x <= 1": "write it like",
		"x <= 10001": "10000", "x <= 99999999999999999999": "10000", strings.Repeat("x+", 200) + "x<1": "200 bytes",
	} {
		p := Draw([]string{"x >= 0", line}, "y", window)
		if len(p.Problems) != 1 || p.Problems[0].Line != 2 || !strings.Contains(p.Problems[0].Message, want) || p.Steps != nil {
			t.Errorf("%s: got %+v", line, p.Problems)
		}
	}
}

func TestTheRegionAndItsShadowAreWhereTheyBelong(t *testing.T) {
	p := Draw([]string{"x >= 2", "2y >= x", "x + y <= 9"}, "y", window)
	c := newCanvas(window)
	pathOf := func(kind string) string {
		return p.Shapes[slices.IndexFunc(p.Shapes, func(s Shape) bool { return s.Kind == kind })].Path
	}
	for _, corner := range []point{{2, 1}, {2, 7}, {6, 3}} {
		if !strings.Contains(pathOf("region"), strings.Trim(c.path(corner), "Mz")) {
			t.Errorf("%v is no corner of %s", corner, pathOf("region"))
		}
	}
	if got, want := pathOf("shade"), c.path(c.onAxis(0, 2, 0), c.onAxis(0, 6, 0)); got != want {
		t.Errorf("the shadow is %s, want %s", got, want)
	}
}

func TestTheFrameIsNoBound(t *testing.T) {
	if p := Draw([]string{"x >= 12"}, "y", window); !strings.Contains(p.Steps[0], "out of view") {
		t.Errorf("got %s", p.Steps[0])
	}
	p, corners := Draw([]string{"x >= 2"}, "y", window), map[string]int{}
	for _, s := range p.Shapes {
		corners[s.Kind] += strings.Count(s.Path, " ")
	}
	if !strings.Contains(p.Steps[0], "goes on past the edge") || corners["outline"] != 2 || corners["onward"] != 3 {
		t.Errorf("got %s, with the corners %v", p.Steps[0], corners)
	}
}

func TestRandomPicturesAgreeWithTryingEveryPoint(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 600 {
		lines, rows := []string{"x >= 0", "x <= 10", "y >= 0", "y <= 8"}, [][3]int{}
		for range 1 + random.IntN(4) {
			r := [3]int{random.IntN(15) - 7, random.IntN(15) - 7, random.IntN(41) - 20}
			lines, rows = append(lines, fmt.Sprintf("%dx %+dy > %d", r[0], r[1], r[2])), append(rows, r)
		}
		points, want := 0, "none"
		for i := range 11 * 9 {
			if !slices.ContainsFunc(rows, func(r [3]int) bool { return r[0]*(i%11)+r[1]*(i/11) <= r[2] }) {
				points, want = points+1, "some"
			}
		}
		p, drawn := Draw(lines, []string{"x", "y"}[random.IntN(2)], window), 0
		for _, s := range p.Shapes {
			if seen[s.Kind]++; s.Kind == "point" {
				drawn = strings.Count(s.Path, "M")
			}
			if strings.ContainsAny(s.Path, "NI") || s.First > s.Last || s.Last >= len(p.Steps) {
				t.Fatalf("%q: %+v", lines, s)
			}
		}
		story := strings.Join(p.Steps, "\n")
		explained := strings.Contains(story, "impossible") || strings.Contains(story, "dark shadow")
		if p.Points != want || drawn != points || want == "some" && strings.Contains(story, "impossible") || want == "none" && !explained {
			t.Fatalf("%q has %d points, and %d are drawn:\n%s", lines, points, drawn, story)
		}
	}
	for _, kind := range layers {
		if seen[kind] == 0 && kind != "onward" { // these regions are all in view
			t.Errorf("no picture has a %s", kind)
		}
	}
}
