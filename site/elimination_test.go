package site

import (
	"strings"
	"testing"
)

func eliminationBook(fields string) string { return "# A\n\n~~~shadow\n" + fields + "\n~~~\n" }

func TestAnEliminationIsReadableWithoutScripts(t *testing.T) {
	site := mustGenerate(t, folderOf("a.md", eliminationBook(
		"title: <b>Trip\ninequalities: [x >= 2, 2y >= x, x + y <= 9, x >= 7]\noff: [4]\nexpect: some")), "")
	wantInOrder(t, site, "a/index.html", "&lt;b&gt;Trip", "<code>x &gt;= 7</code> (off)", `<path data-kind="region"`, `<path data-kind="shade"`,
		"(5) <code>x &lt;= 6</code>", "runs from 2 to 6")
	if page := string(site["a/index.html"]); strings.Contains(page, `data-kind="picked"`) || strings.Contains(page, "style=") {
		t.Errorf("the page has an earlier step's highlight, or an inline style:\n%s", page)
	}
}

func TestABadEliminationFailsTheBuild(t *testing.T) {
	for fields, want := range map[string]string{
		"expect: some": "a.md:3: a shadow needs `inequalities`",
		"inequalities: [x >= 2, x*y < 3]\noff: [2]":            "a.md:3: inequality 2: write it like",
		"inequalities: [x >= 2]\noff: [2]":                     "there is no inequality 2",
		"inequalities: [2x == 1]\nexpect: some":                `here it is "none"`,
		"inequalities: [x >= 2]":                               `here it is "some"`,
		"inequalities: [x >= 2]\nx: [3]":                       "a range is two numbers",
		"inequalities: [x >= 2]\nx: [0, 41]":                   "from 1 to 40 wide",
		"inequalities: [x >= 2]\neliminate: z":                 "`x` or `y`",
		"inequalities: [x >= 2]\nof: [1]":                      "a.md:5: there is no field `of`",
		"inequalities: [" + strings.Repeat("x > 0, ", 9) + "]": "the limit of 8",
	} {
		if _, err := generateFrom(folderOf("a.md", eliminationBook(fields)), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}
