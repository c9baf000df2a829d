package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A handler is where a thrown exception goes: it is put in thrown, and the run leaves block.
type handler struct {
	block  *core.Block
	thrown *core.Var
	caught exceptionSet // the faults that it, or one further out, may catch
}

// A finalizer is a §FI. A jump out of its §TR notes where it was going, and leaves block.
type finalizer struct {
	block *core.Block
	next  *core.Var // 0 to carry on, else 1 + a place in jumps
	jumps []func()
}

// handle emits lower in a block that an exception leaves, and gives the variable that then holds it.
func (f *function) handle(caught exceptionSet, lower func()) *core.Var {
	outer, thrown := f.handler, f.b.Copy(f.anyValue(exception))
	if outer != nil {
		caught |= outer.caught
	}
	f.b.Block(func(block *core.Block) {
		f.handler = &handler{block, thrown, caught}
		lower()
	})
	f.handler = outer
	return thrown
}

// returningExceptions emits the body of a catching variant. lower must end by returning.
func (f *function) returningExceptions(lower func()) {
	thrown := f.handle(f.caught, lower)
	f.b.Return(f.b.OpN(core.OpMakeVariant, core.Err, f.Result.Type, nowhere, thrown), nowhere)
}

func (f *function) trying(s *trying) {
	if f.inGhost {
		f.failf(source.CodeContract, s.span, "a specification comment can't hold a `§TR`")
		return
	}
	if s.finally == nil {
		f.tryAndCatch(s)
		return
	}
	fin := &finalizer{next: f.b.Copy(core.IntConst(core.I32, 0))}
	if len(f.finalizers) == 0 {
		f.b.Move(f.Result, f.anyValue(f.Result.Type), nowhere) // the core can't see that only a return goes on to return
	}
	completes := false
	f.b.Block(func(block *core.Block) {
		fin.block, f.finalizers = block, append(f.finalizers, fin)
		thrown := f.handle(0, func() {
			code := f.b.Code(func() { f.tryAndCatch(s) })
			f.emit(code)
			completes = check.FallsOff(code)
			f.b.Exit(block)
		})
		f.finalizers = f.finalizers[:len(f.finalizers)-1]
		fin.postpone(f, func() { f.raise(thrown, s.span) })
	})
	f.block(*s.finally)
	for i, jump := range fin.jumps {
		if i == len(fin.jumps)-1 && !completes {
			jump()
		} else {
			f.b.If(f.b.Op(core.OpEq, core.Bool, nowhere, fin.next, core.IntConst(core.I32, int64(i+1))), nowhere, jump, nil)
		}
	}
}

// postpone runs the §FI, and then what jump emits.
func (fin *finalizer) postpone(f *function, jump func()) {
	fin.jumps = append(fin.jumps, jump)
	f.b.Move(fin.next, core.IntConst(core.I32, int64(len(fin.jumps))), nowhere)
	f.b.Exit(fin.block)
}

// leave exits a block that was opened inside the given number of finalizers, by way of those opened since.
func (f *function) leave(block *core.Block, finalizers int) {
	if len(f.finalizers) == finalizers {
		f.b.Exit(block)
		return
	}
	f.finalizers[len(f.finalizers)-1].postpone(f, func() { f.leave(block, finalizers) })
}

// tryAndCatch lowers a §TR without its §FI.
func (f *function) tryAndCatch(s *trying) {
	if len(s.catches) == 0 {
		f.block(s.body)
		return
	}
	var caught exceptionSet
	for _, c := range s.catches {
		caught |= exceptionsUnder(c.typeName())
	}
	f.b.Block(func(done *core.Block) {
		thrown := f.handle(caught, func() {
			f.block(s.body)
			f.b.Exit(done)
		})
		for i, c := range s.catches {
			if c.typeName() == "Exception" && c.filter == nil && i == len(s.catches)-1 {
				f.catch(c, thrown, done)
				return
			}
			f.b.If(f.isCaughtBy(thrown, c), c.span, func() { f.catch(c, thrown, done) }, nil)
		}
		f.raise(thrown, s.span)
	})
}

func (c catch) typeName() string {
	if c.typ == nil {
		return "Exception"
	}
	return c.typ.last().text
}

func (f *function) isCaughtBy(thrown core.Operand, c catch) core.Operand {
	if lo, hi := exceptionRange(c.typeName()); lo < hi {
		return f.inRange(f.b.Field(thrown, exceptionKind, nowhere), core.IntConst(core.I32, int64(lo)), core.IntConst(core.I32, int64(hi)))
	}
	names := []string{c.typeName()}
	switch t := f.resolveObject(c.typ); {
	case f.classOf[t] != nil && f.classOf[t].throws != "":
		for _, k := range f.classOf[t].family {
			names = append(names, k.decl.name.text)
		}
	case t != exception && t != invalid:
		f.failf(source.CodeType, c.typ.span, "%s is no exception", typeName(t))
	}
	var matches core.Operand = core.False
	for _, name := range slices.Compact(names) {
		matches = f.b.Op(core.OpOr, core.Bool, nowhere, matches, f.b.Op(core.OpEq, core.Bool, nowhere, f.b.Field(thrown, exceptionType, nowhere), core.StringConst(str, name)))
	}
	return matches
}

func (f *function) catch(c catch, thrown *core.Var, done *core.Block) {
	f.scopes.Push()
	defer f.scopes.Pop()
	if c.variable.text != "" {
		f.b.Move(f.declare(c.variable, exception).Var, thrown, c.span)
	}
	body := func() {
		outer := f.handling
		f.handling = thrown
		f.block(c.body)
		f.handling = outer
		f.b.Exit(done)
	}
	if c.filter == nil {
		body()
	} else {
		f.b.If(f.condition(c.filter), c.filter.at(), body, nil)
	}
}
