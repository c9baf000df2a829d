package elimination

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

func nameOf(v linear.Var) string { return "xy"[v : v+1] }

// sumText writes e as in "2x - 3" or "18 - 2x".
func sumText(e linear.Expr) string {
	var parts []string
	add := func(coef num.Int, name string) {
		sign, size := " + ", coef.Abs().String()
		if coef.Sign() < 0 {
			sign = " - "
		}
		if size == "1" && name != "" {
			size = ""
		}
		parts = append(parts, sign+size+name)
	}
	for _, entry := range e.Form {
		add(entry.Coef, nameOf(entry.Var))
	}
	if !e.K.IsZero() || len(parts) == 0 {
		add(e.K, "")
	}
	if i := slices.IndexFunc(parts, func(part string) bool { return part[1] == '+' }); i > 0 {
		parts[0], parts[i] = parts[i], parts[0]
	}
	text := strings.Join(parts, "")
	if text[1] == '-' {
		return "-" + text[3:]
	}
	return text[3:]
}

// inequalityText writes e >= 0 as code, with its variables on the left.
func inequalityText(e linear.Expr) string {
	operator := " >= "
	if len(e.Form) > 0 && e.Form[0].Coef.Sign() < 0 {
		e, operator = e.Neg(), " <= "
	}
	return "`" + sumText(linear.Expr{Form: e.Form}) + operator + e.K.Neg().String() + "`"
}

// listText writes "a", "a and b" or "a, b and c".
func listText(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// A span is what inequalities in one variable leave of its axis.
type span struct {
	lower, upper *linear.Expr // the tightest of each; nil where there is none
	empty        bool
}

func spanOf(exprs []linear.Expr) (s span) {
	for i, e := range exprs {
		if len(e.Form) == 0 {
			s.empty = s.empty || e.K.Sign() < 0
			continue
		}
		end := &s.lower
		if e.Form[0].Coef.Sign() < 0 {
			end = &s.upper
		}
		if *end == nil || e.K.Mul(scale(**end)).Cmp((*end).K.Mul(scale(e))) < 0 {
			*end = &exprs[i]
		}
	}
	if s.lower != nil && s.upper != nil {
		s.empty = s.empty || s.lower.K.Mul(scale(*s.upper)).Add(s.upper.K.Mul(scale(*s.lower))).Sign() < 0
	}
	return s
}

func scale(e linear.Expr) num.Int { return e.Form[0].Coef.Abs() }

// edgeText writes the value at which a bound on one variable is met exactly, such as "20/3".
func edgeText(e linear.Expr) string {
	g := num.GCD(e.K, scale(e))
	top, bottom := e.K.Quo(g), scale(e).Quo(g)
	if e.Form[0].Coef.Sign() > 0 {
		top = top.Neg()
	}
	if bottom.Is(1) {
		return top.String()
	}
	return top.String() + "/" + bottom.String()
}

// text completes "the shadow ...".
func (s span) text() string {
	switch {
	case s.empty:
		return "is empty"
	case s.lower == nil && s.upper == nil:
		return "covers the whole axis"
	case s.upper == nil:
		return "runs from " + edgeText(*s.lower) + " upward"
	case s.lower == nil:
		return "runs up to " + edgeText(*s.upper)
	case edgeText(*s.lower) == edgeText(*s.upper):
		return "is the single value " + edgeText(*s.lower)
	}
	return "runs from " + edgeText(*s.lower) + " to " + edgeText(*s.upper)
}
