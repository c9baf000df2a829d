package verify_test

import (
	"fmt"
	"slices"
	"strings"
)

// hinted writes Ingle or Calor with specification comments, true and false. Ingle's numbers are mostly bytes, so that small inputs overflow a hint.
type hinted struct{ *imperative }

func newHinted(d dice, calor bool) hinted {
	w := newImperative(d, calor)
	if w.hints, w.objects = true, calor && !w.arrays && d.chance(50); !calor {
		w.integer = oneOf(d, "int", "i8", "i8")
	}
	return hinted{w}
}

func commented(lines ...string) (text string) {
	for _, line := range lines {
		text += "//@ " + strings.TrimSuffix(line, "\n") + "\n"
	}
	return text
}

// prelude declares the class, and specification functions: one that needn't end, and one of an array.
func (w *imperative) prelude() string {
	if !w.hints {
		return ""
	}
	return strings.ReplaceAll(w.either(`//@ fn steps(n: T) -> T { if n == 0 { return 0 } else { return steps(n - 1) + 1 } }
//@ fn total(items: [T], n: int) -> T { if n <= 0 || n > items.len() { return 0 } else { return total(items, n - 1) + items[n - 1] } }
`, `§CL{c1:Box} §FLD{i32:x:pub} §FLD{i32:y:pub} §/CL
//@ §F{steps} (i32:n) -> i32 §R (? (== n 0) 0 (+ §C{steps} §A (- n 1) §/C 1)) §/F
//@ §F{total} ([i32]:items, i32:n) -> i32 §R (? (|| (<= n 0) (> n (len items))) 0 (+ §C{total} §A items §A (- n 1) §/C §IDX items (- n 1))) §/F
`), "T", w.integer)
}

// specification writes something that may read ghosts.
func (w *imperative) specification(write func() string) string {
	defer func(readable []string) { w.readable = readable }(w.readable)
	w.readable = slices.Concat(w.readable, w.ghosts, w.ghosts)
	return w.pure(write)
}

// quantity is a number that only a specification can name.
func (w *imperative) quantity() string {
	switch roll := w.IntN(100); {
	case roll < 15:
		return w.either("steps(%s)", "§C{steps} §A %s §/C", w.number(0))
	case roll < 35 && w.arrays:
		return w.either("total(%s, %s)", "§C{total} §A %s §A %s §/C", oneOf(w.dice, w.lists...), w.index(0))
	case roll < 50 && w.objects:
		return "(old " + oneOf(w.dice, "p.x", "q.x", "q.y") + ")"
	case roll < 70:
		return w.binary(oneOf(w.dice, w.readable...), "*", map[string]string{"i8": "100i8", "i32": "1073741824", "int": "4611686018427387904"}[w.integer])
	}
	return w.number(1)
}

// belief is a condition that is often true, though its evaluation may overflow or never end.
func (w *imperative) belief() string {
	switch roll := w.IntN(100); {
	case roll < 30:
		n := w.quantity()
		return w.binary(n, oneOf(w.dice, "==", "<="), n)
	case roll < 45 && w.arrays:
		k, list := w.fresh(), oneOf(w.dice, w.lists...)
		claim := w.binary(w.either("%s[%s]", "§IDX %s %s", list, k), oneOf(w.dice, "!=", "<=", ">="), w.quantity())
		return w.either("(forall %s: 0..%s.len() => %s)", "(forall ((%[1]s i32)) (-> (&& (>= %[1]s 0) (< %[1]s (len %[2]s))) %[3]s))", k, list, claim)
	case roll < 52 && w.arrays:
		return w.either("permutation(%s, old(xs))", "(permutation %s (old xs))", oneOf(w.dice, w.lists...))
	case roll < 85:
		return w.binary(w.quantity(), oneOf(w.dice, "!=", "!=", "<=", ">="), w.constant())
	}
	return w.condition(1)
}

// use names an earlier function or this one, and is empty if none can be a lemma.
func (w *imperative) use() string {
	if w.calor && (w.arrays || w.objects) {
		return ""
	}
	defer func(lists []string) { w.lists = lists }(w.lists)
	first, second := w.quantity(), w.number(0)
	if w.arrays && w.chance(40) {
		w.lists = []string{fmt.Sprintf("xs.slice(%s, %s)", w.index(0), w.index(0))}
	}
	return "use " + w.call(oneOf(w.dice, append(slices.Clip(w.callable), w.self)...), first, second)
}

func (w *imperative) hint() string {
	switch roll := w.IntN(100); {
	case roll < 15:
		name, value := w.fresh(), w.specification(w.quantity)
		w.ghosts = append(w.ghosts, name)
		return commented(w.either("var %s: "+w.integer+" = %s", "§B{~%s:i32} %s", name, value))
	case roll < 35 && len(w.ghosts) > 0:
		return commented(w.assign(oneOf(w.dice, w.ghosts...), w.specification(w.quantity)))
	case roll < 60:
		if use := w.specification(w.use); use != "" {
			return commented(use)
		}
	}
	return commented(w.either("assert(%s)", "§PROOF %s", w.specification(w.belief)))
}

func (w *imperative) loopHints() (text string) {
	for w.hints && w.chance(45) {
		text += commented("invariant " + w.specification(w.belief))
	}
	if w.hints && w.chance(10) {
		text += commented("decreases " + w.specification(w.quantity))
	}
	return text
}

func (w *imperative) clauseHints() (clauses []string) {
	if w.chance(25) {
		clauses = append(clauses, w.either("requires ", "§Q ")+w.pure(func() string { return w.binary(w.number(1), oneOf(w.dice, "!=", "<=", ">="), w.constant()) }))
	}
	if w.chance(15) {
		clauses = append(clauses, "decreases a")
	}
	if use := w.pure(w.use); use != "" && w.chance(25) {
		clauses = append(clauses, use)
	}
	return clauses
}

// realias points a variable at another array or object.
func (w *imperative) realias() string {
	if w.objects {
		return w.assign("r", oneOf(w.dice, "p", "q", "§NEW{Box} §/NEW"))
	}
	return w.assign("zs", oneOf(w.dice, "xs", "ys", "§ARR{i32:"+w.fresh()+":2}"))
}

func (w hinted) law() string {
	w.claim()
	if w.objects {
		w.readable = append(w.readable, "p.x", "q.x", "q.y")
	}
	return w.either("ensures ", "§S ") + w.pure(func() string {
		if w.chance(40) {
			return w.belief()
		}
		return w.binary(w.number(0), oneOf(w.dice, comparisons...), w.quantity())
	})
}
