package driver

import (
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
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

// Verify gives the verdicts on the unit's functions, in source order.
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
