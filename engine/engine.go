package engine

import (
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A Source is one program.
type Source struct {
	// Path names the program in reports, and its extension tells the dialect.
	// It is never opened.
	Path string
	// Text may be a file's raw bytes: UTF-8, UTF-16 or Windows-1252, with any
	// line ends, and in a Markdown fence or not.
	Text string
	// Dialect, if set, overrides the extension and the text.
	Dialect Dialect
}

func (s Source) load() reporter {
	return reporter{driver.Load(s.Path, s.Text, dialect.Name(s.Dialect))}
}

// Options tune Verify. The zero value gives the defaults.
type Options struct {
	Seed     uint64 // of the fuzzer
	Cases    int    // valid inputs to try on each unproved function; 0 means 300
	Function string // the one function to report on; empty for all
	Explain  bool   // whether to fill in the Why of each proof
	AllSteps bool   // with Explain, whether to give a long proof in full
}

// Verify proves what it can of each function's contract, and fuzzes the rest.
// Whatever goes wrong, with the program or with proviso, is a diagnostic.
func Verify(src Source, options Options) File {
	v := newVerification(src, options)
	return v.run(verify.Observer{Settled: func(_ verify.Group, results []verify.Result) { v.settle(results) }})
}

// Run runs a program's main function, or one call, with its contracts checked.
func Run(src Source, options RunOptions) RunResult {
	r, world := src.load(), options.sandbox()
	return r.run(r.Run(driver.Job{Call: options.Call, Tape: options.Tape, Host: world}), world)
}

// Replay runs a program twice: once recording what it reads from outside, and
// once reading that recording. A run that stops or exits the same way both
// times has been reproduced.
func Replay(src Source, options RunOptions) ReplayResult {
	r, world := src.load(), options.sandbox()
	return r.replay(r.Replay(driver.Job{Call: options.Call, Tape: options.Tape, Host: world}), world)
}

func (o RunOptions) sandbox() *tape.Sandbox {
	return &tape.Sandbox{Dice: tape.Dice(o.Seed), Input: o.Input, Files: o.Files}
}

// Detect tells the dialect of a program or a fragment from its text alone.
func Detect(text string) (Dialect, bool) {
	found := driver.Read("", text, "").Dialect
	return Dialect(found), found != ""
}
