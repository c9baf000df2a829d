package main

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/ci"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A formatFlag is the value of --format.
type formatFlag string

const (
	formatText   formatFlag = "text"
	formatJSON   formatFlag = "json"
	formatSARIF  formatFlag = "sarif"
	formatGitHub formatFlag = "github"
)

func (f *formatFlag) String() string { return string(*f) }
func (f *formatFlag) Type() string   { return "name" }

func (f *formatFlag) Set(word string) error {
	if *f = formatFlag(word); !slices.Contains([]formatFlag{formatText, formatJSON, formatSARIF, formatGitHub}, *f) {
		return errors.New("use text, json, sarif or github")
	}
	return nil
}

// A verifyOutput shows one verification's results, each as it comes if the format allows.
type verifyOutput struct {
	*app
	*verifyFlags
	comparison *ci.Comparison // nil without --baseline
	written    *ci.Baseline   // nil without --write-baseline

	totals   terminal.Totals
	files    []report.File // kept for JSON
	findings []ci.Finding  // with --quiet, only those that fail
}

func (a *app) newVerifyOutput(f *verifyFlags) (*verifyOutput, error) {
	o := &verifyOutput{app: a, verifyFlags: f}
	if f.baseline != "" {
		baseline, err := ci.ReadBaseline(f.baseline)
		if err != nil {
			return nil, err
		}
		o.comparison = baseline.Compare()
	}
	var err error
	if f.writeBaseline != "" {
		o.written, err = ci.NewBaseline(f.writeBaseline)
	}
	return o, err
}

// repository is the folder from which GitHub and SARIF take paths.
func repository() string { return cmp.Or(os.Getenv("GITHUB_WORKSPACE"), ".") }

func (o *verifyOutput) add(result driver.Result) {
	file, findings := result.Report, ci.Findings(result.Report, o.strict)
	o.totals.Add(file)
	if o.comparison != nil {
		findings = o.comparison.Add(file, findings, o.Function == "")
	} else if o.written != nil {
		o.written.Record(file, findings)
	}
	if o.quiet {
		file, findings = ci.OnlyFailing(file, findings), slices.DeleteFunc(findings, func(f ci.Finding) bool { return !f.Fails })
	}
	o.findings = append(o.findings, findings...)
	switch o.format {
	case formatText:
		o.renderError(func(p *terminal.Printer) { p.Diagnostics(result.Text, file.Diagnostics) })
		o.render(func(p *terminal.Printer) { p.Verdicts(file, o.Explain) })
	case formatJSON:
		o.files = append(o.files, file)
	case formatGitHub:
		for _, f := range findings {
			if !f.Known {
				o.print(ci.Annotation(f, repository()))
			}
		}
	}
}

func (o *verifyOutput) checkedNothing() bool {
	return o.totals.Functions == o.totals.Uncontracted && o.totals.Errors == 0 && (o.Function == "" || o.totals.Functions > 0)
}

// finish shows what comes after the last file, and sets the exit status.
func (o *verifyOutput) finish() error {
	silent := o.quiet && len(o.findings) == 0 && (!o.strict || !o.checkedNothing())
	switch {
	case o.format == formatJSON:
		o.print(string(report.JSON(struct {
			report.Report
			Baseline *ci.Comparison `json:"baseline,omitempty"`
		}{report.Of(o.files...), o.comparison})) + "\n")
	case o.format == formatSARIF:
		log := ci.Log{Findings: o.findings, Root: repository(), Version: buildVersion(), Compared: o.comparison != nil}
		o.print(string(report.JSON(log.SARIF())) + "\n")
	case !silent:
		o.render(func(p *terminal.Printer) { p.Summary(o.totals) })
	}
	if o.checkedNothing() && !silent {
		o.note("no contract was checked")
	}
	if o.comparison != nil && o.format != formatJSON && (!silent || len(o.comparison.Fixed) > 0) {
		o.showComparison()
	}
	return o.conclude()
}

func (o *verifyOutput) showComparison() {
	list := func(label string, findings []ci.Finding) {
		for _, f := range findings {
			o.note(label + ci.Describe(f))
		}
	}
	if o.format != formatGitHub { // which has annotated these
		list("new    ", o.comparison.New)
		list("lost   ", o.comparison.Lost)
	}
	list("fixed  ", o.comparison.Fixed)
	o.note(o.comparison.Summary())
}

// note adds a line for people. It stays out of a format that a program will parse.
func (o *verifyOutput) note(text string) {
	switch o.format {
	case formatText:
		o.print(terminal.Escape(text) + "\n")
	case formatGitHub:
		o.print(ci.Notice(text))
	default:
		o.log(text)
	}
}
