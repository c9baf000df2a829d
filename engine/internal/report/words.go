package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Pairs spells arguments as in "a = 1, b = 2".
func Pairs(args []Argument) string {
	return strings.Join(Each(args, func(a Argument) string { return a.Name + " = " + cmp.Or(a.SameAs, a.Value) }), ", ")
}

// Where names a line: "line 3", or "line 3 of lib/x.ig" if file is set.
func Where(file string, line int) string {
	if file == "" {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("line %d of %s", line, file)
}

// Chain spells a route as in "g (line 2 of lib.ig) <- main (line 5)".
func Chain(route []Frame) string {
	var steps []string
	for _, frame := range route {
		steps = append(steps, fmt.Sprintf("%s (%s)", frame.Function, Where(frame.File, frame.Line)))
		if frame.Omitted > 0 {
			steps = append(steps, fmt.Sprintf("… %d more", frame.Omitted))
		}
	}
	return strings.Join(steps, " <- ")
}

// Warns reports whether f has a warning of that kind.
func Warns(f Function, kind string) bool {
	return slices.ContainsFunc(f.Warnings, func(w Warning) bool { return w.Kind == kind })
}

// Verdict is the fixed words for a function's status, such as "TESTED (300 cases)".
func Verdict(f Function) string {
	switch {
	case f.Status == Proved && Warns(f, "noreturn"):
		return "PROVED if it returns, but it was never seen to"
	case f.Status == Proved && Warns(f, "termination"):
		return "PROVED if it returns"
	case f.Status == Refuted:
		return "COUNTEREXAMPLE"
	case f.Status == Tested && f.Cases == 1:
		return "TESTED (1 case)"
	case f.Status == Tested:
		return fmt.Sprintf("TESTED (%d cases)", f.Cases)
	case f.Status == Uncontracted:
		return "no contract"
	}
	return strings.ToUpper(string(f.Status))
}

// Claim says what an obligation asks.
func Claim(o Obligation) string {
	switch o.Kind {
	case "requires":
		return o.Callee + "'s requires " + o.Condition
	case "division":
		return "no zero divisor in " + o.Condition
	case "index":
		return "no bad index in " + o.Condition
	case "fault", "call":
		return "no failure in " + o.Condition
	case "termination":
		return "termination, at " + o.Condition
	}
	return o.Kind + " " + o.Condition
}

// Failure says what goes wrong when an obligation isn't met. It follows the word "fails".
func Failure(o Obligation) string {
	switch o.Kind {
	case "division":
		return "on a zero divisor in " + o.Condition
	case "index":
		return "on a bad index in " + o.Condition
	case "fault":
		return "at " + o.Condition
	case "call":
		return "inside " + o.Condition
	}
	return Claim(o)
}

// Readings spells events as in "random = 0.5 (line 3)".
func Readings(events []Event) string {
	return SomeOf(Each(events, func(e Event) string { return fmt.Sprintf("%s = %s (%s)", Source(e), e.Value, Where(e.File, e.Line)) }))
}

// SomeOf lists the first few of some texts, and counts the rest.
func SomeOf(texts []string) string {
	const most = 12
	if len(texts) <= most {
		return strings.Join(texts, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(texts[:most], ", "), len(texts)-most)
}

// Mismatch says how an example row failed.
func Mismatch(row Test) string {
	if row.Expected == "" {
		return row.Row + ": got " + row.Got
	}
	return row.Row + ": got " + row.Got + ", expected " + row.Expected
}

// A Particular is one labelled fact about a failing run.
type Particular struct {
	Label, Text string
	At          *Range // nil unless it has a place of its own
	Early       bool   // whether it comes before the failure
}

func wrapping(code string) string {
	if code == "" {
		return ""
	}
	return "since " + code + " wraps around in the requires"
}

// Particulars tells the run of an obligation's counterexample, apart from its call and the Failure.
func Particulars(o Obligation) []Particular {
	c, v := o.Counterexample, o.Counterexample.Violation
	facts := []Particular{
		{Label: "valid", Text: wrapping(c.Wrapped), Early: true},
		{Label: "reading", Text: Readings(c.Events), Early: true},
		{Label: "skipping", Text: strings.Join(c.Skipped, ", "), Early: true},
		{Label: "returns", Text: c.Result, Early: true},
		{Label: "leaves", Text: Pairs(c.Changed), Early: true},
	}
	switch {
	case o.Kind == "call":
		facts = append(facts, Particular{Label: "because", Text: v.Message + ": " + v.Condition, At: &v.Range})
	case o.Kind == "fault" || o.Kind == "termination" || strings.Contains(v.Message, ": "):
		facts = append(facts, Particular{Label: "message", Text: v.Message})
	}
	if len(v.Route) > 1 {
		call := fmt.Sprintf("%s(%s)", v.Function, Pairs(v.Args))
		if v.Result != "" {
			call += ", which returns " + v.Result
		}
		facts = append(facts, Particular{Label: "in", Text: call}, Particular{Label: "route", Text: Chain(v.Route)})
	}
	facts = append(facts, Particular{Label: "for", Text: Pairs(c.Witnesses)}, Particular{Label: "when", Text: c.When}, Particular{Label: "with", Text: Pairs(c.Locals)})
	return slices.DeleteFunc(facts, func(p Particular) bool { return p.Text == "" })
}

// Source names what an event's value came from, such as `clock`, `env("HOME")` or `httpGet`.
func Source(e Event) string {
	switch {
	case e.Subject == "":
		return e.Kind
	case e.Kind == "any", e.Kind == "ffi":
		return e.Subject
	}
	return fmt.Sprintf("%s(%q)", e.Kind, e.Subject)
}
