package site

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proviso-verify/proviso/chapters"
)

// folderOf makes a folder from names and contents in turn.
func folderOf(pairs ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		folder[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return folder
}

// generateFrom makes a site with empty scripts and styles. The browser tests have the real ones.
func generateFrom(book fs.FS, base string) (files, error) {
	baseURL, err := parseBase(base)
	if err != nil {
		return nil, err
	}
	assets := folderOf("assets/a", "", "assets/wasm", "", "assets/live", "", "assets/editor", "", "assets/early", "", "assets/connection", "",
		"assets/math", "", "tex.js", `function mathML(tex, display) {
			if (tex == "\\bad") throw new Error("bad at position 1: there")
			return (display ? '<math style="display:block">' : "<math>") + tex + "</math>"
		}`, "manifest.json",
		`{"Style": "assets/a", "Theme": "assets/a", "Page": "assets/a", "Play": "assets/a", "Icon": "assets/a",
		"MathStyle": "assets/math", "Frame": "assets/a", "Embed": "assets/a", "Wasm": "assets/wasm", "WasmDigest": "`+digest(nil)+`", "Live": "assets/live",
		"Early": "assets/early", "Imports": {"assets/early": ["assets/connection"], "assets/live": ["assets/editor"]}}`)
	return generate(book, "book", assets, baseURL)
}

func mustGenerate(t *testing.T, book fs.FS, base string) files {
	t.Helper()
	site, err := generateFrom(book, base)
	if err != nil {
		t.Fatal(err)
	}
	return site
}

// wantInOrder checks that a file holds each piece, after the one before.
func wantInOrder(t *testing.T, site files, name string, pieces ...string) {
	t.Helper()
	rest := string(site[name])
	for _, piece := range pieces {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			t.Fatalf("%s lacks %q at its place:\n%s", name, piece, site[name])
		}
	}
}

func TestBuiltinBookLinksOnlyWithinItself(t *testing.T) {
	site := mustGenerate(t, chapters.Files, "")
	wantInOrder(t, site, "index.html", "Content-Security-Policy", `data-function="safeSub" data-status="refuted" data-stale`, "safeSub(0, 1)")
	link := regexp.MustCompile(`<[^>]* (?:href|src)="([^"#?]*)`)
	for name, contents := range site {
		if path.Base(name) != indexFile {
			continue
		}
		for _, match := range link.FindAllSubmatch(contents, -1) {
			url := string(match[1])
			if url == "" || strings.HasPrefix(url, "https://") && strings.HasPrefix(string(match[0]), "<a ") {
				continue
			}
			target := path.Join(path.Dir(name), url)
			if strings.HasSuffix(url, "/") {
				target = path.Join(target, indexFile)
			}
			if _, found := site[target]; !found || path.IsAbs(url) {
				t.Errorf("%s refers to %s", name, url)
			}
		}
	}
}

const doubling = "---\nfn dbl(x: int) -> int\nensures result > x\n{ return x + x }\n~~~\n"

func TestAnAuthorsBook(t *testing.T) {
	site := mustGenerate(t, folderOf(
		"book.yaml", "title: Mine\norder: [notes/z.md]",
		"10-last.md", "# Last\r\n\r\n~~~ingle live\r\nexpect: {dbl: refuted}\r\n"+doubling,
		"2-first.md", "# First `one`\n[on](notes/a.md#deep-down) ![a plot](<my plot.png>) [play](/play/#example=own.ig)\n"+
			"\nA List<T> <script>alert(1)</script><!-- unsaid -->\n\n~~~example\nfile: dbl.ig\ntrap: positive-only\n~~~\n",
		"notes/a.md", "# A\n## Deep down\n[back](../2-first.md)",
		"notes/z.md", "# Z",
		"my plot.png", "pixels",
		"private.txt", "not linked",
		".hidden/draft.md", "no title",
		"examples/catalog.yaml", "- {file: own.ig, title: Own}",
		"examples/own.ig", "fn main() { } // </script><b>",
	), "https://example.org/mine")

	wantInOrder(t, site, "index.html", "<h1>Mine</h1>", "./first/", "./last/", "Notes", "./notes/z/", "./notes/a/")
	wantInOrder(t, site, "first/index.html", "<title>First one · Mine</title>", `href="https://example.org/mine/first/"`,
		`href="../notes/a/#deep-down"`, `src="../my%20plot.png?`+versionQuery([]byte("pixels")), `href="../play/#example=own.ig"`,
		"List&lt;T&gt; &lt;script&gt;alert(1)&lt;/script&gt;</p>", `data-status="proved"`, `rel="next" href="../last/"`)
	wantInOrder(t, site, "last/index.html", `data-status="refuted"`, "dbl(0)")
	wantInOrder(t, site, "notes/a/index.html", `href="../../first/">back`)
	wantInOrder(t, site, "my plot.png", "pixels")
	wantInOrder(t, site, notFoundFile, `href="/mine/assets/a"`)
	if strings.Contains(string(site["play/index.html"]), "</script><b>") {
		t.Error("a program's text became markup")
	}
	if site["private.txt"] != nil {
		t.Error("a file that no page refers to was published")
	}
}

func TestFaultsNameTheirFileAndLine(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.md", "# A\n\n~~~ingle live\nexpect: {dbl: proved}\n" + doubling, `a.md:3: dbl is declared "proved", but is "refuted dbl(0)"`},
		{"a.md", "# A\n~~~ingle live\n" + doubling, "a.md:2: dbl has no declared verdict"},
		{"a.md", "# A\n~~~ingle live\nexpct: {}\n" + doubling, "a.md:3: there is no field `expct`"},
		{"a.md", "# A\n~~~ingle live\ntitle: T\ntraps: none\n" + doubling, "a.md:4: a list is expected here"},
		{"a.md", "# A\n~~~ingle live\ntitle: T\nsummary: a: b\n" + doubling, "a.md:4: this is not valid YAML"},
		{"a.md", "# A\n~~~example\nfile: dbl.ig\ntarp: x\n~~~", "a.md:4: there is no field `tarp`"},
		{"a.md", "# A\n\n~~~ingle\nfn main() { }\n\n## Swallowed\n", "a.md:3: this fence is never closed"},
		{"a.md", "# A\n\n> [!HINT]\n> Look.", "a.md:3: a callout is one of"},
		{"a.md", "# A\n![far](https://example.org/a.png)", "a.md:2: broken link to https://example.org/a.png: a page may load no image"},
		{"embed.md", "# Embed", "embed.md:1: its address /embed/ is taken"},
		{"book.yaml", "title: T\nautor: Me", "book.yaml:2: there is no field `autor`"},
		{"a.md", "# A\n~~~ingle live\nfn main() { }\n~~~", "a.md:2: a live fence declares its verdicts"},
		{"a.md", "# A\n~~~ingle lvie\n" + doubling, "a.md:2: a live fence opens with"},
		{"a.md", "# A\n~~~cobol live\n" + doubling, "a.md:2: a live fence opens with"},
		{"a.md", "# A\n~~~example\nfile: none.ig\n~~~", `a.md:2: no catalog has an example "none.ig"`},
		{"a.md", "# A\n~~~example\nfile: dbl.ig\ntrap: none\n~~~", `a.md:2: the example has no trap "none"`},
		{"a.md", "# A\nOne line,\nand [two](b.md).", "a.md:3: broken link to b.md"},
		{"a.md", "# A\n\n| x |\n| - |\n| [y](#nowhere) |", `a.md:5: broken link to #nowhere: a.md has no heading`},
		{"a.md", "# A\n![up](../secret.png)", "a.md:2: broken link to ../secret.png: it leads out"},
		{"a.md", "# A\n[try](/play/#example=none.ig)", "a.md:2: broken link"},
		{"a.md", "---\nlayout: post\n---\n# A\n[b](b.md)", "a.md:5: broken link"},
		{"book.yaml", "summaries:\n  none.md: Nothing.", "book.yaml:2: `summaries` names none.md"},
		{"a.md", "# A\n~~~exampel\nfile: dbl.ig\n~~~", "a.md:2: there is no fence `exampel`; did you mean `example`?"},
		{"a.md", "# A\n~~~Examples\nfile: dbl.ig\n~~~", "a.md:2: there is no fence `Examples`"},
		{"a.md", "# A\n[run](javascript:go())", "a.md:2: broken link to javascript:go(): a page may not link"},
		{"a.md", "Words alone", "a.md:1: a page needs a title"},
		{"play.md", "# Play", "play.md:1: its address /play/ is taken by the playground"},
		{"book.yaml", "order:\n- index.md\n- none.md", "book.yaml:3: `order` names none.md"},
		{"examples/catalog.yaml", "\n- {file: none.ig, title: N}", "catalog.yaml:2: open none.ig"},
		{"examples/catalog.yaml", "- {file: own.ig, title: O}\n- {file: two.ig, title: T, error: type}", "catalog.yaml:2: a type error is declared"},
	} {
		book := folderOf("index.md", "# Home", "examples/own.ig", "fn main() { }", "examples/two.ig", "fn main() { }", c.file, c.text)
		if _, err := generateFrom(book, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	out := t.TempDir()
	for _, c := range []struct {
		options BuildOptions
		want    string
	}{
		{BuildOptions{}, "no folder"},
		{BuildOptions{Out: out, Base: "book"}, "must be a URL"},
		{BuildOptions{Out: out, Base: "javascript:alert(1)"}, "must be a URL"},
		{BuildOptions{Out: out, Base: "//example.org"}, "must be a URL"},
		{BuildOptions{Out: out, Book: filepath.Join(out, "none")}, "cannot read the book"},
	} {
		if err := Build(c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.options, err, c.want)
		}
	}
}
