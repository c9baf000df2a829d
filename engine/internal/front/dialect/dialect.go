// Package dialect tells which language a text is in, from its file name, the
// Markdown fence around it or its own words.
package dialect

import "strings"

// A Name is a dialect as reports spell it. The empty Name is none.
type Name string

// The dialects.
const (
	AILANG Name = "ailang"
	Ingle  Name = "ingle"
	Calor  Name = "calor"
)

// Title is the name as prose spells it.
func (n Name) Title() string {
	switch n {
	case AILANG:
		return "AILANG"
	case Ingle:
		return "Ingle"
	case Calor:
		return "Calor"
	}
	return string(n)
}

// Named is the dialect that a name or a bare extension stands for, in any case.
func Named(word string) Name {
	switch strings.ToLower(word) {
	case "ailang", "ail":
		return AILANG
	case "ingle", "ig":
		return Ingle
	case "calor", "calr":
		return Calor
	}
	return ""
}

// OfPath is the dialect that a file's extension names. A last ".txt" doesn't
// count, since editors and browsers add one unasked.
func OfPath(path string) Name {
	path = strings.TrimSuffix(strings.ToLower(path), ".txt")
	dot := strings.LastIndexByte(path, '.')
	if dot < 0 {
		return ""
	}
	return Named(path[dot+1:])
}
