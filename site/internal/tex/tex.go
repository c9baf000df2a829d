// Package tex finds TeX in Markdown, and turns it into MathML.
//
// The conversion is Temml's. That is a JavaScript library, so it runs here in an
// interpreter written in Go, and an author has nothing more to install.
package tex

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// A Converter is for one goroutine.
type Converter struct {
	// Script defines mathML(tex, display, opensPage). It is run when the first formula comes.
	Script []byte

	runtime *goja.Runtime
	mathML  goja.Callable
	used    bool
	styles  map[string]bool
}

// mostNesting stops a macro that calls itself before it takes all the memory.
const mostNesting = 2000

func (c *Converter) start() error {
	c.runtime, c.styles = goja.New(), map[string]bool{}
	c.runtime.SetMaxCallStackSize(mostNesting)
	if _, err := c.runtime.RunString(string(c.Script)); err != nil {
		return err
	}
	var defined bool
	if c.mathML, defined = goja.AssertFunction(c.runtime.Get("mathML")); !defined {
		return errors.New("it doesn't define mathML")
	}
	return nil
}

var (
	tag         = regexp.MustCompile(`<[^>]*>`)
	inlineStyle = regexp.MustCompile(` style="([^"]*)"`)
	position    = regexp.MustCompile(`(?s) at (position \d+|end of input):.*`)
)

// MathML converts one formula. A page's security policy allows no style attribute,
// so each becomes a data-style, for the rules that TakeStyles gives.
func (c *Converter) MathML(tex string, display bool) (string, error) {
	if c.mathML == nil {
		if err := c.start(); err != nil {
			return "", fmt.Errorf("the converter of TeX is damaged: %w", err)
		}
	}
	converted, err := c.mathML(goja.Undefined(), c.runtime.ToValue(tex), c.runtime.ToValue(display), c.runtime.ToValue(!c.used))
	if _, overflowed := errors.AsType[*goja.StackOverflowError](err); overflowed {
		return "", errors.New("it is nested too deeply")
	}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		message := thrown.Value().ToObject(c.runtime).Get("message")
		return "", errors.New(strings.TrimSpace(position.ReplaceAllString(fmt.Sprint(message), "")))
	}
	if err != nil {
		return "", err
	}
	c.used = true
	return tag.ReplaceAllStringFunc(converted.String(), func(tag string) string {
		if style := inlineStyle.FindStringSubmatch(tag); style != nil {
			c.styles[html.UnescapeString(style[1])] = true
		}
		return inlineStyle.ReplaceAllString(tag, ` data-style="$1"`)
	}), nil
}

// TakeStyles ends a page, and with it the macros that its formulas defined.
// It gives the CSS for those formulas, and whether there were any.
func (c *Converter) TakeStyles() (css []byte, used bool) {
	for _, style := range slices.Sorted(maps.Keys(c.styles)) {
		css = fmt.Appendf(css, ":root [data-style=%q][data-style] { %s }\n", style, style)
	}
	clear(c.styles)
	used, c.used = c.used, false
	return css, used
}
