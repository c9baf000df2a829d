package vm

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

var programCount = flag.Int("programs", 1500, "how many random programs to check against the reference")

// Random programs copy, move, nest and change values in every way the core
// allows, so any write that shows through another holder makes the two differ.
func TestRandomProgramsMatchTheReference(t *testing.T) {
	returned := 0
	for seed := range uint64(*programCount) {
		f := randomProgram(seed)
		m := load(t, f)
		ref := reference{program: m.program.source}
		want, stop := ref.run(f, nil)
		if stop.end == Limited {
			continue
		}
		host := &tape.Sandbox{}
		options := Options{Host: host, CheckFacts: seed%3 == 0, Inspect: seed%5 == 1}
		if seed%5 == 2 {
			options.Coverage = &Coverage{}
		} else if seed%5 == 3 && seed%8 != 0 {
			options.Demand = &Demand{}
		}
		var got Outcome
		if seed%8 == 0 {
			got = m.Trace(f, nil, options, 10).Outcome
		} else {
			got = m.RunMain(options)
		}
		same := got.End == stop.end && (got.Stop == nil || got.Stop.Site == stop.site)
		if !same || host.Output.String() != ref.output.String() || spelled(got.Value) != spelled(want) {
			for _, g := range m.program.source.Funcs {
				t.Log(g.Dump())
			}
			t.Fatalf("seed %d: %v with %s after\n%s\nwant %v with %s after\n%s", seed, got.End, spelled(got.Value), &host.Output, stop.end, spelled(want), &ref.output)
		}
		returned += int(truth(got.End == Returned))
	}
	if returned < *programCount/2 {
		t.Errorf("only %d programs ran to their end", returned)
	}
}

var (
	maybeInts   = core.OptionOf(ints)
	intsThunk   = core.FuncOf(nil, ints)
	randomTypes = []*core.Type{
		core.I64, ints, ints, grid, grid, box, box, core.SeqOf(box), maybeInts, intsThunk,
		core.ArrayOf(ints), core.ArrayOf(core.I64), core.ArrayOf(box), core.ArrayOf(grid), core.SeqOf(core.ArrayOf(ints)),
	}

	spell = &core.Prim{Eval: func(args []value.Value) value.Value { return value.String(spelled(args[0]) + "\n") }}
	// These return their arguments' objects, as a primitive may.
	identity = &core.Prim{Eval: func(args []value.Value) value.Value { return args[0] }}
	reversed = &core.Prim{Eval: func(args []value.Value) value.Value {
		items := slices.Clone(args[0].Items())
		slices.Reverse(items)
		return value.Of(items...)
	}}
)

type generator struct {
	writer
	*rand.Rand
	types   []*core.Type
	callees []*core.Func
	scope   []*core.Var
	focus   *core.Var // what the present statement mostly reads, so that its operands overlap
	blocks  []*core.Block
	depth   int
}

func randomProgram(seed uint64) *core.Func {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	// With few types in a program, its statements meet each other more often.
	for range 1 + g.IntN(4) {
		g.types = append(g.types, oneOf(g, randomTypes))
	}
	for range g.IntN(4) {
		g.callees = append(g.callees, g.function(1+g.IntN(3)))
	}
	return g.function(0)
}

func oneOf[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *generator) function(params int) *core.Func {
	var types []*core.Type
	for range params {
		types = append(types, oneOf(g, slices.Concat(g.types, g.types, takes(ints, ints, grid))))
	}
	return define(oneOf(g, g.types), types, func(w writer, params []*core.Var) {
		for _, param := range params {
			param.InOut = g.IntN(2) == 0
		}
		g.writer, g.scope = w, slices.Clone(params)
		for range 1 + g.IntN(2) {
			g.scope = append(g.scope, g.let("v", g.value(oneOf(g, g.types))))
		}
		g.statements(2 + g.IntN(10))
		g.Return(g.value(w.Func.Result.Type), here)
		if g.IntN(4) == 0 {
			g.scope = append(slices.Clone(params), w.Func.Result)
			g.clause(core.SiteEnsures, func() core.Operand { return g.test(core.OpLe, n(0), g.length(g.value(ints))) })
		}
	})
}

func (g *generator) statements(count int) {
	for range count {
		g.statement()
	}
	for _, v := range g.scope {
		if g.IntN(3) == 0 {
			g.observe(v)
		}
	}
}

func (g *generator) observe(v *core.Var) {
	g.Effect(core.EffectPrint, core.Unit, here, g.Apply(spell, core.Text, here, v))
}

func (g *generator) nested() {
	outer := len(g.scope)
	g.depth++
	g.statements(1 + g.IntN(4))
	g.depth--
	g.scope = g.scope[:outer]
}

func (g *generator) inBlock(block *core.Block) {
	g.blocks = append(g.blocks, block)
	g.nested()
	g.blocks = g.blocks[:len(g.blocks)-1]
}

func (g *generator) statement() {
	g.focus = oneOf(g, g.scope)
	switch choice := g.IntN(16); {
	case choice < 3:
		v := g.Func.NewVar("v", oneOf(g, slices.Concat(g.types, takes(ints))))
		g.set(v, g.value(v.Type))
		g.scope = append(g.scope, v)
	case choice < 6:
		p := g.place(oneOf(g, g.scope), nil)
		g.set(p.root, g.value(p.end), p.path...)
	case choice < 9:
		g.update()
	case choice < 11 && len(g.callees) > 0:
		g.call()
	case choice < 12 || g.depth > 2:
		g.observe(oneOf(g, g.scope))
	case choice < 13:
		g.If(g.condition(), here, g.nested, oneOf(g, []func(){nil, g.nested, g.leave}))
	case choice < 14:
		g.Block(g.inBlock)
	default:
		g.Count(g.let("i", n(0)), n(3), here, func(_ *core.Loop, done *core.Block) { g.inBlock(done) })
	}
}

func (g *generator) leave() {
	if len(g.blocks) > 0 {
		g.Exit(oneOf(g, g.blocks))
	} else {
		g.Return(g.value(g.Func.Result.Type), here)
	}
}

func (g *generator) condition() core.Operand {
	switch g.IntN(5) {
	case 0:
		return g.do(core.OpNot, g.condition())
	case 1:
		return g.test(oneOf(g, []core.Op{core.OpEq, core.OpNe}), g.value(grid), g.value(grid))
	case 2:
		s := &core.Quantify{Dst: g.Temp(core.Bool), Exists: g.IntN(2) == 0, Var: g.Temp(core.I64), Lo: n(0), Hi: n(g.Int64N(4))}
		s.Body = g.Expr(func() core.Operand { return g.test(core.OpLt, s.Var, g.length(g.value(ints))) })
		g.Emit(s)
		return s.Dst
	}
	return g.test(core.OpLt, g.value(core.I64), g.value(core.I64))
}

// A part is a variable or a place in one.
type part struct {
	root *core.Var
	path []core.Step
	end  *core.Type
}

// place goes some way into root, stopping at the type want if it meets it.
func (g *generator) place(root *core.Var, want *core.Type) part {
	p := part{root, nil, root.Type}
	for p.end != want && (want != nil || g.IntN(4) > 0) {
		var step core.Step
		switch {
		case p.end.Kind == core.KindRecord:
			step = field(g.IntN(len(p.end.Fields)))
		case p.end.Elem == nil:
			return p
		case g.IntN(3) == 0:
			step = index(g.do(core.OpSub, g.length(g.read(p)), n(1)))
		default:
			step = index(n(int64(truth(g.IntN(8) == 0))))
		}
		p.path, p.end = append(p.path, step), step.Into(p.end)
	}
	return p
}

func (g *generator) read(p part) *core.Var {
	v := p.root
	for _, step := range p.path {
		if step.Index != nil {
			v = g.item(v, step.Index)
		} else {
			v = g.Field(v, step.Field, here)
		}
	}
	return v
}

func (g *generator) find(t *core.Type) (part, bool) {
	for try := 0; try < 4 && len(g.scope) > 0; try++ {
		root := oneOf(g, g.scope)
		if try == 0 && slices.Contains(g.scope, g.focus) {
			root = g.focus
		}
		if p := g.place(root, t); p.end == t {
			return p, true
		}
	}
	return part{}, false
}

// update takes a sequence out, changes it and stores it, mostly where it came from.
func (g *generator) update() {
	p := g.place(oneOf(g, g.scope), oneOf(g, takes(ints, grid, nil)))
	if p.end.Kind != core.KindSeq {
		return
	}
	taken := g.read(p)
	if len(p.path) == 0 && g.IntN(2) == 0 {
		taken = g.Copy(taken)
	}
	if g.IntN(6) == 0 {
		g.scope = append(g.scope, taken)
	}
	if g.IntN(5) == 0 && g.depth < 3 {
		g.nested()
	}
	if other, ok := g.find(p.end); ok && g.IntN(4) == 0 {
		p = other
	}
	change := g.reshape(taken)
	if g.IntN(2) == 0 {
		change.Dst = taken
	}
	g.Emit(change)
	g.set(p.root, change.Dst, p.path...)
}

func (g *generator) reshape(xs core.Operand) *core.Assign {
	t := xs.TypeOf()
	s := &core.Assign{Dst: g.Temp(t)}
	switch g.IntN(6) {
	case 0, 1:
		s.Op, s.Args = core.OpAppend, []core.Operand{xs, g.value(t.Elem)}
	case 2:
		s.Op, s.Args = core.OpPrepend, []core.Operand{g.value(t.Elem), xs}
	case 3:
		s.Op, s.Args = core.OpConcat, []core.Operand{xs, g.value(t)}
	default:
		length := g.length(xs)
		cut := g.Choose(core.I64, g.test(core.OpLt, n(2), length), here, func() core.Operand { return n(1) }, func() core.Operand { return n(0) })
		s.Op, s.Args = core.OpSlice, []core.Operand{xs, cut, length}
		if choice := g.IntN(5); choice < 2 {
			s.Args = []core.Operand{xs, n(0), g.do(core.OpSub, length, cut)}
		} else if choice == 2 {
			s.Args = []core.Operand{xs, n(0), g.do(core.OpDiv, g.do(core.OpAdd, length, n(1)), n(2))}
		}
	}
	return s
}

func (g *generator) call() {
	f := oneOf(g, g.callees)
	var args []core.Operand
	var writeBacks []func()
	for _, param := range f.Params {
		p, found := g.find(param.Type)
		switch {
		case !param.InOut:
			args = append(args, g.value(param.Type))
		case !found:
			args = append(args, g.Copy(g.value(param.Type)))
		case len(p.path) == 0 && !slices.Contains(args, core.Operand(p.root)) && g.IntN(3) > 0:
			args = append(args, p.root)
		default:
			taken := g.Copy(g.read(p))
			args = append(args, taken)
			if other, ok := g.find(p.end); ok && g.IntN(5) == 0 {
				p = other
			}
			writeBacks = append(writeBacks, func() { g.set(p.root, taken, p.path...) })
		}
	}
	result := g.Call(f, here, args...)
	g.Shuffle(len(writeBacks), func(i, j int) { writeBacks[i], writeBacks[j] = writeBacks[j], writeBacks[i] })
	for _, writeBack := range writeBacks {
		writeBack()
	}
	if p, ok := g.find(result.Type); ok && g.IntN(2) == 0 {
		g.set(p.root, result, p.path...)
	} else {
		g.scope = append(g.scope, result)
	}
}

func (g *generator) value(t *core.Type) core.Operand {
	if p, ok := g.find(t); ok && g.IntN(4) > 0 {
		return g.read(p)
	}
	switch choice := g.IntN(12); {
	case t == core.I64:
		return n(g.Int64N(100))
	case t == box:
		return g.Op(core.OpMakeRecord, t, here, g.value(ints), g.value(core.I64), g.value(grid))
	case t == maybeInts:
		return g.OpN(core.OpMakeVariant, core.Some, t, here, g.value(ints))
	case t == intsThunk:
		return g.thunk()
	case choice == 0:
		return g.Op(core.OpFill, t, here, n(2), g.value(t.Elem))
	case choice == 1:
		return g.Apply(oneOf(g, []*core.Prim{identity, reversed}), t, here, g.value(t))
	case choice == 2 && t == ints:
		return g.Payload(g.value(maybeInts), core.Some, 0)
	case choice == 3 && t == ints:
		return g.CallClosure(g.value(intsThunk), here)
	case choice < 7 && t.Kind == core.KindSeq:
		change := g.reshape(g.value(t))
		g.Emit(change)
		return change.Dst
	}
	first := g.value(t.Elem)
	if g.IntN(4) == 0 {
		return g.Op(core.OpMakeSeq, t, here, first, first)
	}
	return g.Op(core.OpMakeSeq, t, here, first, g.value(t.Elem))
}

func (g *generator) thunk() core.Operand {
	f := define(ints, nil, func(w writer, _ []*core.Var) { w.Return(w.do(core.OpAppend, w.Func.NewCapture("c", ints), n(7)), here) })
	s := &core.MakeClosure{Dst: g.Temp(intsThunk), Func: f, Captures: []core.Operand{g.value(ints)}}
	g.Emit(s)
	return s.Dst
}

// A callee that writes to one parameter must not see the write through another.
func TestOverlappingArgumentsDoNotAlias(t *testing.T) {
	paths := [][]core.Step{nil, {field(2)}, {field(2), index(n(0))}, {field(2), index(n(1))}, {field(0)}}
	for i := range len(paths) * len(paths) * 2 {
		f := define(box, nil, func(w writer, _ []*core.Var) {
			g := &generator{writer: w}
			row := func() *core.Var { return w.Op(core.OpMakeSeq, ints, here, n(1)) }
			s := w.let("s", w.Op(core.OpMakeRecord, box, here, row(), n(0), w.Op(core.OpMakeSeq, grid, here, row(), row())))
			parts := []part{{root: s, path: paths[i/2%len(paths)]}, {root: s, path: paths[i/2/len(paths)]}}
			args, bothInOut := []*core.Var{g.read(parts[0]), g.read(parts[1])}, i%2 == 1
			if bothInOut && args[0] == args[1] {
				args[1] = w.Copy(s)
			}
			w.Call(define(core.Unit, takes(args[0].Type, args[1].Type), func(w writer, p []*core.Var) {
				p[0].InOut, p[1].InOut = true, bothInOut
				w.set(p[0], n(9), map[*core.Type][]core.Step{box: {field(2), index(n(0)), index(n(0))}, grid: {index(n(0)), index(n(0))}, ints: {index(n(0))}}[p[0].Type]...)
				(&generator{writer: w}).observe(p[1])
			}), here, args[0], args[1])
			for j, arg := range args[:1+i%2] {
				if arg != s {
					w.set(s, arg, parts[j].path...)
				}
			}
			w.Return(s, here)
		})
		m, ref, host := load(t, f), reference{}, &tape.Sandbox{}
		want, _ := ref.run(f, nil)
		if got := m.RunMain(Options{Host: host}); spelled(got.Value) != spelled(want) || host.Output.String() != ref.output.String() {
			t.Errorf("got %s after %s, want %s after %s from\n%s", spelled(got.Value), &host.Output, spelled(want), &ref.output, f.Dump())
		}
	}
}
