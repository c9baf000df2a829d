package main

import (
	"strings"
	"testing"
	"time"
)

func TestProgressMakesWayAndLeavesNothing(t *testing.T) {
	var screen strings.Builder
	p := &progress{screen: &screen, start: time.Now()}
	p.set("1 of %d", 2)
	p.tick()
	p.aside(func() { screen.WriteString("result\n") })
	p.tick()
	p.stop()
	p.tick()
	var shown []string
	for _, line := range strings.Split(screen.String(), "\n") {
		var cells []byte
		for part := range strings.SplitSeq(line, "\r") {
			cells = append([]byte(part), cells[min(len(part), len(cells)):]...)
		}
		shown = append(shown, strings.TrimRight(string(cells), " "))
	}
	if got := strings.Join(shown, "\n"); got != "result\n" || !strings.Contains(screen.String(), "\r1 of 2 (") {
		t.Errorf("the screen shows %q after %q", got, screen.String())
	}
}
