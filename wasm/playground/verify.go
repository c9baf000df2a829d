//go:build js && wasm

package main

import (
	"time"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

// turn is how long a verification may keep the worker from its messages.
const turn = 30 * time.Millisecond

// A verifier keeps the cache of verdicts. It works on a goroutine of its own, so that
// a call can return to JavaScript halfway and a later one can carry on.
type verifier struct {
	requests chan request
	stops    chan bool // the answer to each pause
	replies  chan any  // a report's JSON, or a pause
}

// A pause is the reply of a verification that isn't over. Its "news" is JSON, or empty.
type pause = map[string]any

func startVerifier() *verifier {
	v := &verifier{make(chan request), make(chan bool), make(chan any)}
	go func() {
		var session engine.Session
		for r := range v.requests {
			v.replies <- v.verify(&session, r)
		}
	}()
	return v
}

func (v *verifier) begin(r request) any {
	v.requests <- r
	return <-v.replies
}

func (v *verifier) resume(stop bool) any {
	v.stops <- stop
	return <-v.replies
}

func (v *verifier) verify(session *engine.Session, r request) string {
	began := time.Now()
	progress := host.Progress{}
	session.Pause = func(soFar func() engine.File) bool {
		if time.Since(began) < turn {
			return false
		}
		var news []byte
		if r.Get("progress").Truthy() {
			news = progress.News(soFar())
		}
		v.replies <- pause{"news": string(news)}
		stop := <-v.stops
		began = time.Now()
		return stop
	}
	if r.Get("paths").Truthy() {
		return verifyFiles(session, r)
	}
	src := r.source()
	file, finished := session.Verify(src, r.options())
	if !finished {
		return "null"
	}
	latest = verified{src.Text, file}
	return string(host.ReportJSON(file))
}

// verifyFiles reports on the modules that the request's paths name.
func verifyFiles(session *engine.Session, r request) string {
	paths := make([]string, r.Get("paths").Length())
	for i := range paths {
		paths[i] = r.Get("paths").Index(i).String()
	}
	files, finished := session.VerifyFiles(engine.Modules(r.pairs("modules")), paths, r.options())
	if !finished {
		return "null"
	}
	return string(host.ReportJSON(files...))
}

// A verified is a text and the report on it.
type verified struct {
	text string
	file engine.File
}

// latest is the last verification to finish. A hover shows its verdicts, if it is of the same text.
var latest verified

func (v verified) verdictsOn(r request) host.Verdicts {
	if v.text != r.text("source") || v.file.Path != r.text("path") {
		return nil
	}
	return host.VerdictsIn(v.file)
}
