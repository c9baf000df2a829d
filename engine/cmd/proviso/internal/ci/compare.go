package ci

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Comparison is how some files' reports differ from a baseline.
type Comparison struct {
	New   []Finding `json:"new"`   // failures that the baseline lacks
	Lost  []Finding `json:"lost"`  // proofs that it has, and the reports don't
	Fixed []Finding `json:"fixed"` // its failures that are gone
	Known int       `json:"known"` // its failures that remain
	// Proved counts the functions that are proved, and weren't.
	Proved int `json:"proved"`

	baseline *Baseline
	deleted  []string // its files that no longer exist, and may have been renamed
}

// Compare starts a comparison.
func (b *Baseline) Compare() *Comparison {
	c := &Comparison{New: []Finding{}, Lost: []Finding{}, Fixed: []Finding{}, baseline: b}
	c.deleted = slices.DeleteFunc(slices.Sorted(maps.Keys(b.Files)), func(name string) bool { return !b.isDeleted(name) })
	return c
}

// Add compares one more file. It gives the findings back with the known ones marked and the lost proofs added.
// If the report is of the whole file, a failure whose function has been deleted counts as fixed.
func (c *Comparison) Add(file report.File, findings []Finding, whole bool) []Finding {
	record := c.recordOf(file)
	remaining := map[string][]string{"": slices.Clone(record.Failures)}
	for name, f := range record.Functions {
		remaining[name] = slices.Clone(f.Failures)
	}
	for i, f := range findings {
		wanted := identity(f.Rule, f.Subject)
		at := slices.IndexFunc(remaining[f.Function], func(failure string) bool { return identity(splitFailure(failure)) == wanted })
		switch {
		case at >= 0:
			remaining[f.Function] = slices.Delete(remaining[f.Function], at, at+1)
			findings[i].Fails, findings[i].Known = false, true
			c.Known++
		case f.Fails:
			c.New = append(c.New, f)
		}
	}
	statuses := map[string]report.Status{}
	for _, f := range file.Functions {
		statuses[f.Name] = f.Status
		for _, lost := range c.lostProofs(f, record.Functions[f.Name]) {
			lost.Rule, lost.Path, lost.Function, lost.Fails = ruleLostProof, file.Path, f.Name, true
			findings, c.Lost = append(findings, lost), append(c.Lost, lost)
		}
	}
	// Nothing is fixed by no longer being looked at.
	hasNewError := slices.ContainsFunc(findings, func(f Finding) bool { return f.Fails && f.IsError() })
	for _, name := range slices.Sorted(maps.Keys(remaining)) {
		if status, reported := statuses[name]; hasNewError || status == report.Unknown || !reported && !whole {
			continue
		}
		for _, failure := range remaining[name] {
			rule, subject := splitFailure(failure)
			c.Fixed = append(c.Fixed, Finding{Rule: rule, Path: file.Path, Function: name, Subject: subject})
		}
	}
	return findings
}

func splitFailure(failure string) (rule, subject string) {
	rule, subject, _ = strings.Cut(failure, " ")
	return rule, subject
}

// recordOf is a file's record. One that has none is taken for a deleted file, renamed, if it has all that file's functions.
func (c *Comparison) recordOf(file report.File) *fileRecord {
	if record := c.baseline.Files[c.baseline.name(file.Path)]; record != nil {
		return record
	}
	for i, name := range c.deleted {
		record := c.baseline.Files[name]
		missing := maps.Clone(record.Functions)
		for _, f := range file.Functions {
			delete(missing, f.Name)
		}
		if len(record.Functions) > 0 && len(missing) == 0 {
			c.deleted = slices.Delete(c.deleted, i, i+1)
			return record
		}
	}
	return &fileRecord{}
}

func (c *Comparison) lostProofs(f report.Function, was *functionRecord) (lost []Finding) {
	if was == nil {
		was = &functionRecord{}
	}
	if was.Proof.weakerThan(proofOf(f)) {
		c.Proved++
	}
	if proofOf(f).weakerThan(was.Proof) {
		now := "is " + report.Verdict(f)
		if f.Status == report.Uncontracted {
			now = "has no contract"
		}
		return []Finding{{Range: report.Range{Line: f.Line}, Message: fmt.Sprintf("%s was %s, and now %s", f.Name, was.Proof, now)}}
	}
	for _, o := range f.Obligations {
		same := func(condition string) bool { return identity("", condition) == identity("", o.Condition) }
		if o.Kind == "ensures" && o.Status != report.Proved && slices.ContainsFunc(was.Ensures, same) {
			lost = append(lost, Finding{Subject: o.Condition, Range: o.Range, Message: fmt.Sprintf("%s of %s was proved, and now is %s", report.Claim(o), f.Name, o.Status)})
		}
	}
	return lost
}

// Describe says in a line what a finding of a Comparison is.
func Describe(f Finding) string {
	if f.Message == "" {
		return strings.TrimSpace(strings.Join(slices.DeleteFunc([]string{f.Path, f.Function, f.Rule + " " + f.Subject}, func(s string) bool { return s == "" }), ": "))
	}
	first, _, _ := strings.Cut(f.Message, "\n")
	return fmt.Sprintf("%s:%d: %s", f.file(), f.Range.Line, first)
}

// Summary counts the differences, and says what to do about those that are gains.
func (c *Comparison) Summary() string {
	summary := fmt.Sprintf("against the baseline: %d new, %d lost, %d fixed, %d known", len(c.New), len(c.Lost), len(c.Fixed), c.Known)
	if c.Proved > 0 {
		summary += fmt.Sprintf(", %d newly proved", c.Proved)
	}
	if len(c.New)+len(c.Lost) == 0 && len(c.Fixed)+c.Proved > 0 {
		summary += "; keep the gain with --write-baseline"
	}
	return summary
}
