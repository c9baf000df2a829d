package engine

import (
	"io/fs"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
)

// A Source is one program.
type Source struct {
	// Path names the program in reports, and its extension tells the dialect. Imports
	// are found from its folder in FS. It is never opened.
	Path string
	// Text may be a file's raw bytes: UTF-8, or UTF-16 with a byte order mark, with any
	// line ends, and in a Markdown fence or not.
	Text string
	// Dialect, if set, overrides the extension and the text.
	Dialect Dialect
	// FS holds the files that the program imports; nil if there are none. Only source
	// files and manifests are read from it.
	FS fs.FS
}

// Modules is a file system of texts by their paths, for Source.FS. A path may start with "../".
func Modules(texts map[string]string) fs.FS {
	tree := load.Modules(texts)
	return &tree
}

func (s Source) inputs() (load.Tree, []driver.Input) {
	return load.TreeOf(s.FS), []driver.Input{{Path: s.Path, Raw: s.Text, Dialect: dialect.Name(s.Dialect)}}
}

func (s Source) runner() *launch.Runner {
	return launch.New(compile.LoadIn(load.TreeOf(s.FS), s.Path, s.Text, dialect.Name(s.Dialect)))
}

type (
	// Options tune Verify: Seed, Cases, Effort, Function, Explain, AllSteps and SkipInference. The zero value gives the defaults.
	Options = driver.Options
	// RunOptions say what to run, and are all that the program sees of the world: Seed, Input, Files, Call and Tape.
	RunOptions = launch.Options
)

// Verify proves what it can of each function's contract, and fuzzes the rest.
// Whatever goes wrong, with the program or with proviso, is a diagnostic.
func Verify(src Source, options Options) (file File) {
	tree, inputs := src.inputs()
	driver.Verify(tree, inputs, options, func(r driver.Result) { file = r.Report })
	return file
}

// VerifyFiles is Verify on each of some files of a file system, in order. A module
// that several of them import is checked and proved once.
func VerifyFiles(files fs.FS, paths []string, options Options) []File {
	tree, reports := load.TreeOf(files), []File{}
	driver.Verify(tree, driver.ReadInputs(tree, paths), options, func(r driver.Result) { reports = append(reports, r.Report) })
	return reports
}

// Run runs a program's main function, or one call, with its contracts checked.
func Run(src Source, options RunOptions) RunResult { return src.runner().RunSandboxed(options) }

// Replay runs a program twice: once recording what it reads from outside, and
// once reading that recording. A run that stops or exits the same way both
// times has been reproduced.
func Replay(src Source, options RunOptions) ReplayResult {
	return src.runner().ReplaySandboxed(options)
}

// Detect tells the dialect of a program or a fragment from its text alone.
func Detect(text string) (Dialect, bool) {
	found := compile.Read("", text, "").Dialect
	return Dialect(found), found != ""
}
