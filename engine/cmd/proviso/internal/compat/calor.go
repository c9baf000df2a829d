package compat

import (
	"cmp"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
)

// CalorViolation is Calor's report of a false §Q or §S, followed by the values
// and the route, which Calor's own lacks. The result is false for any other stop.
func CalorViolation(unit *driver.Unit, run *launch.Run) (string, bool) {
	v, stop := run.Violation, run.Outcome.Stop
	var contract, failed string
	switch core.SiteKind(v.Kind) {
	case core.SiteRequires:
		contract, failed = "Requires", "Precondition failed: "
	case core.SiteEnsures:
		contract, failed = "Ensures", "Postcondition failed: "
	default:
		return "", false
	}
	at := unit.Range(cmp.Or(stop.Site.Keyword, stop.Span))
	var out lines
	out.addf("ContractViolationException: %s", cmp.Or(stop.Site.Message, failed+v.Condition))
	out.addf("  Location: %s(%d,%d)", unit.File.Path, at.Line, at.Column)
	out.addf("  Function: %s", cmp.Or(stop.Frames[0].Func.ID, v.Function))
	out.addf("  Contract: %s", contract)
	out.addf("  Condition: %s", v.Condition)
	if len(v.Args) > 0 {
		out.addf("  Arguments: %s", report.Pairs(v.Args))
	}
	if v.Result != "" {
		out.addf("  Result: %s", v.Result)
	}
	out.addf("  Route: %s", report.Chain(v.Route))
	return out.String(), true
}
