package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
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
