package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine"
)

// An expr is an operator on two operands, or else a name or a number in op.
type expr struct {
	op          string
	left, right *expr
}

// A step gives a new variable a value: then, or otherwise if it has a test that is false.
type step struct{ test, then, otherwise *expr }

type param struct {
	name      string
	low, high int
}

// A function is a chain of guarded arithmetic, like a tariff or a tax table.
// Its values stay well inside 32 bits, so it means the same in every dialect.
type function struct {
	params []param
	steps  []step
	result *expr
}

func leaf(value any) *expr { return &expr{op: fmt.Sprint(value)} }

func pick[T any](dice *rand.Rand, items ...T) T { return items[dice.IntN(len(items))] }

// A drawer makes expressions, and keeps a bound on the size of each name's value.
type drawer struct {
	dice  *rand.Rand
	names []string
	sizes map[string]int
}

func (d *drawer) term() (e *expr, size int) {
	const largest = 400_000_000
	// Recent names are likelier, so that the steps depend on each other.
	name := d.names[max(d.dice.IntN(len(d.names)), d.dice.IntN(len(d.names)))]
	x, size := leaf(name), d.sizes[name]
	factor, rate, divisor := 2+d.dice.IntN(8), pick(d.dice, 3, 12, 15, 22, 65, 145), pick(d.dice, 2, 3, 4, 5, 7, 12, 60, 100)
	switch kind := d.dice.IntN(5); {
	case kind == 0 && size*factor < largest:
		return &expr{"*", x, leaf(factor)}, size * factor
	case kind == 1 && size*rate < largest:
		whole := pick(d.dice, 8, 100, 1000)
		return &expr{"/", &expr{"*", x, leaf(rate)}, leaf(whole)}, size*rate/whole + 1
	case kind == 2:
		return &expr{"%", x, leaf(divisor)}, divisor
	case kind == 3 || size > largest:
		return &expr{"/", x, leaf(divisor)}, size/divisor + 1
	}
	return x, size
}

// pair joins a term to another, or to a number below limit.
func (d *drawer) pair(limit int, ops ...string) (e *expr, size int) {
	left, size := d.term()
	right, more := d.term()
	if d.dice.IntN(2) == 0 {
		right, more = leaf(d.dice.IntN(limit)), limit
	}
	return &expr{pick(d.dice, ops...), left, right}, size + more
}

func (d *drawer) test() *expr {
	comparisons := []string{"<", "<=", ">", ">=", "==", "!="}
	test, _ := d.pair(50, comparisons...)
	if d.dice.IntN(4) == 0 {
		other, _ := d.pair(50, comparisons...)
		return &expr{pick(d.dice, "&&", "||"), test, other}
	}
	return test
}

func drawFunction(dice *rand.Rand) function {
	var f function
	d := &drawer{dice: dice, sizes: map[string]int{}}
	for _, name := range []string{"a", "b", "c"}[:1+dice.IntN(3)] {
		high := pick(dice, 12, 400, 9999, 250_000)
		f.params = append(f.params, param{name, pick(dice, 0, 1, -high), high})
		d.names, d.sizes[name] = append(d.names, name), high
	}
	for i := range 2 + dice.IntN(5) {
		var s step
		var size, other int
		if s.then, size = d.pair(500, "+", "-"); dice.IntN(3) > 0 {
			s.test = d.test()
			s.otherwise, other = d.pair(500, "+", "-")
		}
		f.steps, d.names, d.sizes[temporary(i)] = append(f.steps, s), append(d.names, temporary(i)), max(size, other)
	}
	f.result = &expr{pick(dice, "+", "-"), leaf(temporary(len(f.steps) - 1)), leaf(temporary(dice.IntN(len(f.steps) - 1)))}
	return f
}

func temporary(i int) string { return "t" + strconv.Itoa(i) }

// generate writes programs of two functions each. They share a body: `tight` promises
// its greatest result, and `needle` promises one less. Z3 must agree on both. A program
// that is too hard for Z3 is left out, so that no outlier flatters the ratio.
func generate(folder string, count int, dice *rand.Rand) error {
	// The limit is in Z3's own steps, so that a seed gives the same programs on a slow machine.
	const limit = "(set-option :rlimit 1000000)\n"
	for i := 0; i < count; {
		f := drawFunction(dice)
		most, err := greatestResult(f)
		if err != nil {
			return err
		}
		d, stem := dialects[i%len(dialects)], filepath.Join(folder, fmt.Sprintf("bound_%03d", i))
		program := d.open + d.function("tight", f, most) + "\n" + d.function("needle", f, most-1) + d.close
		twin := smtDefinitions(f) + smtExceeds(most) + smtExceeds(most-1)
		switch answers, err := askZ3(limit + twin); {
		case strings.Contains(answers, "unknown") || strings.Contains(answers, "cancel"):
			continue
		case answers != z3Answers:
			return errors.Join(err, fmt.Errorf("z3 disagrees, saying %q of:\n%s", answers, program))
		}
		if err := errors.Join(os.WriteFile(stem+d.extension, []byte(program), 0o644), os.WriteFile(stem+".smt2", []byte(twin), 0o644)); err != nil {
			return err
		}
		i++
	}
	return nil
}

// greatestResult bisects for the least bound that the engine proves.
func greatestResult(f function) (int, error) {
	refuted, proved := math.MinInt32, math.MaxInt32
	for proved-refuted > 1 {
		bound := refuted + (proved-refuted)/2
		text := inIngle("f", f, bound)
		switch file := engine.Verify(engine.Source{Text: text, Dialect: engine.Ingle}, engine.Options{}); {
		case len(file.Functions) == 1 && file.Functions[0].Status == engine.Proved:
			proved = bound
		case len(file.Functions) == 1 && file.Functions[0].Status == engine.Refuted:
			refuted = bound
		default:
			return 0, fmt.Errorf("this is neither proved nor refuted:\n%s", text)
		}
	}
	return proved, nil
}
