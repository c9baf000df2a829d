package main

import (
	"context"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/tools/strength"
)

func TestACancelledStudyKeepsItsFindings(t *testing.T) {
	study := strength.New(compile.Load("a.ail", "func f(x: int) -> int ensures { result >= 0 } = 5", ""), strength.Options{})
	study.Next()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	runStudy(cancelled, study)
	var p terminal.Printer
	p.Strength(study)
	if want := "1 change: 0 caught, 1 survived; cancelled after trying 1 of 4\n"; !strings.HasSuffix(p.String(), want) {
		t.Errorf("got\n%swant it to end\n%s", p.String(), want)
	}
}
