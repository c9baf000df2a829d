package permalink

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fragmentOf makes a fragment of any text, valid or not.
func fragmentOf(t *testing.T, text string) string {
	t.Helper()
	var deflated bytes.Buffer
	writer, err := flate.NewWriter(&deflated, flate.BestSpeed)
	must(t, err)
	_, err = writer.Write([]byte(text))
	must(t, err)
	must(t, writer.Close())
	return "v1." + base64.RawURLEncoding.EncodeToString(deflated.Bytes())
}

// People have posted links like these, so the fixtures are never made again.
func TestVersion1LinksStillOpen(t *testing.T) {
	text, err := os.ReadFile("testdata/v1.json")
	must(t, err)
	var fixtures []struct {
		Fragment string
		Link     any
	}
	must(t, json.Unmarshal(text, &fixtures))
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, fixture := range fixtures {
		link, err := Decode(fixture.Fragment)
		must(t, err)
		var got any
		must(t, json.Unmarshal(link.JSON(), &got))
		if !reflect.DeepEqual(got, fixture.Link) {
			t.Errorf("got %v, want %v", got, fixture.Link)
		}
		for cut := range len(fixture.Fragment) {
			if _, err := Decode(fixture.Fragment[:cut]); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Fatalf("%q: got %v", fixture.Fragment[:cut], err)
			}
		}
	}
}

func TestLinksRoundTrip(t *testing.T) {
	text := rapid.String()
	links := rapid.Custom(func(t *rapid.T) Link {
		link := Link{
			Source:   text.Draw(t, "source"),
			Dialect:  rapid.SampledFrom([]string{"ailang", "ingle", "calor"}).Draw(t, "dialect"),
			Action:   rapid.SampledFrom([]string{"", "verify", "run", "replay"}).Draw(t, "action"),
			Seed:     (*Seed)(rapid.Ptr(rapid.Uint64(), true).Draw(t, "seed")),
			Function: text.Draw(t, "function"),
			Tape:     text.Draw(t, "tape"),
			Search:   rapid.Ptr(rapid.Bool(), true).Draw(t, "search"),
			Cases:    rapid.Int32Min(0).Draw(t, "cases"),
			Input:    text.Draw(t, "input"),
		}
		if rapid.Bool().Draw(t, "calls") {
			link.Args = append([]string{}, rapid.SliceOf(text).Draw(t, "args")...)
			link.Files = rapid.MapOfN(text, text, 1, 3).Draw(t, "files")
			link.Path, link.Modules = text.Draw(t, "path"), rapid.MapOfN(text, text, 1, 3).Draw(t, "modules")
		}
		return link
	})
	for seed := range 50 {
		link := links.Example(seed)
		fragment, err := link.Fragment()
		must(t, err)
		if got, err := Decode(fragment); err != nil || !reflect.DeepEqual(got, link) {
			t.Fatalf("%s came back as %s, %v", link.JSON(), got.JSON(), err)
		}
	}
}

func TestBadLinksAreExplained(t *testing.T) {
	with := func(fields string) string { return fragmentOf(t, `{"source":"","dialect":"ingle",`+fields+`}`) }
	for fragment, want := range map[string]string{
		"v1.!!!":              "cut off",
		"v2.abc":              "newer version",
		fragmentOf(t, "[]"):   "not a JSON object",
		fragmentOf(t, "null"): "`source`",
		fragmentOf(t, `{"Source":"","dialect":"ingle"}`):       "`source`",
		fragmentOf(t, `{"source":"","dialect":"cobol"}`):       "`dialect`",
		with(`"tape":"` + "\xff" + `"`):                        "UTF-8",
		with(`"seed":1`) + "AAAA":                              "joined to its end",
		with(`"path":1`):                                       "`path`",
		with(`"modules":["a.ig"]`):                             "`modules`",
		with(`"modules":{"a.ig":null}`):                        "`modules`",
		with(`"action":""`):                                    "`action`",
		with(`"seed":-1`):                                      "`seed`",
		with(`"seed":"18446744073709551616"`):                  "`seed`",
		with(`"function":1`):                                   "`function`",
		with(`"args":[null]`):                                  "`args`",
		with(`"tape":{}`):                                      "`tape`",
		with(`"search":"no"`):                                  "`search`",
		with(`"cases":0`):                                      "`cases`",
		with(`"cases":2147483648`):                             "`cases`",
		with(`"input":[]`):                                     "`input`",
		with(`"files":{"a":null}`):                             "`files`",
		with(`"more":` + strings.Repeat("[", maxNesting)):      "200 levels",
		with(`"tape":"` + strings.Repeat("x", maxBytes) + `"`): "1 MiB",
	} {
		if _, err := Decode(fragment); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", fragment, err, want)
		}
	}
}

func TestLinksThatCannotOpenAreNotMade(t *testing.T) {
	modules := map[string]string{}
	for i := range maxFiles {
		modules[strconv.Itoa(i)+".ig"] = ""
	}
	for want, link := range map[string]Link{
		"1000 files": {Dialect: "ingle", Modules: modules},
		"`dialect`":  {Source: "fn f() {}"},
		"1 MiB":      {Source: strings.Repeat("x", maxBytes), Dialect: "ingle"},
	} {
		if _, err := link.Fragment(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A field that only the page knew would be lost from every short link.
func TestFieldsAreThePages(t *testing.T) {
	script, err := os.ReadFile("../web/src/permalink.ts")
	must(t, err)
	_, declaration, _ := strings.Cut(string(script), "export interface Permalink {")
	declaration, _, _ = strings.Cut(declaration, "\n}")
	var ours []string
	for field := range reflect.TypeFor[Link]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		ours = append(ours, name)
	}
	pages := regexp.MustCompile(`(?m)^  (\w+)\??:`).FindAllStringSubmatch(declaration, -1)
	if len(pages) == 0 {
		t.Fatal("the page's fields can't be found")
	}
	for _, field := range pages {
		if !slices.Contains(ours, field[1]) {
			t.Errorf("Link lacks the page's field %q", field[1])
		}
	}
}
