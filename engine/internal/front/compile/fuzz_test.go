package compile_test

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func FuzzAILANG(f *testing.F) { fuzzFrontEnd(f, dialect.AILANG) }
func FuzzIngle(f *testing.F)  { fuzzFrontEnd(f, dialect.Ingle) }
func FuzzCalor(f *testing.F)  { fuzzFrontEnd(f, dialect.Calor) }

// fuzzFrontEnd takes any bytes from decoding to a validated core.
func fuzzFrontEnd(f *testing.F, name dialect.Name) {
	f.Add("//@ \xa7", []byte{})
	for _, dir := range []string{"../" + string(name) + "/testdata", "../../../testdata/conformance/" + string(name)} {
		chunks, err := casefile.Load(dir)
		if err != nil {
			f.Fatal(err)
		}
		for i, chunk := range chunks {
			f.Add(strings.TrimSpace(chunk.Text), binary.BigEndian.AppendUint64(nil, uint64(i)*0x9e3779b97f4a7c15))
		}
	}
	f.Fuzz(func(t *testing.T, text string, edits []byte) {
		text = editWords(text, edits)
		checkUnit(t, compile.Load("fuzzed", text, name), text)
	})
}

var word = regexp.MustCompile(`(?s)\s*(§/?\w+|\w+|.)`)

// editWords copies, swaps or drops a word for each five bytes of edits. A changed byte
// seldom gets past a parser, and a word from elsewhere in the text often does.
func editWords(text string, edits []byte) string {
	const size, mostEdits = 5, 4
	words := word.FindAllString(text, -1)
	if len(words) == 0 || len(edits) < size {
		return text
	}
	for edit := range slices.Chunk(edits[:min(len(edits)/size, mostEdits)*size], size) {
		i, j := int(binary.BigEndian.Uint16(edit))%len(words), int(binary.BigEndian.Uint16(edit[2:]))%len(words)
		switch edit[4] % 4 {
		case 0:
			words[i] = words[j]
		case 1:
			words[i], words[j] = words[j], words[i]
		case 2:
			words[i] += words[j]
		default:
			words[i] = ""
		}
	}
	return strings.Join(words, "")
}

func checkUnit(t *testing.T, u *compile.Unit, text string) {
	for _, d := range u.Diagnostics() {
		if d.Code == source.CodeInternal || d.Message == "" || d.Span.Start > d.Span.End || d.Span.End > u.File.Span().End {
			t.Fatalf("%q at %v, for:\n%s", d.Message, d.Span, text)
		}
	}
	problems := u.Problems()
	for _, f := range u.Funcs {
		if f.Broken != "" && len(problems) == 0 {
			t.Fatalf("%s is broken, and nothing says why, in:\n%s", f.Name, text)
		}
	}
}

// Whatever a manifest holds, an import through it is found, or has a diagnostic.
func FuzzManifest(f *testing.F) {
	const main = "import pkg/acme/util/text (pad)\nfunc wide() -> int = pad(1)\n"
	f.Add("[package]\nname = \"acme/app\"\n[dependencies]\n\"acme/util\" = { path = \"../util\" }\n",
		"[package]\nname = \"acme/util\"\nmodule_prefix = \"util\"\n[exports]\nmodules = [\"acme/util/text\"]\n")
	f.Add("[dependencies]\n\"acme/util\" = \"1.0\"\n", "")
	f.Fuzz(func(t *testing.T, own, other string) {
		tree := load.Modules(map[string]string{
			"app/ailang.toml": own, "util/ailang.toml": other, "util/src/text.ail": "export func pad(n: int) -> int = n + 1\n",
		})
		u := compile.LoadIn(tree, "app/main.ail", main, "")
		checkUnit(t, u, own+"\n---\n"+other)
		if found := len(u.Program.Funcs) > 1 && u.Funcs[0].Broken == ""; !found && len(u.Problems()) == 0 {
			t.Fatalf("the import is lost without a word, with:\n%s\n---\n%s", own, other)
		}
	})
}
