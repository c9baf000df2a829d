package terminal

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/strength"
)

// Strength renders what a study has found so far, and a line that sums it up.
func (p *Printer) Strength(study *strength.Study) {
	r := fileReport{Printer: p, file: engine.File{Path: study.Unit.File.Path}}
	var caught, survived, unmet int
	if len(study.Functions) > 0 {
		p.say(bold, "%s", r.file.Path).end()
		for _, f := range study.Functions {
			r.studied(f, study.Done() == study.Total())
			caught, survived = caught+f.Caught, survived+len(f.Survivors)
			if f.Status == engine.Refuted {
				unmet++
			}
		}
		p.end()
	}
	line := fmt.Sprintf("%s: %d caught, %d survived", count(caught+survived, "change"), caught, survived)
	if unmet > 0 {
		line += "; " + count(unmet, "function") + " refuted before any change"
	}
	if study.Done() < study.Total() {
		line += fmt.Sprintf("; cancelled after trying %d of %d", study.Done(), study.Total())
	}
	p.say(bold, "%s", line).end()
}

func (r fileReport) studied(f report.StudiedFunction, finished bool) {
	mark, s, words := strengthVerdict(f, finished)
	r.say(plain, "  ").say(s, "%s", mark).say(plain, " %s  ", f.Name).say(s, "%s", words).end()
	r.note("call", f.Counterexample)
	r.note("skipped", f.Skipped)
	if f.Omitted > 0 {
		r.note("omitted", count(f.Omitted, "more change")+", past the limit for one function")
	}
	for _, survivor := range f.Survivors {
		r.survivor(survivor)
	}
}

func strengthVerdict(f report.StudiedFunction, finished bool) (mark string, s style, words string) {
	switch {
	case f.Skipped != "":
		if f.Status == engine.Proved || f.Status == engine.Tested {
			return "-", dim, "not changed"
		}
		return verdict(engine.Function{Status: f.Status})
	case len(f.Survivors) > 0:
		return "!", yellow, fmt.Sprintf("%s, %d caught", count(len(f.Survivors), "survivor"), f.Caught)
	case !finished:
		return "-", dim, fmt.Sprintf("no survivors so far, %d caught", f.Caught)
	case f.Caught == 0:
		return "-", dim, "no change made a difference"
	}
	return "✓", green, fmt.Sprintf("no survivors, %d caught", f.Caught)
}

func (r fileReport) survivor(s report.Survivor) {
	how := "still PROVED"
	if s.Status != engine.Proved {
		how = "still passes, but is only TESTED"
	}
	indent := fmt.Sprintf("%*s", detailIndent, "")
	r.say(dim, "%s%s:%d:%d: %s", indent, r.file.Path, s.Line, s.Column, how).end()
	r.say(red, "%s  - %s", indent, s.Before).end()
	r.say(green, "%s  + %s", indent, s.After).end()
	r.say(plain, "%s  ", indent).say(bold, "%s", s.Call).say(plain, " gave %s, and now gives %s", s.Original, s.Changed)
	if len(s.Events) > 0 {
		r.say(plain, ", reading %s", report.Readings(s.Events))
	}
	r.end()
}
