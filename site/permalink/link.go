// Package permalink reads and writes the links that open a program in the
// playground. A link holds the program itself, so it needs no server.
package permalink

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Link is a program, and what to do on opening it. It never holds a verdict.
type Link struct {
	Source   string            `json:"source"`
	Dialect  string            `json:"dialect"`            // ailang, ingle or calor
	Path     string            `json:"path,omitempty"`     // of Source, among Modules; "" is at their root
	Modules  map[string]string `json:"modules,omitempty"`  // the program's other files, by path: all that it can import
	Action   string            `json:"action,omitempty"`   // verify, run or replay; "" is verify
	Seed     *Seed             `json:"seed,omitempty"`     // the fuzzer's, or else the run's
	Function string            `json:"function,omitempty"` // the function to open on
	Args     []string          `json:"args,omitzero"`      // empty is a call with no arguments, and nil is no call
	Tape     string            `json:"tape,omitempty"`     // a recording of what the run reads
	Cases    int32             `json:"cases,omitempty"`    // valid inputs for the fuzzer to try, or 0 for its default
	Input    string            `json:"input,omitempty"`    // the run's standard input
	Files    map[string]string `json:"files,omitempty"`    // the files that the run can read, by path
	Search   *bool             `json:"search,omitempty"`   // false to use only the invariants, measures and lemmas that are written
}

// JSON is the link's one canonical spelling. Short links are named by its hash.
func (l Link) JSON() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(l) // every field has a JSON form
	return bytes.TrimSpace(text.Bytes())
}

// Parse reads a link's JSON object, leaving out the fields that it doesn't know.
func Parse(text []byte) (Link, error) {
	if nesting(text) > maxNesting {
		return Link{}, fmt.Errorf("its nesting is deeper than the limit of %d levels", maxNesting)
	}
	// Decoding into a struct would match names in any case, which the page doesn't.
	var fields map[string]json.RawMessage
	if !utf8.Valid(text) || json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &fields) != nil {
		return Link{}, errors.New("it is not a JSON object in UTF-8")
	}
	var link Link
	read := func(name string, into any) bool {
		return fields[name] == nil || json.Unmarshal(fields[name], into) == nil
	}
	has := func(name string) bool { return fields[name] != nil && string(fields[name]) != "null" }
	// Only through a pointer can null be told from "".
	var args []*string
	readTexts := func(name string, into *map[string]string) bool {
		var texts map[string]*string
		return read(name, &texts) && !slices.Contains(slices.Collect(maps.Values(texts)), nil) && read(name, into)
	}
	switch {
	case !has("source") || !read("source", &link.Source):
		return Link{}, errors.New("its `source` must be a string")
	case !read("dialect", &link.Dialect) || !slices.Contains([]string{"ailang", "ingle", "calor"}, link.Dialect):
		return Link{}, errors.New("its `dialect` must be ailang, ingle or calor")
	case !read("path", &link.Path):
		return Link{}, errors.New("its `path` must be a string")
	case !readTexts("modules", &link.Modules):
		return Link{}, errors.New("its `modules` must be an object of strings")
	case len(link.Modules) >= maxFiles:
		return Link{}, fmt.Errorf("its program has more than the limit of %d files", maxFiles)
	case !read("action", &link.Action) || has("action") && !slices.Contains([]string{"verify", "run", "replay"}, link.Action):
		return Link{}, errors.New("its `action` must be verify, run or replay")
	case !read("seed", &link.Seed):
		return Link{}, errors.New("its `seed` must be a whole number from 0 to 2^64 - 1")
	case !read("function", &link.Function):
		return Link{}, errors.New("its `function` must be a string")
	case !read("args", &args) || slices.Contains(args, nil) || !read("args", &link.Args):
		return Link{}, errors.New("its `args` must be a list of strings")
	case !read("tape", &link.Tape):
		return Link{}, errors.New("its `tape` must be a string")
	case !read("cases", &link.Cases) || has("cases") && link.Cases < 1:
		return Link{}, errors.New("its `cases` must be a whole number from 1 to 2^31 - 1")
	case !read("input", &link.Input):
		return Link{}, errors.New("its `input` must be a string")
	case !readTexts("files", &link.Files):
		return Link{}, errors.New("its `files` must be an object of strings")
	case !read("search", &link.Search):
		return Link{}, errors.New("its `search` must be true or false")
	}
	return link, nil
}

const (
	maxNesting = 200
	maxFiles   = 1000 // with Source
)

// nesting is the depth of a JSON text. Decoding a deep one would overflow the Worker's stack.
func nesting(text []byte) (deepest int) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}

// A Seed is a JSON number where JavaScript can hold it exactly, and a string of digits otherwise.
type Seed uint64

// MarshalJSON implements json.Marshaler.
func (s Seed) MarshalJSON() ([]byte, error) {
	digits := strconv.FormatUint(uint64(s), 10)
	if s >= 1<<53 {
		digits = strconv.Quote(digits)
	}
	return []byte(digits), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Seed) UnmarshalJSON(text []byte) error {
	n, err := strconv.ParseUint(strings.Trim(string(text), `"`), 10, 64)
	*s = Seed(n)
	return err
}
