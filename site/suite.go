package site

import (
	"bytes"
	"cmp"
	"errors"
	"html/template"
	"strings"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/site/permalink"
)

const measuredSource = "Measured by proviso when this site was built"

// suiteFence shows one view of what was measured of a benchmark suite.
var suiteFence = fenceKind{
	template: "suite",
	read:     func(_ *book, f fence) (any, error) { return readSuite(f) },
	search: func(_ *book, f fence) string {
		view, _ := readSuite(f) // a fault is reported when the page is rendered
		var words []string
		for _, group := range view.Groups {
			for _, task := range group.Tasks {
				words = append(words, task.ID, task.Title)
			}
		}
		return strings.Join(words, " ")
	},
}

// A suiteView has only the parts that its fence asks for.
type suiteView struct {
	Chart    *chart
	Unproved []unprovedFunction
	Groups   []taskGroup
}

type unprovedFunction struct {
	engine.Function
	Task, URL string
}

type taskGroup struct {
	Title string
	Tasks []taskRow
}

type taskRow struct {
	ID, Title, URL string
	Brief          template.HTML
	Proved, Tested int
	Traps          []trapRow
}

type trapRow struct {
	Title, URL string
	Witness    string // a call that shows the trap to be wrong
	Caught     [len(checkNames)]bool
}

var checkNames = [...]string{"Examples", "Fuzzer", "Prover"}

func readSuite(f fence) (suiteView, error) {
	var fields struct{ Name, Show string }
	if err := f.decode(&fields); err != nil {
		return suiteView{}, err
	}
	show := map[string]func([]suiteTask, string) (suiteView, error){"traps": showTraps, "proofs": showProofs, "tasks": showTasks}[fields.Show]
	measured := measuredSuites[fields.Name]
	if measured == nil || show == nil {
		return suiteView{}, errors.New("a suite fence has a `name`, contracts or safety, and a `show`: traps, proofs or tasks")
	}
	tasks, err := measured()
	if err != nil {
		return suiteView{}, err
	}
	return show(tasks, f.root())
}

func showTraps(tasks []suiteTask, _ string) (suiteView, error) {
	c := &chart{Title: "Traps caught by each check alone", Source: measuredSource}
	for check, name := range checkNames {
		row := chartRow{Label: name, Values: []float64{0}}
		for _, task := range tasks {
			for trap := range task.trials {
				if row.Of++; task.caught(trap)[check] {
					row.Values[0]++
				}
			}
		}
		c.Rows = append(c.Rows, row)
	}
	return suiteView{Chart: c}, nil
}

// caught is in the order of checkNames.
func (t suiteTask) caught(trap int) [len(checkNames)]bool {
	trial := t.trials[trap]
	return [...]bool{trial.Examples != "", trial.Fuzzer != "", trial.Prover != ""}
}

func showProofs(tasks []suiteTask, root string) (suiteView, error) {
	var view suiteView
	all := 0
	for _, task := range tasks {
		all += len(task.functions)
		for _, f := range task.functions {
			if f.Status == engine.Proved {
				continue
			}
			address, err := playLink(root, task.solution.Source)
			if err != nil {
				return view, err
			}
			view.Unproved = append(view.Unproved, unprovedFunction{f, task.Title, address})
		}
	}
	view.Chart = &chart{Title: "Functions with a contract, in our solutions", Source: measuredSource, Rows: []chartRow{
		{"Proved", []float64{float64(all - len(view.Unproved))}, float64(all)},
		{"Only tested", []float64{float64(len(view.Unproved))}, float64(all)},
	}}
	return view, nil
}

func showTasks(tasks []suiteTask, root string) (suiteView, error) {
	var view suiteView
	for i, task := range tasks {
		row, err := task.row(root)
		if err != nil {
			return view, err
		}
		if i == 0 || task.group != tasks[i-1].group {
			view.Groups = append(view.Groups, taskGroup{Title: strings.ToUpper(task.group[:1]) + task.group[1:]})
		}
		last := &view.Groups[len(view.Groups)-1]
		last.Tasks = append(last.Tasks, row)
	}
	return view, nil
}

func (t suiteTask) row(root string) (taskRow, error) {
	address, err := playLink(root, t.solution.Source)
	var brief bytes.Buffer
	if err = cmp.Or(err, newMarkdown("").Convert([]byte(t.brief), &brief)); err != nil {
		return taskRow{}, err
	}
	row := taskRow{ID: t.ID, Title: t.Title, URL: address, Brief: template.HTML(brief.String())}
	for _, f := range t.functions {
		if f.Status == engine.Proved {
			row.Proved++
		} else {
			row.Tested++
		}
	}
	for i, trial := range t.trials {
		if address, err = playLink(root, trial.Source); err != nil {
			return row, err
		}
		row.Traps = append(row.Traps, trapRow{t.solution.Traps[i].Title, address, cmp.Or(trial.Prover, trial.Fuzzer, trial.Examples), t.caught(i)})
	}
	return row, nil
}

// CheckNames heads the columns of a trapRow's Caught.
func (suiteView) CheckNames() []string { return checkNames[:] }

func playLink(root string, source engine.Source) (string, error) {
	fragment, err := permalink.Link{Source: source.Text, Dialect: string(source.Dialect)}.Fragment()
	return root + playURL + "#" + fragment, err
}
