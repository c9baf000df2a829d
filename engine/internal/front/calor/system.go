package calor

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// systemMethods are the static methods for the console, files, the process and arrays.
func systemMethods() map[string]map[string]method {
	write, writeLines := method{2, 2, (*invocation).writeFile}, method{2, 2, (*invocation).writeLines}
	onArray := func(args int, lower func(*invocation) core.Operand) method {
		return method{args, args, func(c *invocation) core.Operand { return c.onFirstArgument(lower) }}
	}
	return map[string]map[string]method{
		"Console": {"WriteLine": {0, many, (*invocation).write}, "Write": {1, many, (*invocation).write}, "ReadLine": {0, 0, (*invocation).readLine}},
		"File": {
			"Exists": {1, 1, (*invocation).fileExists}, "ReadAllText": {1, 1, (*invocation).readFile}, "ReadAllLines": {1, 1, (*invocation).readLines},
			"WriteAllText": write, "AppendAllText": write, "WriteAllLines": writeLines, "AppendAllLines": writeLines,
		},
		"Environment": {"Exit": {1, 1, (*invocation).exit}, "GetEnvironmentVariable": {1, 1, (*invocation).environment}},
		"Task":        {"Delay": {1, 1, (*invocation).sleep}},
		"Thread":      {"Sleep": {1, 1, (*invocation).sleep}},
		"Array": {
			"Empty": {0, 0, (*invocation).emptyArray}, "Sort": onArray(1, (*invocation).sort), "Reverse": onArray(1, (*invocation).reverse),
			"IndexOf": onArray(2, (*invocation).indexOf),
		},
	}
}

// onFirstArgument lowers a static method of Array as one of its first argument.
func (c *invocation) onFirstArgument(lower func(*invocation) core.Operand) core.Operand {
	c.call = c.withArgumentsLowered(c.call)
	array, rest := valueOf(c.args[0]), *c.call
	if array == nil || !isArray(array.TypeOf()) {
		return nil
	}
	rest.args = rest.args[1:]
	return lower(&invocation{function: c.function, call: &rest, x: array})
}

func (c *invocation) emptyArray() core.Operand {
	if len(c.types) != 1 {
		return nil
	}
	return c.anyValue(c.compose(arrayName, c.span, c.resolveValue(c.types[0])))
}

func (c *invocation) write() core.Operand {
	var text core.Operand = core.StringConst(str, "")
	if len(c.args) == 1 {
		text = c.show(c.value(c.args[0], nil), c.args[0].at())
	} else if len(c.args) > 1 {
		text = c.composite(&operation{node: c.node, operands: c.args})
	}
	c.print(text, c.target.text == "WriteLine", c.span)
	return core.UnitValue
}

func (f *function) print(text core.Operand, newline bool, at source.Span) {
	if newline {
		text = f.b.Op(core.OpConcat, str, at, text, core.StringConst(str, "\n"))
	}
	f.effect(core.EffectPrint, core.Unit, at, text)
	if f.firstPrint.IsZero() {
		f.firstPrint = at
	}
}

func (c *invocation) readLine() core.Operand {
	return c.effect(core.EffectReadLine, c.orNull(str, c.span), c.span)
}

func (c *invocation) environment() core.Operand {
	return c.effect(core.EffectEnv, c.orNull(str, c.span), c.span, c.arg(0, str))
}

func (c *invocation) exit() core.Operand {
	return c.effect(core.EffectExit, core.Unit, c.span, c.arg(0, core.I32))
}

func (c *invocation) sleep() core.Operand {
	c.call = c.withArgumentsLowered(c.call)
	if x := valueOf(c.args[0]); x == nil || !isInteger(x.TypeOf()) || c.target.text == "Delay" && !c.awaited {
		return nil
	}
	milliseconds := c.arg(0, core.I64)
	c.check(c.atMost(core.IntConst(core.I64, -1), milliseconds), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultRange, Message: "the delay is negative"})
	return c.effect(core.EffectSleep, core.Unit, c.span, library.Max(c.b, milliseconds, zero64))
}

func (c *invocation) fileExists() core.Operand {
	path := c.arg(0, str)
	exists := c.effect(core.EffectFileExists, core.Bool, c.span, path)
	c.noteFile(path, exists)
	return exists
}

// A seenFile is what one File.Exists or write of a function last found.
type seenFile struct{ path, exists *core.Var }

func (f *function) noteFile(path, exists core.Operand) {
	if f.pure == 0 {
		f.seenFiles = append(f.seenFiles, seenFile{f.b.Copy(path), f.b.Copy(exists)})
	}
}

// forgetFiles is the code with which a function starts, having seen none.
func (f *function) forgetFiles() []core.Stmt {
	return f.b.Code(func() {
		for _, seen := range f.seenFiles {
			f.b.Move(seen.path, core.Const{Type: str}, nowhere)
			f.b.Move(seen.exists, core.False, nowhere)
		}
	})
}

// hasSeen is whether the function has lately found or written the file at path.
func (f *function) hasSeen(path core.Operand) core.Operand {
	const most = 16
	var found core.Operand = core.False
	for _, seen := range f.seenFiles[max(len(f.seenFiles)-most, 0):] {
		found = f.b.Op(core.OpOr, core.Bool, nowhere, found, f.both(seen.exists, f.b.Op(core.OpEq, core.Bool, nowhere, seen.path, path)))
	}
	return found
}

func (c *invocation) readFile() core.Operand {
	path := c.arg(0, str)
	read := c.effect(core.EffectReadFile, c.orNull(str, c.span), c.span, path)
	if poisoned(read) {
		return poison
	}
	if c.seenFiles != nil && !c.catches(faultFile) {
		// The program has done what it can. Like a write that fails, this is the world's doing, and ends the run.
		c.b.If(c.both(c.b.Is(read, core.None), c.hasSeen(path)), nowhere, func() {
			c.endRun(c.makeException(faultIO, faultIO, core.StringConst(str, "the file can't be read")), c.span)
		}, nil)
	}
	c.check(c.b.Is(read, core.Some), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultFile, Message: "the file can't be read"})
	return c.b.Apply(withoutMark, str, c.span, c.b.Payload(read, core.Some, 0))
}

var (
	// withoutMark drops the byte order mark, as .NET's readers do.
	withoutMark = &core.Prim{Name: "File.ReadAllText", Eval: func(args []value.Value) value.Value {
		return value.String(strings.TrimPrefix(args[0].Text(), "\ufeff"))
	}}
	linesOf = &core.Prim{Name: "File.ReadAllLines", Eval: func(args []value.Value) value.Value {
		var lines []value.Value
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(args[0].Text())) {
			lines = append(lines, value.String(strings.TrimSuffix(line, "\n")))
		}
		return value.Of(lines...)
	}}
)

func (c *invocation) readLines() core.Operand {
	lines := c.b.Apply(linesOf, c.sequenceOf(str, c.span), c.span, c.readFile())
	return c.arrayOf(c.b, lines, c.compose(arrayName, c.span, str), c.span)
}

func (c *invocation) writeFile() core.Operand { return c.writeText(c.arg(0, str), c.arg(1, str)) }

func (c *invocation) writeLines() core.Operand {
	path, lines := c.arg(0, str), c.coerce(c.sequence(c.value(c.args[1], nil), c.args[1].at()), c.sequenceOf(str, c.span), c.args[1].at())
	if poisoned(lines) {
		return poison
	}
	ended := c.b.Op(core.OpAppend, lines.TypeOf(), nowhere, lines, core.StringConst(str, ""))
	return c.writeText(path, library.Join(c.b, ended, core.StringConst(str, "\n"), c.span))
}

func (c *invocation) writeText(path, text core.Operand) core.Operand {
	kind := core.EffectWriteFile
	if strings.HasPrefix(c.target.text, "Append") {
		kind = core.EffectAppendFile
	}
	c.effect(kind, core.Unit, c.span, path, text)
	c.noteFile(path, core.True)
	if c.catches(faultIO) {
		// A §CA that waits for a failed write must be reachable. It has failed if the file isn't there.
		c.throwUnless(c.effect(core.EffectFileExists, core.Bool, c.span, path), faultIO, "the file can't be written")
	}
	return core.UnitValue
}

func randomMethods() map[string]method {
	return map[string]method{
		"Next":       {0, 2, (*invocation).next},
		"NextDouble": {0, 0, func(c *invocation) core.Operand { return c.effect(core.EffectRandom, core.F64, c.span) }},
	}
}

// next leaves out its upper bound, unless that is also the lower.
func (c *invocation) next() core.Operand {
	var lo, hi core.Operand = zero64, core.IntConst(core.I64, int64(core.I32.Max()))
	if len(c.args) == 2 {
		lo = c.place(0)
	}
	if len(c.args) > 0 {
		hi = c.place(len(c.args) - 1)
	}
	c.check(c.atMost(lo, hi), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultRange, Message: "the lower bound is above the upper"})
	last := library.Max(c.b, lo, c.b.Op(core.OpSub, core.I64, nowhere, hi, core.IntConst(core.I64, 1)))
	return c.b.Op(core.OpConvert, core.I32, nowhere, c.effect(core.EffectRandomInt, core.I64, c.span, lo, last))
}
