package ingle

import (
	"maps"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A program lowers only what it calls, so here every signature and body of the library is checked.
func TestLibraryCompiles(t *testing.T) {
	text := ""
	for name := range standardModules {
		text += "import \"std/" + name + "\" as " + name + "\n"
	}
	project, diags := load.Text("all.ig", text), &source.Diagnostics{}
	c, program := newCompiler(project, diags, map[*source.File]*fileSyntax{}), project.Program(notation)
	c.lower(program)
	for _, table := range append(slices.Collect(maps.Values(nativeMethods)), builtins, optionHelpers, keyMethods, cFunctions) {
		for _, n := range table {
			c.prelude.nativeFunction(n)
		}
	}
	for _, m := range c.standard {
		for name := range m.std.natives {
			m.function(name)
		}
		for _, fn := range m.declared {
			program.Funcs = append(program.Funcs, c.instantiate(fn, fn.typeParams, core.RoleInstance))
		}
	}
	c.lowerQueued()
	program.Link()
	for _, d := range diags.Sorted() {
		t.Error(d.Message)
	}
	if err := core.Validate(program); err != nil {
		t.Error(err)
	}
}

func TestWellFormedSlotMap(t *testing.T) {
	program, _ := compile("import \"std/slotmap\" as sm\nfn f(s: sm.SlotMap<int>) { }")
	none, some := value.Variant(core.None), value.Variant(core.Some, value.Int(5))
	torn := value.Of(value.Of(none, some, none), value.Of(value.Int(-3)), value.Of(value.Int(2), value.Int(1), value.Int(2), value.Int(9)), value.Int(-7))
	numbers := func(v value.Value) (ns []int64) {
		for _, item := range v.Items() {
			ns = append(ns, item.N)
		}
		return ns
	}
	fields := program.Funcs[0].Params[0].Type.Abstract.Make(torn).Items()
	if gen, free := numbers(fields[1]), numbers(fields[2]); !slices.Equal(gen, []int64{1, 0, 1}) || !slices.Equal(free, []int64{2, 0}) || fields[3].N != 1 {
		t.Errorf("gen is %v, free %v and count %d", gen, free, fields[3].N)
	}
}
