package driver

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A Unit is one compiled file, for a command that takes the later stages one at a time.
type Unit struct{ *launch.Runner }

// Load reads a file's bytes and compiles them, with nothing to import.
func Load(path, raw string, asked dialect.Name) *Unit {
	return LoadIn(load.Tree{}, Input{Path: path, Raw: raw, Dialect: asked})
}

// LoadIn compiles an input, with imports from a tree.
func LoadIn(tree load.Tree, in Input) *Unit {
	if in.Err != nil {
		return &Unit{launch.New(compile.Unreadable(in.Path, in.Err))}
	}
	return &Unit{launch.New(compile.LoadIn(tree, in.Path, in.Raw, in.Dialect))}
}

// LoadAll compiles some inputs, each of another file. Those of a dialect share one
// program, so that a module is compiled once however many of them import it.
func LoadAll(tree load.Tree, inputs []Input) []*Unit {
	units, reader := make([]*Unit, len(inputs)), load.NewReader(tree)
	byDialect := map[dialect.Name][]int{}
	for i, in := range inputs {
		u := compile.Read(in.Path, in.Raw, in.Dialect)
		if in.Err != nil {
			u = compile.Unreadable(in.Path, in.Err)
		}
		if units[i] = (&Unit{launch.New(u)}); !u.HasErrors() {
			byDialect[u.Dialect] = append(byDialect[u.Dialect], i)
		}
	}
	for _, group := range byDialect {
		if compile.Together(reader.NewProject(), report.Each(group, func(i int) *compile.Unit { return units[i].Unit })...) {
			continue
		}
		// A bug that one file sets off shouldn't cost the others.
		for _, i := range group {
			units[i] = LoadIn(tree, inputs[i])
		}
	}
	return units
}

// VerifyAll is Verify on each unit that has no error. It verifies a program that they share once.
func VerifyAll(units []*Unit, options verify.Options) [][]verify.Result {
	sharing := map[*core.Program][]*compile.Unit{}
	for _, u := range units {
		if u.Program != nil && !u.HasErrors() {
			sharing[u.Program] = append(sharing[u.Program], u.Unit)
		}
	}
	byFile := map[*source.File][]verify.Result{}
	for program, group := range sharing {
		compile.Guard(group, func() {
			for _, result := range verify.Program(program, options) {
				file := program.FileOf(result.Func)
				byFile[file] = append(byFile[file], result)
			}
		})
	}
	return report.Each(units, func(u *Unit) []verify.Result {
		if u.HasErrors() {
			return nil
		}
		return byFile[u.File]
	})
}

// Verify gives the verdicts on the functions of a unit that was loaded alone, in source order.
func (u *Unit) Verify(options verify.Options) (results []verify.Result) {
	if u.Program != nil && u.Declares(options.Function) {
		u.Guard(func() { results = verify.Program(u.Program, options) })
	}
	return results
}

// Violation describes a run that didn't return.
func (u *Unit) Violation(outcome vm.Outcome) report.Violation {
	return launch.Violation(u.Unit, outcome)
}
