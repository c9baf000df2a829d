//go:build js && wasm

package main

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

// call does an operation that runs straight to its end.
// A new one needs a case here, and its types in site/web/src/engine/operations.ts.
func call(operation string, r request) []byte {
	switch operation {
	case "run":
		return host.JSON(engine.Run(r.source(), r.runOptions()))
	case "replay":
		return host.JSON(engine.Replay(r.source(), r.runOptions()))
	case "detect":
		if dialect, found := engine.Detect(r.text("source")); found {
			return strconv.AppendQuote(nil, string(dialect))
		}
		return []byte("null")
	case "navigate":
		return host.JSON(names(r).Describe(r.position(), latest.verdictsOn(r)))
	case "complete":
		return host.JSON(names(r).Complete(r.position()))
	case "keep":
		return host.JSON(host.Keep(r.source(), r.text("call"), r.text("tape")))
	case "test":
		return host.JSON(host.Test(r.source(), r.options()))
	case "trace":
		return trace(r)
	case "grade":
		return grade(r)
	case "strength":
		return strength(r)
	case "elimination":
		return elimination(r)
	}
	panic("unknown operation " + operation)
}

// The work that goes on over many calls, which name it by a session number.
// Each of those calls holds the whole request, so a new worker can take over.
var (
	traced                        *host.Trace
	studied                       *host.Strength
	tracedSession, studiedSession int
)

func names(r request) *host.Names { return host.NewNames(r.source()) }

func (r request) position() host.Position {
	return host.Position{Line: r.number("line"), Column: r.number("column")}
}

// trace gives a window of a run's steps.
func trace(r request) []byte {
	if session := r.number("session"); traced == nil || session != tracedSession {
		traced, tracedSession = host.NewTrace(r.source(), r.runOptions()), session
	}
	return host.JSON(traced.Window(r.number("from"), r.number("count")))
}

// strength tries count more changes, and gives the findings so far.
func strength(r request) []byte {
	if session := r.number("session"); studied == nil || session != studiedSession {
		studied, studiedSession = host.NewStrength(r.source(), r.options()), session
	}
	for range r.number("count") {
		studied.Next()
	}
	return host.JSON(studied.Report())
}

// grade checks the request's source as an answer to its exercise, which is JSON text.
func grade(r request) []byte {
	var exercise host.Exercise
	if err := json.Unmarshal([]byte(r.text("exercise")), &exercise); err != nil {
		panic(err) // the build wrote it
	}
	return host.JSON(host.Grade(exercise, r.text("source")))
}

// elimination draws the elimination of a variable from the source's lines.
func elimination(r request) []byte {
	window := host.EliminationWindow{Left: r.number("left"), Right: r.number("right"), Bottom: r.number("bottom"), Top: r.number("top")}
	return host.JSON(host.DrawElimination(strings.Split(r.text("source"), "\n"), r.text("eliminate"), window))
}
