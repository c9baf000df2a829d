package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The table has a section for each file under engine/internal. A rule there is a line
// "name | check", and then, indented, a piece of the file that occurs just once, with marks:
//
//	«old→new»   the expression old is new when the rule is broken. Both are evaluated
//	«text»      text is added. In it, SOUND is false and BROKEN true just when the rule is broken
//
// The check is what must fail: "soak FEATURE", "test PACKAGE", "case FILE" of engine/testdata/cases, or "trap", for those in verify/testdata.
//
//go:embed rules.txt
var table string

const internal = "engine/internal"

type rule struct {
	number            int // from 1
	file, name, check string
	piece             string
}

func readRules(table string) (rules []*rule, err error) {
	file := ""
	for line := range strings.SplitSeq(table, "\n") {
		name, check, isRule := strings.Cut(line, " | ")
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			file = path.Join(internal, strings.Trim(line, "[]"))
		case line[0] == '\t' && len(rules) > 0:
			rules[len(rules)-1].piece = line[1:]
		case isRule:
			rules = append(rules, &rule{number: len(rules) + 1, file: file, name: name, check: check})
		default:
			return nil, fmt.Errorf("bad line in the table: %s", line)
		}
	}
	return rules, nil
}

// An edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

var mark = regexp.MustCompile(`«([^»→]*)(?:→([^»]*))?»`)

// edits finds the rule's piece in its file, whatever the spacing, and says how to make it breakable.
func (r *rule) edits(source string) ([]edit, error) {
	loosely := func(text string) string {
		return regexp.MustCompile(`\s+`).ReplaceAllString(regexp.QuoteMeta(text), `\s+`)
	}
	between, marks := mark.Split(r.piece, -1), mark.FindAllStringSubmatch(r.piece, -1)
	pattern := loosely(between[0])
	for i, m := range marks {
		old := ""
		if m[2] != "" {
			old = m[1]
		}
		pattern += "(" + loosely(old) + ")" + loosely(between[i+1])
	}
	found := regexp.MustCompile(pattern).FindAllStringSubmatchIndex(source, -1)
	if len(found) != 1 || len(marks) == 0 {
		return nil, fmt.Errorf("%s has %d places for the rule %q", r.file, len(found), r.name)
	}
	broken := fmt.Sprintf("(brokenRule == %d)", r.number)
	var edits []edit
	for i, m := range marks {
		text := strings.NewReplacer("BROKEN", broken, "SOUND", "!"+broken).Replace(m[1])
		if m[2] != "" {
			text = fmt.Sprintf("unlessBroken(%s, %s, %s)", broken, m[1], m[2])
		}
		edits = append(edits, edit{found[0][2*i+2], found[0][2*i+3], text})
	}
	return edits, nil
}

const variable = "PROVISO_BROKEN_RULE"

// switchFile goes in each package that has a rule, so that one build serves them all (Untch, Offutt and Harrold's mutant schemata).
const switchFile = `package %s

import ("os"; "strconv")

var brokenRule, _ = strconv.Atoi(os.Getenv("` + variable + `"))

func unlessBroken[T any](broken bool, sound, unsound T) T {
	if broken {
		return unsound
	}
	return sound
}
`

// breakable gives the new text of each file under root that must change so that any one rule can be broken at run time.
func breakable(root string, rules []*rule) (map[string]string, error) {
	texts, edits := map[string]string{}, map[string][]edit{}
	var faults []error
	for _, r := range rules {
		if texts[r.file] == "" {
			source, err := os.ReadFile(filepath.Join(root, r.file))
			if err != nil {
				return nil, err
			}
			texts[r.file] = string(source)
			texts[path.Join(path.Dir(r.file), "teeth.go")] = fmt.Sprintf(switchFile, path.Base(path.Dir(r.file)))
		}
		found, err := r.edits(texts[r.file])
		edits[r.file], faults = append(edits[r.file], found...), append(faults, err)
	}
	for file, list := range edits {
		slices.SortFunc(list, func(a, b edit) int { return cmp.Or(b.start-a.start, b.end-a.end) })
		for i, e := range list {
			if i > 0 && e.end > list[i-1].start {
				return nil, fmt.Errorf("two rules of %s overlap, at %s", file, e.text)
			}
			texts[file] = texts[file][:e.start] + e.text + texts[file][e.end:]
		}
		_, err := parser.ParseFile(token.NewFileSet(), file, texts[file], parser.SkipObjectResolution)
		faults = append(faults, err)
	}
	return texts, errors.Join(faults...)
}
