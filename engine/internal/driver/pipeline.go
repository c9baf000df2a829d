package driver

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A pipeline is the state of one call of Verify. Its lists go by input.
type pipeline struct {
	reader  *load.Reader
	inputs  []Input
	options Options
	session *Session            // may be nil
	count   func(functions int) // may be nil
	stopped bool                // by the session's Pause

	names   []string
	units   []*compile.Unit // nil once reported on
	claimed []bool          // by a batch, or by the session's memory

	compiling sync.Mutex // guards claimed and these:
	windowEnd int        // the first input that no window has reached
	compiled  []batch    // those that wait for a worker

	mu      sync.Mutex
	results map[int]Result // those that wait for an earlier one
	emitted int
	emit    func(Result)
}

// A batch is some inputs that were compiled as one program.
type batch struct {
	inputs []int
	sound  bool // false once it has set off a bug in proviso
}

func newPipeline(tree load.Tree, inputs []Input, options Options, session *Session, emit func(Result)) *pipeline {
	n := len(inputs)
	return &pipeline{
		reader: load.NewReader(tree), inputs: inputs, options: options, session: session, emit: emit,
		names: make([]string, n), units: make([]*compile.Unit, n), claimed: make([]bool, n), results: map[int]Result{},
	}
}

func (p *pipeline) verifyOptions() verify.Options {
	o := p.options
	return verify.Options{
		Seed: o.Seed, Cases: o.Cases, Effort: o.Effort, Function: o.Function,
		Explain: o.Explain, AllSteps: o.AllSteps, SkipInference: o.SkipInference,
	}
}

// decode reads every input, before any is compiled, since one may import another.
func (p *pipeline) decode() {
	for i, in := range p.inputs {
		p.names[i] = p.reader.Name(in.Path)
		if in.Err != nil {
			p.units[i] = compile.Unreadable(in.Path, in.Err)
		} else if p.units[i] = compile.Read(in.Path, in.Raw, in.Dialect); !p.units[i].HasErrors() {
			p.reader.Supply(p.names[i], p.units[i].File.Text)
		}
	}
}

// windowBytes is how much source is compiled ahead of its verification. The collector traces it all.
const windowBytes = 16 << 10

// nextBatch gives the inputs as batches, compiling a window at a time. Each file is first
// tried alone. Once one turns out to need another, all that are left of its dialect make
// one batch, in which each module is checked and proved once.
func (p *pipeline) nextBatch() (next batch, ok bool) {
	p.compiling.Lock()
	defer p.compiling.Unlock()
	for len(p.compiled) == 0 && p.windowEnd < len(p.units) && !p.stopped {
		var window []int
		for size := 0; p.windowEnd < len(p.units) && size < windowBytes; p.windowEnd++ {
			if i := p.windowEnd; !p.claimed[i] {
				window, size = append(window, i), size+len(p.units[i].File.Text)
			}
		}
		p.compiled = p.compileWindow(window)
	}
	if len(p.compiled) == 0 {
		return batch{}, false
	}
	next, p.compiled = p.compiled[0], p.compiled[1:]
	return next, true
}

func (p *pipeline) compileWindow(window []int) (batches []batch) {
	if len(window) == 1 && !slices.Contains(p.claimed[window[0]+1:], false) {
		return []batch{p.compileTogether(window, false)}
	}
	var importing sync.Map // the dialects in which a file needs another
	imports := func(d dialect.Name) bool { _, found := importing.Load(d); return found }
	alone, readable := make([]batch, len(window)), report.Each(window, func(i int) bool { return !p.units[i].HasErrors() })
	p.inParallel(len(window), func(n int) {
		if u := p.units[window[n]]; !readable[n] || !imports(u.Dialect) {
			if alone[n] = p.compileTogether(window[n:n+1], true); readable[n] && u.Project.WantsMore {
				importing.Store(u.Dialect, true)
			}
		}
	})
	for n, i := range window {
		switch {
		case p.claimed[i]:
		case readable[n] && imports(p.units[i].Dialect):
			batches = append(batches, p.recompile(p.claimDialect(i)))
		default:
			batches = append(batches, alone[n])
		}
	}
	return batches
}

// claimDialect claims an input, and each later one of its dialect that is another file.
func (p *pipeline) claimDialect(first int) (inputs []int) {
	taken := map[string]bool{}
	for i := first; i < len(p.units); i++ {
		if p.claimed[i] {
			continue
		}
		if u := p.units[i]; u.Dialect == p.units[first].Dialect && (u.Project != nil || !u.HasErrors()) && !taken[p.names[i]] {
			p.claimed[i], taken[p.names[i]], inputs = true, true, append(inputs, i)
		}
	}
	return inputs
}

func (p *pipeline) compileTogether(inputs []int, alone bool) batch {
	units := report.Each(inputs, func(i int) *compile.Unit { return p.units[i] })
	if slices.ContainsFunc(units, (*compile.Unit).HasErrors) {
		return batch{inputs, true}
	}
	project := p.reader.NewProject()
	project.Alone = alone
	return batch{inputs, compile.Together(project, units...)}
}

// recompile is compileTogether, with imports, from a fresh start.
func (p *pipeline) recompile(inputs []int) batch {
	for _, i := range inputs {
		p.units[i] = p.units[i].Fresh()
	}
	return p.compileTogether(inputs, false)
}

// inParallel does n jobs on all cores. A session's memory allows only one at a time.
func (p *pipeline) inParallel(n int, job func(int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(i)
		}
	}
	var others sync.WaitGroup
	for i := 1; p.session == nil && i < min(n, runtime.GOMAXPROCS(0)); i++ {
		others.Go(work)
	}
	work()
	others.Wait()
}

// finish reports on an input. A report that is whole is worth remembering.
func (p *pipeline) finish(i int, file report.File, whole bool) {
	u := p.units[i]
	result := Result{Report: file, Text: u.File}
	if u.Project != nil {
		result.Basis = u.Project.Basis(u.File)
	}
	if whole && !p.stopped {
		p.rememberFile(i, result)
	}
	p.deliver(i, result)
}

// deliver emits a result once those before it have been.
func (p *pipeline) deliver(i int, result Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.results[i], p.units[i] = result, nil
	for result, ready := p.results[p.emitted]; ready; result, ready = p.results[p.emitted] {
		delete(p.results, p.emitted)
		p.emitted++
		p.emit(result)
	}
}
