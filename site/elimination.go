package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/host"
)

// eliminationFence is the picture of an elimination in two variables.
var eliminationFence = fenceKind{
	template: "elimination",
	read:     readElimination,
	search: func(_ *book, f fence) string {
		var d eliminationDeclaration
		if f.decode(&d) != nil {
			return "" // reading it reports the fault
		}
		return d.Title + "\n" + strings.Join(d.Inequalities, "\n")
	},
}

type eliminationDeclaration struct {
	Title        string   `yaml:"title"`
	Inequalities []string `yaml:"inequalities"`
	Off          []int    `yaml:"off"`
	Eliminate    string   `yaml:"eliminate"`
	X            []int    `yaml:"x"`
	Y            []int    `yaml:"y"`
	Expect       string   `yaml:"expect"`
}

// A eliminationFigure is the finished picture, and what its script needs to go on from there.
type eliminationFigure struct {
	Title         string
	Lines         []eliminationLine
	Width, Height int
	Shapes        []host.EliminationShape
	Steps         [][]string // each in pieces, of which every second is code
	Setup         string
}

type eliminationLine struct {
	Text string `json:"text"`
	On   bool   `json:"on"`
}

func readElimination(_ *book, f fence) (any, error) {
	d := eliminationDeclaration{Eliminate: "y", X: []int{0, 10}, Y: []int{0, 10}}
	if err := f.decode(&d); err != nil {
		return nil, err
	}
	picture, window, err := d.draw()
	if err != nil {
		return nil, err
	}
	figure := eliminationFigure{Title: cmp.Or(d.Title, "A region and its shadow"), Width: picture.Width, Height: picture.Height}
	for i, text := range d.Inequalities {
		figure.Lines = append(figure.Lines, eliminationLine{text, !slices.Contains(d.Off, i+1)})
	}
	for _, step := range picture.Steps {
		figure.Steps = append(figure.Steps, strings.Split(step, "`"))
	}
	figure.Shapes = slices.DeleteFunc(slices.Clone(picture.Shapes), func(s host.EliminationShape) bool { return s.Last < len(picture.Steps)-1 })
	setup, err := json.Marshal(map[string]any{
		"lines": figure.Lines, "mostLines": host.MaxEliminationLines, "picture": picture,
		"view": map[string]any{"eliminate": d.Eliminate, "left": window.Left, "right": window.Right, "bottom": window.Bottom, "top": window.Top},
	})
	figure.Setup = string(setup)
	return figure, err
}

// draw checks the declaration, and draws the inequalities that are on.
func (d eliminationDeclaration) draw() (picture host.Elimination, window host.EliminationWindow, err error) {
	switch {
	case len(d.Inequalities) == 0:
		return picture, window, errors.New("a shadow needs `inequalities`")
	case len(d.X) != 2 || len(d.Y) != 2:
		return picture, window, errors.New("a range is two numbers, such as [0, 10]")
	}
	window = host.EliminationWindow{Left: d.X[0], Right: d.X[1], Bottom: d.Y[0], Top: d.Y[1]}
	// Those that start switched off must be readable too.
	for _, problem := range host.DrawElimination(d.Inequalities, d.Eliminate, window).Problems {
		if problem.Line > 0 {
			return picture, window, fmt.Errorf("inequality %d: %s", problem.Line, problem.Message)
		}
		err = errors.New(problem.Message)
	}
	on := slices.Clone(d.Inequalities)
	for _, number := range d.Off {
		if number < 1 || number > len(on) {
			return picture, window, fmt.Errorf("there is no inequality %d to switch off", number)
		}
		on[number-1] = ""
	}
	if picture = host.DrawElimination(on, d.Eliminate, window); err == nil && (d.Expect != picture.Points || d.Expect == "") {
		err = fmt.Errorf("`expect` says whether `some` whole point meets the inequalities, or `none`: here it is %q", cmp.Or(picture.Points, "undecided"))
	}
	return picture, window, err
}
