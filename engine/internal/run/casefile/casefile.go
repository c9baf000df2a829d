// Package casefile tests a front end with programs that carry their own
// expectations, so that a new test is a few lines of source and no Go:
//
//	func TestCases(t *testing.T)       { casefile.Run(t, Compile, "testdata") }
//	func TestConformance(t *testing.T) { casefile.Run(t, Compile, "../../../testdata/conformance/ingle") }
//
// A line that starts with "=== " opens a chunk, and the rest of it is a title.
// Each chunk is compiled alone, keeping its line numbers. Expectations are
// comments, after "//" or "--". These three stand on the line they are about:
//
//	error: CODE "part"     an error starts here; its message or hint holds part, which is optional
//	warning: CODE "part"   likewise. Repeat either, with its own "//", for several on a line
//	stops: KIND "part"     running main stops here. KIND is a site's kind, overflow or limit;
//	                       part is in the site's code or message, or the machine's message
//
// These stand anywhere in the chunk:
//
//	broken: f, T.g         just these declared functions are broken; "none" for none
//	output: text           main prints this line. Repeat it for each line
//	prints: "a\tb"         main prints this Go string, with no newline added
//	input: text            a line of standard input
//	exit: 3                main exits with this status
//
// A missing diagnostic fails the test, and so does an unexpected one. Every
// chunk's core is validated. A chunk with any of the last four, or with "stops",
// is run, with the library's facts checked.
//
// Conformance files are read too: "expect error: LINE" gives the line of the
// first error, "expect NAME: LABEL" a verdict, and NAME.out the output.
package casefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Chunk is one program and what is expected of it.
type Chunk struct {
	Path  string
	Title string
	Line  int    // where it starts in its file
	Text  string // padded with blank lines so that it keeps its line numbers

	Diagnostics []Mark
	FirstError  int       // the line of the first error, when the rest are left open; else 0
	Broken      *[]string // nil if it isn't said
	Verdicts    []Verdict

	Runs   bool // whether main is to be run
	Input  string
	Output string
	Exit   *int
	Stop   *Mark
}

// A Mark is something expected on one line.
type Mark struct {
	Line int
	What string // "error", "warning" or "stops"
	Code string
	Part string
}

// A Verdict is an "expect" comment on a function.
type Verdict struct {
	Function string
	Label    string // "proved", "holds", "refuted", "unproved", "vacuous" or "warns"
	Detail   string // a call that fails, or the warning's kind
}

// Name is the chunk's name as a subtest.
func (c *Chunk) Name() string {
	if c.Title == "" {
		return filepath.Base(c.Path)
	}
	return filepath.Base(c.Path) + "/" + c.Title
}

// Load reads the chunks of every program under dir.
func Load(dir string) ([]*Chunk, error) {
	var chunks []*Chunk
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".ail", ".ig", ".calr"}, filepath.Ext(path)) {
			return err
		}
		found, err := loadFile(path)
		chunks = append(chunks, found...)
		return err
	})
	return chunks, err
}

func loadFile(path string) ([]*Chunk, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	chunks, err := Parse(path, string(text))
	if err != nil {
		return nil, err
	}
	output, err := os.ReadFile(path + ".out")
	switch {
	case os.IsNotExist(err):
		return chunks, nil
	case err != nil:
		return nil, err
	case len(chunks) != 1:
		return nil, fmt.Errorf("%s: an .out file goes with one chunk, not %d", path, len(chunks))
	}
	chunks[0].Runs, chunks[0].Output = true, string(output)
	return chunks, nil
}

var (
	markComment   = regexp.MustCompile(`\s*(?://|--) (error|warning|stops): ([a-z-]+)(?: ("(?:[^"\\]|\\.)*"))?\s*$`)
	chunkComment  = regexp.MustCompile(`(?:^|\s+)(?://|--) (broken|output|prints|input|exit):(?: (.*))?$`)
	expectComment = regexp.MustCompile(`^\s*(?://|--)\s*expect ([\w.]+): (\w+) *(.*?)\s*$`)
)

// Parse cuts a case file into chunks. What comes before the first "=== " line
// is a chunk too, unless it holds only comments.
func Parse(path, text string) ([]*Chunk, error) {
	var chunks []*Chunk
	chunk, lines := &Chunk{Path: path, Line: 1}, []string(nil)
	finish := func() {
		if chunk.Title != "" || slices.ContainsFunc(lines, isCode) {
			chunk.Text = strings.Join(lines, "\n")
			chunks = append(chunks, chunk)
		}
	}
	for i, line := range strings.Split(text, "\n") {
		if title, ok := strings.CutPrefix(line, "=== "); ok {
			lines = append(lines, "")
			finish()
			chunk, lines = &Chunk{Path: path, Title: title, Line: i + 1}, make([]string, i+1)
			continue
		}
		code, err := chunk.read(i+1, line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		lines = append(lines, code)
	}
	finish()
	return chunks, nil
}

func isCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "--")
}

// read notes the expectations on a line and returns the line without them, so
// that their wording can't change how it is lexed.
func (c *Chunk) read(number int, line string) (string, error) {
	if m := expectComment.FindStringSubmatch(line); m != nil {
		return line, c.expect(Verdict{m[1], m[2], m[3]})
	}
	if m := chunkComment.FindStringSubmatch(line); m != nil {
		line = strings.TrimSuffix(line, m[0])
		if err := c.set(m[1], m[2]); err != nil {
			return "", err
		}
	}
	for m := markComment.FindStringSubmatch(line); m != nil; m = markComment.FindStringSubmatch(line) {
		line = strings.TrimSuffix(line, m[0])
		mark := Mark{Line: number, What: m[1], Code: m[2]}
		if m[3] != "" {
			var err error
			if mark.Part, err = strconv.Unquote(m[3]); err != nil {
				return "", fmt.Errorf("%s is not a Go string", m[3])
			}
		}
		if mark.What == "stops" {
			c.Runs, c.Stop = true, &mark
		} else {
			c.Diagnostics = append(c.Diagnostics, mark)
		}
	}
	return line, nil
}

func (c *Chunk) expect(v Verdict) (err error) {
	if v.Function == "error" {
		c.FirstError, err = strconv.Atoi(v.Label)
		return err
	}
	c.Verdicts = append(c.Verdicts, v)
	return nil
}

func (c *Chunk) set(key, text string) (err error) {
	switch key {
	case "broken":
		names := strings.Fields(strings.ReplaceAll(text, ",", " "))
		if text == "none" {
			names = nil
		}
		c.Broken = &names
		return nil
	case "input":
		c.Input += text + "\n"
	case "output":
		c.Output += text + "\n"
	case "prints":
		text, err = strconv.Unquote(text)
		c.Output += text
	case "exit":
		c.Exit = new(int)
		*c.Exit, err = strconv.Atoi(text)
	}
	c.Runs = true
	return err
}
