package site

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/site/internal/manifest"
)

func TestTypesetting(t *testing.T) {
	site := mustGenerate(t, folderOf("notes/index.md", "# Notes", "a.md", `# A

It opens
thus. And goes on [home](/) and [in](notes/).

## Plain *words*
## With [a link](a.md)

> [!WARNING]
> Mind the **gap**.

> [!tip] Same line.

> Only quoted.

| | n |
| - | -: |
| This cell is long enough to be prose | 1 |
`), "")
	wantInOrder(t, site, "a/index.html", `content="It opens thus."`, `<a href="../">home`, `<a href="../notes/">in`,
		`<h2 id="plain-words"><a href="#plain-words" class="anchor">Plain <em>words</em></a></h2>`,
		`>With <a href="../a/">a link</a></h2>`,
		`<blockquote class="callout-warning"><p class="callout-label">Warning</p>`+"\n<p>Mind the <strong>",
		`Tip</p>`, "Same line.", "<blockquote>\n<p>Only quoted.",
		`<div class="table" tabindex="0"><table>`, "<td></td>", `<td class="long">`, "</table></div>")
	if strings.Contains(string(site["a/index.html"]), "[!") {
		t.Error("a callout's marker is shown")
	}
	wantInOrder(t, site, "contents/index.html", "It opens thus.")
}

func TestQuotesAreCurledAndCodeIsLeftAlone(t *testing.T) {
	site := mustGenerate(t, folderOf("a.md", "# It's here\n\n**Try it.** Say \"no\" to --flag and `'a' <= b`...\n\n| n |\n| -: |\n| 1 |"), "")
	wantInOrder(t, site, "a/index.html", "<title>It’s here", `<p class="invitation">`, "&ldquo;no&rdquo; to --flag",
		`<code class="whole">'a' &lt;= b</code>...`, `<td align="right">`)
}

func TestHeadingsHaveGitHubsIDs(t *testing.T) {
	site := mustGenerate(t, folderOf("a.md", "# A\n## Über `read_line`: [it's](#größe-1) on\n## Größe\n## Größe\n## ?"), "")
	wantInOrder(t, site, "a/index.html", `id="über-read_line-its-on"`, `id="größe"`, `id="größe-1"`, `id="heading"`)
}

func TestChaptersAreNumberedAndSummarised(t *testing.T) {
	site := mustGenerate(t, folderOf("book.yaml", "language: de\nsummaries: {20-b.md: Given.}", "index.md", "# Home",
		"10-a.md", "---\nlayout: post\n---\n# A\nFirst. Second.", "20-b.md", "# B\nUnused.", "notes.md", "# Notes"), "")
	wantInOrder(t, site, "contents/index.html", `lang="de"`, `data-number="1"`, ">First.<", `data-number="2"`, ">Given.<", `<li><a href="../notes/"`)
	wantInOrder(t, site, "b/index.html", `content="Given."`, ">Chapter 2<")
	if strings.Contains(string(site["a/index.html"]), "layout: post") {
		t.Error("front matter is shown")
	}
}

func TestAPartStartsASection(t *testing.T) {
	site := mustGenerate(t, folderOf("book.yaml", "parts: {2-b.md: Later}", "1-a.md", "# A", "2-b.md", "# B", "3-c.md", "# C"), "")
	wantInOrder(t, site, "contents/index.html", "<h2>Chapters</h2>", "../a/", "<h2>Later</h2>", `data-number="2"`, `</li><li data-number="3"`)
}

func TestAFolderWrittenForGitHub(t *testing.T) {
	site := mustGenerate(t, folderOf("README.md", "# Home\n[On](2-guide/), at https://example.org/a, noted[^n].\n\n[^n]: [Back](README.md).",
		"2-guide/1-first.md", "# First", "2-guide/README.md", "# Guide", "10-more/index.md", "# More", "10-more/README.md", "# Aside"), "")
	wantInOrder(t, site, "index.html", "<h1", "Home", `<a href="./guide/">On`, `<a href="https://example.org/a">`, `href="#fn:1"`, `<a href="./">Back`)
	wantInOrder(t, site, "contents/index.html", "<main", `"../guide/"`, `"../guide/first/"`, `"../more/"`, `"../more/README/"`)
}

func TestOnlyAPageThatOpensWithAnExamplePreloadsTheEngine(t *testing.T) {
	const fence = "\n~~~example\nfile: dbl.ig\n~~~\n"
	site := mustGenerate(t, folderOf("soon.md", "# Soon"+fence, "never.md", "# Never",
		"late.md", "# Late\n"+strings.Repeat("words ", openingBytes)+fence), "")
	wantInOrder(t, site, "soon/index.html", `modulepreload" href="../assets/live"`, `modulepreload" href="../assets/editor"`, "assets/wasm")
	wantInOrder(t, site, "play/index.html", `async src="../assets/early"`, "assets/connection", "assets/wasm")
	for _, name := range []string{"never/index.html", "late/index.html", "contents/index.html"} {
		if strings.Contains(string(site[name]), "preload") {
			t.Errorf("%s has a preload", name)
		}
	}
}

func TestSearchIndexHoldsWhatAReaderSees(t *testing.T) {
	site := mustGenerate(t, folderOf("a b.md", "# A\nOne\ntwo &amp; `x &lt; y`. <!-- unsaid -->\n## Next\n- item\n\n> [!NOTE]\n> Noted.\n\n"+
		"~~~ingle live\nexpect: {dbl: refuted}\n"+doubling), "")
	var got []passage
	for name, contents := range site {
		if strings.HasPrefix(name, "assets/search-") {
			must(t, json.Unmarshal(contents, &got))
			wantInOrder(t, site, "a b/index.html", name)
		}
	}
	want := []passage{
		{URL: "a%20b/", Page: "A", Text: "One two & x &lt; y."},
		{URL: "a%20b/#next", Page: "A", Heading: "Next", Text: "item Noted.", Code: "fn dbl(x: int) -> int ensures result > x { return x + x }"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestServiceWorkerListsEachFileWithItsDigest(t *testing.T) {
	site := mustGenerate(t, folderOf("a.md", "# A\n![plot](plot.png) [film](film.mp4)",
		"plot.png", "pixels", "film.mp4", strings.Repeat("x", largestOfflineFile+1)), "")
	var listed map[string]string
	list := strings.TrimPrefix(string(site[manifest.ServiceWorker]), "const SITE_FILES = ")
	must(t, json.NewDecoder(strings.NewReader(list)).Decode(&listed))
	want := map[string]string{}
	for name, contents := range site {
		want[strings.TrimSuffix(name, indexFile)] = digest(contents)
	}
	for _, left := range []string{manifest.ServiceWorker, notFoundFile, "film.mp4"} {
		delete(want, left)
	}
	if !maps.Equal(listed, want) || listed["plot.png"] == "" || listed["play/"] == "" {
		t.Errorf("got %v, want %v", listed, want)
	}
}
