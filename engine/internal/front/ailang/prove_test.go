package ailang_test

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

const everyImport = `import std/math
import std/option (isSome, getOrElse)
import std/rand (randFloat)
import std/string
import std/list (length as count, map, filter, reverse, range, zip, all, any, member, findIndex, maximumInt)
func tagged(s: string) -> string = "#" ++ s
func isTagged(s: string) -> bool = startsWith(s, "#")
func coin(n: int) -> bool ! {Rand} = randFloat(0.0, 1.0) < 0.5
func sifted(keep: int -> bool, xs: [int]) -> bool = all(keep, filter(keep, xs))
`

// Each row has a claim that rests on the library's Facts, and a false one close to it.
func TestLibraryFactsProveWhatIsTrue(t *testing.T) {
	for _, row := range []struct{ head, body, holds, fails string }{
		{"(x: float) requires { x >= -5.0, x <= 3.0 }", "absFloat(x)", "result >= 0.0 && result <= 5.0", "result <= 3.0"},
		{"(x: float) requires { x > 0.0 }", "floor(x)", "result >= 0.0 && result <= x", "result > 0.0"},
		{"(x: float) requires { x > 0.0 }", "ceil(x)", "result >= 1.0 && result >= x", "result > x"},
		{"(x: float) requires { x >= 0.0 }", "sqrt(x)", "result >= 0.0", "result <= x"},
		{"(x: float) requires { x > -900.0, x < 900.0 }", "x % 360.0", "result < 360.0", "result >= 0.0"},
		{"(a: float, b: float) ! {Rand} requires { a < b }", "randFloat(a, b)", "result >= a && result < b", "result > a"},
		{"(xs: [int])", `map(\x. maxInt(x, 0), xs)`, `all(\x. x >= 0, result)`, `all(\x. x > 0, result)`},
		{"(xs: [int], y: int)", `filter(\x. x != y, xs)`, "not member(y, result)", "count(result) == count(xs)"},
		{"(xs: [int]) ! {Rand}", `(sifted(\x. x > 0, xs), sifted(coin, xs))`, "match result { (a, _) => a }", "match result { (_, b) => b }"},
		{"(xs: [int])", "reverse(xs)", "reverse(result) == xs", "result == xs"},
		{"(n: int) requires { n < 50 }", "range(1, n)", `all(\x. x >= 1 && x < n, result)`, `all(\x. x > 1, result)`},
		{"(xs: [int])", "zip(xs, xs)", `all(\p. match p { (a, b) => a == b }, result)`, "count(result) > 0"},
		{"(xs: [int])", `findIndex(\x. x > 0, xs)`, `isSome(result) == any(\x. x > 0, xs)`, "getOrElse(result, 0) == 0"},
		{"(xs: [int]) requires { count(xs) > 0 }", "getOrElse(maximumInt(xs), 0)", "member(result, xs)", "result >= 0"},
		{"(s: string)", "tagged(s)", "isTagged(result)", `endsWith(result, "#")`},
		{"(s: string)", `"<${s}>"`, `contains(result, s) && not startsWith(result, "#")`, "startsWith(result, s)"},
		{"(r: {name: string})", `"<" ++ r.name ++ ">"`, "contains(result, r.name)", "endsWith(result, r.name)"},
		{"(a: string, b: string)", "a ++ b", "startsWith(result, a) && endsWith(result, b)", `startsWith(result, "x") == startsWith(a, "x")`},
		{`(s: string) requires { startsWith(s, "https://") }`, "s", `startsWith(result, "http") && contains(result, ":")`, `endsWith(result, "/")`},
		{`(s: string, n: int) requires { not contains(s, "\n") }`, `"${trim(s)}: ${n}"`, `not contains(result, "\n")`, `not contains(result, "-")`},
		{"(s: string)", "substring(s, 0, 3)", "startsWith(s, result)", "endsWith(s, result)"},
		{`(s: string) requires { contains(s, ",") }`, `split(s, ",")`, "count(result) >= 2", "count(result) == 2"},
		{"(a: string, b: string)", `join("-", [a, b])`, "length(result) > 0", "length(result) > 1"},
		{"(s: string)", "toLower(s)", "toLower(result) == result", "result == s"},
		{"(n: int) requires { n >= 0, n < 60 }", `if n < 10 then "0${n}" else "${n}"`, "length(result) == 2", `startsWith(result, "0")`},
	} {
		for claim, want := range map[string]bool{row.holds: true, row.fails: false} {
			text := "func f" + row.head + " ensures { " + claim + " } = " + row.body
			var diags source.Diagnostics
			program := ailang.Compile(load.Text("test.ail", everyImport+text), &diags)
			if diags.Len() > 0 {
				t.Fatalf("%s: %s", text, diags.Sorted()[0].Message)
			}
			status := verify.Program(program, verify.Options{Function: "f", Cases: 20})[0].Status
			if proved := status == verify.Proved; proved != want {
				t.Errorf("%s is %v", text, status)
			}
		}
	}
}
