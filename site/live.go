package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/examples"
	"github.com/proviso-verify/proviso/site/internal/batch"
)

// A checkedExample is an example from a catalog. It is verified at most once,
// and only if it is shown or is the book's own.
type checkedExample struct {
	examples.Example
	variants func() (map[string]examples.Variant, error)
}

// A liveExample is an editor in a page, with the verdicts found at build time.
type liveExample struct {
	Example examples.Example
	Start   examples.Variant
	Root    string
	Play    bool // whether this is the playground itself
}

var dialectNames = map[engine.Dialect]string{engine.AILANG: "AILANG", engine.Ingle: "Ingle", engine.Calor: "Calor"}

var extensions = map[engine.Dialect]string{engine.AILANG: ".ail", engine.Ingle: ".ig", engine.Calor: ".calr"}

// loadExamples reads the book's own catalog, if it has one, and the built-in one.
func (b *book) loadExamples() error {
	var own []examples.Example
	catalog := path.Join(examplesFolder, examples.CatalogFile)
	if _, err := fs.Stat(b.folder, catalog); err == nil {
		folder, err := fs.Sub(b.folder, examplesFolder)
		if err != nil {
			return err
		}
		if own, err = examples.Load(folder); err != nil {
			return fmt.Errorf("%s%c%w", filepath.Join(b.label, examplesFolder), filepath.Separator, err)
		}
	}
	builtin, err := examples.Builtin()
	if err != nil {
		return err
	}
	for _, example := range slices.Concat(own, builtin) {
		if _, err := b.example(example.File); err != nil {
			b.examples = append(b.examples, checkedExample{example, sync.OnceValues(example.Check)})
		}
	}
	for _, example := range own {
		if _, err := b.catalogExample(example.File, ""); err != nil {
			b.problemf(catalog, example.Line, "%v", err)
		}
	}
	return nil
}

func (b *book) example(file string) (checkedExample, error) {
	i := slices.IndexFunc(b.examples, func(e checkedExample) bool { return e.File == file })
	if i < 0 {
		return checkedExample{}, fmt.Errorf("no catalog has an example %q", file)
	}
	return b.examples[i], nil
}

var liveFence = fenceKind{
	template: "workspace",
	read: func(b *book, f fence) (any, error) {
		live, err := b.liveExample(f)
		live.Root = f.root()
		return live, err
	},
	search: (*book).liveSource,
}

// A catalogChoice is the body of an `example` fence.
type catalogChoice struct{ File, Trap string }

// isLive reports whether a fence with these words after it holds a live program.
// Any word after a dialect counts, so that a misspelt "live" is caught.
func isLive(info []string) bool {
	return len(info) > 1 && (slices.Contains(info[1:], "live") || dialectNames[engine.Dialect(info[0])] != "")
}

// liveExample reads a live fence and checks what it declares.
func (b *book) liveExample(f fence) (liveExample, error) {
	dialect := engine.Dialect(f.word())
	switch {
	case slices.Equal(f.info, []string{"example"}):
		var choice catalogChoice
		if err := f.decode(&choice); err != nil {
			return liveExample{}, err
		}
		return b.catalogExample(choice.File, choice.Trap)
	case slices.Equal(f.info[1:], []string{"live"}) && dialectNames[dialect] != "":
		if checked, found := b.inline[f.word()+"\n"+f.body]; found {
			return checked.example, checked.err
		}
		return inlineExample(dialect, f.body)
	}
	return liveExample{}, errors.New("a live fence opens with `example`, `ailang live`, `ingle live` or `calor live`")
}

// An inlineCheck is what inlineExample made of a fence.
type inlineCheck struct {
	example liveExample
	err     error
}

var inlineChecks batch.Cache[inlineCheck]

// checkInlineExamples verifies the programs in the pages' own fences, ahead of rendering and all at once.
func (b *book) checkInlineExamples() {
	var fences []fence
	var keys []string
	for _, p := range b.pagesInOrder() {
		eachNode(p.document, func(node ast.Node) {
			if node.Kind() != ast.KindFencedCodeBlock {
				return
			}
			if f := p.fence(node); isLive(f.info) && dialectNames[engine.Dialect(f.word())] != "" {
				fences, keys = append(fences, f), append(keys, f.word()+"\n"+f.body)
			}
		})
	}
	b.inline = map[string]inlineCheck{}
	for i, checked := range inlineChecks.Run(keys, func(i int) inlineCheck {
		example, err := inlineExample(engine.Dialect(fences[i].word()), fences[i].body)
		return inlineCheck{example, err}
	}) {
		b.inline[keys[i]] = checked
	}
}

// liveSource is the program of a live fence. A fault is reported when its page is rendered.
func (b *book) liveSource(f fence) string {
	if f.word() != "example" {
		_, files := splitFence(f.body)
		var texts []string
		for _, file := range files {
			texts = append(texts, file.text)
		}
		return strings.Join(texts, "\n")
	}
	var choice catalogChoice
	_ = f.decode(&choice)
	example, _ := b.example(choice.File)
	return example.Source
}

func (b *book) catalogExample(file, trap string) (liveExample, error) {
	example, err := b.example(file)
	if err != nil {
		return liveExample{}, err
	}
	return example.startingWith(trap)
}

// A fencedFile is one file of the program in a live fence.
type fencedFile struct{ path, text string }

// splitFence cuts a live fence's body into its declarations and its files. A line "---"
// opens the first file, and a line such as "--- lib/util.ig" opens any, and names it.
func splitFence(body string) (header string, files []fencedFile) {
	for line := range strings.Lines(body) {
		words := strings.Fields(line)
		switch isRule := strings.HasPrefix(line, "---") && words[0] == "---"; {
		case isRule && len(words) == 1 && files == nil:
			files = []fencedFile{{}}
		case isRule && len(words) == 2 && examples.IsProgramFile(words[1]):
			files = append(files, fencedFile{path: path.Clean(words[1])})
		case files == nil:
			header += line
		default:
			files[len(files)-1].text += line
		}
	}
	return header, files
}

func inlineExample(dialect engine.Dialect, body string) (liveExample, error) {
	header, files := splitFence(body)
	if files == nil {
		return liveExample{}, errors.New("a live fence declares its verdicts, then has a line `---`, then the program")
	}
	var fields struct {
		examples.Example `yaml:",inline"`
		Trap             string
	}
	if err := examples.Decode([]byte(header), &fields); err != nil {
		return liveExample{}, yamlError{err}
	}
	if fields.Imports != nil {
		return liveExample{}, errors.New("in a fence, each further file follows a line such as `--- lib/util.ig`")
	}
	fields.Dialect, fields.Path, fields.Source = dialect, files[0].path, strings.TrimSuffix(files[0].text, "\n")
	if len(files) > 1 && fields.Path == "" {
		fields.Path = "main" + extensions[dialect]
	}
	for _, file := range files[1:] {
		if err := fields.AddModule(file.path, strings.TrimRight(file.text, "\n")); err != nil {
			return liveExample{}, err
		}
	}
	return checkedExample{fields.Example, fields.Check}.startingWith(fields.Trap)
}

func (e checkedExample) startingWith(trap string) (liveExample, error) {
	variants, err := e.variants()
	start, found := variants[trap]
	if err == nil && !found {
		err = fmt.Errorf("the example has no trap %q", trap)
	}
	return liveExample{Example: e.Example, Start: start}, err
}

// Label names the example in its toolbar.
func (e liveExample) Label() string {
	return cmp.Or(e.Example.File, e.Example.Title, e.Example.Path, dialectNames[e.Example.Dialect])
}

// Setup is what the page's script needs to bring the example to life.
func (e liveExample) Setup() (string, error) {
	setup, err := json.Marshal(map[string]any{"example": e.Example, "source": e.Start.Source})
	return string(setup), err
}

// verdictLabel is a function's status as it is shown.
func verdictLabel(f engine.Function) string {
	switch f.Status {
	case engine.Refuted:
		return "COUNTEREXAMPLE"
	case engine.Uncontracted:
		return "no contract"
	case engine.Tested:
		if f.Cases == 1 {
			return "TESTED (1 case)"
		}
		return fmt.Sprintf("TESTED (%d cases)", f.Cases)
	case engine.Proved:
		if slices.ContainsFunc(f.Warnings, func(w engine.Warning) bool { return w.Kind == "termination" || w.Kind == "noreturn" }) {
			return "PROVED if it returns"
		}
	}
	return strings.ToUpper(string(f.Status))
}
