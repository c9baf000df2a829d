package verify_test

import (
	"fmt"
	"strings"
)

// lemmas writes AILANG: recursive definitions over lists or trees, some of which overflow or don't end, and then lemmas about them that use each other.
type lemmas struct {
	*functional
	definitions string
}

// A structure is a recursive type. In its step, v is a number, and parts are smaller values.
type structure struct {
	name, base, step string
	parts, forms     []string
}

var structures = []structure{
	{"[int]", "[]", "v :: r", []string{"r"}, []string{"(<int> :: <[int]>)", "(<[int]> ++ <[int]>)", "(<[int]> ++ [<int>])"}},
	{"Tree", "Leaf", "Node(l, v, r)", []string{"l", "r"}, []string{"Node(<Tree>, <int>, <Tree>)"}},
}

func newLemmas(d dice) *lemmas {
	s := oneOf(d, structures...)
	w := &lemmas{functional: &functional{dice: d, extra: s.name}}
	w.forms = map[string][]string{
		"int":  {"(<int> + <int>)", "(<int> + <int>)", "(<int> - <int>)", "(<int> * 2)", "(<int> / 2)"},
		"bool": {"(<int> <= <int>)", "(<int> == <int>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(not <bool>)"},
		s.name: s.forms,
	}
	if d.chance(30) {
		w.forms["int"] = append(w.forms["int"], "(<int> * 4611686018427387904)")
	}
	for _, def := range [][2]string{{"weigh", "int"}, {"rebuild", s.name}, {"check", "bool"}, {"score", "int"}} {
		w.define(s, def[0], def[1])
	}
	w.definitions += "func steps(n: int) -> int = if n == 0 then 0 else steps(n - " + oneOf(d, "1", "1", "2") + ") + 1\n"
	w.forms["int"] = append(w.forms["int"], "steps(<int>)")
	w.forms["bool"] = append(w.forms["bool"], w.typed("(<T> == <T>)"), "(forall $x: <int>..<int> => <bool|x:int>)")
	if s.name == "[int]" {
		w.forms["int"] = append(w.forms["int"], "length(<[int]>)")
		w.forms["bool"] = append(w.forms["bool"], "permutation(<[int]>, <[int]>)", "(forall $x in <[int]> => <bool|x:int>)")
	}
	return w
}

func (w *lemmas) typed(form string) string { return strings.ReplaceAll(form, "<T>", "<"+w.extra+">") }

func (w *lemmas) define(s structure, name, result string) {
	w.scope = map[string][]string{"int": {"a"}, "bool": {"true"}}
	base := w.expression(result, 0)
	w.scope["int"], w.scope[s.name] = []string{"a", "v"}, s.parts
	var calls []string
	for _, part := range s.parts {
		calls = append(calls, fmt.Sprintf("%s(%s, %s)", name, part, oneOf(w.dice, "a", "a", "a", "v", "a + 1")))
	}
	w.scope[result] = append(append(calls, calls...), w.scope[result]...)
	step := w.fill(oneOf(w.dice, w.forms[result]...), 1+w.IntN(2))
	if w.chance(12) {
		w.scope[result] = []string{name + "(c, a)"}
		step = fmt.Sprintf("if a == 3 then %s else %s", w.fill(w.forms[result][0], 1), step)
	}
	body := strings.ReplaceAll(fmt.Sprintf("match c { %s => %s, %s => %s }", s.base, base, s.step, step), "(a < b)", "(a < 2)")
	w.definitions += fmt.Sprintf("func %s(c: %s, a: int) -> %s = %s\n", name, s.name, result, body)
	call := w.typed(name + "(<T>, <int>)")
	w.forms[result] = append(w.forms[result][:len(w.forms[result]):len(w.forms[result])], call, call, call)
}

func (w *lemmas) function(name string) function {
	w.callable, w.scope = append(w.callable, name), map[string][]string{"int": {"a", "b"}, w.extra: {"c"}}
	lemmas := w.callable
	w.callable = nil
	defer func() { w.callable = lemmas }()
	f := function{name: name, head: fmt.Sprintf("func %s(a: int, b: int, c: %s) -> int", name, w.extra), body: oneOf(w.dice, "0", w.expression("int", 2))}
	if w.chance(30) {
		f.comments = append(f.comments, "requires { "+w.expression("bool", 2)+" }")
	}
	for w.chance(45) {
		f.comments = append(f.comments, "use "+w.fill(w.typed(oneOf(w.dice, lemmas...)+"(<int>, <int>, <T>)"), 2))
	}
	return f
}

// claim is one that holds, since the laws say what there is to say.
func (w *lemmas) claim() string { return "result == result" }

func (w *lemmas) law() string {
	defer func(callable []string) { w.callable = callable }(w.callable)
	w.callable = nil
	form := oneOf(w.dice, "weigh(<T>, <int>) <= <int>", "score(<T>, <int>) == <int>", "weigh(rebuild(c, a), b) >= <int>", "rebuild(<T>, a) == <T>",
		"check(<T>, a) ==> <bool>", "<bool> ==> check(<T>, <int>)", "<bool>")
	return "ensures { " + w.fill(w.typed(form), 2+w.IntN(2)) + " }"
}

func (w *lemmas) source(functions []function) string {
	return "import std/list (length)\ntype Tree = Leaf | Node(Tree, int, Tree)\n" + w.definitions + declarations(functions)
}
