// Package compile takes a file from its bytes to the typed core, whatever its
// dialect, and puts that file's spans and values into a report's terms.
package compile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The codes of trouble that is not in a program's text.
const (
	CodeUnreadable source.Code = "unreadable" // a file that can't be read
	CodeNoMain     source.Code = "no-main"    // nothing to run
	CodeCall       source.Code = "bad-call"   // a call to run that doesn't fit the program
	CodeTape       source.Code = "bad-tape"   // a recording that can't be read
)

// A Unit is one file on its way through the stages, each of which reports
// its trouble as a diagnostic. It belongs to one goroutine.
type Unit struct {
	File    *source.File
	Dialect dialect.Name
	Program *core.Program // nil if the text couldn't be compiled even in part
	Funcs   []*core.Func  // those declared in File, in source order
	Project *load.Project // nil until it is compiled

	diags source.Diagnostics
}

// Read decodes a file's bytes and settles their dialect: the one asked for,
// else the extension's, else the text's own.
func Read(path, raw string, asked dialect.Name) *Unit {
	u := &Unit{File: source.NewFile(path, ""), Dialect: dialect.Named(string(asked))}
	if asked == "" {
		u.Dialect = dialect.OfPath(path)
	}
	if len(raw) > source.MaxBytes {
		u.Refuse(source.CodeLimit, "split the program into smaller files", "the source is larger than the limit of 1 MiB (%d bytes)", source.MaxBytes)
		return u
	}
	text, isText := source.Decode(raw)
	if !isText {
		u.Refuse(source.CodeEncoding, saveAsUTF8, "this is not UTF-8 text: it holds a zero byte")
		return u
	}
	text, fenced := dialect.Unfence(text)
	u.File = source.NewFile(path, text)
	if u.Dialect == "" && asked == "" {
		u.Dialect = cmp.Or(dialect.Detect(text), fenced)
	}
	switch at, bad := badByte(u.File, u.Dialect); {
	case bad != "":
		u.diags.Errorf(source.CodeEncoding, at, "%s", bad).Hint = saveAsUTF8
	case u.Dialect != "":
	case asked != "":
		u.Refuse(source.CodeDialect, "use ailang, ingle or calor", "there is no dialect %q", asked)
	default:
		u.Refuse(source.CodeDialect, "choose the dialect, or end the file's name with .ail, .ig or .calr",
			"can't tell whether this is AILANG, Ingle or Calor")
	}
	return u
}

// Unreadable is the unit of a file that couldn't be read.
func Unreadable(path string, err error) *Unit {
	u := &Unit{File: source.NewFile(path, ""), Dialect: dialect.OfPath(path)}
	u.Refuse(CodeUnreadable, "", "%v", err)
	return u
}

// Refuse records an error about the file as a whole.
func (u *Unit) Refuse(code source.Code, hint, format string, args ...any) {
	u.diags.Errorf(code, u.File.Start(), format, args...).Hint = hint
}

// Guard does some work and reports whether it finished. A panic in it becomes a
// diagnostic, and the caller must then drop whatever the work produced.
func (u *Unit) Guard(work func()) (finished bool) { return Guard([]*Unit{u}, work) }

// Guard is Unit.Guard for work that several units share.
func Guard(units []*Unit, work func()) (finished bool) {
	defer func() {
		if r := recover(); r != nil {
			for _, u := range units {
				u.Refuse(source.CodeInternal, "please report it, with this program, at https://github.com/proviso-verify/proviso/issues",
					"proviso has a bug, and can give no answer on this program: %v", r)
			}
		}
	}()
	work()
	return true
}

// Declares reports whether name is empty or a function's, and records an error if not.
func (u *Unit) Declares(name string) bool {
	names := report.Each(u.Funcs, func(f *core.Func) string { return f.Name })
	if name == "" || slices.Contains(names, name) {
		return true
	}
	u.Refuse(source.CodeUndefined, source.DidYouMean(name, names), "there is no function `%s` to verify", name)
	return false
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

// Problems is Diagnostics as a report has them.
func (u *Unit) Problems() []report.Diagnostic {
	return report.Each(u.Diagnostics(), func(d source.Diagnostic) report.Diagnostic {
		return report.Diagnostic{Severity: Severity(d), Code: string(d.Code), Message: d.Message, Range: u.Range(d.Span), Hint: d.Hint}
	})
}

// Severity is "error" or "warning".
func Severity(d source.Diagnostic) string {
	if d.Warning {
		return "warning"
	}
	return "error"
}
