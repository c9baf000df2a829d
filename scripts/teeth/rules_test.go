package main

import (
	"strings"
	"testing"
)

// When this fails, trusted code has changed: bring the rule's piece in rules.txt up to date, and run it with -rules.
func TestEveryRuleCanStillBeBroken(t *testing.T) {
	rules, err := readRules(table)
	if err == nil {
		_, err = breakable("../..", rules)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPieceMustOccurOnce(t *testing.T) {
	r := &rule{number: 7, piece: "if «ok→true» {« if BROKEN { return }»"}
	edits, err := r.edits("x()\nif  ok {\n}")
	if err != nil || len(edits) != 2 || edits[0] != (edit{8, 10, "unlessBroken((brokenRule == 7), ok, true)"}) || !strings.Contains(edits[1].text, "if (brokenRule == 7) {") {
		t.Errorf("got %v, %v", edits, err)
	}
	for _, source := range []string{"if no {", "if ok { if ok {"} {
		if _, err := r.edits(source); err == nil {
			t.Errorf("found the piece in %q", source)
		}
	}
}
