package verify_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// functional writes AILANG: lists, options, records, trees, strings, floats, closures and quantifiers.
type functional struct {
	dice
	extra    string // the type of the parameter c
	forms    map[string][]string
	scope    map[string][]string
	callable []string
	self     string
	names    int
}

const functionalPrelude = `import std/list (length, map, filter, foldl, foldr, take, drop, reverse, nth, any)
import std/string as S
import std/math (floor, round, sqrt)
import std/option (getOrElse)
type Tree = Leaf | Node(Tree, int, Tree)
type Pair = {x: int, o: Option[int]}
`

var functionalTypes = []string{"int", "[int]", "Option[int]", "string", "Tree", "Pair", "float"}

// forms are templates for each type. <T> is a hole for an expression of type T, and
// <T|x:U> is one in which the fresh name $x has type U.
var forms = map[string][]string{
	"int": {
		"(<int> + <int>)", "(<int> - <int>)", "(<int> * 2)", "(<int> / 2)", "(<int> % 3)", "(<int> * <int>)", "(<int> / <int>)",
		"length(<[int]>)", "_list_nth(<[int]>, <int>)", "S.length(<string>)", "S.find(<string>, <string>)", "getOrElse(<Option[int]>, <int>)",
		"(<Pair>).x", "floatToInt(<float>)", "foldl(\\$x $y. <int|x:int|y:int>, <int>, <[int]>)", "foldr(\\$x $y. <int|x:int|y:int>, <int>, <[int]>)",
		"(match <[int]> { [] => <int>, $x :: $y => <int|x:int|y:[int]> })",
		"(match <Option[int]> { Some($x) if <bool|x:int> => <int|x:int>, _ => <int> })",
		"(match <Tree> { Leaf => <int>, Node($x, $y, _) => <int|x:Tree|y:int> })",
		"(if <bool> then \\$x. <int|x:int> else \\$y. <int|y:int>)(<int>)",
	},
	"[int]": {
		"[<int>, <int>]", "(<int> :: <[int]>)", "(<[int]> ++ <[int]>)", "take(<int>, <[int]>)", "drop(<int>, <[int]>)", "reverse(<[int]>)",
		"map(\\$x. <int|x:int>, <[int]>)", "filter(\\$x. <bool|x:int>, <[int]>)",
	},
	"Option[int]": {"Some(<int>)", "nth(<[int]>, <int>)", "(<Pair>).o", "S.stringToInt(<string>)"},
	"string":      {"(<string> ++ <string>)", "show(<int>)", "S.substring(<string>, <int>, <int>)", "S.trim(<string>)", "S.toUpper(<string>)", "S.repeat(<string>, <int> % 3)"},
	"Tree":        {"Node(<Tree>, <int>, <Tree>)", "(match <Tree> { Leaf => <Tree>, Node(_, _, $x) => $x })"},
	"Pair":        {"{x: <int>, o: <Option[int]>}", "(let $x = <Pair> in {$x | x: <int>})"},
	"float":       {"intToFloat(<int>)", "(<float> + <float>)", "(<float> - <float>)", "(<float> * <float>)", "(<float> / <float>)", "(-<float>)", "floor(<float>)", "round(<float>)", "sqrt(<float>)"},
	"bool": {
		"(<int> < <int>)", "(<int> >= <int>)", "(<int> == <int>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(not <bool>)",
		"(<[int]> == <[int]>)", "(<Option[int]> != <Option[int]>)", "(<string> == <string>)", "(<Tree> == <Tree>)", "(<Pair> == <Pair>)",
		"(<float> < <float>)", "(<float> >= <float>)", "(<float> == <float>)", "([<float>] == [<float>])", "S.contains(<string>, <string>)",
		"S.startsWith(<string>, <string>)", "S.endsWith(<string>, <string>)",
		"any(\\$x. <bool|x:int>, <[int]>)", "(forall $x: <int>..<int> => <bool|x:int>)",
		"(let $y = <[int]> in forall $x: 0..length($y) => _list_nth($y, $x) <= <int|x:int>)",
	},
}

var constants = map[string][]string{
	"int": {"0", "1", "2", "(-1)", "5"}, "[int]": {"[]", "[1]"}, "Option[int]": {"None", "Some(0)"}, "string": {`""`, `"a"`, `"é1"`},
	"Tree": {"Leaf"}, "Pair": {"{x: 0, o: None}"}, "float": {"0.0", "0.5", "(-2.0)", "1e308"}, "bool": {"(a < b)", "(a == 0)"},
}

func (w *functional) expression(t string, depth int) string {
	switch {
	case depth <= 0 || w.chance(15):
		if len(w.scope[t]) > 0 && w.chance(75) {
			return oneOf(w.dice, w.scope[t]...)
		}
		return oneOf(w.dice, constants[t]...)
	case w.chance(15):
		return w.fill(strings.ReplaceAll("(if <bool> then <T> else <T>)", "<T>", "<"+t+">"), depth)
	case t == "int" && len(w.callable) > 0 && w.chance(12):
		return w.fill(oneOf(w.dice, w.callable...)+"(<int>, <int>, <"+w.extra+">)", depth)
	}
	return w.fill(oneOf(w.dice, w.forms[t]...), depth)
}

func (w *functional) fill(form string, depth int) string {
	w.names++
	suffix := fmt.Sprint(w.names)
	form = strings.NewReplacer("$x", "x"+suffix, "$y", "y"+suffix).Replace(form)
	var text string
	for {
		start := holeIn(form)
		if start < 0 {
			return text + form
		}
		end := start + strings.Index(form[start:], ">")
		parts := strings.Split(form[start+1:end], "|")
		outer := maps.Clone(w.scope)
		for _, binding := range parts[1:] {
			name, t, _ := strings.Cut(binding, ":")
			w.scope[t] = append(slices.Clip(w.scope[t]), name+suffix)
		}
		text += form[:start] + w.expression(parts[0], depth-1)
		w.scope, form = outer, form[end+1:]
	}
}

// holeIn is the offset of the first "<" that isn't an operator.
func holeIn(form string) int {
	for i := range len(form) - 1 {
		if form[i] == '<' && form[i+1] != ' ' && form[i+1] != '=' {
			return i
		}
	}
	return -1
}

func (w *functional) function(name string) function {
	if w.self != "" {
		w.callable = append(w.callable, w.self)
	}
	w.self, w.scope = name, map[string][]string{"int": {"a", "b"}}
	w.scope[w.extra] = append(w.scope[w.extra], "c")
	f := function{name: name, head: fmt.Sprintf("func %s(a: int, b: int, c: %s) -> int", name, w.extra)}
	if w.chance(35) {
		f.requires = append(f.requires, w.expression("bool", 2))
	}
	f.body = w.expression("int", 3)
	if w.chance(30) {
		again := map[string]string{
			"[int]": "match c { [] => %s, $x :: $y => <int|x:int> + %s(a, <int>, $y) }",
			"Tree":  "match c { Leaf => %s, Node($y, $x, _) => <int|x:int> + %s(<int>, b, $y) }",
		}[w.extra]
		if again == "" {
			again = "if a <= 0 then %s else <int> + %s(a - 1, <int>, <" + w.extra + ">)"
		}
		f.body = fmt.Sprintf(strings.ReplaceAll(w.fill(again, 2), "% ", "%% "), f.body, name)
	}
	return f
}

func (w *functional) compare(left, op, right string) string { return left + " " + op + " " + right }

func (w *functional) claim() string {
	w.scope["int"] = append(w.scope["int"], "result")
	return w.expression("bool", 2)
}

func (w *functional) source(functions []function) string {
	return functionalPrelude + declarations(functions)
}

func declarations(functions []function) (text string) {
	for _, f := range functions {
		text += fmt.Sprintf("%s\nrequires { %s }\nensures { %s }\n%s= %s\n",
			f.head, strings.Join(f.requires, ",\n"), strings.Join(f.ensures, ",\n"), commented(f.comments...), f.body)
	}
	return text
}
