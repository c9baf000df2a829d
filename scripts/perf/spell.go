package main

import (
	"fmt"
	"strings"
)

// A dialect writes a function whose result is promised to be at most some bound.
type dialect struct {
	extension   string
	open, close string
	function    func(name string, f function, bound int) string
}

var dialects = []dialect{
	{".ail", "module generated\n\n", "", inAILANG},
	{".ig", "", "", inIngle},
	{".calr", "§M{m1:Generated}\n", "§/M{m1}\n", inCalor},
}

func (e *expr) infix() string {
	if e.left == nil {
		return e.op
	}
	return "(" + e.left.infix() + " " + e.op + " " + e.right.infix() + ")"
}

func (e *expr) prefix() string {
	if e.left == nil {
		return e.op
	}
	return "(" + e.op + " " + e.left.prefix() + " " + e.right.prefix() + ")"
}

// eachParam fills a format with each parameter's name, least value and greatest value.
func (f function) eachParam(format, separator string) string {
	var parts []string
	for _, p := range f.params {
		parts = append(parts, strings.NewReplacer("NAME", p.name, "LOW", fmt.Sprint(p.low), "HIGH", fmt.Sprint(p.high)).Replace(format))
	}
	return strings.Join(parts, separator)
}

func inAILANG(name string, f function, bound int) string {
	text := fmt.Sprintf("func %s(%s) -> int\nrequires { %s }\nensures { result <= %d }\n{\n",
		name, f.eachParam("NAME: int", ", "), f.eachParam("NAME >= LOW, NAME <= HIGH", ", "), bound)
	for i, s := range f.steps {
		value := s.then.infix()
		if s.test != nil {
			value = fmt.Sprintf("if %s then %s else %s", s.test.infix(), value, s.otherwise.infix())
		}
		text += fmt.Sprintf("  let %s = %s;\n", temporary(i), value)
	}
	return text + "  " + f.result.infix() + "\n}\n"
}

func inIngle(name string, f function, bound int) string {
	text := fmt.Sprintf("fn %s(%s) -> int\n%s    ensures result <= %d\n{\n",
		name, f.eachParam("NAME: int", ", "), f.eachParam("    requires NAME >= LOW && NAME <= HIGH\n", ""), bound)
	for i, s := range f.steps {
		if s.test == nil {
			text += fmt.Sprintf("    let %s = %s\n", temporary(i), s.then.infix())
		} else {
			text += fmt.Sprintf("    var %[1]s = %s\n    if %s { %[1]s = %[4]s }\n", temporary(i), s.otherwise.infix(), s.test.infix(), s.then.infix())
		}
	}
	return text + "    return " + f.result.infix() + "\n}\n"
}

func inCalor(name string, f function, bound int) string {
	text := fmt.Sprintf("§F{f_%s:%[1]s:pub}\n%s  §O{i32}\n%s  §S (<= result %d)\n",
		name, f.eachParam("  §I{i32:NAME}\n", ""), f.eachParam("  §Q (>= NAME LOW)\n  §Q (<= NAME HIGH)\n", ""), bound)
	for i, s := range f.steps {
		value := s.then.prefix()
		if s.test != nil {
			value = fmt.Sprintf("(? %s %s %s)", s.test.prefix(), value, s.otherwise.prefix())
		}
		text += fmt.Sprintf("  §B{%s:i32} %s\n", temporary(i), value)
	}
	return text + fmt.Sprintf("  §R %s\n§/F{f_%s}\n", f.result.prefix(), name)
}

var smtNames = map[string]string{"==": "=", "!=": "distinct", "&&": "and", "||": "or", "/": "div", "%": "mod"}

func (e *expr) smt() string {
	if e.left == nil {
		return e.op
	}
	op, left, right := e.op, e.left.smt(), e.right.smt()
	if name, differs := smtNames[op]; differs {
		op = name
	}
	if op == "div" || op == "mod" {
		// SMT-LIB rounds down, and the dialects toward zero.
		return fmt.Sprintf("(ite (>= %[2]s 0) (%[1]s %[2]s %[3]s) (- (%[1]s (- %[2]s) %[3]s)))", op, left, right)
	}
	return "(" + op + " " + left + " " + right + ")"
}

func smtNumber(n int) string {
	if n < 0 {
		return fmt.Sprintf("(- %d)", -n)
	}
	return fmt.Sprint(n)
}

func smtDefinitions(f function) string {
	var text strings.Builder
	for _, p := range f.params {
		fmt.Fprintf(&text, "(declare-const %s Int)\n(assert (>= %[1]s %s))\n(assert (<= %[1]s %[3]d))\n", p.name, smtNumber(p.low), p.high)
	}
	for i, s := range f.steps {
		value := s.then.smt()
		if s.test != nil {
			value = fmt.Sprintf("(ite %s %s %s)", s.test.smt(), value, s.otherwise.smt())
		}
		fmt.Fprintf(&text, "(define-fun %s () Int %s)\n", temporary(i), value)
	}
	return text.String() + "(define-fun result () Int " + f.result.smt() + ")\n"
}

func smtExceeds(bound int) string {
	return "(push)(assert (not (<= result " + smtNumber(bound) + ")))(check-sat)(pop)\n"
}
