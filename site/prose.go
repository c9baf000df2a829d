package site

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file reads a page's text as people save and type it.

var (
	lineEnd     = regexp.MustCompile(`\r\n?`)
	frontMatter = lazyRegexp(`\A\s*(?:---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*[\w"'-][^\s:]*[ \t]*:(?s:.*?)\n(?:---|\.\.\.)|---[ \t]*\n---|\+\+\+[ \t]*\n(?s:.*?)\n\+\+\+)[ \t]*(?:\n|\z)`)
	comments    = regexp.MustCompile(`(?:<!--(?:-?>|(?s:.*?)-->)[ \t]*)+`)
)

// decodePage gives a page as UTF-8 with LF line ends, without what it says to other generators.
// If it has a byte that isn't text, badLine is where.
func decodePage(raw []byte) (source []byte, badLine int, err error) {
	source, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	source = frontMatter().ReplaceAllFunc(lineEnd.ReplaceAll(source, []byte("\n")), onlyLineEnds)
	for i, line := range slices.Collect(bytes.Lines(source)) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return source, i + 1, errors.New("this is not UTF-8; save the page as UTF-8")
		}
	}
	return source, 1, err
}

// onlyLineEnds blanks some text, and keeps the numbers of the lines after it.
func onlyLineEnds(text []byte) []byte {
	return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
}

// htmlBlock gives the place of a block of raw HTML in its page's source.
func htmlBlock(block *ast.HTMLBlock) (start, stop int) {
	lines := block.Lines()
	if start, stop = lines.At(0).Start, lines.At(lines.Len()-1).Stop; block.HasClosure() {
		stop = block.ClosureLine.Stop
	}
	return start, stop
}

// withoutLeadingComments drops each comment that has text after it on its line, which CommonMark would take for more HTML.
func withoutLeadingComments(source []byte, document ast.Node) []byte {
	var kept []byte
	from := 0
	eachNode(document, func(node ast.Node) {
		block, ok := node.(*ast.HTMLBlock)
		if !ok || block.HTMLBlockType != ast.HTMLBlockType2 {
			return
		}
		start, stop := htmlBlock(block)
		if at := comments.FindIndex(source[start:stop]); at != nil && len(bytes.TrimSpace(source[start+at[1]:stop])) > 0 {
			kept = append(append(kept, source[from:start+at[0]]...), onlyLineEnds(source[start+at[0]:start+at[1]])...)
			from = start + at[1]
		}
	})
	return append(kept, source[from:]...)
}

// unresolved finds what the parser leaves as text when a footnote or a link's reference has no definition.
// An index such as grid[i][j] is neither.
var unresolved = lazyRegexp(`(?:^|[^\\])(\[\^[^\]\s]+\])|(?:^|[^\pL\pN_\\\])])(\[[^\[\]]*\pL[^\[\]]*\]\[[^\[\]]*\])|^[^\[\]]*\](\[[^\[\]]+\])`)

// checkReferences records each footnote or link that a page uses and doesn't define.
func (b *book) checkReferences(p *page) {
	eachNode(p.document, func(node ast.Node) {
		first, ok := node.(*ast.Text)
		if before := node.PreviousSibling(); !ok || first.IsRaw() || before != nil && isWords(before) {
			return
		}
		var run []byte
		for ; node != nil && isWords(node); node = node.NextSibling() {
			if text, ok := node.(*ast.Text); ok {
				if run = append(run, text.Value(p.source)...); text.SoftLineBreak() {
					run = append(run, '\n')
				}
			}
		}
		for _, at := range unresolved().FindAllSubmatchIndex(run, -1) {
			start, stop := max(at[2], at[4], at[6]), max(at[3], at[5], at[7])
			b.problemf(p.file, p.lineAt(first.Segment.Start)+bytes.Count(run[:start], []byte("\n")),
				"`%s` refers to nothing that this page defines. For a plain bracket, write \\[", bytes.Join(bytes.Fields(run[start:stop]), []byte(" ")))
		}
	})
}

func isWords(node ast.Node) bool { return node.Kind() == ast.KindText || node.Kind() == ast.KindString }

var (
	fullStop = lazyRegexp(`([\pL.]*)\. `)
	// abbreviations seldom end a sentence.
	abbreviations = strings.Fields("approx cf ch dr e.g eq ex fig figs i.e mr mrs ms mt no prof sec st vol vs")
)

func firstSentence(paragraph string) string {
	for _, at := range fullStop().FindAllStringSubmatchIndex(paragraph, -1) {
		word := paragraph[at[2]:at[3]]
		last := word[strings.LastIndexByte(word, '.')+1:]
		isInitial := utf8.RuneCountInString(last) == 1 && last != strings.ToLower(last)
		next, _ := utf8.DecodeRuneInString(paragraph[at[1]:])
		if !isInitial && (next < '0' || next > '9') && !slices.Contains(abbreviations, strings.ToLower(word)) {
			return paragraph[:at[3]+1]
		}
	}
	return paragraph
}

// lazyRegexp is for a pattern that is slow to compile, which every command would otherwise wait for.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
