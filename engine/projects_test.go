package engine_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

const till = `import "lib/price" as price
import "lib/absent" as absent

fn total(n: int) -> int
    ensures result >= 0
{ return price.each(10, n) }

fn sound(n: int) -> int
    requires n >= 0 && n < 100
    ensures result >= n
{ return price.twice(n) + 1 }

fn lost() -> int
    ensures result > 0
{ return price.broken() }

fn quiet() -> int { return absent.f() }
`

const price = `fn divide(a: int, b: int) -> int { return a / b }
fn each(all: int, n: int) -> int {
    if n < 0 { return 0 }
    return divide(all, n)
}
fn twice(n: int) -> int { return n * 2 }
fn broken() -> int { return missing }
`

func tillSource() engine.Source {
	return engine.Source{Path: "till.ig", Text: till, FS: engine.Modules(map[string]string{"lib/price.ig": price})}
}

func TestAFailureInsideAnImportNamesItsFileAndTheCalls(t *testing.T) {
	o := engine.Verify(tillSource(), engine.Options{}).Functions[0].Obligations
	c := o[slices.IndexFunc(o, func(o engine.Obligation) bool { return o.Kind == "call" })].Counterexample
	run := engine.Run(tillSource(), engine.RunOptions{Call: c.Call})
	for _, v := range []engine.Violation{c.Violation, *run.Violation} {
		if got := fmt.Sprint(v.File, v.Line, " ", v.Condition, v.Route); got != "lib/price.ig1 a / b[{divide lib/price.ig 1 0} {each lib/price.ig 4 0} {total  6 0}]" {
			t.Errorf("got %s", got)
		}
	}
	trace := host.NewTrace(tillSource(), engine.RunOptions{Call: c.Call})
	last := trace.Window(trace.Count-1, 1).Snapshots[0]
	if stack := last.Stack; last.File != "lib/price.ig" || last.Code != "a / b" || stack[1].File != last.File || stack[1].Line != 4 || stack[2].File != "" || stack[2].Line != 6 {
		t.Errorf("the last step is %+v", last)
	}
}

func TestABadImportCostsOnlyWhatDependsOnIt(t *testing.T) {
	file := engine.Verify(tillSource(), engine.Options{})
	var got []string
	for _, f := range file.Functions {
		got = append(got, f.Name+" "+string(f.Status))
	}
	if fmt.Sprint(got) != "[total refuted sound proved lost unknown quiet uncontracted]" {
		t.Fatalf("got %q", got)
	}
	if reason := file.Functions[2].Reason; !strings.Contains(reason, "in lib/price.ig") || !strings.Contains(reason, "(line 7)") {
		t.Errorf("the reason is %q", reason)
	}
	if d := file.Diagnostics; len(d) != 2 || d[0].Line != 1 || d[1].Line != 2 {
		t.Errorf("the diagnostics are %+v", file.Diagnostics)
	}
}

func TestStrengthChangesOnlyTheFileItself(t *testing.T) {
	study := host.NewStrength(tillSource(), engine.Options{Function: "sound"})
	for study.Next() {
	}
	if f := study.Functions[0]; f.Caught == 0 || len(f.Survivors) == 0 || f.Survivors[0].File != "" {
		t.Errorf("got %+v", f)
	}
}

// projects are the folders of testdata/projects, as texts by path.
func projects(t *testing.T) map[string]map[string]string {
	t.Helper()
	folders, _ := filepath.Glob("testdata/projects/*")
	all := map[string]map[string]string{}
	for _, folder := range folders {
		texts := map[string]string{}
		err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(filepath.Join(folder, path))
			texts[path] = string(text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		all[folder] = texts
	}
	if len(all) == 0 {
		t.Fatal("there are no projects")
	}
	return all
}

// Each file has one report: alone or with its project, fresh or from a session.
func TestAProjectGivesEachFileItsOwnReport(t *testing.T) {
	for name, original := range projects(t) {
		t.Run(name, func(t *testing.T) {
			var session engine.Session
			dice, options := rand.New(rand.NewPCG(uint64(len(name)), 2)), engine.Options{Explain: true, Cases: 30}
			paths := slices.DeleteFunc(slices.Sorted(maps.Keys(original)), func(path string) bool { return strings.HasSuffix(path, ".toml") })
			texts := maps.Clone(original)
			for range 12 {
				files := engine.Modules(texts)
				together := engine.VerifyFiles(files, paths, options)
				recalled, _ := session.VerifyFiles(files, paths, options)
				for i, path := range paths {
					alone := engine.Verify(engine.Source{Path: path, Text: texts[path], FS: files}, options)
					sameReport(t, together[i], alone, fmt.Sprint(path, " with its project, in ", texts))
					sameReport(t, recalled[i], alone, fmt.Sprint(path, " from a session, in ", texts))
					if strings.Contains(string(host.JSON(alone)), ":null") {
						t.Errorf("%s has a null", host.JSON(alone))
					}
					if len(alone.Diagnostics) > 0 {
						texts[path] = original[path]
					}
				}
				path := paths[dice.IntN(len(paths))]
				texts[path] = edit(dice, texts[path])
			}
		})
	}
}

func TestAModuleIsProvedOnceAndAnEditRedoesOnlyItsDependants(t *testing.T) {
	texts := map[string]string{"lib.ail": "module lib\n" + strings.Replace(slow, "func costly", "export func costly", 1)}
	paths := []string{"lib.ail"}
	pauses := 0
	session := &engine.Session{}
	work := func() int {
		pauses, session.Pause = 0, func(func() engine.File) bool { pauses++; return false }
		session.VerifyFiles(engine.Modules(texts), paths, engine.Options{})
		return pauses
	}
	alone := work()
	for i := range 4 {
		paths = append(paths, fmt.Sprint("user", i, ".ail"))
		texts[paths[i+1]] = "import lib (costly)\n" + quick + "func never(n: int) -> int = if n == n then 0 else costly(600)\n"
	}
	session = &engine.Session{}
	if all := work(); alone == 0 || all >= 2*alone {
		t.Errorf("the module alone took %d pauses, and with four users %d", alone, all)
	}
	texts["user1.ail"] = strings.Replace(texts["user1.ail"], "n + 1", "n + 2", 1)
	texts["lib.ail"] += "\nfunc extra() -> int = 1\n"
	if n := work(); n > alone/4 {
		t.Errorf("edits that leave the slow functions alone took %d pauses of %d", n, alone)
	}
}
