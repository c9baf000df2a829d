package ailang

import (
	"strconv"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// numbered repeats text n times, with the count so far for each # and one more for each @.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", strconv.Itoa(i)), "@", strconv.Itoa(i+1)))
	}
	return all.String()
}

func nested(n int, opening, inner, closing string) string {
	return strings.Repeat(opening, n) + inner + strings.Repeat(closing, n)
}

func TestLongCodeIsNotNesting(t *testing.T) {
	const n = 5000
	for name, c := range map[string]struct{ text, output string }{
		"sum":         {"func main() = 0" + numbered(n, " + 1"), "5000"},
		"conjunction": {"func main() = true" + numbered(n, " && # < @"), "true"},
		"else if":     {"func main() = " + numbered(n, "if # == 4000 then # else ") + "0", "4000"},
		"lets":        {"func main() { let x0 = 0\n" + numbered(n, "let x@ = x# + 1\n") + "x5000 }", "5000"},
		"lets in":     {"func main() = let x = 0 in " + numbered(n, "let x = x + 1 in ") + "x", "5000"},
		"cons":        {"func main() = _list_length(" + numbered(n, "# :: ") + "[])", "5000"},
		"items":       {"func main() = _list_length([" + numbered(n, "None, ") + "])", "5000"},
		"arms":        {"func main() = match 4000 { " + numbered(n, "# => @, ") + "_ => 0 }", "4001"},
		"holes":       {`func main() = _str_len("` + numbered(n, "${1}") + `")`, "5000"},
		"fields":      {"func main() { let r = {" + numbered(n, "f#: #, ") + "}; 0" + numbered(n, " + r.f1") + " }", "5000"},
		"variants":    {"type T = " + numbered(n, "| C# ") + "func main() = match C7 { " + numbered(n, "C# => #, ") + "}", "7"},
		"callers":     {"func main() = f0(0)\n" + numbered(n, "func f#(x) = f@(x + 1)\n") + "func f5000(x) = x", "5000"},
		"lambdas":     {"func main() { let f0 = \\x. x\n" + numbered(n, "let f@ = \\x. f#(x)\n") + "f5000(1) }", "1"},
		"aliases":     {numbered(n, "type T# = T@\n") + "type T5000 = int\nfunc main() -> T0 = 1", "1"},
		"data types":  {numbered(1000, "type T# = A#(T@) | B#\n") + "type T1000 = int\nfunc main() = B0", "B0"},
		"parentheses": {"func main() = " + nested(source.MaxNesting, "1 + (", "0", ")"), "200"},
		"branches":    {"func main() = " + nested(source.MaxNesting, "if true then { ", "1", " } else 0"), "1"},
	} {
		t.Run(name, func(t *testing.T) {
			chunk := casefile.Chunk{Text: c.text, Runs: true, Output: c.output + "\n"}
			for _, fault := range chunk.Check(Compile) {
				t.Error(fault)
			}
		})
	}
}

func TestLimitsCostOnlyTheirFunction(t *testing.T) {
	const deep = source.MaxNesting + 1
	for name, text := range map[string]string{
		"parentheses":     "func f() = " + nested(deep, "(", "1", ")"),
		"blocks":          "func f() = " + nested(deep, "{", "1", "}"),
		"branches":        "func f() = " + nested(deep, "if true then (", "1", ") else 0"),
		"negations":       "func f() = " + nested(deep, "not ", "true", ""),
		"lambdas":         "func f() = " + nested(deep, `\x. `, "1", ""),
		"holes":           "func f() = " + nested(deep, `"${`, "1", `}"`),
		"types":           "func f(x: " + nested(deep, "[", "int", "]") + ") = 1",
		"patterns":        "func f(x) = match x { " + nested(deep, "Some(", "_", ")") + " => 1 }",
		"doubling values": "func f() { let x = 1\n" + numbered(60, "let x = (x, x)\n") + "x }",
		"doubling lets":   "func f() { let g = \\x. (x, x)\n" + numbered(60, "let g = \\x. g(g(x))\n") + "g(1) }",
		"doubling types":  numbered(60, "type T# = (T@, T@)\n") + "type T60 = int\nfunc f(x: T0) = 1",
		"deepening lists": "func f() { let x = 1\n" + numbered(1000, "let x = [x]\n") + "x }",
		"growing data":    "type T[a] = Z | S(T[[a]])\nfunc f(x: T[int]) = 1",
		"branching data":  "type T[a] = Z | S(T[[a]], T[Option[a]])\nfunc f(x: T[int]) = 1",
		"growing calls":   "func f[a](x: a) -> int = f([x])",
		"branching calls": "func f[a](x: a) -> int = f([x]) + f(Some(x))",
	} {
		t.Run(name, func(t *testing.T) {
			program, diags := compile(t, text+"\nfunc fine() = [1]")
			if len(diags) != 1 || diags[0].Code != source.CodeLimit {
				t.Errorf("want one error about a limit, got %.300v", diags)
			}
			if f, fine := program.Funcs[0], program.Funcs[1]; f.Broken == "" || fine.Broken != "" {
				t.Errorf("f is broken by %q, and fine by %q", f.Broken, fine.Broken)
			}
		})
	}
}
