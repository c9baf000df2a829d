package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/strength"
)

type strengthRequest struct {
	Program
	Function string `json:"function,omitempty" jsonschema:"Change this function alone."`
}

type strengthAnswer struct {
	Summary     string     `json:"summary"`
	Diagnostics []Problem  `json:"diagnostics,omitempty"`
	Survivors   []Survivor `json:"survivors" jsonschema:"Changes that alter a result, and yet meet the contracts."`
	Skipped     []string   `json:"skipped,omitempty" jsonschema:"Functions that were not changed, and why."`
	Next        string     `json:"next"`
}

// A Survivor is a bug that the contracts would let through.
type Survivor struct {
	Function string `json:"function"`
	Line     int    `json:"line"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Call     string `json:"call"`
	Original string `json:"original" jsonschema:"The call's result as the program stands."`
	Changed  string `json:"changed" jsonschema:"Its result after the change."`
}

func (s *server) strength(ctx context.Context, r strengthRequest) (strengthAnswer, error) {
	tree, in, err := s.input(r.Program)
	if err != nil {
		return strengthAnswer{}, err
	}
	// A study can't be stopped while it verifies the original, so that is first shown to be quick.
	if _, err := s.reports(ctx, tree, []driver.Input{in}, driver.Options{Function: r.Function}); err != nil {
		return strengthAnswer{}, err
	}
	unit := driver.LoadIn(tree, in)
	study := strength.New(unit.Unit, strength.Options{Function: r.Function})
	for ctx.Err() == nil && study.Next() {
	}
	answer, caught := strengthAnswer{Diagnostics: problems(in.Path, unit.Problems()), Survivors: []Survivor{}}, 0
	for _, f := range study.Functions {
		if caught += f.Caught; f.Skipped != "" {
			answer.Skipped = append(answer.Skipped, f.Name+": "+f.Skipped)
		}
		for _, v := range f.Survivors {
			answer.Survivors = append(answer.Survivors, Survivor{f.Name, v.Line, v.Before, v.After, compile.Clip(v.Call, mostValue), v.Original, v.Changed})
		}
	}
	answer.Summary = fmt.Sprintf("%d of %d changes tried: %d caught, %d survived", study.Done(), study.Total(), caught, len(answer.Survivors))
	answer.Survivors, answer.Skipped = first(answer.Survivors, mostItems/2), first(answer.Skipped, mostItems/2)
	fails := func(f report.StudiedFunction) bool {
		return f.Status == report.Refuted || f.Status == report.Vacuous || f.Status == report.Unknown
	}
	switch {
	case unit.HasErrors():
		answer.Next = mendErrors
	case slices.ContainsFunc(study.Functions, fails):
		answer.Next = "Some function fails as it stands. Call verify, and mend that first."
	case len(answer.Survivors) > 0:
		answer.Next = "Where a survivor's changed result would be wrong, add an ensures that rules it out. Then call verify, and strength again."
	case study.Done() < study.Total():
		answer.Next = "Time ran out. Call again with one function at a time."
	case caught == 0:
		answer.Next = "Nothing was measured. Write an ensures that says what each function must return."
	default:
		answer.Next = "The contracts caught every change that altered a result. Nothing is left to do."
	}
	return answer, nil
}
