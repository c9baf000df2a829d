package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// synonyms are other verifiers' words for ours, each with its spelling in every dialect.
var synonyms = []struct{ theirs, ours string }{
	{"pre precondition require requires expects", "requires §Q"},
	{"post postcondition ensure ensures guarantees", "ensures §S"},
	{"inv loop_invariant maintaining maintains", "invariant"},
	{"variant measure decreasing", "decreases"},
	{"check assert", "assert §PROOF"},
	{"lemma predicate function def fn func", "fn func §F"},
	{"ghost", "let §B"},
}

// KeywordHint offers the one of keywords that word misspells, or is another
// verifier's word for. It is "" if there is none.
func KeywordHint(word string, keywords ...string) string {
	if slices.Contains(keywords, word) {
		return ""
	}
	for _, synonym := range synonyms {
		if !slices.Contains(strings.Fields(synonym.theirs), strings.ToLower(word)) {
			continue
		}
		for _, keyword := range strings.Fields(synonym.ours) {
			if slices.Contains(keywords, keyword) {
				return fmt.Sprintf("did you mean `%s`?", keyword)
			}
		}
	}
	return source.DidYouMean(word, keywords)
}
