package check

// AboutTokens estimates how many tokens a text has, so that a lexer's list needn't grow.
// It counts each of some bytes of punctuation, and each run of other bytes between blanks.
func AboutTokens(text, punctuation string) (tokens int) {
	var breaks [256]uint8
	const blank, mark = 1, 2
	breaks[' '], breaks['\t'], breaks['\n'] = blank, blank, blank
	for _, c := range []byte(punctuation) {
		breaks[c] = mark
	}
	last := uint8(blank)
	for _, c := range []byte(text) {
		if breaks[c] == mark || breaks[c] == 0 && last != 0 {
			tokens++
		}
		last = breaks[c]
	}
	return tokens + tokens/8 + 2
}

// Skip is the offset of the first character of text, from an offset on, that fails test.
func Skip(text string, from int, test func(rune) bool) int {
	for i, r := range text[from:] {
		if !test(r) {
			return from + i
		}
	}
	return len(text)
}
