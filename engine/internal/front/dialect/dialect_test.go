package dialect

import (
	"strings"
	"testing"
)

func TestOfPath(t *testing.T) {
	for path, want := range map[string]Name{
		"a.ail": AILANG, "dir/A.IG": Ingle, "a.Calr": Calor, "a.ail.txt": AILANG, "a.ingle": Ingle,
		"a.txt": "", "ail": "", "a.ig.out": "", "a.ig/b": "", "": "",
	} {
		if got := OfPath(path); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}

func TestDetect(t *testing.T) {
	for text, want := range map[string]Name{
		"module tax/rates":                             AILANG,
		"import std/list (map)":                        AILANG,
		"export pure func f(x: int) -> int = x":        AILANG,
		"func id[a](x: a) -> a { x }":                  AILANG,
		"func half":                                    AILANG,
		"requires { x > 0 }":                           AILANG,
		"type Plan = Free | Paid":                      AILANG,
		"-- fn f(x) in §R\nfunc f() = \"fn g() §F\"":   AILANG,
		"fn f(x: int) -> int":                          Ingle,
		"fn\u00a0id<T>(x: T) -> T { return x }":        Ingle,
		"struct P { x: int }":                          Ingle,
		"import \"std/list\" as list":                  Ingle,
		"  ensures result >= 0":                        Ingle,
		"type Percent = int where self >= 0":           Ingle,
		"// func f(x), module m\nfn f() { a = 1 --2 }": Ingle,
		"§F{f1:Add:pub}":                               Calor,
		"  §R (+ a b) // fn add(a, b)":                 Calor,

		"":                               "",
		"let x = 1":                      "",
		"See § 12, then return the form": "",
		"def f(x):\n    return x":        "",
		"package main\nfunc main() {}":   "",
	} {
		if got := Detect(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestUnfence(t *testing.T) {
	// In these texts "|" is a line break and "'" a backtick.
	for _, c := range []struct {
		name, text, want string
		named            Name
	}{
		{"no fence", "fn f() {}|", "fn f() {}|", ""},
		{"a named fence", "'''ingle|x|'''|", "|x||", Ingle},
		{"tildes and attributes", "~~~ {.Calor title=a}|x|~~~", "|x|", Calor},
		{"another language's name", "'''haskell|func f() = 1|'''", "|func f() = 1|", ""},
		{"prose around it", "Try 'fn f(x)':||'''|fn f() {}|'''|It returns.", "|||fn f() {}||", ""},
		{"no closer", "'''ail|func f() = 1|", "|func f() = 1|", AILANG},
		{"no opener", "fn f() {}|'''|", "fn f() {}||", ""},
		{"a shorter fence inside", "''''|x|'''|y|''''", "|x|'''|y|", ""},
		{"several blocks", "'''|fn f() {}|'''|'''sh|ls|'''|'''ig|x|'''", "|fn f() {}||||||x|", Ingle},
		{"code after the fence", "'''|fn f() {}|'''|fn g() {}", "|fn f() {}|'''|fn g() {}", ""},
		{"a fence in a string", "func f() = \"|'''|x|'''|\"", "func f() = \"|'''|x|'''|\"", ""},
	} {
		spell := strings.NewReplacer("|", "\n", "'", "`").Replace
		if got, named := Unfence(spell(c.text)); got != spell(c.want) || named != c.named {
			t.Errorf("%s: got %q, %q; want %q, %q", c.name, got, named, spell(c.want), c.named)
		}
	}
}

func FuzzUnfenceKeepsEveryLineInPlace(f *testing.F) {
	f.Add("a\n```ig\nfn f() {}\n```\nb")
	f.Fuzz(func(t *testing.T, text string) {
		unfenced, _ := Unfence(text)
		before, after := strings.Split(text, "\n"), strings.Split(unfenced, "\n")
		if len(before) != len(after) {
			t.Fatalf("%d lines became %d", len(before), len(after))
		}
		for i, line := range after {
			if line != "" && line != before[i] {
				t.Errorf("line %d, %q, became %q", i+1, before[i], line)
			}
		}
	})
}
