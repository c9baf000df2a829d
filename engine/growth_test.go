package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

// chain is n functions after the first, each made from format with %[1]d as its number and %[2]d as its callee's.
func chain(first, format string, n int) string {
	var text strings.Builder
	text.WriteString(first)
	for i := range n {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

// outcome is the status of a program's last function, its first counterexample and the kinds of its warnings.
func outcome(t *testing.T, src engine.Source) string {
	t.Helper()
	file := engine.Verify(src, engine.Options{})
	if len(file.Diagnostics) > 0 {
		t.Fatalf("%+v", file.Diagnostics[0])
	}
	f := file.Functions[len(file.Functions)-1]
	words := []string{string(f.Status)}
	if calls := counterexampleCalls(f); len(calls) > 0 {
		words = append(words, calls[0])
	}
	for _, w := range f.Warnings {
		words = append(words, strings.TrimSpace(string(w.Kind)+" "+w.Witness))
	}
	return strings.Join(words, ", ")
}

func TestSizeLosesNoVerdict(t *testing.T) {
	const bounded = " (i32:x) -> i32\n  §Q (&& (>= x 0) (<= x 1000))\n  §S (>= result x)\n"
	wrapping := func(step int) engine.Source {
		text := chain("§F{F0}"+bounded+"  §R x\n", "§F{F%[1]d}"+bounded+fmt.Sprintf("  §R (+ §C{F%%[2]d} §A x §/C %d)\n", step), 20)
		return engine.Source{Text: text, Dialect: engine.Calor}
	}
	ailang := func(text string) engine.Source { return engine.Source{Text: text, Dialect: engine.AILANG} }
	counting := func(step int) string {
		return "  §B{~t:i32} 0\n  §B{~i:i32} 0\n" +
			numbered(fmt.Sprintf("  §ASSIGN i 0\n  §WH (< i x)\n    §ASSIGN t (+ t %d)\n    §ASSIGN i (+ i 1)\n", step), 20) + "  §R t\n"
	}
	pairs := func(arm string) engine.Source {
		return ailang("type E = " + numbered("V#(int) | ", 70) + "W\nfunc same(a: E, b: E) -> bool ensures { result == (a == b) } = match (a, b) {\n" +
			numbered("(V#(x), V#(y)) => "+arm+",\n", 70) + "(W, W) => true, _ => false }\n")
	}
	bush := "struct Node {\n" + numbered("kids#: [Node]\n", 6) + "}\n"
	const walk = "if t > # { t = t - 1 } else { t = t + 2 }\nassert(t >= 0)\n"
	for name, c := range map[string]struct {
		src  engine.Source
		want string
	}{
		"a chain that never wraps":      {wrapping(1), "proved"},
		"a chain that wraps at its top": {wrapping(107_374_150), "refuted, F20(648), overflow F20(648)"},
		"a chain that overflows": {
			ailang(chain("func f0(x: int) -> int = x\n", "func f%[1]d(x: int) -> int = f%[2]d(x) + 1\n", 20)),
			"uncontracted, overflow f20(9223372036854775807)",
		},
		"a claim about the whole of a chain": {
			ailang(chain("func f0(x: int) -> int = x\n", "func f%[1]d(x: int) -> int requires { x < 9 } = f%[2]d(x) + 1\n", 600) +
				"func top(x: int) -> int requires { x < 9 } ensures { result == x + 600 } = f600(x)\n"),
			"proved",
		},
		"ifs with asserts": {returning(engine.Ingle, "var t = x\n"+numbered(walk, 110)+"return t"), "proved"},
		"ifs with a false assert": {
			returning(engine.Ingle, "var t = x\n"+numbered(walk, 100)+"assert(t != 800)\nreturn t"), "refuted, f(900)",
		},
		"asserts that need the whole history": {
			returning(engine.Ingle, "var t = 0\n"+numbered("if x == # { t += 1 }\nassert(t <= 1)\n", 340)+"return t"), "proved",
		},
		"a match on a pair, beside a table": {
			ailang("type E = " + numbered("V# | ", 300) + "W\nfunc rank(e: E) -> int = match e {\n" + numbered("V# => #,\n", 300) + "W => -1 }\n" +
				"func same(a: E, b: E) -> bool ensures { result == (rank(a) == rank(b)) } = match (a, b) {\n" +
				numbered("(V#, V#) => true,\n", 300) + "(W, W) => true, _ => false }\n"),
			"proved",
		},
		"loops that never wrap": {returning(engine.Calor, counting(1)), "proved"},
		"counted loops that never wrap": {
			returning(engine.Calor, "  §B{~t:i32} 0\n"+numbered("  §L{l#:i#:1:x:1}\n    §ASSIGN t (+ t 1)\n", 20)+"  §R t\n"), "proved",
		},
		"loops over two sums": {
			returning(engine.Ingle, "var t = 0\nvar u = 0\nfor i in 0..x { u += 1 }\n"+numbered("for i in 0..x { if i > # { t += 1 } }\n", 20)+"return u"),
			"proved",
		},
		"a counted loop with many comparisons": {
			returning(engine.Ingle, "var t = 0\nfor i in 0..x {\n"+numbered("//@ invariant t >= i - #\n", 30)+"t += 1\n}\nreturn t"), "proved",
		},
		"a counted loop with many variables": {
			returning(engine.Ingle, numbered("var v# = 0\n", 100)+"for i in 0..x {\n"+numbered("v# = i\n", 100)+"}\nreturn x"), "proved",
		},
		"loops with many bystanders": {
			engine.Source{Dialect: engine.Ingle, Text: "fn f(mut xs: [int], x: int)\n//@ ensures forall k: 0..xs.len() => xs[k] == 5\n{\n" +
				numbered("var v# = x % 9973\n", 12) + "var i = 0\n" +
				numbered("i = 0\nloop {\nif i >= xs.len() { break }\n"+chain("", "v%[2]d = v%[2]d / 2 + %[1]d\n", 12)+"xs[i] = #\ni += 1\n}\n", 6) + "}\n"},
			"proved",
		},
		"a tree with many lists of children": {
			engine.Source{Dialect: engine.Ingle, Text: bush + "fn f(n: Node) -> bool ensures result {\n" +
				numbered("for kid in n.kids# { if !f(kid) { return false } }\n", 6) + "return true\n}\n"},
			"proved",
		},
		"a dictionary that is filled, and then searched": {
			returning(engine.Calor, "  §B{d} §NEW{Dict<i32,i32>} §/NEW\n"+numbered("  §PUT{d} # (+ x #)\n", 60)+"  §R §IDX d (% x 60)\n"), "proved",
		},
		"a key that many writes leave alone": {
			engine.Source{Dialect: engine.Calor, Text: "§F{f} (Dict<i32,i32>:d, i32:k) -> i32\n  §Q (< k 0)\n  §S (== result 7)\n  §PUT{d} k 7\n" +
				numbered("  §PUT{d} # #\n", 20) + "  §R §IDX d k\n"},
			"proved",
		},
		"a claim for each key that is written": {
			engine.Source{Dialect: engine.Ingle, Text: "import \"std/map\" as mp\nfn f(mut m: mp.Map<string, int>)\n" +
				numbered("ensures m.get(\"k#\").unwrap_or(-1) == #\n", 20) + "{\n" + numbered("m.set(\"k#\", #)\nm.remove(\"j#\")\n", 20) + "}\n"},
			"proved",
		},
		"many removals from a list": {
			engine.Source{Dialect: engine.Ingle, Text: "fn f(mut xs: [int], i: int) -> int\nrequires 0 < i && i < xs.len() - 30\nensures result == old(xs[0])\n{\n" +
				numbered("xs.remove_at(i)\n", 30) + "return xs[0]\n}\n"},
			"proved",
		},
		"a member that several removals leave": {
			engine.Source{Dialect: engine.Calor, Text: "§F{f} (List<i32>:xs, i32:x) -> void\n  §Q §HAS{xs} x\n  §Q (< x 0)\n  §S §HAS{xs} x\n" + numbered("  §REM{xs} #\n", 4)},
			"proved",
		},
		"a member that two filters keep": {
			ailang("import std/list (filter, member)\nfunc f(xs: [int], k: int) -> [int] requires { member(k, xs), k < 0 } ensures { member(k, result) }\n" +
				"= filter(\\x. x != 1, filter(\\x. x != 2, xs))\n"),
			"proved",
		},
		"a recursion with many parameters": {
			ailang("func f(" + numbered("a#: int, ", 100) + "k: int) -> int ensures { result == 0 } = if k <= 0 then 0 else f(" + numbered("a#, ", 100) + "k - 1)\n"),
			"proved",
		},
		"a recursion with many calls": {
			ailang("func f(k: int) -> int ensures { result >= 0 } = " + numbered("if k == # + 1 then f(k - 1) else ", 200) + "0\n"), "proved",
		},
		"a match on a pair of sums":                   {pairs("x == y"), "proved"},
		"a match on a pair of sums, wrong in one arm": {pairs("x == y || x == 4 && y == 7 && a == V0(4)"), "refuted, same(V0(4), V0(7))"},
		"a ring of functions": {
			ailang(chain("func f0(x: int) -> int requires { x >= 0 } ensures { result >= 0 } = if x == 0 then 0 else f12(x - 1)\n",
				"func f%[1]d(x: int) -> int requires { x >= 0 } ensures { result >= 0 } = if x == 0 then %[1]d else f%[2]d(x - 1)\n", 12)),
			"proved",
		},
		"an update of a wide record": {
			ailang("type R = { " + numbered("a#: int, ", 30) + "z: int }\n" +
				"func set(r: R) -> R ensures { result.a3 == r.z, result.z == r.a3, result.a4 == r.a4 } = { r | a3: r.z, z: r.a3 }\n"),
			"proved",
		},
	} {
		if got := outcome(t, c.src); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// A commented requires doesn't stop a run, so it bounds no result.
func TestCommentedRequiresBoundsNoResult(t *testing.T) {
	const text = `§F{Same} (i32:x, i32:n) -> i32
//@ §Q (&& (>= x 0) (<= x 1000))
  §S (== result x)
  §R x
§F{Next} (i32:x) -> i32
  §S (> result x)
  §B{y:i32} §C{Same} §A x §A 0 §/C
  §IF (!= y x) → §R 2147483647
  §R (+ y 1)
`
	file := engine.Verify(engine.Source{Text: text, Dialect: engine.Calor}, engine.Options{})
	for _, o := range file.Functions[1].Obligations {
		if o.Kind == "ensures" && o.Status == engine.Proved {
			t.Errorf("%s is proved, but is false of Next(2147483647)", o.Condition)
		}
	}
}
