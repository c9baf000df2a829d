package navigation

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

type files = map[string]string

var ingle = files{
	"main.ig": `import "lib/geo" as geo

fn area(side: int) -> int
    //@ requires geo.small(side)
{
    let box = geo.Box { width: side }
    return box.width * geo.LIMIT
}
`,
	"lib/geo.ig": `let LIMIT = 9
struct Box {
    width: int
    fn twice(self) -> int { return self.width * 2 }
}
fn small(n: int) -> bool
    ensures result == (n < LIMIT)
{ return n < LIMIT }
fn _secret() {}
`,
}

var ailang = files{
	"shop/till.ail": `module shop/till
import shop/price (net, gross as full)
import shop/price as P

func total(cents: int) -> int
--@ ensures { result >= net(cents) }
{
  let tip = 5;
  full(cents) + P.net(tip)
}
`,
	"shop/price.ail": `module shop/price
export type Size = Small | Large(int)
export func net(c: int) -> int = c
export func gross(c: int) -> int = net(c) + hidden()
func hidden() -> int = 1
`,
}

// point indexes a project from one file, and finds the first place where that has some text.
func point(t *testing.T, project files, path, text string) (*Index, source.Position) {
	t.Helper()
	var others []*compile.Unit
	for _, other := range slices.Sorted(maps.Keys(project)) {
		others = append(others, compile.Read(other, project[other], ""))
	}
	x := New(load.NewReader(load.Modules(project)), compile.Read(path, project[path], ""), others...)
	if !strings.Contains(project[path], text) {
		t.Fatalf("%s has no %q", path, text)
	}
	return x, x.File.Position(strings.Index(project[path], text))
}

func place(r report.Range) string { return fmt.Sprintf("%s:%d:%d", r.File, r.Line, r.Column) }

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		project                                 files
		path, at, hover, definition, references string
	}{
		{ingle, "main.ig", "small", "fn small(n: int) -> bool\n    ensures result == (n < LIMIT)", "lib/geo.ig:6:4", ":4:22 lib/geo.ig:6:4"},
		{ingle, "main.ig", "side)\n{", "side: int", ":3:9", ":3:9 :4:28 :6:32"},
		{ingle, "main.ig", "width *", "width: int", "lib/geo.ig:3:5", ":6:25 :7:16 lib/geo.ig:3:5 lib/geo.ig:4:41"},
		{ingle, "main.ig", "lib/geo", "", "lib/geo.ig:1:1", ""},
		{ingle, "lib/geo.ig", "LIMIT", "LIMIT: int", ":1:5", ":1:5 :7:28 :8:14 main.ig:7:28"},
		{ailang, "shop/till.ail", "tip)", "tip: int", ":8:7", ":8:7 :9:23"},
		{ailang, "shop/price.ail", "net", "export func net(c: int) -> int", ":3:13", ":3:13 :4:36 shop/till.ail:2:20 shop/till.ail:6:25 shop/till.ail:9:19"},
	} {
		x, at := point(t, c.project, c.path, c.at)
		found := x.Describe(at, nil)
		hover := cmp.Or(found.Hover, &report.Hover{}).Code
		definition, references := place(*cmp.Or(found.Definition, &report.Range{})), strings.Join(report.Each(found.References, place), " ")
		if hover != c.hover || definition != c.definition || references != c.references {
			t.Errorf("%s: got %q, defined at %s, used at %s", c.at, hover, definition, references)
		}
	}
}

func renamed(project files, path string, changes []report.Change) files {
	project = maps.Clone(project)
	for _, change := range slices.Backward(changes) {
		file := source.NewFile("", project[cmp.Or(change.File, path)])
		start, end := file.Offset(source.Position{Line: change.Line, Column: change.Column}), file.Offset(source.Position{Line: change.EndLine, Column: change.EndColumn})
		project[cmp.Or(change.File, path)] = file.Text[:start] + change.Text + file.Text[end:]
	}
	return project
}

func TestRenameChangesEveryUseAndNoAlias(t *testing.T) {
	for _, c := range []struct {
		project    files
		path, name string
	}{{ingle, "main.ig", "width"}, {ingle, "lib/geo.ig", "small"}, {ingle, "main.ig", "Box"}, {ailang, "shop/price.ail", "net"}, {ailang, "shop/price.ail", "gross"}} {
		x, at := point(t, c.project, c.path, c.name)
		changes, err := x.Rename(at, c.name+"2")
		for path, text := range renamed(c.project, c.path, changes) {
			if want := strings.ReplaceAll(c.project[path], c.name, c.name+"2"); err != nil || text != want {
				t.Errorf("%s: got %v and\n%s", c.name, err, text)
			}
		}
	}
}

func TestRenameRefusesToChangeTheProgram(t *testing.T) {
	capture := files{"a.ail": "func f(a: int) -> int { let b = 1; a + b }"}
	broken := files{"a.ig": "fn g() {}\nfn f() { let = g() }\n"}
	for _, c := range []struct {
		project              files
		path, at, name, want string
	}{
		{capture, "a.ail", "b =", "a", "would change its meaning"},
		{capture, "a.ail", "b =", "then", "would have an error"},
		{capture, "a.ail", "b =", "b + 1", "is not a name"},
		{capture, "a.ail", "int", "whole", "no name of the program's own"},
		{ingle, "lib/geo.ig", "small", "_small", "of main.ig would have an error"},
		{broken, "a.ig", "g()", "h", "mend that first"},
	} {
		x, at := point(t, c.project, c.path, c.at)
		if _, err := x.Rename(at, c.name); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s: got %v", c.at, c.name, err)
		}
	}
}

// A front end that misses a use, or records a wrong one, makes the trial of some rename fail.
func TestEveryNameOfTheExamplesCanBeRenamed(t *testing.T) {
	paths, _ := filepath.Glob("../../../../examples/*.*")
	tried := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		x := New(load.NewReader(load.Tree{}), compile.Read(path, string(text), ""))
		for _, use := range x.occurrences {
			if use.At != use.Definition || x.HasErrors() || x.text(use.At) == "self" {
				continue
			}
			tried++
			if _, err := x.Rename(x.File.Position(use.At.Start), x.text(use.At)+"Renamed"); err != nil {
				t.Errorf("%s: %s on line %d: %v", path, x.text(use.At), x.File.Line(use.At.Start), err)
			}
		}
	}
	if tried < 100 {
		t.Errorf("only %d names were tried", tried)
	}
}

func TestComplete(t *testing.T) {
	halfTyped := files{"a.ig": "fn g() {}\nfn f(count: int) {\n    let total = cou +\n}\n"}
	for _, c := range []struct {
		project              files
		path, at, has, lacks string
	}{
		{ingle, "main.ig", "LIMIT", "LIMIT Box small", "_secret width side"},
		{ingle, "main.ig", "width *", "width twice", "small side"},
		{ingle, "main.ig", "box.width", "box side area geo return", "width n"},
		{ingle, "main.ig", "geo.small", "side geo", "box"},
		{ailang, "shop/till.ail", "full(", "tip cents total net full P", "c hidden"},
		{ailang, "shop/till.ail", "net(tip", "net gross Size Small", "hidden tip"},
		{halfTyped, "a.ig", " +", "count g", "cou"},
	} {
		x, at := point(t, c.project, c.path, c.at)
		names := report.Each(x.Complete(at), func(c report.Completion) string { return c.Name })
		offered := func(name string) bool { return slices.Contains(names, name) }
		if slices.ContainsFunc(strings.Fields(c.lacks), offered) || len(slices.DeleteFunc(strings.Fields(c.has), offered)) > 0 {
			t.Errorf("at %q: got %v", c.at, names)
		}
	}
}

func outline(symbols []report.Symbol) string {
	return strings.Join(report.Each(symbols, func(s report.Symbol) string {
		return strings.TrimSuffix(s.Kind+" "+s.Name+" {"+outline(s.Children)+"}", " {}")
	}), ", ")
}

func TestSymbols(t *testing.T) {
	x, _ := point(t, ingle, "lib/geo.ig", "Box")
	if got := outline(x.Symbols(false)); got != "constant LIMIT, type Box {field width, method twice}, function small, function _secret" {
		t.Errorf("got %s", got)
	}
}
