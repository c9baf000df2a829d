package describe

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// addDetails says what the run shows beyond its arguments and result.
func (d describer) addDetails(c *report.Counterexample, run *fuzz.Case) {
	// An argument that holds an earlier one's array can only be spelled within the call.
	for i, text := range literal.Arguments(d.Program.Notation, d.f, run.Input.Args) {
		if c.Args[i].SameAs == "" {
			c.Args[i].Value = text
		}
	}
	for _, call := range run.Outcome.Skipped {
		if !slices.Contains(c.Skipped, call.Name) {
			c.Skipped = append(c.Skipped, call.Name)
		}
	}
	if wrap := run.Outcome.WrappedInRequires; wrap != nil {
		c.Wrapped = d.Excerpt(wrap.Span)
	}
	stop := run.Outcome.Stop
	if stop.Details == nil {
		return
	}
	c.Changed, c.Witnesses = d.bindings(stop.Details.Changed, d.f), d.bindings(stop.Details.Witnesses, stop.Frames[0].Func)
	if kind := stop.Site.Kind; kind == core.SiteInvariant || kind == core.SiteAssert || kind == core.SiteTermination {
		c.When, c.Locals = when(stop), d.bindings(stop.Details.Locals, stop.Frames[0].Func)
	}
}

// bindings names each variable as the function within would.
func (d describer) bindings(bindings []vm.Binding, within *core.Func) (args []report.Argument) {
	for _, b := range bindings {
		name := b.Var.Name
		if b.Func != within {
			name = b.Func.Name + "'s " + name
		}
		args = append(args, report.Argument{Name: name, Value: d.Show(b.Var.Type, b.Value)})
	}
	return args
}

func when(stop *vm.Stop) string {
	switch passes := stop.Details.Passes; {
	case !stop.Details.InLoop || stop.Endless:
		return ""
	case stop.Site.Kind == core.SiteAssert:
		return fmt.Sprintf("in pass %d of the loop", passes+1)
	case passes == 0:
		return "on entry to the loop"
	default:
		return fmt.Sprintf("after pass %d of the loop", passes)
	}
}
