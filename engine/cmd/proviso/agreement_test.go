package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

var (
	provedLine  = regexp.MustCompile(`(?m)^prove (.+): ensures @line \d+ — PROVED$`)
	checkedLine = regexp.MustCompile(`(?m)^check (.+): FAILED$`)
	aiStatuses  = map[engine.Status]string{
		engine.Proved: "verified", engine.Refuted: "counterexample", engine.Tested: "inconclusive", engine.Unknown: "skipped", engine.Vacuous: "error",
	}
)

// The page verifies through an engine.Session, and the command verify through the same pipeline.
func TestEveryCommandGivesOneVerdict(t *testing.T) {
	cases, err := casefile.Load("../../testdata/conformance")
	if err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			page, _ := new(engine.Session).Verify(engine.Source{Path: c.Path, Text: c.Text}, engine.Options{})
			if unit := driver.Load(c.Path, c.Text, ""); !unit.HasErrors() {
				for _, difference := range disagreements(page, unit) {
					t.Error(difference)
				}
			}
		})
	}
}

func disagreements(page engine.File, unit *driver.Unit) (found []string) {
	proved, proveFails := compat.Ingle{Unit: unit}.Prove(verify.Options{})
	checked, _ := compat.Ingle{Unit: unit}.Check(verify.Options{})
	text, _, err := compat.AICheck(page.Path, unit).JSON(compat.AIPolicy{})
	var ai struct {
		Verify struct {
			Results []struct{ Function, Status string }
		}
	}
	if err != nil || json.Unmarshal([]byte(text), &ai) != nil {
		return []string{"ai-check gave " + text}
	}
	lines := func(pattern *regexp.Regexp, output, name string) int {
		return len(slices.DeleteFunc(pattern.FindAllStringSubmatch(output, -1), func(match []string) bool { return match[1] != name }))
	}
	for _, f := range page.Functions {
		differ := func(command, output string) {
			found = append(found, fmt.Sprintf("%s is %s, but %s says\n%s", f.Name, f.Status, command, strings.TrimSpace(output)))
		}
		ensures := len(slices.DeleteFunc(slices.Clone(f.Obligations), func(o engine.Obligation) bool { return o.Kind != "ensures" }))
		if ensures > 0 && (lines(provedLine, proved, f.Name) == ensures) != (f.Status == engine.Proved) || f.Status == engine.Refuted && !proveFails {
			differ("prove", proved)
		}
		if (lines(checkedLine, checked, f.Name) > 0) != (f.Status == engine.Refuted) {
			differ("check", checked)
		}
		if f.Status != engine.Uncontracted && !slices.Contains(ai.Verify.Results, struct{ Function, Status string }{f.Name, aiStatuses[f.Status]}) {
			differ("ai-check", text)
		}
	}
	return found
}
