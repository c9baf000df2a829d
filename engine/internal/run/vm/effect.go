package vm

import (
	"errors"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

func (m *Machine) effect(fn *function, regs []value.Value, s *core.Effect) value.Value {
	m.scratch = fn.readAll(m.scratch[:0], regs, s.Args)
	args, result := m.scratch, value.Value{}
	if m.inHint() && !s.Skippable() {
		m.passOver(Exited)
		return result
	}
	m.cycles.forget()
	switch s.Kind {
	case core.EffectUnknown:
		m.skip(s)
	case core.EffectExit:
		m.outcome.ExitCode = int(args[0].N)
		m.stop(Exited, nil, "")
	case core.EffectMakeChannel:
		m.allocate(2 * objectBytes)
		result = newChannel(args[0].N)
	case core.EffectSend, core.EffectReceive, core.EffectTryReceive, core.EffectClose:
		result = m.useChannel(s, args)
	default:
		result = m.askHost(s, args)
	}
	if m.tracer != nil && m.task.blocked == nil && (!m.stopped() || s.Kind == core.EffectExit) {
		m.observeEffect(s, args, result)
	}
	return result
}

// skip passes over a call of unknown code, or stops where that would mean making up what it does.
func (m *Machine) skip(s *core.Effect) {
	if !s.Skippable() {
		m.stop(Limited, nil, "`"+s.Name+"` can't be run, since its code isn't known")
	} else if !slices.Contains(m.outcome.Skipped, s) {
		m.outcome.Skipped = append(m.outcome.Skipped, s)
	}
}

func (m *Machine) askHost(s *core.Effect, args []value.Value) value.Value {
	var size int64
	for _, arg := range args {
		size += int64(len(arg.Text()))
	}
	m.fuel -= hostSteps + size/bytesPerStep
	switch s.Kind {
	case core.EffectPrint, core.EffectPrintError, core.EffectWriteFile, core.EffectAppendFile:
		if m.printed += size; m.printed > m.limits.Output {
			m.exceed(LimitOutput, m.limits.Output, "bytes")
			return value.Value{}
		}
	case core.EffectRandomInt:
		if args[0].N > args[1].N {
			impossible("an empty range to draw from")
		}
	}
	if m.host == nil {
		m.host = &tape.Sandbox{}
	}
	result, err := m.host.Perform(tape.Request{Effect: s, Kind: s.Kind, Span: m.span(), Args: args})
	if err != nil && !m.stopped() {
		m.stop(Limited, nil, err.Error())
		m.outcome.Stop.IO = errors.As(err, new(tape.IOError))
	}
	return m.adopt(result)
}
