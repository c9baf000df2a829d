package soak

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A language is what the soak knows of a dialect, beyond its grammar.
type language struct {
	name     string
	grammar  func() *grammar
	frontEnd func(*load.Project, *source.Diagnostics) *core.Program

	// These are formats.
	binary, not, call string
	requires          string
	probes            string // declares `see` and `saw`, given the number type
	suffixes          map[string]string
}

func grammarOf(name string) func() *grammar {
	return sync.OnceValue(func() *grammar { return readGrammar(name) })
}

var languages = []*language{
	{
		name: "ailang", grammar: grammarOf("ailang"), frontEnd: ailang.Compile, binary: "(%s %s %s)", not: "(not %s)", call: "%s(%d, %s)",
		requires: "requires { %s }\n",
		probes:   "func see(n: int, v: %s) -> bool = true\nfunc saw(n: int, v: bool) -> bool = true\n",
	},
	{
		name: "ingle", grammar: grammarOf("ingle"), frontEnd: ingle.Compile, binary: "(%s %s %s)", not: "(!%s)", call: "%s(%d, %s)",
		requires: "requires %s\n",
		probes:   "fn see(n: int, v: %s) -> bool { return true }\nfn saw(n: int, v: bool) -> bool { return true }\n",
		suffixes: map[string]string{"i8": "i8", "u8": "u8", "i16": "i16", "u16": "u16", "i32": "i32", "u32": "u32", "u64": "u64"},
	},
	{
		name: "calor", grammar: grammarOf("calor"), frontEnd: calor.Compile, binary: "(%[2]s %[1]s %[3]s)", not: "(! %s)", call: "§C{%s} §A %d §A %s §/C",
		requires: "§Q %s\n",
		probes:   "§F{see} (i32:n, %s:v) -> bool §R true §/F\n§F{saw} (i32:n, bool:v) -> bool §R true §/F\n",
		suffixes: map[string]string{"i64": "L", "u32": "U", "u64": "UL"},
	},
}

var numberTypes = map[string]*core.Type{
	"int": core.I64, "i8": core.I8, "i16": core.I16, "i32": core.I32, "i64": core.I64,
	"u8": core.U8, "u16": core.U16, "u32": core.U32, "u64": core.U64,
}

// Features lists the features of all the dialects' grammars.
func Features() (names []string) {
	for _, l := range languages {
		for _, f := range l.grammar().features {
			names = append(names, f.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *language) operate(left, op, right string) string {
	return fmt.Sprintf(l.binary, left, op, right)
}

// literal spells n, which is stored as the machine stores a number of the named type.
func (l *language) literal(typeName string, n int64) string {
	text := strconv.FormatInt(n, 10) + l.suffixes[typeName]
	switch {
	case !numberTypes[typeName].Signed:
		return strconv.FormatUint(uint64(n), 10) + l.suffixes[typeName]
	case n < 0 && l.name != "calor":
		return "(" + text + ")"
	}
	return text
}

func (l *language) compile(text string) (*core.Program, error) {
	var diags source.Diagnostics
	project := load.Text("soak", text)
	program := l.frontEnd(project, &diags)
	for _, d := range diags.Sorted() {
		if !d.Warning {
			line := strings.Split(text, "\n")[project.Files.Line(d.Span.Start)-1]
			return nil, fmt.Errorf("%s, in: %s", d.Message, line)
		}
	}
	for _, f := range program.Funcs {
		if f.Reported() && f.Broken != "" {
			return nil, errors.New(f.Broken)
		}
	}
	return program, nil
}
