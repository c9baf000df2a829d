package ci

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/output"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Baseline is the failures that a project lives with, and the proofs that it means to keep.
// It holds no line numbers, and its paths start from the folder that it is saved in.
type Baseline struct {
	Version int                    `json:"provisoBaseline"`
	Files   map[string]*fileRecord `json:"files"`

	path string
}

type fileRecord struct {
	Failures  []string                   `json:"failures,omitempty"` // each a rule, a blank and a subject
	Functions map[string]*functionRecord `json:"functions,omitempty"`
}

type functionRecord struct {
	Proof    proof    `json:"proof,omitempty"`
	Ensures  []string `json:"provedEnsures,omitempty"` // of a function that is not proved as a whole
	Failures []string `json:"failures,omitempty"`
}

// A proof says how much is proved of a function. The empty one is none.
type proof string

const (
	provedIfReturns proof = "proved if it returns"
	proved          proof = "proved"
)

func (p proof) weakerThan(other proof) bool {
	order := []proof{provedIfReturns, proved}
	return slices.Index(order, p) < slices.Index(order, other)
}

func proofOf(f report.Function) proof {
	switch {
	case f.Status != report.Proved || report.Warns(f, "noreturn"):
		return ""
	case report.Warns(f, "termination"):
		return provedIfReturns
	}
	return proved
}

const (
	baselineVersion  = 1
	maxBaselineBytes = 64 << 20
)

var baselineFile = output.Kind{Name: "baseline", Matches: func(contents io.Reader) bool {
	_, err := decodeBaseline(contents)
	return err == nil
}}

func decodeBaseline(contents io.Reader) (*Baseline, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(contents, maxBaselineBytes+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBaselineBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxBaselineBytes>>20)
	}
	var b Baseline
	err = json.Unmarshal(text, &b)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case b.Version > baselineVersion:
		return nil, fmt.Errorf("its version is %d, and this release reads version %d", b.Version, baselineVersion)
	case err != nil, b.Version < 1, b.Files == nil:
		return nil, errors.New("it is not a file that --write-baseline wrote")
	}
	maps.DeleteFunc(b.Files, func(_ string, file *fileRecord) bool { return file == nil })
	for _, file := range b.Files {
		maps.DeleteFunc(file.Functions, func(_ string, f *functionRecord) bool { return f == nil })
	}
	return &b, nil
}

// ReadBaseline reads the baseline at a path.
func ReadBaseline(path string) (*Baseline, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no baseline %s; make one with --write-baseline", path)
	}
	var b *Baseline
	if err == nil {
		defer func() { _ = file.Close() }() // it was only read
		b, err = decodeBaseline(file)
	}
	if err != nil {
		return nil, fmt.Errorf("can't read the baseline %s: %w", path, err)
	}
	b.path = path
	return b, nil
}

// NewBaseline starts the baseline that will be written to a path. What an earlier one
// there says of a file stays, until the file is recorded again or is deleted.
func NewBaseline(path string) (*Baseline, error) {
	if err := baselineFile.Check(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return &Baseline{Version: baselineVersion, Files: map[string]*fileRecord{}, path: path}, nil
	}
	b, err := ReadBaseline(path)
	if err == nil {
		maps.DeleteFunc(b.Files, func(name string, _ *fileRecord) bool { return b.isDeleted(name) })
	}
	return b, err
}

func (b *Baseline) name(path string) string { return relative(filepath.Dir(b.path), path) }

func (b *Baseline) isDeleted(name string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(b.path), name))
	return errors.Is(err, fs.ErrNotExist)
}

// isRecordable is false of trouble that says nothing about a file's text.
func isRecordable(f Finding) bool {
	return f.Fails && f.Rule != groupCompile+"/unreadable" && f.Rule != groupCompile+"/internal"
}

// Record notes a file's proofs and failing findings. Those are then known, and no longer fail.
func (b *Baseline) Record(file report.File, findings []Finding) {
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Fails && !isRecordable(f) }) {
		return
	}
	record := &fileRecord{Functions: map[string]*functionRecord{}}
	for _, f := range file.Functions {
		// Functions of one name share a record, which claims what holds of them all.
		if earlier := record.Functions[f.Name]; earlier == nil || proofOf(f).weakerThan(earlier.Proof) {
			record.Functions[f.Name] = &functionRecord{Proof: proofOf(f), Ensures: provedEnsures(f)}
		}
	}
	for i, f := range findings {
		if !f.Fails {
			continue
		}
		failures := &record.Failures
		if f.Function != "" {
			failures = &record.Functions[f.Function].Failures
		}
		*failures = append(*failures, strings.TrimSpace(f.Rule+" "+lineMention.ReplaceAllString(f.Subject, "$1")))
		findings[i].Fails, findings[i].Known = false, true
	}
	maps.DeleteFunc(record.Functions, func(_ string, f *functionRecord) bool { return f.Proof == "" && len(f.Ensures)+len(f.Failures) == 0 })
	if b.Files[b.name(file.Path)] = record; len(record.Failures)+len(record.Functions) == 0 {
		delete(b.Files, b.name(file.Path))
	}
}

func provedEnsures(f report.Function) (conditions []string) {
	for _, o := range f.Obligations {
		if f.Status != report.Proved && o.Kind == "ensures" && o.Status == report.Proved {
			conditions = append(conditions, o.Condition)
		}
	}
	return conditions
}

// Counts is how many failures and proved functions the baseline holds.
func (b *Baseline) Counts() (failures, proofs int) {
	for _, file := range b.Files {
		failures += len(file.Failures)
		for _, f := range file.Functions {
			if failures += len(f.Failures); f.Proof != "" {
				proofs++
			}
		}
	}
	return failures, proofs
}

// Write saves the baseline, sorted and with an item a line, so that a review shows what changed.
func (b *Baseline) Write() error {
	var text bytes.Buffer
	if err := json.Indent(&text, report.JSON(b), "", "  "); err != nil {
		return err
	}
	return baselineFile.Write(b.path, append(text.Bytes(), '\n'))
}
