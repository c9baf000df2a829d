package value

import (
	"testing"

	"pgregory.net/rapid"
)

// The prover relies on the bounds on a string's length in bytes.
func TestEscapedBytesSurviveAndMakeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := string(rapid.SliceOf(rapid.SampledFrom([]byte("a\x80\xb2\xb3\xbf\xc3\xed\xf0\x9f\xff"))).Draw(t, "raw"))
		escaped := EscapeBytes(raw)
		if chars := CharLen(escaped); UnescapeBytes(escaped) != raw || chars > len(escaped) || len(escaped) > 4*chars {
			t.Fatalf("%q is stored as %q", raw, escaped)
		}
	})
}
