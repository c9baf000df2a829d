package main

import (
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

func TestScoring(t *testing.T) {
	endless := engine.Obligation{Kind: "termination", Status: engine.Refuted}
	broken := engine.Obligation{Kind: "ensures", Status: engine.Refuted, Counterexample: &engine.Counterexample{Call: "bad(0, 1)"}}
	file := engine.File{Functions: []engine.Function{
		{Name: "good", Status: engine.Proved, Warnings: []engine.Warning{{Kind: "overflow"}}},
		{Name: "hard", Status: engine.Tested},
		{Name: "empty", Status: engine.Vacuous},
		{Name: "bad", Status: engine.Refuted, Obligations: []engine.Obligation{endless, broken}},
		{Name: "spin", Status: engine.Refuted, Obligations: []engine.Obligation{endless, {Kind: "ensures", Status: engine.Proved}}},
	}}
	for comment, want := range map[string]outcome{
		"good: proved": met, "hard: proved": missed, "bad: proved": wrong, "absent: proved": missed,
		"good: holds": met, "hard: holds": met, "bad: holds": wrong,
		"bad: refuted": met, "bad: refuted bad(0, 1)": met, "bad: refuted bad(2, 2)": missed, "good: refuted": wrong,
		"hard: unproved": met, "empty: unproved": missed, "good: unproved": wrong,
		"spin: safe": met, "good: safe": met, "hard: safe": missed, "bad: safe": wrong,
		"empty: vacuous": met, "good: vacuous": missed,
		"good: warns overflow": met, "good: warns index": missed, "good: misspelt": missed, "error: 3": missed,
	} {
		all := expectations("-- expect " + comment + "\r\ncode\n  // expect next: proved\n")
		if len(all) != 2 {
			t.Fatalf("%s: read as %v", comment, all)
		}
		if got, _ := all[0].judge(file); got != want {
			t.Errorf("%s: %s, not %s", comment, got, want)
		}
	}
}
