package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/proviso-verify/proviso/site/internal/exercise"
	"github.com/proviso-verify/proviso/site/internal/manifest"
)

const (
	exercisesFolder = "exercises"
	exerciseWord    = "exercise"
)

// A placement is an exercise that a fence puts in a page.
type placement struct {
	*exercise.Exercise
	line    int // of the fence
	heading int // the level of its title
}

// findExercises reads the exercises of the book's folder and of its pages.
// It comes before any page is rendered, since each lists those of all the others.
func (b *book) findExercises() {
	var err error
	b.exercises, err = exercise.Load(b.folder, exercisesFolder)
	b.exerciseProblems(err)
	for _, p := range b.pagesInOrder() {
		b.placeExercises(p)
	}
}

func (b *book) exerciseProblems(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			b.exerciseProblems(each)
		}
	} else if fault, ok := errors.AsType[*exercise.Error](err); ok {
		b.problemf(fault.File, fault.Line, "%s", fault.Message)
	} else if err != nil {
		b.problems = append(b.problems, err)
	}
}

func (b *book) placeExercises(p *page) {
	level := 1
	eachNode(p.document, func(node ast.Node) {
		if heading, ok := node.(*ast.Heading); ok {
			level = heading.Level
		}
		if node.Kind() != ast.KindFencedCodeBlock || p.isUnclosed(node) || p.fence(node).word() != exerciseWord {
			return
		}
		f := p.fence(node)
		switch e := b.exerciseIn(f); {
		case e == nil:
		case slices.ContainsFunc(p.exercises, func(other placement) bool { return other.Exercise == e }):
			b.problemf(p.file, f.line, "the exercise %q is in this page already", e.ID)
		default:
			p.exercises = append(p.exercises, placement{e, f.line, min(level+1, 6)})
			p.claimAnchor("exercise-"+e.ID, node)
		}
	})
}

// exerciseIn is the exercise that a fence names or holds. If it is nil, the book has a problem that says why.
func (b *book) exerciseIn(f fence) *exercise.Exercise {
	if len(f.info) > 1 {
		b.problemf(f.page.file, f.line, "nothing follows `exercise` on its line; put `file: NAME.yaml` or the exercise itself under it")
		return nil
	}
	var named struct{ File string }
	if f.decode(&named) == nil && named.File != "" {
		file := path.Join(exercisesFolder, named.File)
		if i := slices.IndexFunc(b.exercises, func(e *exercise.Exercise) bool { return e.File() == file }); i >= 0 {
			return b.exercises[i]
		}
		b.problemf(f.page.file, f.line, "%s is missing, or is not a sound exercise", file)
		return nil
	}
	e, err := exercise.Parse([]byte(f.body), exercise.Origin{File: f.page.file, Before: f.line}, "")
	if err == nil {
		b.exercises, err = exercise.Add(b.exercises, e)
	}
	if b.exerciseProblems(err); err != nil {
		return nil
	}
	return e
}

func (f fence) placement() (placement, bool) {
	i := slices.IndexFunc(f.page.exercises, func(p placement) bool { return p.line == f.line })
	if i < 0 {
		return placement{}, false
	}
	return f.page.exercises[i], true
}

// An exercise's texts are rendered by way of fenceKinds, so it can't be in that table's initialiser.
func init() {
	fenceKinds[exerciseWord] = fenceKind{
		template: "exercise",
		read: func(b *book, f fence) (any, error) {
			if placed, found := f.placement(); found {
				return b.exerciseView(placed, f.page.URL)
			}
			if len(b.problems) == 0 {
				return nil, errors.New("an exercise can't hold another")
			}
			return nil, nil
		},
	}
}

// ExerciseIDs lists the page's exercises, for the script that shows progress.
func (p *page) ExerciseIDs() string {
	var ids []string
	for _, placed := range p.exercises {
		ids = append(ids, placed.ID)
	}
	return strings.Join(ids, " ")
}

// HasExercises reports whether any page has one.
func (b *book) HasExercises() bool {
	for _, p := range b.pages {
		if len(p.exercises) > 0 {
			return true
		}
	}
	return false
}

// addEmbeddedExercises writes the markup of each exercise, by id, for the embed page to fetch.
func (g *generator) addEmbeddedExercises() error {
	b := g.book
	if len(b.problems) > 0 {
		return nil // the pages have reported them, and this would again
	}
	markup := map[string]string{}
	for _, e := range b.exercises {
		v, err := b.exerciseView(placement{Exercise: e, heading: 2}, embedURL)
		var text strings.Builder
		if err == nil {
			err = templates().ExecuteTemplate(&text, "exercise", v)
		}
		if err != nil {
			return err
		}
		markup[e.ID] = text.String()
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(markup)
	b.EmbeddedExercises = fmt.Sprintf("%s/exercises-%s.json", manifest.Hashed, digest([]byte(text.String()))[:10])
	g.site[b.EmbeddedExercises] = []byte(text.String())
	return err
}
