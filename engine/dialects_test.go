package engine_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

var extensions = map[engine.Dialect]string{engine.AILANG: ".ail", engine.Ingle: ".ig", engine.Calor: ".calr"}

// triplet reads the program that testdata holds in all three dialects.
func triplet(t *testing.T, dialect engine.Dialect) engine.Source {
	t.Helper()
	path := "testdata/triplet/same" + extensions[dialect]
	return engine.Source{Path: path, Text: readFile(t, path)}
}

// verdicts spells what doesn't depend on a program's dialect or layout.
func verdicts(file engine.File) []string {
	var lines []string
	for _, d := range file.Diagnostics {
		lines = append(lines, fmt.Sprintf("%d: %s", d.Line, d.Message))
	}
	for _, f := range file.Functions {
		line := f.Name + " " + string(f.Status)
		for _, o := range f.Obligations {
			if o.Counterexample != nil {
				line += " " + o.Kind + " " + o.Counterexample.Call
			}
		}
		lines = append(lines, line)
	}
	return lines
}

var tripletVerdicts = []string{
	"safeSub proved",
	"bareSub refuted ensures bareSub(0, 1)",
	"clamp proved",
	"half refuted ensures half(-1)",
	"share refuted division share(0, 0)",
	"positive proved",
	"careless refuted requires careless(0)",
	"countdown proved",
	"needle refuted ensures needle(31337)",
	"never vacuous",
	"plain uncontracted",
}

func TestDialectsAgree(t *testing.T) {
	for dialect := range extensions {
		if got := verdicts(engine.Verify(triplet(t, dialect), engine.Options{})); !slices.Equal(got, tripletVerdicts) {
			t.Errorf("%s: got\n%s", dialect, strings.Join(got, "\n"))
		}
	}
}

func asUTF16(order binary.AppendByteOrder, text string) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return string(raw)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replacing := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	ways := map[string]func(string) string{
		"CRLF":                      replacing("\n", "\r\n"),
		"CR":                        replacing("\n", "\r"),
		"BOM":                       func(s string) string { return "\ufeff" + s },
		"UTF-16LE":                  func(s string) string { return asUTF16(binary.LittleEndian, "\ufeff"+s) },
		"Windows-1252 in a comment": replacing("é", "\xe9"),
		"tabs":                      replacing("  ", "\t"),
		"no-break spaces":           replacing(" ", "\u00a0"),
		"some no-break spaces":      replacing("  ", "\u00a0 "),
		"trailing blanks":           replacing("\n", " \t\n"),
		"no final newline":          strings.TrimSpace,
		"a fence":                   func(s string) string { return "```\n" + s + "```\n" },
		"a fence among prose":       func(s string) string { return "Here it is:\n\n```text\n" + s + "```\nThat's all." },
		"indented as in a quote":    func(s string) string { return "    " + strings.ReplaceAll(s, "\n", "\n    ") },
	}
	for dialect, extension := range extensions {
		clean := triplet(t, dialect)
		for name, save := range ways {
			for _, path := range []string{"PASTED" + strings.ToUpper(extension), "pasted.txt"} {
				file := engine.Verify(engine.Source{Path: path, Text: save(clean.Text)}, engine.Options{Cases: 20})
				if got := verdicts(file); file.Dialect != dialect || !slices.Equal(got, tripletVerdicts) {
					t.Errorf("%s, %s, %s: got %s and\n%s", dialect, name, path, file.Dialect, strings.Join(got, "\n"))
				}
			}
		}
	}
}

func TestABadByteInCodeSaysToSaveAsUTF8(t *testing.T) {
	modules := engine.Modules(map[string]string{"lib.ig": "// caf\xe9\nfn g() -> string { return \"\xe9\" }"})
	for text, want := range map[string]string{
		"// \xe9\nfn f() -> string { return \"caf\xe9\" }":    "2:31 the byte 0xE9 is not UTF-8",
		"func f() -> string = \"-- \xff\"":                    "1:26 the byte 0xFF",
		"func f() -> int\n--@ ensures { result \x96 1 }\n= 1": "2:22 the byte 0x96",
		"\xa7M{m:M}\n  \xa7F{f:F} () -> i32\n    \xa7R 1":     "1:1 the byte 0xA7",
		asUTF16(binary.BigEndian, "fn f() {}"):                "1:1 this is not UTF-8 text",
		"import \"lib\" as lib\nfn f() {}":                    "can't read `lib.ig`: the byte 0xE9 is not UTF-8 (line 2)",
	} {
		got := ""
		for _, d := range engine.Verify(engine.Source{Text: text, FS: modules}, engine.Options{}).Diagnostics {
			got += fmt.Sprintf("%d:%d %s; %s\n", d.Line, d.Column, d.Message, d.Hint)
		}
		if !strings.Contains(got, want) || !strings.Contains(got, "save the file as UTF-8") || strings.Count(got, "\n") != 1 {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAFenceKeepsLineNumbers(t *testing.T) {
	file := engine.Verify(engine.Source{Text: "Try:\n```ingle\nfn f() -> int {\n  return y\n}\n```"}, engine.Options{})
	if len(file.Diagnostics) != 1 || file.Diagnostics[0].Range != (engine.Range{Line: 4, Column: 10, EndLine: 4, EndColumn: 11}) {
		t.Errorf("got %+v", file.Diagnostics)
	}
}

func TestWordProcessorCharactersAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"func f() -> string = “a”":             "left curly quote",
		"— a comment\nfunc f() -> int = 1":     "em dash",
		"fn f(a: int) -> int { return a – 1 }": "en dash",
		"fn f() { println(“a”) }":              "left curly quote",
		"§M{M}\n§F{F} () -> i32\n  §R (– 2 1)": "en dash",
		"§M{M}\n§F{F} () -> str\n  §R “a”":     "left curly quote",
	} {
		file := engine.Verify(engine.Source{Text: text}, engine.Options{})
		if len(file.Diagnostics) == 0 || !strings.Contains(file.Diagnostics[0].Message, want) {
			t.Errorf("%q: got %+v, want %s", text, file.Diagnostics, want)
		}
	}
}

func TestTheWrongExtensionIsOneError(t *testing.T) {
	for dialect := range extensions {
		for other, extension := range extensions {
			if other == dialect {
				continue
			}
			src := engine.Source{Path: "a" + extension, Text: triplet(t, dialect).Text}
			if got := engine.Verify(src, engine.Options{}).Diagnostics; len(got) != 1 || got[0].Code != "unknown-dialect" {
				t.Errorf("%s read as %s: got %+v", dialect, other, got)
			}
			src.Dialect = dialect
			if got := engine.Verify(src, engine.Options{Function: "plain"}).Diagnostics; len(got) != 0 {
				t.Errorf("%s asked for by name: got %+v", dialect, got)
			}
		}
	}
}

func TestReportsRepeat(t *testing.T) {
	for dialect := range extensions {
		report := func() string {
			return string(host.ReportJSON(engine.Verify(triplet(t, dialect), engine.Options{Seed: 7, Explain: true})))
		}
		if first, second := report(), report(); first != second {
			t.Errorf("%s: two reports differ:\n%s\n%s", dialect, first, second)
		}
	}
}
