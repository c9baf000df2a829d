package verify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A function is a generated function, kept apart from its clauses so that a test can vary them.
type function struct {
	name              string
	head              string
	requires, ensures []string
	comments          []string // whole clauses, with no marker
	body              string
}

// A writer makes random programs in one dialect.
type writer interface {
	// function makes the next function, which may call the earlier ones and itself.
	function(name string) function
	source(functions []function) string
	compare(left, op, right string) string
	// claim is a random condition on the parameters and the result.
	claim() string
}

type dice struct{ *rand.Rand }

func oneOf[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

var comparisons = []string{"==", "!=", "<", "<=", ">", ">="}

// imperative writes Ingle or Calor: loops, mutation, arrays and every integer operator.
type imperative struct {
	dice
	calor   bool
	integer string // the type of every number
	arrays  bool
	objects bool // in Calor
	hints   bool

	callable []string
	self     string
	readable []string
	writable []string
	lists    []string
	ghosts   []string
	inLoop   bool
	names    int
}

func newImperative(d dice, calor bool) *imperative {
	w := &imperative{dice: d, calor: calor, integer: "i32", arrays: d.chance(35)}
	if !calor {
		w.integer = oneOf(d, "int", "int", "i8", "u8")
	}
	return w
}

func (w *imperative) either(ingle, calor string, args ...any) string {
	if w.calor {
		return fmt.Sprintf(calor, args...)
	}
	return fmt.Sprintf(ingle, args...)
}

func (w *imperative) binary(left, op, right string) string {
	return w.either("(%s %s %s)", "(%[2]s %[1]s %[3]s)", left, op, right)
}

func (w *imperative) compare(left, op, right string) string { return w.binary(left, op, right) }

func (w *imperative) constant() string {
	n := oneOf(w.dice, 0, 1, 1, 2, 2, 3, 4, 5, 7, 10, 100, -1, -2, -3)
	switch {
	case w.calor && w.chance(8):
		return oneOf(w.dice, "2147483647", "-2147483647", "1073741824", "65536")
	case w.integer == "int" && w.chance(4):
		return oneOf(w.dice, "9223372036854775807", "4611686018427387904", "(-9223372036854775807)")
	case w.integer == "u8":
		return fmt.Sprint(max(n, -n), "u8")
	case w.integer == "i8":
		return fmt.Sprint("(", n, "i8)")
	}
	return fmt.Sprint(n)
}

func (w *imperative) index(depth int) string { return w.either("int(%s)", "%s", w.number(depth)) }

func (w *imperative) number(depth int) string {
	if depth <= 0 || w.chance(20) {
		if w.chance(30) {
			return w.constant()
		}
		return oneOf(w.dice, w.readable...)
	}
	left := w.number(depth - 1)
	switch roll := w.IntN(100); {
	case roll < 40:
		return w.binary(left, oneOf(w.dice, "+", "-"), w.number(depth-1))
	case roll < 52:
		return w.binary(left, oneOf(w.dice, "*", "/", "%"), w.constant())
	case roll < 60:
		return w.binary(left, oneOf(w.dice, "*", "*", "/", "%"), w.number(depth-1))
	case roll < 67:
		return w.binary(left, oneOf(w.dice, "&", "|", "^"), w.number(depth-2))
	case roll < 72:
		return w.binary(left, oneOf(w.dice, "<<", ">>"), w.number(0))
	case roll < 75:
		negation := "(-%s)"
		if w.integer == "u8" {
			negation = "(0u8 - %s)" // since -1u8 is a bad literal
		}
		return w.either(oneOf(w.dice, "(~%s)", negation), oneOf(w.dice, "(~ %s)", "(- %s)"), left)
	case roll < 79 && w.calor:
		return fmt.Sprintf("(cast i32 (cast %s %s))", oneOf(w.dice, "u8", "i8", "u32", "i16"), left)
	case roll < 79:
		return fmt.Sprintf("wrapping_%s(%s, %s)", oneOf(w.dice, "add", "sub", "mul"), left, w.number(depth-1))
	case roll < 90 && len(w.lists) > 0:
		if w.chance(35) {
			return w.either(w.integer+"(%s.len())", "(len %s)", oneOf(w.dice, w.lists...))
		}
		return w.either("%s[%s]", "§IDX %s %s", oneOf(w.dice, w.lists...), w.index(0))
	case len(w.callable) > 0:
		return w.call(oneOf(w.dice, w.callable...), left, w.number(depth-1))
	}
	return left
}

func (w *imperative) call(name string, args ...string) string {
	if w.arrays {
		args = append(args, oneOf(w.dice, w.lists...), oneOf(w.dice, w.lists...))
	}
	if w.objects {
		args = append(args, oneOf(w.dice, "p", "q"), "q")
	}
	if w.calor {
		return fmt.Sprintf("§C{%s} §A %s §/C", name, strings.Join(args, " §A "))
	}
	return fmt.Sprintf("%s(%s)", name, strings.Join(args, ", "))
}

func (w *imperative) condition(depth int) string {
	switch {
	case depth > 0 && w.chance(30):
		return w.binary(w.condition(depth-1), oneOf(w.dice, "&&", "||"), w.condition(depth-1))
	case depth > 0 && w.calor && w.arrays && w.chance(25):
		return w.quantifier(depth)
	}
	return w.binary(w.number(depth), oneOf(w.dice, comparisons...), w.number(depth-1))
}

func (w *imperative) quantifier(depth int) string {
	k, list := w.fresh(), oneOf(w.dice, w.lists...)
	within := fmt.Sprintf("(>= %s %s) (< %s (len %s))", k, oneOf(w.dice, "0", "0", "1"), k, list)
	claim := w.binary(fmt.Sprintf("§IDX %s %s", list, k), oneOf(w.dice, comparisons...), w.number(depth-1))
	if w.chance(50) {
		return fmt.Sprintf("(forall ((%s i32)) (-> (&& %s) %s))", k, within, claim)
	}
	return fmt.Sprintf("(exists ((%s i32)) (&& %s %s))", k, within, claim)
}

func (w *imperative) fresh() string {
	w.names++
	return fmt.Sprint("v", w.names)
}

func (w *imperative) assign(name, value string) string {
	return w.either("%s = %s\n", "§ASSIGN %s %s\n", name, value)
}

func (w *imperative) declare(value string) (name, text string) {
	name = w.fresh()
	w.readable, w.writable = append(w.readable, name), append(w.writable, name)
	return name, w.either("var %s: "+w.integer+" = %s\n", "§B{~%s:i32} %s\n", name, value)
}

func (w *imperative) when(cond, then string) string {
	return w.either("if %s {\n%s}\n", "§IF %s\n%s§/I\n", cond, then)
}

func (w *imperative) block(depth int) string {
	defer func(readable, writable, ghosts []string) {
		w.readable, w.writable, w.ghosts = readable, writable, ghosts
	}(slices.Clip(w.readable), slices.Clip(w.writable), slices.Clip(w.ghosts))
	var text string
	for range 1 + w.IntN(3) {
		text += w.statement(depth)
	}
	return text
}

func (w *imperative) statement(depth int) string {
	switch roll := w.IntN(100); {
	case w.hints && w.chance(25):
		return w.hint()
	case w.hints && w.calor && (w.arrays || w.objects) && w.chance(12):
		return w.realias()
	case roll < 20 && depth > 0:
		return w.either("if %s {\n%s} else {\n%s}\n", "§IF %s\n%s§EL\n%s§/I\n", w.condition(1), w.block(depth-1), w.block(depth-1))
	case roll < 40 && depth > 0:
		return w.loop(depth)
	case roll < 46:
		return w.when(w.condition(1), w.either("return %s\n", "§R %s\n", w.number(1)))
	case roll < 54 && w.inLoop:
		return w.when(w.condition(0), oneOf(w.dice, w.either("break\n", "§BK\n"), w.either("continue\n", "§CN\n")))
	case roll < 57:
		return w.either("assert(%s)\n", "§PROOF{p} %s\n", w.pure(func() string { return w.condition(1) }))
	case roll < 68 && w.arrays && w.calor:
		return fmt.Sprintf("§SETIDX{%s} %s %s\n", oneOf(w.dice, w.lists...), w.index(0), w.number(1))
	case roll < 68 && w.arrays:
		return oneOf(w.dice, fmt.Sprintf("zs[%s] = %s\n", w.index(0), w.number(1)), fmt.Sprintf("zs.append(%s)\n", w.number(1)))
	case roll < 74:
		_, text := w.declare(w.number(2))
		return text
	}
	name := oneOf(w.dice, w.writable...)
	if w.chance(50) {
		return w.assign(name, w.binary(name, oneOf(w.dice, "+", "-"), w.number(0)))
	}
	return w.assign(name, w.number(2))
}

func (w *imperative) loop(depth int) string {
	defer func(inLoop bool) { w.inLoop = inLoop }(w.inLoop)
	w.inLoop = true
	if w.chance(50) {
		limit, counter, readable := w.index(0), w.fresh(), slices.Clip(w.readable)
		w.readable = append(readable, w.either(w.integer+"(%s)", "%s", counter))
		defer func() { w.readable = readable }()
		return w.either("for %s in 0..%s {\n%s}\n", "§L{l1:%s:0:%s:1}\n%s§/L\n", counter, limit, w.loopHints()+w.block(depth-1))
	}
	counter := oneOf(w.dice, w.writable...)
	guard := w.binary(counter, oneOf(w.dice, "<", "<=", "!=", ">"), w.number(0))
	body := w.assign(counter, w.binary(counter, oneOf(w.dice, "+", "+", "-"), oneOf(w.dice, "1", "1", "2"))) + w.block(depth-1)
	if !w.calor && w.chance(15) {
		return fmt.Sprintf("loop invariant %s {\nif !%s { break }\n%s}\n", w.condition(0), guard, body)
	}
	return w.either("loop {\n%[2]sif !%[1]s { break }\n%[3]s}\n", "§WH %s\n%s%s§/WH\n", guard, w.loopHints(), body)
}

func (w *imperative) function(name string) function {
	if w.self != "" {
		w.callable = append(w.callable, w.self)
	}
	w.self, w.readable, w.writable, w.lists, w.ghosts = name, []string{"a", "b"}, nil, nil, nil
	f := function{name: name, head: w.either("fn %s(a: %[2]s, b: %[2]s", "§F{%s:pub} (%[2]s:a, %[2]s:b", name, w.integer)}
	if w.arrays {
		f.head += w.either(", xs: [%s], ys: [%[1]s]", ", [%s]:xs, [%[1]s]:ys", w.integer)
		w.lists = []string{"xs", "ys"}
	}
	if w.objects {
		f.head += ", Box:p, Box:q"
		w.readable = append(w.readable, "p.x", "q.x", "q.y")
	}
	f.head += ") -> " + w.integer
	if w.hints {
		f.comments = w.clauseHints()
	}
	if w.chance(25) {
		f.requires = append(f.requires, w.pure(func() string { return w.condition(1) }))
	}
	if w.arrays && w.chance(70) {
		f.requires = append(f.requires, w.either("xs.len() == 2 && ys.len() > 0", "(&& (== (len xs) 2) (> (len ys) 0))"))
	}
	if w.arrays {
		f.body = "var zs = xs.clone()\n"
		if w.calor {
			f.body = "§B{~zs:[i32]} " + oneOf(w.dice, "xs", "(? (> a 0) xs ys)") + "\n"
		}
		w.lists = append(w.lists, "zs")
	}
	for range 2 {
		_, text := w.declare(w.number(1))
		f.body += text
	}
	if w.objects {
		f.body += "§B{~r:Box} (? (> b 0) p q)\n"
		w.readable, w.writable = append(w.readable, "r.x"), append(w.writable, "p.x", "r.x", "r.y")
	}
	if w.chance(20) {
		again := w.call(name, w.binary("a", "-", oneOf(w.dice, "1", "1", "2", "b")), w.number(0))
		f.body += w.when(w.binary("a", oneOf(w.dice, ">", ">", "!="), "0"), w.assign(w.writable[0], w.binary(again, "+", w.number(0))))
	}
	f.body += w.block(2) + w.either("return %s\n", "§R %s\n", w.binary(oneOf(w.dice, w.writable...), "+", w.number(1)))
	return f
}

// pure writes a clause, which in Calor mustn't call a function that writes to an array.
func (w *imperative) pure(write func() string) string {
	defer func(callable []string) { w.callable = callable }(w.callable)
	if w.calor && (w.arrays || w.objects) {
		w.callable = nil
	}
	return write()
}

func (w *imperative) claim() string {
	w.readable, w.lists = []string{"a", "b", "result", "result"}, w.lists[:min(2, len(w.lists))]
	return w.pure(func() string { return w.condition(1) })
}

func (w *imperative) source(functions []function) string {
	text := w.either("", "§M{m1:Random}\n") + w.prelude()
	for _, f := range functions {
		text += f.head + "\n"
		for _, clause := range f.requires {
			text += w.either("requires %s\n", "§Q %s\n", clause)
		}
		for _, clause := range f.ensures {
			text += w.either("ensures %s\n", "§S %s\n", clause)
		}
		text += commented(f.comments...) + w.either("{\n%s}\n", "§E{mut}\n%s§/F\n", f.body)
	}
	return text + w.either("", "§/M\n")
}
