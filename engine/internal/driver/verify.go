// Package driver is the pipeline: it takes files from their bytes to a report.
// Package engine and the command line are both built on it.
package driver

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
	"github.com/proviso-verify/proviso/engine/internal/verify/describe"
)

// Options tune Verify. The zero value gives the defaults.
type Options struct {
	Seed     uint64 // of the fuzzer
	Cases    int    // valid inputs to try on each unproved function; 0 means 300
	Function string // the one function to report on; empty for all
	Explain  bool   // whether to fill in the Why of each proof
	AllSteps bool   // with Explain, whether to give a long proof in full
	Effort   int    // how many times the usual steps the prover may take, up to MaxEffort; 0 means 1
	// SkipInference leaves invariants, measures and lemmas to the reader: none is searched for.
	SkipInference bool
}

// MaxEffort is the greatest Options.Effort that counts.
const MaxEffort = verify.MaxEffort

// An Input is a file to report on.
type Input struct {
	Path    string
	Raw     string       // its bytes, which stand in for those of the tree's file
	Dialect dialect.Name // if it is to override the extension and the text
	Err     error        // why it couldn't be read, if so
}

// ReadInputs reads the files at some paths of a tree.
func ReadInputs(tree load.Tree, paths []string) []Input {
	return report.Each(paths, func(path string) Input {
		raw, err := tree.ReadFile(path)
		return Input{Path: path, Raw: raw, Err: err}
	})
}

// A Result is the report on an input.
type Result struct {
	Report report.File
	Text   *source.File // as decoded, for showing a diagnostic's line
	Basis  *load.Basis  // all that was read for it; nil if it didn't get that far
}

// Verify reports on some files, whose imports come from tree. It uses all cores, and
// gives each result to emit in order, as soon as it can. With more than one input, a
// file that lacks the function asked for has an empty report, and no error.
func Verify(tree load.Tree, inputs []Input, options Options, emit func(Result)) {
	newPipeline(tree, inputs, options, nil, emit).run()
}

// VerifyCounting is Verify, and also tells count of each few functions that get their verdicts, from any goroutine.
func VerifyCounting(tree load.Tree, inputs []Input, options Options, count func(functions int), emit func(Result)) {
	p := newPipeline(tree, inputs, options, nil, emit)
	p.count = count
	p.run()
}

// run is the pipeline. It reports whether it got to the end, and wasn't stopped.
func (p *pipeline) run() (finished bool) {
	p.decode()
	p.recallUnchangedFiles()
	p.inParallel(len(p.inputs), func(int) {
		if b, ok := p.nextBatch(); ok {
			p.verify(b)
		}
	})
	return !p.stopped
}

// verify reaches the verdicts on the units of one program, runs their example rows, and reports.
func (p *pipeline) verify(b batch) {
	if p.stopped {
		return
	}
	v := newVerification(p, b)
	if b.sound && len(v.units) > 0 {
		b.sound = compile.Guard(v.units, func() {
			if verify.Observe(v.program, p.verifyOptions(), v.observer()) {
				v.runRows()
			}
		})
	}
	if !b.sound && len(b.inputs) > 1 {
		// A bug that one file sets off shouldn't cost the others their verdicts.
		half := len(b.inputs) / 2
		p.verify(p.recompile(b.inputs[:half]))
		p.verify(p.recompile(b.inputs[half:]))
		return
	}
	if !b.sound || p.stopped {
		clear(v.verdicts)
	}
	for _, i := range b.inputs {
		p.finish(i, v.file(p.units[i]), b.sound)
	}
}

// A verification gathers the reports on one program's roots from verdicts that come in any order.
type verification struct {
	*pipeline
	program  *core.Program
	units    []*compile.Unit              // those with something to verify
	owners   map[*core.Func]*compile.Unit // of the functions asked about
	verdicts map[*core.Func]*describe.Description
	rows     map[*core.Func][]report.Test
}

func newVerification(p *pipeline, b batch) *verification {
	v := &verification{
		pipeline: p, owners: map[*core.Func]*compile.Unit{},
		verdicts: map[*core.Func]*describe.Description{}, rows: map[*core.Func][]report.Test{},
	}
	for _, i := range b.inputs {
		u, only := p.units[i], p.options.Function
		if u.Program == nil || len(p.units) == 1 && !u.Declares(only) {
			continue
		}
		v.program, v.units = u.Program, append(v.units, u)
		for _, f := range u.Funcs {
			if only == "" || only == f.Name {
				v.owners[f] = u
			}
		}
	}
	return v
}

func (v *verification) observer() verify.Observer {
	if v.session != nil {
		return newRecollection(v).observer()
	}
	return verify.Observer{Settled: func(_ verify.Group, results []verify.Result) { v.settle(results) }}
}

func (v *verification) settle(results []verify.Result) {
	if v.count != nil {
		v.count(len(results))
	}
	for _, result := range results {
		if u := v.owners[result.Func]; u != nil {
			v.verdicts[result.Func] = describe.Function(u, result)
		}
	}
}

func (v *verification) runRows() {
	runner := launch.New(v.units[0])
	for _, row := range v.program.Tests {
		if u := v.owners[row.Of]; u != nil {
			v.rows[row.Of] = append(v.rows[row.Of], runner.For(u).Test(row))
		}
	}
}

// file is the report on those of a unit's functions that have a verdict so far.
func (v *verification) file(u *compile.Unit) report.File {
	file := report.File{Path: u.File.Path, Dialect: report.Dialect(u.Dialect), Diagnostics: u.Problems(), Functions: []report.Function{}}
	for _, f := range u.Funcs {
		if verdict := v.verdicts[f]; verdict != nil {
			function := verdict.Function
			function.Tests = append([]report.Test{}, v.rows[f]...)
			file.Functions = append(file.Functions, function)
		}
	}
	return file
}
