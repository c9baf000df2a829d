package main

import (
	"errors"
	"os"

	"golang.org/x/term"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
)

// A console is standard output and standard error.
type console struct {
	outColour, errColour bool
	writeError           error // the first on standard output, so that a lost report is never a success
}

func newConsole() console {
	return console{outColour: showsColour(os.Stdout), errColour: showsColour(os.Stderr)}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func canRedraw(f *os.File) bool { return os.Getenv("TERM") != "dumb" && isTerminal(f) }

func showsColour(f *os.File) bool { return os.Getenv("NO_COLOR") == "" && canRedraw(f) }

func (c *console) print(text string) {
	if text != "" && c.writeError == nil {
		_, c.writeError = os.Stdout.WriteString(text)
	}
}

func (c *console) printError(text string) {
	_, _ = os.Stderr.WriteString(text) // there is nowhere left to report a failure
}

func (c *console) render(draw func(*terminal.Printer)) {
	p := terminal.Printer{Colour: c.outColour}
	draw(&p)
	c.print(p.String())
}

func (c *console) renderError(draw func(*terminal.Printer)) {
	p := terminal.Printer{Colour: c.errColour}
	draw(&p)
	c.printError(p.String())
}

// complain gives each of several joined errors a line of its own.
func (c *console) complain(err error) {
	if list, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(list.Unwrap()...).Error() {
		for _, each := range list.Unwrap() {
			c.complain(each)
		}
		return
	}
	c.printError("proviso: " + terminal.Escape(err.Error()) + "\n")
}
