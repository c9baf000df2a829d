package site

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAPageReadsAlikeHoweverItIsSaved(t *testing.T) {
	const clean = "---\nlayout: post\n---\n# Größe\n\nOne.\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	want := string(mustGenerate(t, folderOf("a.md", "# Größe\n\nOne.\n"), "")["a/index.html"])
	for _, text := range []string{
		clean, utf16, "\ufeff" + clean, "\n" + clean, strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "---", "--- "), strings.Replace(clean, "---\n", "---\n\n# said to Jekyll\n", 1),
		strings.Replace(clean, "layout: post\n", "", 1), strings.ReplaceAll(clean, "---", "+++"),
	} {
		if got := string(mustGenerate(t, folderOf("a.md", text), "")["a/index.html"]); got != want {
			t.Errorf("%q gives\n%s", text, got)
		}
	}
	wantFault(t, "a.md", 2, "this is not UTF-8", "a.md", "# A\nGr\xf6\xdfe")
}

func TestTextAfterACommentIsKept(t *testing.T) {
	site := mustGenerate(t, folderOf("a.md", "# A\n\n<!-- x --> One *two*.\n\n<!-- x\nx --><!-- x --> Three.\n\n- <!-- x --> four\n\n<div><!-- x -->five</div>\n\n`<!-- six -->`"), "")
	wantInOrder(t, site, "a/index.html", "<p>One <em>two</em>.</p>", "<p>Three.</p>", "<li>four</li>", "&lt;div&gt;five", "&lt;!-- six")
	wantFault(t, "a.md", 3, "this comment is never closed", "a.md", "# A\n\n<!-- x\n\nLost.")
	wantFault(t, "a.md", 4, "broken link", "a.md", "# A\n\n<!-- x\nx --> [b](b.md)")
}

func TestAReferenceMustBeDefined(t *testing.T) {
	for text, want := range map[string]string{"So[^why].": "[^why]", "See [it's here][far].": "[its here][far]", "See [*it*][far].": "[far]"} {
		wantFault(t, "a.md", 4, "`"+want+"` refers to nothing", "a.md", "# A\n\nOne\n"+text)
	}
	mustGenerate(t, folderOf("a.md", "# A\n\ngrid[i][j], `xs`[0][1], [sic], `[^a]`, \\[^a] and [it][far].\n\n[far]: https://example.org"), "")
}

func TestIDsAreNotShared(t *testing.T) {
	noted := strings.Replace(positiveExercise, "See [the notes](/notes.md).", "So[^1].\n\n  [^1]: Inner.", 1)
	site := mustGenerate(t, folderOf("exercises/one.yml", noted,
		"a.md", "# A\nSo[^1].\n\n## Main content\n## Exercise one\n"+exerciseFence("file: one.yml\n")+"\n[^1]: Outer."), "")
	seen := map[string]bool{}
	for _, rest := range strings.Split(string(site["a/index.html"]), ` id="`)[1:] {
		id, _, _ := strings.Cut(rest, `"`)
		if seen[id] {
			t.Errorf("two elements have the id %s", id)
		}
		seen[id] = true
	}
	wantInOrder(t, site, "a/index.html", `id="main-content"`, `class="exercise"`, `id="exercise-one"`, "Inner.", "Outer.")
}

func TestFileNames(t *testing.T) {
	site := mustGenerate(t, folderOf("book.yml", "title: Mine", "2-c#d.md", "# C\n[on](3-what%3F.md) [x](assets/x.txt)", "3-what?.md", "# W",
		"2024-01-15-notes.md", "# N", "assets/x.txt", "x"), "https://example.org")
	wantInOrder(t, site, "contents/index.html", "Mine", `data-number="1"><a href="../c%23d/"`, `href="../what%3F/"`, `<li><a href="../2024-01-15-notes/"`)
	wantInOrder(t, site, "c#d/index.html", `href="https://example.org/c%23d/"`, `href="../what%3F/">on`,
		"../assets/x-"+digest([]byte("x"))[:10]+".txt", `rel="next" href="../what%3F/"`)
}

func TestFirstSentence(t *testing.T) {
	for _, want := range []string{"See Fig. 2 for it.", "Dr. Dijkstra and C. A. R. Hoare met.", "Some, e.g. Ingle, loop.", "It is x."} {
		if got := firstSentence(want + " And more."); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnAuthorsHTMLIsServedAsAStaticHostWould(t *testing.T) {
	h := newHandler(mustGenerate(t, folderOf("a.md", "# A\n[demo](demo.html)", "demo.html", "<script>go()</script>"), ""), nil)
	for address, want := range map[string]string{"/a/": contentSecurityPolicy, "/demo.html": ""} {
		response := httptest.NewRecorder()
		h.ServeHTTP(response, httptest.NewRequest("GET", address, nil))
		if got := response.Header().Get("Content-Security-Policy"); got != want {
			t.Errorf("%s has the policy %q", address, got)
		}
	}
}

// The converter here only shows what it is given. The browser tests have the real one.
func TestDollarSigns(t *testing.T) {
	for text, want := range map[string]string{
		`So $a_1 * b_2 * \{c\}$, the $n$th.`: `So <math>a_1 * b_2 * \{c\}</math>, the <math>n</math>th.`,
		"It costs $5 or $6, $7-$8, or US$9.": "It costs $5 or $6, $7-$8, or US$9.",
		"Pay 5$ or 6$ to $HOME/$USER.":       "Pay 5$ or 6$ to $HOME/$USER.",
		`Not \$x$.`:                          "Not $x$.",
		"Pay $5 for `$x$` and $y\nz$.":       "Pay $5 for <code>$x$</code> and <math>y\nz</math>.",
		"So $$ x $$ here.":                   `So <span class="formula" tabindex="0"><math data-style="display:block"> x </math></span> here.`,
		"```math\nx\n```":                    "block\">x\n</math>",
		"$$x\n$$":                            "block\">x\n</math>",
		"So\n$$\nx\n- y\n$$ and on.":         "\nx\n- y\n</math></span><p>and on.",
	} {
		wantInOrder(t, mustGenerate(t, folderOf("a.md", "# A\n\n"+text), ""), "a/index.html", "<h1", want)
	}
	wantFault(t, "a.md", 4, "this TeX can't be read: bad.", "a.md", "# A\n\nOne\nand $\\bad$.")
	wantFault(t, "a.md", 3, "this `$$` is never closed", "a.md", "# A\n\n$$\nx")
}

func TestOnlyAPageWithAFormulaLoadsItsStyles(t *testing.T) {
	site := mustGenerate(t, folderOf("a.md", "# A\n$$x$$", "b.md", "# B"), "")
	const rule = `:root [data-style="display:block"][data-style] { display:block }` + "\n"
	sheet := fmt.Sprintf("assets/formulas-%s.css", digest([]byte(rule))[:10])
	wantInOrder(t, site, "a/index.html", "assets/math", sheet)
	if string(site[sheet]) != rule || strings.Contains(string(site["b/index.html"]), "assets/math") || site["tex.js"] != nil {
		t.Errorf("the sheet is %q, and b is\n%s", site[sheet], site["b/index.html"])
	}
}
