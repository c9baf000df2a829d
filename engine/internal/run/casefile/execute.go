package casefile

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

func (k *checker) run(program *core.Program) {
	chunk := k.chunk
	switch {
	case program.Main == nil:
		k.failf(chunk.Line, "there is no main to run")
		return
	case program.Main.Broken != "":
		k.failf(chunk.Line, "main is broken: %s", program.Main.Broken)
		return
	}
	// A false Fact panics, and shouldn't take the other chunks' results with it.
	defer func() {
		if r := recover(); r != nil {
			k.failf(chunk.Line, "the machine panicked: %v", r)
		}
	}()
	host := &tape.Sandbox{Input: chunk.Input}
	outcome := vm.New(vm.Compile(program)).RunMain(vm.Options{Host: host, CheckFacts: true})
	if got := host.Output.String(); got != chunk.Output {
		k.failf(chunk.Line, "%s", outputDifference(got, chunk.Output))
	}
	k.ending(outcome)
}

func (k *checker) ending(outcome vm.Outcome) {
	chunk := k.chunk
	exited := outcome.End == vm.Exited
	switch {
	case chunk.Exit != nil && (!exited || outcome.ExitCode != *chunk.Exit):
		k.failf(chunk.Line, "want exit %d, but the run %v with status %d", *chunk.Exit, outcome.End, outcome.ExitCode)
	case chunk.Exit == nil && exited && outcome.ExitCode != 0:
		k.failf(chunk.Line, "unexpected exit: %d", outcome.ExitCode)
	}
	if exited || outcome.End == vm.Returned {
		if chunk.Stop != nil {
			k.failf(chunk.Stop.Line, "missing %v", chunk.Stop)
		}
	} else if got := k.stopMark(outcome); chunk.Stop == nil {
		k.failf(got.Line, "unexpected %v", got)
	} else if !got.meets(*chunk.Stop) {
		k.failf(got.Line, "got %v, want on line %d %v", got, chunk.Stop.Line, chunk.Stop)
	}
}

func (k *checker) stopMark(outcome vm.Outcome) Mark {
	stop := outcome.Stop
	mark := Mark{k.file.Line(stop.Span.Start), "stops", "limit", stop.Message}
	if outcome.End == vm.Overflowed {
		mark.Code = "overflow"
	} else if site := stop.Site; site != nil {
		mark.Code = string(site.Kind)
		mark.Part = strings.TrimSpace(site.Code + " " + site.Message + " " + stop.Message)
	}
	return mark
}

// outputDifference shows the first line on which two different outputs part.
func outputDifference(got, want string) string {
	gots, wants := append(strings.SplitAfter(got, "\n"), ""), append(strings.SplitAfter(want, "\n"), "")
	line := 0
	for gots[line] == wants[line] {
		line++
	}
	return fmt.Sprintf("output line %d is %q, want %q; the whole output:\n%s", line+1, gots[line], wants[line], got)
}
