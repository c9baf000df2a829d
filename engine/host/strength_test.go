package host

import (
	"encoding/json"
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

type strengthFile struct {
	Diagnostics []engine.Diagnostic
	Total, Done int
	Functions   []struct {
		Name      string
		Caught    int
		Survivors []struct{ Before, After, Call, Original, Changed, Status string }
	}
}

func strengthResult(t *testing.T, s *Strength) strengthFile {
	t.Helper()
	var report struct{ Files []strengthFile }
	if err := json.Unmarshal(JSON(s.Report()), &report); err != nil || len(report.Files) != 1 {
		t.Fatal(err, string(JSON(s.Report())))
	}
	return report.Files[0]
}

func TestStrengthGoesOneChangeAtATime(t *testing.T) {
	s := NewStrength(engine.Source{Text: "func f() -> int ensures { result > 0 } =\n2", Dialect: "ailang"}, engine.Options{})
	if f := strengthResult(t, s).Functions[0]; f.Name != "f" || f.Caught != 0 || f.Survivors == nil || len(f.Survivors) > 0 {
		t.Errorf("before any change: %+v", f)
	}
	steps := 0
	for s.Next() {
		steps++
		if file := strengthResult(t, s); file.Done != steps || s.Done() != steps || file.Total != s.Total() {
			t.Errorf("after %d steps: %+v", steps, file)
		}
	}
	f := strengthResult(t, s).Functions[0]
	if steps != s.Total() || f.Caught != 1 || len(f.Survivors) != 2 {
		t.Fatalf("after %d steps of %d: %+v", steps, s.Total(), f)
	}
	if got := f.Survivors[0]; got.Before+got.After+got.Call+got.Original+got.Changed+got.Status != "21f()21proved" {
		t.Errorf("the first survivor is %+v", got)
	}
}

func TestStrengthOfWhatIsNoProgram(t *testing.T) {
	s := NewStrength(engine.Source{Text: "\x00"}, engine.Options{})
	if file := strengthResult(t, s); s.Next() || len(file.Diagnostics) != 1 || file.Functions == nil {
		t.Errorf("got %+v", file)
	}
}
