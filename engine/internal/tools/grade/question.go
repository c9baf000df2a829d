package grade

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// questionName is the name of each function made here. No dialect can spell it.
const questionName = "(question)"

// A question is a function that fails just if the answer to it is no. It is
// verified as a reader's function is, so a yes has passed the same gate as any PROVED.
type question struct {
	*core.Func
	program *core.Program
	options verify.Options
}

// ask makes a question of f, which may call the functions of any of the programs. Those are of no other use afterwards.
func ask(f *core.Func, programs ...*program) question {
	// The text is blank, since a span may belong to any of them.
	size := 0
	for _, p := range programs {
		for _, file := range p.Program.Files.All() {
			size = max(size, file.Span().End)
		}
	}
	files := &source.FileSet{}
	blank := files.Add("", strings.Repeat(" ", size))
	linked := &core.Program{Files: files, Roots: []*source.File{blank}, File: blank, Notation: programs[0].Program.Notation, Funcs: []*core.Func{f}}
	linked.Link()
	return question{f, linked, programs[0].options}
}

// verdict verifies the question. Only advice looks for overflows.
func (q question) verdict(withAdvice bool) verify.Result {
	q.options.Function, q.options.SkipAdvice = q.Name, !withAdvice
	results := verify.Program(q.program, q.options)
	return results[slices.IndexFunc(results, func(r verify.Result) bool { return r.Func == q.Func })]
}

// settle gives the first counterexample at the places that matter, or else whether they are all proved.
func (q question) settle(matters func(core.Place) bool) (counterexample *fuzz.Case, proved bool) {
	verdict := q.verdict(false)
	proved = verdict.Status != verify.Unknown || len(verdict.Obligations) > 0
	for _, o := range verdict.Obligations {
		if !matters(o.Place) {
			continue
		}
		if o.Counterexample != nil {
			return o.Counterexample, false
		}
		proved = proved && (o.Status == verify.Proved || o.Status == verify.Vacuous)
	}
	return nil, proved
}

// fuzzer runs the question, or a function that it calls.
func (q question) fuzzer(f *core.Func) *fuzz.Fuzzer {
	return fuzz.New(vm.New(vm.Compile(q.program)), f)
}

// shell is a function with f's parameters and other variables, so that it can hold f's clauses. It does nothing yet.
func shell(f *core.Func, role core.Role) *core.Func {
	s := &core.Func{
		Name: questionName, Role: role, NameSpan: f.NameSpan, Span: f.Span, HasContract: true,
		Params: slices.Clone(f.Params), Vars: slices.Clone(f.Vars), Body: &core.Block{},
	}
	s.Result = s.NewVar("", core.Unit)
	return s
}

// callWithCopies emits a call that leaves the caller's variables as they are.
func callWithCopies(b *core.Builder, f *core.Func, args []*core.Var) *core.Call {
	call := &core.Call{Func: f, Span: b.Func.NameSpan}
	for _, arg := range args {
		call.Args = append(call.Args, b.Copy(arg))
	}
	call.Dst = b.Temp(f.Result.Type)
	b.Emit(call)
	return call
}

// requireReturn makes an input of q valid only if a call of f on it is not cut short.
func requireReturn(q, f *core.Func) {
	b := core.NewBuilder(q)
	require(q, b.Expr(func() core.Operand {
		callWithCopies(b, f, q.Params)
		return core.True
	}))
}

func require(q *core.Func, condition core.Expr) {
	site := &core.Site{Kind: core.SiteRequires, Span: q.NameSpan}
	q.Requires = append(slices.Clip(q.Requires), &core.Clause{Expr: condition, Site: site})
}

// replaceEach puts in place of each statement of f what with gives for it.
func replaceEach(f *core.Func, with func(core.Stmt) core.Stmt) {
	lists := f.Lists()
	f.Walk(func(s core.Stmt) { lists = append(lists, core.Lists(s)...) })
	for _, list := range lists {
		for i, s := range list {
			list[i] = with(s)
		}
	}
}
