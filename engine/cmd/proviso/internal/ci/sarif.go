package ci

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	sarifreport "github.com/owenrumney/go-sarif/v3/pkg/report"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/proviso-verify/proviso/engine/internal/report"
)

const (
	home   = "https://github.com/proviso-verify/proviso"
	manual = home + "/blob/main/chapters/reference/"
)

// A Log says what a SARIF log is of.
type Log struct {
	Findings []Finding
	Root     string // the folder of the repository, from which paths are given
	Version  string // of proviso
	Compared bool   // whether there was a baseline
}

// SARIF is the log in version 2.1.0 of that format.
func (l Log) SARIF() *sarif.Report {
	run := sarif.NewRunWithInformationURI("proviso", home)
	run.ColumnKind = new("unicodeCodePoints")
	if l.Version != "" {
		run.Tool.Driver.Version = new(l.Version)
	}
	rules, prints := map[string]int{}, fingerprints(l.Findings, l.Root)
	for i, f := range l.Findings {
		if _, listed := rules[f.Rule]; !listed {
			rules[f.Rule] = len(rules)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, describeRule(f))
		}
		result := l.result(f)
		result.RuleIndex, result.PartialFingerprints = rules[f.Rule], map[string]string{"proviso/v1": prints[i]}
		run.Results = append(run.Results, result)
	}
	log := sarifreport.NewV210Report()
	log.AddRun(run)
	return log
}

func describeRule(f Finding) *sarif.ReportingDescriptor {
	_, kind, _ := strings.Cut(f.Rule, "/")
	text, page := "A warning: "+kind, "command-line.md#verify"
	switch {
	case f.IsError():
		text, page = "The file has an error: "+kind, "errors.md"
	case f.group() == groupCounterexample:
		text = "A valid input was run, and failed: " + kind
	case f.group() == groupVerdict:
		text = "The contract is not proved: " + kind
	case f.Rule == ruleFailedTest:
		text = "A test row fails"
	case f.Rule == ruleLostProof:
		text, page = "What the baseline had proved is no longer proved", "ci.md#baselines"
	}
	rule := sarif.NewReportingDescriptor()
	rule.ID, rule.HelpURI = new(f.Rule), new(manual+page)
	rule.ShortDescription = sarif.NewMultiformatMessageString().WithText(text)
	rule.FullDescription = rule.ShortDescription
	rule.Help = sarif.NewMultiformatMessageString().WithText(text + ". See " + manual + page)
	return rule
}

func (l Log) result(f Finding) *sarif.Result {
	result := sarif.NewResult()
	result.RuleID, result.Level, result.Message = new(f.Rule), string(f.level()), message(f.Message)
	location := l.location(f.file(), f.Range)
	if f.Function != "" {
		location.LogicalLocations = append(location.LogicalLocations, sarif.NewLogicalLocation().WithName(f.Function).WithKind("function"))
	}
	result.Locations = append(result.Locations, location)
	if f.Known {
		result.BaselineState = new("unchanged")
	} else if l.Compared && f.Fails {
		result.BaselineState = new("new")
	}
	if f.Counterexample != nil {
		result.CodeFlows = append(result.CodeFlows, l.codeFlow(f.Path, f.Counterexample))
	}
	for i, edit := range f.Edits {
		if !slices.ContainsFunc(f.Edits[:i], func(earlier report.Edit) bool { return earlier.Title == edit.Title }) && len(edit.Changes) > 0 {
			result.Fixes = append(result.Fixes, l.fix(f.Path, edit))
		}
	}
	return result
}

// codeFlow is the failing run: what it read from outside, then the calls from the outermost to the failure.
func (l Log) codeFlow(path string, c *report.Counterexample) *sarif.CodeFlow {
	const mostEvents = 20
	thread := sarif.NewThreadFlow()
	step := func(depth int, at report.Range, text string) {
		next := sarif.NewThreadFlowLocation()
		next.Location, next.NestingLevel = l.location(cmp.Or(at.File, path), at), new(depth)
		next.Location.Message = message(text)
		thread.Locations = append(thread.Locations, next)
	}
	for _, event := range c.Events[:min(len(c.Events), mostEvents)] {
		step(0, report.Range{File: event.File, Line: event.Line}, report.Source(event)+" gives "+event.Value)
	}
	v, caller := c.Violation, c.Call
	for i := len(v.Route) - 1; i > 0; i-- {
		frame, callee := v.Route[i], v.Route[i-1].Function
		step(len(v.Route)-1-i, report.Range{File: frame.File, Line: frame.Line}, caller+" calls "+callee)
		caller = callee
	}
	last := v.Message + ": " + v.Condition
	if len(v.Args) > 0 {
		last += ", with " + report.Pairs(v.Args)
	}
	if v.Result != "" {
		last += ", returning " + v.Result
	}
	step(max(len(v.Route)-1, 0), v.Range, last)
	flow := sarif.NewCodeFlow()
	flow.Message, flow.ThreadFlows = message(c.Call), []*sarif.ThreadFlow{thread}
	return flow
}

func (l Log) fix(path string, edit report.Edit) *sarif.Fix {
	fix, byFile := sarif.NewFix(), map[string]*sarif.ArtifactChange{}
	fix.Description = message(edit.Title)
	for _, change := range edit.Changes {
		if byFile[change.File] == nil {
			byFile[change.File] = sarif.NewArtifactChange().WithArtifactLocation(l.artifact(cmp.Or(change.File, path)))
			fix.ArtifactChanges = append(fix.ArtifactChanges, byFile[change.File])
		}
		byFile[change.File].AddReplacement(&sarif.Replacement{DeletedRegion: region(change.Range), InsertedContent: sarif.NewArtifactContent().WithText(change.Text)})
	}
	return fix
}

func (l Log) location(path string, at report.Range) *sarif.Location {
	location := sarif.NewLocation()
	location.PhysicalLocation = &sarif.PhysicalLocation{ArtifactLocation: l.artifact(path), Region: region(at)}
	return location
}

func (l Log) artifact(path string) *sarif.ArtifactLocation {
	artifact := sarif.NewArtifactLocation()
	artifact.URI, artifact.URIBaseID = new((&url.URL{Path: relative(l.Root, path)}).String()), new("%SRCROOT%")
	return artifact
}

func region(at report.Range) *sarif.Region {
	r := sarif.NewRegion()
	r.StartLine = new(max(at.Line, 1))
	if at.Column > 0 {
		r.StartColumn, r.EndLine, r.EndColumn = new(at.Column), new(at.EndLine), new(at.EndColumn)
	}
	return r
}

// In a message, {0} is a placeholder and [text](target) is a link.
var (
	braceEscapes   = strings.NewReplacer("{", "{{", "}", "}}")
	bracketEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func message(text string) *sarif.Message {
	if strings.Contains(text, "](") {
		text = bracketEscapes.Replace(text)
	}
	return sarif.NewTextMessage(braceEscapes.Replace(text))
}
