package calor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var folderFiles = map[string]string{
	"shop.calr": `§M{m1:Shop}
  §EN{Size} Small Large
  §CL{Cart:pub}
    §FLD{i32:count:pub}
  §F{Price:pub} (Size:s) -> i32
    §R §C{Secret}
  §F{Secret:priv} () -> i32
    §R 3
  §F{Both:pub}
  §F{Ping:pub} (i32:n)
    §IF (> n 0) → §C{Pong} (- n 1)`,
	"other.calr": `§M{m2:Other}
  §F{Both:pub}
  §F{Pong:int} (i32:n)
    §C{Ping} n
  §F{Damaged:pub} () -> i32
    §R (+ 1`,
	"binary.calr":     "\x00\x00\x01\x02\x00",
	"deeper/far.calr": "§F{Far:pub}",
}

func TestCallsAcrossAFolder(t *testing.T) {
	for body, want := range map[string]string{
		"§B{n} §C{Price} Size.Large":                  "",
		"§B{n} §C{Shop.Price} Shop.Size.Small":        "",
		"§B{c:Shop.Cart} §NEW{Cart}\n  §B{n} c.count": "",
		"§C{Ping} 3":           "",
		"§C{Other.Both}":       "",
		"§C{Elsewhere.Run}":    "",
		"§C{Price}\n§F{Price}": "",
		"§C{Both}":             "declared in both other.calr and shop.calr",
		"§B{n} §C{Secret}":     "private to shop.calr",
		"§C{Shop.Pong} 1":      "no function `Shop.Pong`",
		"§C{Far}":              "no function `Far`",
		"§B{n} §C{Damaged}":    "depends on `Damaged` in other.calr: this `(` is never closed (line 6)",
		"§NEW{Big}\n§CL{c1:Big:pub}\n  §EXT{Shop.Cart}": "inherit from another file",
	} {
		project := load.NewProject(load.Modules(folderFiles))
		project.AddRoot("main.calr", "§F{Main}\n  "+body)
		program := Compile(project, &source.Diagnostics{})
		if err := core.Validate(program); err != nil {
			t.Errorf("%s: %v", body, err)
		}
		if got := program.Main.Broken; (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: Main is broken by %q, want %q", body, got, want)
		}
	}
}

func TestAFileThatNeedsNoOtherReadsNone(t *testing.T) {
	project := load.NewProject(load.Modules(folderFiles))
	project.AddRoot("main.calr", "§F{Main}\n  §E{cw}\n  §C{Console.WriteLine} §C{One}\n§F{One} () -> i32\n  §R i32.MaxValue")
	if Compile(project, &source.Diagnostics{}); len(project.Files.All()) != 1 {
		t.Errorf("%d files were read", len(project.Files.All()))
	}
}

func TestEachRootIsLoweredOnce(t *testing.T) {
	project := load.NewProject(load.Modules(folderFiles))
	project.AddRoot("other.calr", folderFiles["other.calr"])
	project.AddRoot("shop.calr", folderFiles["shop.calr"])
	var reported []string
	for _, f := range Compile(project, &source.Diagnostics{}).Funcs {
		if f.Reported() {
			reported = append(reported, f.Name)
		}
	}
	if want := "[Both Pong Damaged Price Secret Both Ping]"; fmt.Sprint(reported) != want {
		t.Errorf("got %v, want %s", reported, want)
	}
}

// Renaming relies on every use of a name being recorded.
func TestNamesRecordEveryUse(t *testing.T) {
	const text = `§EN{Mood} Glad Sad
§CL{Pet}
  §FLD{Mood:mood}
  //@ invariant (== self.mood self.mood)
  §MT{Cheer:pub} (i32:times) -> Pet
    §L{step:1:times}
      §ASSIGN mood (? (> step 1) Mood.Glad this.mood)
    §R §THIS
§F{Visit} (Pet:guest)
  §B{~other} §NEW{Pet} §INIT{mood} Mood.Sad §/NEW
  §B{~other} §C{guest.Cheer} §A[times] 2 §/C
  §P "${other.mood}"
  §C{Visit} other
`
	project := load.Text("test.calr", text)
	project.Names = &source.Names{}
	Compile(project, &source.Diagnostics{})
	places := map[string]map[source.Span]bool{}
	for _, symbol := range project.Names.Symbols {
		places[text[symbol.Name.Start:symbol.Name.End]] = map[source.Span]bool{symbol.Name: true}
	}
	for _, use := range project.Names.Uses {
		if name := text[use.Definition.Start:use.Definition.End]; name != "" && text[use.At.Start:use.At.End] == name {
			places[name][use.At] = true
		} else if name != "" {
			t.Errorf("%q is recorded as a use of %q", text[use.At.Start:use.At.End], name)
		}
	}
	if got, want := fmt.Sprint(slices.Sorted(maps.Keys(places))), "[Cheer Glad Mood Pet Sad Visit guest mood other step times]"; got != want {
		t.Errorf("defined %s, want %s", got, want)
	}
	for name, found := range places {
		if want := strings.Count(text, name); len(found) != want {
			t.Errorf("`%s` is recorded %d times of %d", name, len(found), want)
		}
	}
}

func TestTokens(t *testing.T) {
	file := source.NewFile("", "§IF{i1} (<= a.b -1) // no\n//@ §S \"x ${y}\"\n§/C")
	var got []string
	for _, span := range Tokens(file) {
		got = append(got, file.Slice(span))
	}
	if want := `§IF { i1 } ( <= a.b -1 ) §S "x ${y}" §/C`; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", strings.Join(got, " "), want)
	}
}
