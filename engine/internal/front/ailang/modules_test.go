package ailang

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// compileTree compiles some of the files of a tree as roots.
func compileTree(t *testing.T, texts map[string]string, roots ...string) (*load.Project, *core.Program, []source.Diagnostic) {
	t.Helper()
	project := load.NewProject(load.Modules(texts))
	project.Names = &source.Names{}
	for _, root := range roots {
		project.AddRoot(root, texts[root])
	}
	var diags source.Diagnostics
	program := Compile(project, &diags)
	if err := core.Validate(program); err != nil {
		t.Fatal(err)
	}
	return project, program, diags.Sorted()
}

var expectation = regexp.MustCompile(`-- (error|warning|gives|broken): (.*)`)

// findings describes a file in the form of its comments: a diagnostic, a function
// that is broken, or the int that a function with no parameters, whose name starts with "try", gives.
func findings(file *source.File, program *core.Program, diags []source.Diagnostic) map[int]string {
	found := map[int]string{}
	for _, f := range program.Funcs {
		if f.Role != core.RoleDeclared || program.FileOf(f) != file {
			continue
		}
		if line := file.Line(f.Span.Start); f.Broken != "" {
			found[line] = "broken: " + f.Broken
		} else if strings.HasPrefix(f.Name, "try") {
			found[line] = fmt.Sprint("gives: ", vm.New(vm.Compile(program)).Call(f, nil, vm.Options{}).Value.N)
		}
	}
	for _, d := range diags {
		if file.Span().Contains(d.Span) {
			found[file.Line(d.Span.Start)] = map[bool]string{false: "error: ", true: "warning: "}[d.Warning] + d.Message + "; " + d.Hint
		}
	}
	return found
}

// Each file must mean the same alone as among all the others, in either order.
func TestModules(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/modules.txtar")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	var all []string
	for _, f := range archive.Files {
		if texts[f.Name] = string(f.Data); strings.HasSuffix(f.Name, ".ail") {
			all = append(all, f.Name)
		}
	}
	backwards := slices.Clone(all)
	slices.Reverse(backwards)
	for _, roots := range append(slices.Collect(slices.Chunk(all, 1)), all, backwards) {
		project, program, diags := compileTree(t, texts, roots...)
		for _, file := range project.Roots {
			found := findings(file, program, diags)
			for i, line := range strings.Split(file.Text, "\n") {
				got, want := found[i+1], expectation.FindStringSubmatch(line)
				if want == nil && got != "" || want != nil && (!strings.HasPrefix(got, want[1]) || !strings.Contains(got, want[2])) {
					t.Errorf("%s:%d, of %d roots: got %q for %s", file.Path, i+1, len(roots), got, line)
				}
			}
		}
	}
}

func TestNamesLeadToTheirDefinitions(t *testing.T) {
	project, _, diags := compileTree(t, map[string]string{
		"lib.ail": "export type Shape = Dot | Line(int)\nexport func size(s: Shape) -> int = 1",
		"app.ail": `import lib as L (Shape, size as bulk)
import std/list (map)
func f(n: int, s: L.Shape) -> int
  --@ ensures { forall i: 0..n => i <= result }
= let n = bulk(s) in match s { Line(k) => k + n, _ => L.size(s) }
func g() = map(\a. f(a, Dot), [])`,
	}, "app.ail")
	var got []string
	for _, use := range project.Names.Uses {
		if project.Files.File(use.At.Start).Path != "app.ail" {
			continue
		}
		at, to := project.Files.Position(use.At.Start), project.Files.Position(use.Definition.Start)
		entry := fmt.Sprintf("%d:%s>%s:%d:%d", at.Line, project.Files.Slice(use.At), project.Files.File(use.Definition.Start).Path, to.Line, to.Column)
		if use.Detail != nil {
			entry = fmt.Sprintf("%d:%s is %s", at.Line, project.Files.Slice(use.At), use.Detail())
		}
		got = append(got, entry)
	}
	for _, want := range []string{
		"1:lib>lib.ail:1:1", "1:Shape>lib.ail:1:13", "1:size>lib.ail:2:13", "2:map is (a -> b, [a]) -> [b]", "3:L>app.ail:1:15", "3:Shape>lib.ail:1:13",
		"4:n>app.ail:3:8", "4:i>app.ail:4:24", "4:result is int", "5:bulk>app.ail:1:33", "5:n>app.ail:5:7", "5:Line>lib.ail:1:27", "5:size>lib.ail:2:13", "6:Dot>lib.ail:1:21",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not among %q (%v)", want, got, diags)
		}
	}
}
