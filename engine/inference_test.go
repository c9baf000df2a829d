package engine_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

func TestAMeasureIsFoundWithNoHint(t *testing.T) {
	for name, body := range map[string]string{
		"three parts, each resetting the next": "if x <= 0 || y <= 0 || z <= 0 { break }\n let n = read_line().parse_int().unwrap_or(0)\n" +
			"if n % 3 == 0 { x -= 1\n y = n\n z = n } else if n % 3 == 1 { y -= 1\n z = n } else { z -= 1 }",
		"the lesser of two": "if x <= 0 || y <= 0 { break }\n let n = read_line().parse_int().unwrap_or(0)\n if x < y { y = n\n x -= 1 } else { x = n\n y -= 1 }",
		"up and then down":  "if x < 0 { break }\n if up { x += 1\n if x >= y { up = false } } else { x -= 1 }",
	} {
		f := last(t, "fn f(a: int, b: int, c: int) -> int\n ensures result == 0\n{\n var x = a\n var y = b\n var z = c\n var up = true\n loop {\n"+body+"\n}\n return 0\n}", engine.Options{})
		if f.Status != engine.Proved || slices.ContainsFunc(f.Warnings, func(w engine.Warning) bool { return w.Kind == "termination" }) {
			t.Errorf("%s: %s with %v", name, f.Status, f.Warnings)
		}
	}
}

// An edit is made from the terms of a proof, and nothing else compiles it before the reader does.
func TestEveryOfferedEditCompilesAndProves(t *testing.T) {
	for _, name := range []string{"offers.ig", "offers.calr", "offers.ail"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile("testdata/offers/" + name)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range engine.Verify(engine.Source{Path: name, Text: string(text)}, engine.Options{}).Functions {
				if len(f.Obligations) == 0 {
					continue
				}
				edits := editsOf(f)
				if wanted := !strings.HasPrefix(f.Name, "no_edit"); f.Status != engine.Proved || wanted != (len(edits) == 1) {
					t.Errorf("%s is %s with the edits %v", f.Name, f.Status, edits)
				}
				for _, edit := range edits {
					// With inference off, the proof can rest on nothing but the edit.
					pasted := engine.Verify(engine.Source{Path: name, Text: edited(string(text), edit)}, engine.Options{SkipInference: true, Function: f.Name})
					at := slices.IndexFunc(pasted.Functions, func(g engine.Function) bool { return g.Name == f.Name })
					if len(pasted.Diagnostics) > 0 || pasted.Functions[at].Status != engine.Proved {
						t.Errorf("%s: %v %s with\n%s", f.Name, pasted.Diagnostics, pasted.Functions[at].Reason, edit.Code)
					}
				}
			}
		})
	}
}
