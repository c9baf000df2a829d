package strength

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
)

// rows repeats a format for the numbers from 0 up to n, and for three times each.
func rows(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(3*i)).Replace(format))
	}
	return text.String()
}

// Narrowing a table and leaving out other functions only save time.
func TestShortcutsChangeNoFinding(t *testing.T) {
	for path, text := range map[string]string{
		"match.ail": "func f(x: int, y: int) -> int requires { y > 0, y < 9 } ensures { result > 0 } = match x {\n" + rows(6, "# => @ + y,\n") + "_ => 1 }\n",
		"enum.ail": "type E = " + rows(6, "V# | ") + "W\nfunc f(e: E) -> int ensures { result >= 0, result < 19 } =\n" +
			rows(6, "if e == V# then @ else ") + "0\n",
		"ranges.ig": "fn f(x: int) -> int\n  requires x >= 0\n  ensures result <= x\n{\n" +
			rows(6, "  if x >= @ && 1@ > x || x == 50 { return # }\n") + "  return 0\n}\n",
		"steps.ig": "fn f(x: int) -> int\n  requires x >= 0\n  ensures result <= x\n{\n" + rows(6, "  if x <= @ { return # }\n") + "  return 0\n}\n" +
			"fn g(x: int) -> int\n  ensures result == 2\n{\n  return f(5)\n}\n",
		"names.ail": "func f(s: string) -> int ensures { result > 0 } =\n" + rows(6, "if s == \"k#\" then 1 + # else ") + "1\n",
		"twice.ail": "func f(x: int) -> int = match x {\n" + rows(6, "# => @,\n") + "_ => 1 }\n" +
			"func g(x: int) -> int requires { x >= 0, x < 9 } ensures { result < 28 } = f(x) + f(x + 1)\n",
		"helper.ail": "func f(x: int) -> int = match x {\n" + rows(6, "# => @,\n") + "_ => 1 }\n" +
			"func g(x: int) -> int requires { x >= 0, x < 9 } ensures { result < 17 } = f(x - 1) + 1\n",
		"arms.calr": "§F{F} (i32:x) -> i32\n  §S (>= result 0)\n  §R §W{w} x\n" + rows(6, "    §K §PREL{lt} @ → #\n") + "    §K _ → 0\n",
		"many.ail": "func half(x: int) -> int = x / 2\n" +
			rows(12, "export func f#(a: int) -> int requires { a >= 0, a < 100 } ensures { result >= 0, result <= a + @ } = a\n") +
			"func last(a: int) -> int requires { a >= 0 } ensures { result <= a } = half(a)\n",
	} {
		quick, slow := New(compile.Load(path, text, ""), Options{Cases: 10}), New(compile.Load(path, text, ""), Options{Cases: 10})
		if quick.Unit.HasErrors() || quick.Total() == 0 {
			t.Fatalf("%s: %+v", path, quick.Report())
		}
		shortened := len(quick.subjects[0].tables) > 0
		for quick.Next() {
			shortened = shortened || quick.excerpt != nil && quick.excerpt.Study != quick
			sub := slow.pending[0].of
			slow.pending[0].futile = false
			sub.tables, slow.excerpt = nil, &excerpt{slow, sub, sub, 0}
			slow.Next()
		}
		if !shortened {
			t.Errorf("%s: no shortcut was taken", path)
		}
		if got, want := quick.Report(), slow.Report(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", path, got, want)
		}
	}
}
