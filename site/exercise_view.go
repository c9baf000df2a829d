package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"strings"

	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/site/internal/exercise"
)

var exerciseKindNames = map[host.ExerciseKind]string{
	host.FixExercise: "Fix the code", host.ContractExercise: "Write the contract", host.InputExercise: "Find the input",
	host.ProveExercise: "Finish the proof",
}

// An exerciseView is what the template of an exercise is given.
type exerciseView struct {
	host.Exercise
	ID, Root, KindName           string
	Heading, Prompt, Explanation template.HTML
	Title                        string
	Hints                        []hintView
	Goals                        []string // the titles of its checks
	Changes                      []change // of each wrong version
}

type hintView struct {
	Number int
	Body   template.HTML
}

// A change is the lines in which a wrong version differs from the starter.
type change struct{ Title, Before, After string }

func (b *book) exerciseView(placed placement, pageURL string) (*exerciseView, error) {
	e := placed.Exercise
	v := &exerciseView{
		Exercise: e.Exercise, ID: e.ID, Root: rootFrom(pageURL), KindName: exerciseKindNames[e.Kind], Title: e.Title, Goals: e.Goals,
		Heading: template.HTML(fmt.Sprintf("<h%d>%s</h%[1]d>", placed.heading, template.HTMLEscapeString(e.Title))),
	}
	var faults []error
	render := func(text exercise.Text) template.HTML {
		body, err := b.render(exerciseText(e, text, pageURL))
		faults = append(faults, err)
		return body
	}
	v.Prompt, v.Explanation = render(e.Prompt), render(e.Explanation)
	for i, hint := range e.Hints {
		v.Hints = append(v.Hints, hintView{i + 1, render(hint)})
	}
	for _, wrong := range e.Wrong {
		before, after := differingLines(e.Starter, strings.TrimRight(wrong.Source, "\n"))
		v.Changes = append(v.Changes, change{wrong.Title, before, after})
	}
	return v, errors.Join(faults...)
}

// exerciseText parses a prompt, a hint or an explanation, as a part of the page at an address.
func exerciseText(e *exercise.Exercise, text exercise.Text, pageURL string) *page {
	// The blank lines make a broken link's line that of the file.
	source := strings.Repeat("\n", max(text.Line-1, 0)) + text.Markdown + "\n"
	p := &page{file: e.File(), URL: pageURL, source: []byte(source), idPrefix: fmt.Sprintf("%s:%d:", e.ID, text.Line)}
	p.parse()
	return p
}

// differingLines drops the lines that two texts start and end with alike.
func differingLines(a, b string) (string, string) {
	x, y := strings.Split(a, "\n"), strings.Split(b, "\n")
	for len(x) > 1 && len(y) > 1 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 1 && len(y) > 1 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return strings.Join(x, "\n"), strings.Join(y, "\n")
}

// Shown is the program that the exercise opens with.
func (v *exerciseView) Shown() string { return cmp.Or(v.Program, v.Starter) }

// Task is what the page's script gives the grader.
func (v *exerciseView) Task() (string, error) {
	task, err := json.Marshal(v.Exercise)
	return string(task), err
}

// quoted sets the parts of a grader's text that are between backticks as code.
func quoted(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}
