package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The names of faults, which are those of the exceptions that .NET throws.
const (
	faultDivision = "DivideByZeroException"
	faultIndex    = "IndexOutOfRangeException"
	faultRange    = "ArgumentOutOfRangeException"
	faultArgument = "ArgumentException"
	faultMatch    = "SwitchExpressionException"
	faultOverflow = "OverflowException"
	faultNull     = "NullReferenceException"
	faultState    = "InvalidOperationException"
	faultKey      = "KeyNotFoundException"
	faultFormat   = "FormatException"
	faultCast     = "InvalidCastException"
	faultFile     = "FileNotFoundException"
	faultIO       = "IOException"
)

// exceptionTree lists .NET's exceptions, each before those that extend it, with a dot for each level.
var exceptionTree = strings.Fields(`Exception .ApplicationException .AggregateException .SystemException
	..ArgumentException ...ArgumentNullException ...ArgumentOutOfRangeException
	..ArithmeticException ...DivideByZeroException ...OverflowException
	..FormatException ..IndexOutOfRangeException ..InvalidCastException ..KeyNotFoundException ..NullReferenceException
	..InvalidOperationException ...ObjectDisposedException ...SwitchExpressionException
	..IOException ...FileNotFoundException ...DirectoryNotFoundException ...EndOfStreamException ...PathTooLongException
	..NotImplementedException ..NotSupportedException ...PlatformNotSupportedException ..TimeoutException ..InvalidDataException
	..OperationCanceledException ...TaskCanceledException ..UnauthorizedAccessException`)

func isExceptionName(text string) bool { return strings.HasSuffix(text, "Exception") }

// exceptionRange gives the places in exceptionTree of an exception and those that extend it. It is empty for one that isn't there.
func exceptionRange(name string) (lo, hi int) {
	lo = slices.IndexFunc(exceptionTree, func(entry string) bool { return strings.TrimLeft(entry, ".") == name })
	if lo < 0 {
		return 0, 0
	}
	for hi = lo + 1; hi < len(exceptionTree) && strings.Count(exceptionTree[hi], ".") > strings.Count(exceptionTree[lo], "."); {
		hi++
	}
	return lo, hi
}

// An exceptionSet has a bit for each place in exceptionTree.
type exceptionSet uint64

func exceptionsUnder(name string) exceptionSet {
	lo, hi := exceptionRange(name)
	return 1<<hi - 1<<lo
}

// The fields of an exception.
const (
	exceptionKind = iota // the place in exceptionTree of the nearest type that it is
	exceptionType
	exceptionMessage
	exceptionDeclared // whether it was thrown by a function that declares `throw`
)

var exception = &core.Type{Kind: core.KindRecord, Name: "Exception", Fields: []core.Field{
	{Name: "Kind", Type: core.I32}, {Name: "Type", Type: str}, {Name: "Message", Type: str}, {Name: "Declared", Type: core.Bool},
}}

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

func (f *function) makeException(dotNet, typ string, message core.Operand) core.Operand {
	kind, _ := exceptionRange(dotNet)
	return f.b.Op(core.OpMakeRecord, exception, nowhere, core.IntConst(core.I32, int64(kind)), core.StringConst(str, typ), message, core.False)
}

func (f *function) newException(typ string, args []expr) core.Operand {
	return f.makeException(typ, typ, f.exceptionText(typ, typ, args))
}

// exceptionText is the Message that the constructor of a .NET exception makes of its arguments.
func (f *function) exceptionText(dotNet, typ string, args []expr) core.Operand {
	var texts []core.Operand
	for _, arg := range args {
		if x := f.value(arg, nil); x.TypeOf() == str {
			texts = append(texts, x)
		}
	}
	constant := func(text string) core.Operand { return core.StringConst(str, text) }
	switch standard, nameFirst := nameFirstMessages[dotNet]; {
	case len(texts) == 0:
		return constant("Exception of type '" + typ + "' was thrown.")
	case nameFirst && len(texts) == 1:
		return f.joined(nowhere, constant(standard+" (Parameter '"), texts[0], constant("')"))
	case nameFirst:
		return f.joined(nowhere, texts[len(texts)-1], constant(" (Parameter '"), texts[0], constant("')"))
	case dotNet == faultArgument && len(texts) > 1:
		return f.joined(nowhere, texts[0], constant(" (Parameter '"), texts[1], constant("')"))
	}
	return texts[0]
}

// nameFirstMessages has the exceptions whose first argument is a parameter's name, with their standard message.
var nameFirstMessages = map[string]string{
	"ArgumentNullException": "Value cannot be null.", faultRange: "Specified argument was out of the range of valid values.",
}

// faultMessages has .NET's wording, where that is fixed.
var faultMessages = map[string]string{
	faultDivision: "Attempted to divide by zero.", faultIndex: "Index was outside the bounds of the array.",
	faultNull: "Object reference not set to an instance of an object.", faultOverflow: "Arithmetic operation resulted in an overflow.",
}

// exceptionOf is an object of a class that extends an exception, as it is thrown.
func (f *function) exceptionOf(x core.Operand) core.Operand {
	return f.dispatch(x, exception, func(k *class, object core.Operand) core.Operand {
		return f.makeException(k.throws, k.decl.name.text, f.readField(object, k.fields[0], name{}, nowhere))
	})
}

// catches reports whether a fault here would be thrown to a handler, rather than fail the run.
func (f *function) catches(fault string) bool {
	lo, hi := exceptionRange(fault)
	return f.handler != nil && f.pure == 0 && lo < hi && f.handler.caught>>lo&1 != 0
}

// throwUnless throws a fault to the handler that catches it, unless cond holds.
func (f *function) throwUnless(cond core.Operand, fault, message string) {
	if standard := faultMessages[fault]; standard != "" {
		message = standard
	}
	f.b.If(cond, nowhere, nil, func() { f.raise(f.makeException(fault, fault, core.StringConst(str, message)), nowhere) })
}

// check faults at site unless cond holds.
func (f *function) check(cond core.Operand, site *core.Site) {
	switch {
	case cond == core.Operand(core.True):
	case f.catches(site.Code):
		f.throwUnless(cond, site.Code, site.Message)
	default:
		f.b.Check(cond, site)
	}
}

// guardFault comes before an operation that has its own site, and throws its fault where that is caught.
func (f *function) guardFault(fault string, safe func() core.Operand) {
	if f.catches(fault) {
		f.throwUnless(safe(), fault, "")
	}
}

// overflowIf is for where .NET throws an OverflowException, which cuts the run short unless it is caught.
func (f *function) overflowIf(cond core.Operand, at source.Span) {
	if f.catches(faultOverflow) {
		f.throwUnless(f.negation(cond), faultOverflow, "")
	} else {
		f.b.Emit(&core.Overflow{Cond: cond, Span: at})
	}
}

// mayThrow reports whether f may end a run by throwing. Constructors and accessors have no place to declare it.
func (f *function) mayThrow() bool {
	return f.declares("throw") || f.decl.throws && (f.decl.kind == kindConstructor || f.decl.kind == kindGetter || f.decl.kind == kindSetter)
}

func (f *function) throwing(s *throwing) {
	var x core.Operand
	switch {
	case f.inGhost:
		x = f.failf(source.CodeContract, s.span, "a specification comment can't throw")
	case s.value != nil:
		x = f.value(s.value, nil)
	case f.handling == nil:
		x = f.failf(source.CodeMisplaced, s.span, "`§RT` is outside any `§CA`")
	default:
		x = f.handling
	}
	switch t := x.TypeOf(); {
	case t == str || isNumber(t) || t == core.Bool:
		x = f.makeException("Exception", "Exception", f.show(x, s.span))
	case s.value != nil:
		x = f.coerce(x, exception, s.value.at())
	}
	if poisoned(x) {
		f.b.Exit(f.Body)
		return
	}
	thrown := f.b.Copy(x)
	f.b.Emit(&core.Store{Var: thrown, Path: []core.Step{{Field: exceptionDeclared}}, Value: boolConst(f.mayThrow())})
	switch {
	case f.handler != nil:
		f.raise(thrown, s.span)
	case f.mayThrow():
		f.endRun(thrown, s.span)
	default:
		f.b.Check(core.False, &core.Site{Kind: core.SiteFault, Span: s.span, Code: "Exception", Message: "this is thrown from a function that doesn't declare `§E{throw}`"})
		f.b.Return(f.anyValue(f.Result.Type), nowhere)
	}
}

// raise passes an exception to the innermost handler. With none, it ends the run if it was declared, and else fails it.
func (f *function) raise(x core.Operand, at source.Span) {
	if f.handler != nil {
		f.b.Move(f.handler.thrown, x, at)
		f.b.Exit(f.handler.block)
		return
	}
	f.b.Check(f.b.Field(x, exceptionDeclared, nowhere), &core.Site{Kind: core.SiteFault, Span: at, Code: "Exception", Message: "an exception is not caught here"})
	f.endRun(x, at)
}

func (f *function) endRun(x core.Operand, at source.Span) {
	text := f.joined(nowhere, core.StringConst(str, "Unhandled exception. "), f.b.Field(x, exceptionType, nowhere),
		core.StringConst(str, ": "), f.b.Field(x, exceptionMessage, nowhere), core.StringConst(str, "\n"))
	f.b.Effect(core.EffectPrintError, core.Unit, at, text)
	f.b.Effect(core.EffectExit, core.Unit, at, core.IntConst(core.I32, 1))
	f.exits = true
	f.b.Return(f.anyValue(f.Result.Type), nowhere)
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
