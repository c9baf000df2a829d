package tests

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A writer knows how a dialect writes a test. It may guess, since each draft is compiled and run.
type writer struct {
	comment string
	byName  bool // whether a function is a test by its name, for want of a syntax
	call    func(unit *compile.Unit, f *core.Func, args []value.Value) draft
}

var writers = map[dialect.Name]writer{
	dialect.AILANG: {"-- ", false, ailangTest},
	dialect.Ingle:  {"// ", true, ingleTest},
	dialect.Calor:  {"// ", true, calorTest},
}

func lastLine(file *source.File) int {
	return file.Line(file.Base + len(strings.TrimRight(file.Text, " \t\n")))
}

// freshName is a name for a test of f that nothing in the file has.
func freshName(unit *compile.Unit, prefix string, f *core.Func) string {
	base := prefix + strings.NewReplacer(".", "_", " ", "_").Replace(f.Name)
	name := base
	for n := 2; slices.ContainsFunc(unit.Funcs, func(other *core.Func) bool { return other.Name == name }); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return name
}

// parameters gives the text of each parameter in the first parentheses of a span, and the tokens after those.
func parameters(unit *compile.Unit, within source.Span) (texts []string, rest []surface.Token) {
	tokens := surface.Of(unit.Dialect).Tokens(unit.File, within)
	open := slices.IndexFunc(tokens, func(t surface.Token) bool { return t.Text == "(" })
	if open < 0 {
		return nil, nil
	}
	end, angles := tokens[open].Partner, 0
	for from, i := open+1, open+1; i <= end; i = max(i, tokens[i].Partner) + 1 {
		if t := tokens[i].Text; strings.Trim(t, "<>") == "" {
			angles += strings.Count(t, "<") - strings.Count(t, ">")
		} else if (t == "," && angles == 0 || i == end) && i > from {
			texts, from = append(texts, unit.File.Excerpt(tokens[from].To(tokens[i-1].Span))), i+1
		}
	}
	return texts, tokens[end+1:]
}

func ailangBlock(unit *compile.Unit, title string, body ...string) draft {
	lines := []string{"test " + unit.Program.Notation.Quote(title) + " {"}
	for _, line := range body {
		lines = append(lines, "  "+line)
	}
	return draft{lines: append(lines, "}"), after: lastLine(unit.File)}
}

func ailangTest(unit *compile.Unit, f *core.Func, args []value.Value) draft {
	call := literal.Call(unit.Program.Notation, f, args)
	return ailangBlock(unit, call, "let _ = "+call+";", "true")
}

// propertyTest binds the variables of "forall(x: int) => claim", and then has the claim.
func propertyTest(unit *compile.Unit, claim core.Claim, title string, args []report.Argument) draft {
	params, rest := parameters(unit, claim.Span)
	if claim.Of == nil && len(rest) > 0 {
		rest = rest[:len(rest)-1] // the property's own brace
	}
	if len(params) != len(args) || len(rest) < 2 {
		return draft{}
	}
	var body []string
	for i, param := range params {
		body = append(body, "let "+param+" = "+args[i].Value+";")
	}
	return ailangBlock(unit, title, append(body, unit.File.Slice(rest[1].To(rest[len(rest)-1].Span)))...)
}

func ingleTest(unit *compile.Unit, f *core.Func, args []value.Value) draft {
	lines := []string{"fn " + freshName(unit, "test_", f) + "() {"}
	callee, texts := f.Name, literal.Arguments(unit.Program.Notation, f, args)
	declared, _ := parameters(unit, source.Span{Start: f.NameSpan.End, End: f.Span.End})
	for i, param := range f.Params {
		switch _, method, isMethod := strings.Cut(f.Name, "."); {
		case isMethod && param.Name == "self":
			lines = append(lines, "    var subject = "+texts[i])
			callee, texts[i] = "subject."+method, ""
		case param.InOut:
			binding := param.Name
			if i < len(declared) && !f.Generic {
				binding = strings.TrimPrefix(declared[i], "mut ")
			}
			lines = append(lines, "    var "+binding+" = "+texts[i])
			texts[i] = param.Name
		}
	}
	call := callee + "(" + strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), ", ") + ")"
	if f.Result.Type.Kind != core.KindUnit {
		call = "let _ = " + call
	}
	return draft{lines: append(lines, "    "+call, "}"), after: lastLine(unit.File)}
}
