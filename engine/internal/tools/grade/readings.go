package grade

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

// A log is the answers that one kind of effect has had in a run, and how many of them have been used.
type log struct{ answers, used *core.Var }

func isReading(s core.Stmt) bool {
	effect, ok := s.(*core.Effect)
	return ok && tape.Recorded(effect.Kind) && effect.Kind != core.EffectForeign
}

func sameSource(a, b *core.Effect) bool {
	return a.Kind == b.Kind && a.Name == b.Name && core.Identical(a.Dst.Type, b.Dst.Type)
}

// shareReadings rewrites root and all that it calls so that, from the empty block rewind on, the clock,
// the dice and the input say again what they said before it. Each function that reads passes the logs along.
// It reports false if one can't, being a function value or a task.
func shareReadings(root *core.Func, rewind *core.Block) bool {
	var sources []*core.Effect
	var readers []*core.Func
	for _, f := range append(reach([]core.Stmt{root.Body}, nil), root) {
		reads := false
		for _, inner := range append(reach([]core.Stmt{f.Body}, nil), f) {
			inner.Walk(func(s core.Stmt) {
				if !isReading(s) {
					return
				}
				reads = true
				if effect := s.(*core.Effect); !slices.ContainsFunc(sources, func(known *core.Effect) bool { return sameSource(known, effect) }) {
					sources = append(sources, effect)
				}
			})
		}
		if reads {
			readers = append(readers, f)
		}
	}
	possible := true
	for _, f := range readers {
		logs := make([]log, len(sources))
		for i, effect := range sources {
			logs[i] = log{f.NewVar("", core.SeqOf(effect.Dst.Type)), f.NewVar("", core.I64)}
		}
		replaceEach(f, func(s core.Stmt) core.Stmt {
			switch s := s.(type) {
			case *core.MakeClosure:
				possible = possible && !slices.Contains(readers, s.Func)
			case *core.Spawn:
				possible = possible && !slices.Contains(readers, s.Call.Func)
			case *core.Call:
				for _, l := range logs {
					if slices.Contains(readers, s.Func) {
						s.Args = append(s.Args, l.answers, l.used)
					}
				}
			case *core.Effect:
				if isReading(s) {
					return logs[slices.IndexFunc(sources, func(known *core.Effect) bool { return sameSource(known, s) })].read(f, s)
				}
			}
			return s
		})
		for _, l := range logs {
			if f != root {
				l.answers.InOut, l.used.InOut = true, true
				f.Params = append(f.Params, l.answers, l.used)
				continue
			}
			b := core.NewBuilder(f)
			restart := func() { b.Move(l.used, core.IntConst(core.I64, 0), nowhere) }
			rewind.Body = append(rewind.Body, b.Code(restart)...)
			f.Body.Body = append(b.Code(func() {
				b.Move(l.answers, core.Const{Type: l.answers.Type}, nowhere)
				restart()
			}), f.Body.Body...)
		}
	}
	return possible
}

// read takes the log's next answer, or else performs the effect and logs it. A random integer is logged
// by its distance from the lowest allowed, so that `randInt(1, 6)` agrees with `randInt(0, 5) + 1`.
func (l log) read(f *core.Func, effect *core.Effect) core.Stmt {
	b := core.NewBuilder(f)
	isDraw := effect.Kind == core.EffectRandomInt
	block := &core.Block{}
	block.Body = b.Code(func() {
		at := b.Copy(l.used)
		b.Move(l.used, b.Op(core.OpAdd, core.I64, nowhere, at, core.IntConst(core.I64, 1)), nowhere)
		// A function is also verified alone, with any log at all.
		isLogged := b.Op(core.OpAnd, core.Bool, nowhere, b.Op(core.OpLe, core.Bool, nowhere, core.IntConst(core.I64, 0), at),
			b.Op(core.OpLt, core.Bool, nowhere, at, b.Op(core.OpLen, core.I64, nowhere, l.answers)))
		b.If(isLogged, nowhere, func() {
			earlier := b.Index(l.answers, at, "", nowhere)
			reuse := func() {
				b.Move(effect.Dst, earlier, nowhere)
				b.Exit(block)
			}
			if !isDraw {
				reuse()
				return
			}
			earlier = b.Op(core.OpAdd, core.I64, nowhere, earlier, effect.Args[0])
			b.If(b.Op(core.OpLe, core.Bool, nowhere, earlier, effect.Args[1]), nowhere, reuse, nil)
		}, nil)
		var lowest core.Operand
		if isDraw {
			lowest = b.Copy(effect.Args[0])
		}
		b.Emit(effect)
		logged := effect.Dst
		if isDraw {
			logged = b.Op(core.OpSub, core.I64, nowhere, logged, lowest)
		}
		b.Emit(&core.Assign{Dst: l.answers, Op: core.OpAppend, Args: []core.Operand{l.answers, logged}})
	})
	return block
}
