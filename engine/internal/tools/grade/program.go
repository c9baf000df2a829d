package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A program is one text, compiled.
type program struct {
	*compile.Unit
	declared []*core.Func
	pinned   bool // pinParameters changed something
	options  verify.Options
	verdicts map[string]verify.Result
}

func parse(text, dialectName string) *program {
	unit := compile.Load("", text, dialect.Name(dialectName))
	return &program{Unit: unit, declared: unit.Funcs}
}

// load compiles a program whose contracts are to be graded.
func load(text, dialectName string) *program {
	p := parse(text, dialectName)
	for _, f := range p.declared {
		if f.Broken == "" && pinParameters(f) {
			p.pinned = true
		}
	}
	return p
}

// authored insists that one of the exercise's own programs compiled.
func (p *program) authored(what string) *program {
	if problem := p.firstError(); problem != nil {
		panic(flawf("%s doesn't compile, at its line %d: %s", what, problem.Line, problem.Message))
	}
	return p
}

func (p *program) firstError() *Finding {
	for _, d := range p.Diagnostics() {
		if !d.Warning {
			return p.at(d.Span, "%s.", strings.TrimSuffix(d.Message+"; "+d.Hint, "; "))
		}
	}
	for _, f := range p.declared {
		if f.Broken != "" {
			return p.at(f.NameSpan, "`%s` can't be run: %s.", f.Name, f.Broken)
		}
	}
	return nil
}

// named is the declared function of that name, or nil.
func (p *program) named(name string) *core.Func {
	if i := slices.IndexFunc(p.declared, func(f *core.Func) bool { return f.Name == name }); i >= 0 {
		return p.declared[i]
	}
	return nil
}

func (p *program) verdict(name string) verify.Result {
	if p.verdicts == nil {
		p.verdicts = map[string]verify.Result{}
		for _, r := range verify.Program(p.Program, p.options) {
			p.verdicts[r.Func.Name] = r
		}
	}
	return p.verdicts[name]
}

func (p *program) spell(f *core.Func, in fuzz.Input) string {
	return literal.Call(p.Program.Notation, f, in.Args)
}

// pinParameters makes f's ensures see its by-value parameters as they were
// passed, and reports whether that could matter. A body that may assign them
// could otherwise meet `result == x` by setting both to zero.
func pinParameters(f *core.Func) (changed bool) {
	move := func(dst, src *core.Var) core.Stmt {
		return &core.Assign{Dst: dst, Op: core.OpMove, Args: []core.Operand{src}}
	}
	assigned := flow.Assigned(f.Body)
	for _, param := range f.Params {
		if !param.InOut && slices.Contains(assigned, param) {
			passed := f.NewVar("", param.Type)
			f.Body, changed = &core.Block{Body: []core.Stmt{move(passed, param), f.Body, move(param, passed)}}, true
		}
	}
	// A front end may instead give the body a local that stands for the parameter.
	for _, clause := range f.Ensures {
		for _, v := range flow.Read(&core.Fact{Expr: clause.Expr}) {
			i := slices.IndexFunc(f.Params, func(param *core.Var) bool { return param.Name == v.Name })
			if i >= 0 && v != f.Params[i] && v != f.Result && slices.Contains(assigned, v) {
				clause.Code, changed = slices.Insert(clause.Code, 0, move(v, f.Params[i])), true
			}
		}
	}
	return changed
}

func (p *program) machine() *vm.Machine { return vm.New(vm.Compile(p.Program)) }

func (p *program) run(f *core.Func, in fuzz.Input) fuzz.Case { return fuzz.New(p.machine(), f).Run(in) }

// reading is a sentence on what a run read from outside, if it read anything.
func (p *program) reading(in fuzz.Input) string {
	const most = 6
	var values []string
	for _, event := range in.Tape[:min(len(in.Tape), most)] {
		values = append(values, "`"+p.Show(event.Type, event.Value)+"`")
	}
	if len(in.Tape) > most {
		values = append(values, "and so on")
	}
	if values == nil {
		return ""
	}
	return " That is on a run which reads " + strings.Join(values, ", then ") + " from outside."
}

// failure says how a run of f failed, as the rest of a sentence that starts with the call.
func (p *program) failure(f *core.Func, out vm.Outcome) string {
	stop := out.Stop
	text, inner := p.Excerpt(stop.Span), ""
	if len(stop.Frames) > 1 {
		inner = stop.Frames[0].Func.Name
	}
	switch {
	case stop.Site != nil && stop.Site.Kind == core.SiteTermination:
		return "fails: " + launch.Violation(p.Unit, out).Message
	case stop.Site != nil && stop.Site.Kind == core.SiteRequires:
		return fmt.Sprintf("calls `%s` without meeting its requires `%s`", inner, text)
	case stop.Site != nil && stop.Site.Kind == core.SiteEnsures && inner != "":
		return fmt.Sprintf("makes a call of `%s` that breaks `%s`", inner, text)
	case stop.Site != nil && stop.Site.Kind == core.SiteEnsures && stop.Result != nil:
		return fmt.Sprintf("%s, which breaks `%s`", p.returns(f, vm.Outcome{Value: *stop.Result}), text)
	}
	return fmt.Sprintf("stops at `%s`: %s", text, launch.Violation(p.Unit, out).Message)
}

// returns is "returns `3`", or just "returns" if f has no result.
func (p *program) returns(f *core.Func, out vm.Outcome) string {
	if f.Result.Type.Kind == core.KindUnit {
		return "returns"
	}
	return "returns `" + p.Show(f.Result.Type, out.Value) + "`"
}

// clauseCode is the code of the given clauses, in order.
func clauseCode(clauses ...[]*core.Clause) []core.Stmt {
	var code []core.Stmt
	for _, clause := range slices.Concat(clauses...) {
		code = append(code, clause.Code...)
	}
	return code
}

// referent points at the function that s calls or makes a value of. It is nil if there is none.
func referent(s core.Stmt) **core.Func {
	switch s := s.(type) {
	case *core.Call:
		if s.Func != nil {
			return &s.Func
		}
	case *core.MakeClosure:
		return &s.Func
	}
	return nil
}

// reach lists the functions that code can lead to, without looking inside those that stop picks.
func reach(code []core.Stmt, stop func(*core.Func) bool) []*core.Func {
	var found []*core.Func
	seen := map[*core.Func]bool{}
	visit := func(s core.Stmt) {
		if f := referent(s); f != nil && !seen[*f] {
			seen[*f], found = true, append(found, *f)
		}
	}
	core.Walk(code, visit)
	for i := 0; i < len(found); i++ {
		if stop == nil || !stop(found[i]) {
			found[i].Walk(visit)
		}
	}
	return found
}

// redirect makes every reference in p lead to the function that to gives, where it gives one.
func (p *program) redirect(to func(*core.Func) *core.Func) {
	for _, f := range p.Program.Funcs {
		if f.Broken != "" {
			continue
		}
		f.Walk(func(s core.Stmt) {
			if g := referent(s); g != nil {
				if target := to(*g); target != nil && sameSignature(*g, target) {
					*g = target
				}
			}
		})
	}
}
