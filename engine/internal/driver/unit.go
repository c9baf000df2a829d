// Package driver takes one program through the stages: from its bytes to the
// typed core, and from there to verdicts or a run. Package engine and the
// command line are both built on it.
package driver

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The codes of trouble that is not in a program's text.
const (
	CodeUnreadable source.Code = "unreadable" // a file that can't be read
	CodeNoMain     source.Code = "no-main"    // nothing to run
	CodeCall       source.Code = "bad-call"   // a call to run that doesn't fit the program
	CodeTape       source.Code = "bad-tape"   // a recording that can't be read
)

var frontEnds = map[dialect.Name]func(*load.Project, *source.Diagnostics) *core.Program{
	dialect.AILANG: ailang.Compile,
	dialect.Ingle:  ingle.Compile,
	dialect.Calor:  calor.Compile,
}

// A Unit is one program on its way through the stages, each of which reports
// its trouble as a diagnostic. It belongs to one goroutine.
type Unit struct {
	File    *source.File
	Dialect dialect.Name
	Program *core.Program // nil if the text couldn't be compiled even in part

	diags   source.Diagnostics
	machine *vm.Machine // made when first needed
}

// Read decodes a file's bytes and settles their dialect: the one asked for,
// else the extension's, else the text's own.
func Read(path, raw string, asked dialect.Name) *Unit {
	u := &Unit{File: source.NewFile(path, ""), Dialect: dialect.Named(string(asked))}
	if asked == "" {
		u.Dialect = dialect.OfPath(path)
	}
	if len(raw) > source.MaxBytes {
		u.refuse(source.CodeLimit, "split the program into smaller files", "the source is larger than the limit of 1 MiB (%d bytes)", source.MaxBytes)
		return u
	}
	text, isText := source.Decode(raw)
	if !isText {
		u.refuse(source.CodeEncoding, "save the program as plain text, in UTF-8", "this is not a text file: it holds a zero byte")
		return u
	}
	text, fenced := dialect.Unfence(text)
	u.File = source.NewFile(path, text)
	switch {
	case u.Dialect != "":
	case asked != "":
		u.refuse(source.CodeDialect, "use ailang, ingle or calor", "there is no dialect %q", asked)
	default:
		if u.Dialect = dialect.Detect(text); u.Dialect == "" {
			u.Dialect = fenced
		}
		if u.Dialect == "" {
			u.refuse(source.CodeDialect, "choose the dialect, or end the file's name with .ail, .ig or .calr",
				"can't tell whether this is AILANG, Ingle or Calor")
		}
	}
	return u
}

// Unreadable is the unit of a file that couldn't be read.
func Unreadable(path string, err error) *Unit {
	u := &Unit{File: source.NewFile(path, ""), Dialect: dialect.OfPath(path)}
	u.refuse(CodeUnreadable, "", "%v", err)
	return u
}

// Load reads a file's bytes and compiles them.
func Load(path, raw string, asked dialect.Name) *Unit {
	u := Read(path, raw, asked)
	if u.HasErrors() {
		return u
	}
	u.Guard(func() {
		program := frontEnds[u.Dialect](load.Text(u.File.Path, u.File.Text), &u.diags)
		// A verdict on a malformed core would mean nothing.
		if err := core.Validate(program); err != nil {
			panic(err)
		}
		u.Program = program
	})
	if u.HasErrors() {
		u.suspectDialect()
	}
	return u
}

// suspectDialect replaces the errors that come of reading one language as
// another with one that says so.
func (u *Unit) suspectDialect() {
	likely := dialect.Detect(u.File.Text)
	if likely == "" || likely == u.Dialect {
		return
	}
	understood := func(f *core.Func) bool { return f.Role == core.RoleDeclared && f.Broken == "" }
	if u.Program == nil || slices.ContainsFunc(u.Program.Funcs, understood) {
		return
	}
	// A front end that names each feature it lacks has recognised its own language.
	if !slices.ContainsFunc(u.Diagnostics(), func(d source.Diagnostic) bool { return d.Code != source.CodeUnsupported }) {
		return
	}
	first := u.Diagnostics()[0]
	u.Program, u.diags = nil, source.Diagnostics{}
	u.diags.Errorf(source.CodeDialect, first.Span, "this looks like %s, but it is being read as %s", likely.Title(), u.Dialect.Title()).
		Hint = fmt.Sprintf("choose the dialect %s, or change the file's extension", likely)
}

// refuse records an error about the file as a whole.
func (u *Unit) refuse(code source.Code, hint, format string, args ...any) {
	u.diags.Errorf(code, source.Span{}, format, args...).Hint = hint
}

// Guard does some work and reports whether it finished. A panic in it becomes a
// diagnostic, and the caller must then drop whatever the work produced.
func (u *Unit) Guard(work func()) (finished bool) {
	defer func() {
		if r := recover(); r != nil {
			u.machine = nil
			u.refuse(source.CodeInternal, "please report it, with this program, at https://github.com/proviso-verify/proviso/issues",
				"proviso has a bug, and can give no answer on this program: %v", r)
		}
	}()
	work()
	return true
}

// HasErrors reports whether any stage has recorded an error.
func (u *Unit) HasErrors() bool { return u.diags.ErrorCount() > 0 }

// Diagnostics lists what has been recorded, in source order. Past the first
// hundred, one last entry counts the rest.
func (u *Unit) Diagnostics() []source.Diagnostic {
	const most = 100
	all := u.diags.Sorted()
	if len(all) <= most {
		return all
	}
	rest := all[most:]
	return append(all[:most], source.Diagnostic{
		Code:    source.CodeLimit,
		Warning: !slices.ContainsFunc(rest, func(d source.Diagnostic) bool { return !d.Warning }),
		Span:    rest[0].Span,
		Message: fmt.Sprintf("only the first %d diagnostics are shown; %d more start here", most, len(rest)),
	})
}

// Severity is "error" or "warning".
func Severity(d source.Diagnostic) string {
	if d.Warning {
		return "warning"
	}
	return "error"
}
