package report

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestAnyTextSurvivesWithNoRawControlCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		encoded := JSON(RunResult{Output: text})
		var decoded RunResult
		if err := json.Unmarshal(encoded, &decoded); err != nil || decoded.Output != text {
			t.Fatalf("%s reads back as %q, %v", encoded, decoded.Output, err)
		}
		if strings.ContainsFunc(string(encoded), unicode.IsControl) {
			t.Fatalf("%q holds a control character", encoded)
		}
	})
}
