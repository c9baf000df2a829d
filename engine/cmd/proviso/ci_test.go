package main

import (
	"encoding/json"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
)

// validSARIF is the script command "sarif FILE", which checks a log against the schema of version 2.1.0.
func validSARIF(ts *testscript.TestScript, _ bool, args []string) {
	var log sarif.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &log))
	ts.Check(log.Validate())
}
