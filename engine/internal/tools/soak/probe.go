package soak

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A table holds the values that a claim's observations had, in a row for each time that a run got through them all.
type table struct {
	columns []column
	rows    [][]int64
	pending []int64
}

// A column is an observation: a number, or a condition as 0 or 1.
type column struct {
	text      string
	condition bool
}

// mostColumns lets one number name a table and a column.
const mostColumns = 16

func (t *table) note(column int, n int64) {
	const mostRows = 200
	if t.pending[column] = n; column == len(t.columns)-1 && len(t.rows) < mostRows {
		t.rows = append(t.rows, slices.Clone(t.pending))
	}
}

// observe runs the program with each claim replaced by calls that are true, and note its observations.
func (p *Program) observe() ([]*table, error) {
	var tables []*table
	text := p.tree.text(func(claim *node) string {
		if claim.kind == "again" {
			return "true"
		}
		t, calls := &table{pending: make([]int64, len(claim.parts))}, "true"
		for i, part := range claim.parts {
			c, probe := column{part.text(nil), strings.HasSuffix(part.kind, "bool")}, "see"
			if t.columns = append(t.columns, c); c.condition {
				probe = "saw"
			}
			calls = p.language.operate(calls, "&&", fmt.Sprintf(p.language.call, probe, len(tables)*mostColumns+i, c.text))
		}
		tables = append(tables, t)
		return calls
	})
	program, err := p.language.compile(text + "\n" + fmt.Sprintf(p.language.probes, p.typeName))
	if err != nil {
		return nil, err
	}
	note := &core.Prim{Name: "note", Eval: func(args []value.Value) value.Value {
		tables[args[0].N/mostColumns].note(int(args[0].N%mostColumns), args[1].N)
		return value.Value{}
	}}
	var watched []*core.Func
	for _, f := range program.Funcs {
		if f.Name == "see" || f.Name == "saw" {
			b := core.NewBuilder(f)
			f.Body.Body = append(b.Code(func() { b.Apply(note, core.Unit, source.Span{}, f.Params[0], f.Params[1]) }), f.Body.Body...)
		} else if f.Reported() && f.HasContract {
			watched = append(watched, f)
		}
	}
	machine := vm.New(vm.Compile(program))
	for _, f := range watched {
		p.runAll(machine, f, false, func([]value.Value, vm.Outcome) {})
	}
	return tables, nil
}

// runAll runs f on each of its inputs whose values meet their types' refinements.
func (p *Program) runAll(machine *vm.Machine, f *core.Func, checkFacts bool, seen func([]value.Value, vm.Outcome)) {
	limits := vm.Limits{Steps: 1_000}
	refined := slices.IndexFunc(f.Params, func(param *core.Var) bool {
		return param.Type.Contains(func(t *core.Type) bool { return t.Refinement != nil })
	})
	w := &world{dice: newDice(p.Seed, forInputs)}
	for _, args := range p.inputs(f) {
		if refined >= 0 {
			if unmet, _ := machine.Unmet(f.Params[refined].Type, args[refined], limits); unmet != nil {
				continue
			}
		}
		w.clock = 0
		seen(args, machine.Call(f, args, vm.Options{Host: w, Limits: limits, CheckFacts: checkFacts}))
	}
}
