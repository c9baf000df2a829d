package source

import (
	"iter"
	"slices"
	"strings"
)

// A Text is a sentence that may name lines of a program. It holds each as a span,
// so it can be worded for any file's reader, and again once the line has moved.
// The zero Text is empty.
type Text struct {
	words    string // without the mentions
	mentions []mention
}

type mention struct {
	before int // the index in words that it comes before
	at     Span
}

// Say is a Text that names no line.
func Say(words string) Text { return Text{words: words} }

// Line is the Text that names the line of a span: "line 3", or "line 3 of lib/x.ig".
func Line(at Span) Text { return Text{mentions: []mention{{0, at}}} }

// Join is t followed by others.
func (t Text) Join(others ...Text) Text {
	t.mentions = slices.Clone(t.mentions)
	for _, other := range others {
		for _, m := range other.mentions {
			t.mentions = append(t.mentions, mention{len(t.words) + m.before, m.at})
		}
		t.words += other.words
	}
	return t
}

// Then is t followed by some words.
func (t Text) Then(words string) Text { return Text{t.words + words, t.mentions} }

// At is t followed by the line of a span in brackets, unless that points nowhere.
func (t Text) At(span Span) Text {
	if span.IsZero() {
		return t
	}
	return t.Then(" (").Join(Line(span)).Then(")")
}

// IsZero reports whether t is empty.
func (t Text) IsZero() bool { return t.words == "" && len(t.mentions) == 0 }

// Equal reports whether two Texts have the same words and name the same spans.
func (t Text) Equal(other Text) bool {
	return t.words == other.words && slices.Equal(t.mentions, other.mentions)
}

// Words is t without the lines that it names.
func (t Text) Words() string { return t.words }

// NamesLines reports whether t names any line.
func (t Text) NamesLines() bool { return len(t.mentions) > 0 }

// Mentions yields the spans whose lines t names.
func (t Text) Mentions() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, m := range t.mentions {
			if !yield(m.at) {
				return
			}
		}
	}
}

// Render spells t out, with each line as where names it.
func (t Text) Render(where func(Span) string) string {
	var text strings.Builder
	from := 0
	for _, m := range t.mentions {
		text.WriteString(t.words[from:m.before])
		text.WriteString(where(m.at))
		from = m.before
	}
	return text.String() + t.words[from:]
}
