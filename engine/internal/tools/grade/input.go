package grade

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// An attempt is the work on one answer that is a call.
type attempt struct {
	*program
	target  *core.Func // what the solution calls
	text    string
	call    string // as proviso spells it
	outcome vm.Outcome
}

func inputSteps(exercise Exercise, answer string) []step {
	a := &attempt{program: parse(exercise.Program, exercise.Dialect).authored("the program"), text: strings.Trim(answer, " \t\r\n`;")}
	var err error
	if a.target, _, err = literal.ParseCall(a.Program, exercise.Solution); err != nil {
		panic(flawf("the solution isn't a call of the program: %v", err))
	}
	return []step{
		{"call", "It is a call of `" + a.target.Name + "`", a.read},
		{"valid", "The input is valid", a.checkValid},
		{"fails", "It breaks the contract", a.checkFails},
	}
}

// parse takes a call, or just its arguments, with or without their brackets.
func (a *attempt) parse() (*core.Func, []value.Value, *Finding) {
	name := a.target.Name
	for _, call := range []string{a.text, name + a.text, name + "(" + a.text + ")"} {
		if f, args, err := literal.ParseCall(a.Program, call); err == nil && a.text != "" && (call == a.text || f == a.target) {
			return f, args, nil
		}
	}
	var params []string
	for _, param := range a.target.Params {
		params = append(params, param.Name)
	}
	found := &Finding{Message: fmt.Sprintf("Write `%s(%s)`, with a plain value in place of each name.", name, strings.Join(params, ", "))}
	if _, _, err := literal.ParseCall(a.Program, a.text); strings.HasPrefix(a.text, name) {
		found.Message += fmt.Sprintf(" At %v.", err)
	}
	return nil, nil, found
}

// read parses the call, and runs it.
func (a *attempt) read() *Finding {
	f, args, problem := a.parse()
	if problem != nil {
		return problem
	}
	if f != a.target {
		return &Finding{Message: fmt.Sprintf("The function to break is `%s`, not `%s`.", a.target.Name, f.Name)}
	}
	in, machine := fuzz.Input{Args: args}, a.machine()
	a.call, a.outcome = a.spell(f, in), fuzz.New(machine, f).Run(in).Outcome
	if a.outcome.End == vm.Limited {
		a.outcome = machine.Call(f, args, vm.Options{Limits: patientLimits})
	}
	return nil
}

func (a *attempt) checkValid() *Finding {
	if a.outcome.End != vm.Invalid {
		return nil
	}
	stop := a.outcome.Stop
	why := "it doesn't meet the requires `" + a.Excerpt(stop.Span) + "`"
	if stop.Site == nil {
		why = stop.Message
	}
	return &Finding{Message: fmt.Sprintf("`%s` isn't a valid input: %s. The function promises nothing for it.", a.call, why), Call: a.call}
}

func (a *attempt) checkFails() *Finding {
	out, status := a.outcome, Status("")
	what := "reaches one of proviso's limits before it ends, which breaks no contract"
	switch out.End {
	case vm.Failed:
		what, status = a.failure(a.target, out), Passed
	case vm.Returned:
		what = a.returns(a.target, out) + ", and that meets the contract"
	case vm.Overflowed:
		what = "overflows at `" + a.Excerpt(out.Stop.Span) + "`, which stops the run but breaks no contract"
	case vm.Exited:
		what = "exits, which ends the run but breaks no contract"
	}
	return &Finding{Status: status, Message: fmt.Sprintf("`%s` %s.", a.call, what), Call: a.call}
}
