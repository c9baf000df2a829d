package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// progressDelay keeps the progress line out of a run that is soon over.
const progressDelay = 400 * time.Millisecond

// A progress is one line on a terminal that says how far some work has got. Any goroutine may use it.
type progress struct {
	mu     sync.Mutex
	screen io.Writer // nil if there is no terminal, or the work is over
	text   string
	drawn  int // the width of the line on the screen
	start  time.Time
}

// startProgress shows a line on standard error, if that is a terminal. Call stop.
func startProgress() *progress {
	p := &progress{start: time.Now()}
	if canRedraw(os.Stderr) {
		p.screen = os.Stderr
		time.AfterFunc(progressDelay, p.tick)
	}
	return p
}

func (p *progress) set(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = fmt.Sprintf(format, args...)
}

func (p *progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.screen != nil {
		line := fmt.Sprintf("%s (%d s)", p.text, int(time.Since(p.start).Seconds()))
		p.drawn = max(p.drawn, len(line))
		_, _ = fmt.Fprintf(p.screen, "\r%-*s", p.drawn, line) // progress is not worth an error
		time.AfterFunc(progressDelay/4, p.tick)
	}
}

// aside takes the line off the screen while something else is printed.
func (p *progress) aside(print func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn > 0 {
		_, _ = io.WriteString(p.screen, "\r"+strings.Repeat(" ", p.drawn+len("^C"))+"\r")
		p.drawn = 0
	}
	print()
}

// stop leaves nothing on the screen.
func (p *progress) stop() { p.aside(func() { p.screen = nil }) }
