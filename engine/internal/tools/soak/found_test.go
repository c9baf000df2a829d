package soak

import "testing"

// This once made the search fail, but only with the soak's small budget.
func TestAPatternMayMeetATermThatTheSolverHasNotRead(t *testing.T) {
	p := New(601602, "")
	p.language, p.Text = languages[0], `import std/map as Mp
import std/set as St
func f(a: int, b: int) -> int
requires { -2 <= a && a <= 2 && -2 <= b && b <= 2 }
//@ ensures { not St.member(St.fromList([a, b]), a) }
ensures { b != 1 }
ensures { a != 1 }
{
let x = (match Mp.lookup(Mp.insert(Mp.insert(Mp.empty(), a, b), b, a), a) { Some(n) => n, None => 0 });
//@ assert a < 2 || not St.member(St.insert(St.fromList([a, b]), 1), x)
a
}`
	if _, findings, err := p.Check(); findings != nil || err != nil {
		t.Error(findings, err)
	}
}
