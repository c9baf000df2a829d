package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func TestSpecComments(t *testing.T) {
	for _, test := range []struct{ text, code, warning string }{
		{"//@ ensures a\n  //@   && b\n//@\n//@ c", "ensures a|&& b||c", ""},
		{"x //@ ensures a // why", "ensures a // why", ""},
		{"//@\t§Q a", "§Q a", ""},
		{"//@ g = 1", "g = 1", ""},
		{"// plain\n//@author me\n// @ home\n//@", "", ""},
		{"//@ ensure a\n//@ ensures b", "", "ensure: did you mean `ensures`?"},
		{"//@ post a", "", "post: did you mean `ensures`?"},
		{"//@ ensures a\n\n//@ b", "ensures a", "b: open it with one of `ensures`, `§Q`, or drop the `@` from a plain comment"},
		{"//@ ensures a\nx //@ ensurse b", "ensures a", "ensurse: did you mean `ensures`?"},
		{"//@ensures a", "", "//@ensures: write `//@ ensures`"},
		{"//@ ensures a\n//@b\n//@ c", "ensures a|c", "//@b: write `//@ b`"},
		{"// @ ensures a", "", "// @: write `//@ ensures`"},
	} {
		var diags source.Diagnostics
		comments := check.SpecComments{
			File: source.NewFile("", test.text), Diags: &diags, Openers: []string{"ensures", "§Q"},
			AlsoOpens: func(code string) bool { return strings.Contains(code, " = ") },
		}
		var code, warnings []string
		for i := range len(test.text) {
			if strings.HasPrefix(test.text[i:], "//") && comments.IsCode(i) {
				line, _, _ := strings.Cut(test.text[i+check.MarkerWidth:], "\n")
				code = append(code, strings.TrimSpace(line))
				if !comments.Holds(i+2) || !comments.IsCode(i) {
					t.Errorf("%q: offset %d is not held", test.text, i)
				}
			}
		}
		for _, d := range diags.Sorted() {
			warnings = append(warnings, comments.File.Excerpt(d.Span)+": "+d.Hint)
		}
		if got, want := []string{strings.Join(code, "|"), strings.Join(warnings, "|")}, []string{test.code, test.warning}; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", test.text, got, want)
		}
	}
}
