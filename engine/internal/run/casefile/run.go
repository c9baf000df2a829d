package casefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Compile is a front end's entry point.
type Compile func(project *load.Project, diags *source.Diagnostics) *core.Program

// Run holds compile to every chunk under dir, each as a subtest.
func Run(t *testing.T, compile Compile, dir string) {
	t.Helper()
	Each(t, dir, func(chunk *Chunk) []string { return chunk.Check(compile) })
}

// Each runs check on every chunk under dir, each as a parallel subtest that
// fails with the faults that check returns.
func Each(t *testing.T, dir string, check func(*Chunk) (faults []string)) {
	t.Helper()
	chunks, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(chunks) == 0 {
		t.Fatalf("no case files under %s", dir)
	}
	for _, chunk := range chunks {
		t.Run(chunk.Name(), func(t *testing.T) {
			t.Parallel()
			for _, fault := range check(chunk) {
				t.Error(fault)
			}
		})
	}
}

// Check compiles and runs the chunk, and lists how it falls short of its
// expectations. Verdicts are left to the caller.
func (c *Chunk) Check(compile Compile) []string {
	project := load.Text(c.Path, c.Text)
	k := checker{chunk: c, file: project.Roots[0]}
	var diags source.Diagnostics
	program := compile(project, &diags)
	k.diagnostics(diags.Sorted())
	k.functions(program, diags.Len() == 0)
	if err := core.Validate(program); err != nil {
		k.failf(c.Line, "invalid core: %v", err)
	} else if c.Runs {
		k.run(program)
	}
	return k.faults
}

type checker struct {
	chunk  *Chunk
	file   *source.File
	faults []string
}

func (k *checker) failf(line int, format string, args ...any) {
	k.faults = append(k.faults, fmt.Sprintf("%s:%d: %s", k.chunk.Path, line, fmt.Sprintf(format, args...)))
}

func (k *checker) diagnostics(got []source.Diagnostic) {
	if want := k.chunk.FirstError; want != 0 {
		first := slices.IndexFunc(got, func(d source.Diagnostic) bool { return !d.Warning })
		if first < 0 {
			k.failf(want, "missing error")
		} else if line := k.file.Line(got[first].Span.Start); line != want {
			k.failf(line, "want the first error on line %d, got: %s", want, got[first].Message)
		}
		return
	}
	missing := slices.Clone(k.chunk.Diagnostics)
	for _, d := range got {
		mark := Mark{k.file.Line(d.Span.Start), "error", string(d.Code), d.Message}
		if d.Warning {
			mark.What = "warning"
		}
		if d.Hint != "" {
			mark.Part += "; " + d.Hint
		}
		if d.Span.Start > d.Span.End || d.Span.End > len(k.file.Text) {
			k.failf(mark.Line, "the span %v is outside the text", d.Span)
		}
		if i := slices.IndexFunc(missing, mark.meets); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else {
			k.failf(mark.Line, "unexpected %v", mark)
		}
	}
	for _, mark := range missing {
		k.failf(mark.Line, "missing %v", mark)
	}
}

func (m Mark) meets(want Mark) bool {
	return m.Line == want.Line && m.What == want.What && m.Code == want.Code && strings.Contains(m.Part, want.Part)
}

// String spells the mark as its comment does.
func (m Mark) String() string { return fmt.Sprintf("%s: %s %q", m.What, m.Code, m.Part) }

// functions checks which are declared, and which of those are broken.
func (k *checker) functions(program *core.Program, clean bool) {
	var declared, broken, want []string
	for _, f := range program.Funcs {
		if f.Role == core.RoleDeclared {
			declared = append(declared, f.Name)
			if f.Broken != "" {
				broken = append(broken, f.Name)
			}
		}
	}
	for _, verdict := range k.chunk.Verdicts {
		if !slices.Contains(declared, verdict.Function) {
			k.failf(k.chunk.Line, "`%s` has an expected verdict but is not among the functions %v", verdict.Function, declared)
		}
	}
	if k.chunk.Broken != nil {
		want = slices.Sorted(slices.Values(*k.chunk.Broken))
	} else if !clean {
		return
	}
	if slices.Sort(broken); !slices.Equal(broken, want) {
		k.failf(k.chunk.Line, "the broken functions are %v, want %v", broken, want)
	}
}
