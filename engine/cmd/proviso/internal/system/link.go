package system

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/site/permalink"
)

// IsLink is true of a web address and of a permalink's fragment, with or without the
// rest of its address. It is false of a file's name such as v1.ig, and of any file that exists.
func IsLink(argument string) bool {
	if _, err := os.Stat(argument); err == nil {
		return false
	}
	fragment := fragmentOf(argument)
	return isWeb(argument) || permalink.IsFragment(fragment) && strings.Count(fragment, ".") == 1 &&
		!strings.ContainsAny(fragment, `/\`) && dialect.OfPath(fragment) == ""
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}

func fragmentOf(address string) string {
	return strings.TrimSpace(address[strings.LastIndexByte(address, '#')+1:])
}

// linked is the input for the nth link among the arguments.
func linked(address string, nth int) Input {
	link, err := resolve(address)
	name := "<link>"
	if nth > 1 {
		name = fmt.Sprintf("<link %d>", nth)
	}
	return Input{Path: cmp.Or(link.Path, name), Link: &link, Err: err}
}

// resolve reads a permalink where it stands. Only a short link is asked of its server.
func resolve(address string) (permalink.Link, error) {
	if fragment := fragmentOf(address); permalink.IsFragment(fragment) {
		return permalink.Decode(fragment)
	}
	short, err := url.Parse(strings.TrimSpace(address))
	if err != nil || path.Base(path.Dir(short.Path)) != "s" {
		return permalink.Link{}, errors.New("the address is neither a permalink, with play/#v1. in it, nor a short link, which ends in s/ID")
	}
	link, err := fetchShare(short.ResolveReference(&url.URL{Path: "../api/shares/" + path.Base(short.Path)}))
	if err != nil {
		return link, fmt.Errorf("can't fetch the short link: %w", err)
	}
	return link, nil
}

func fetchShare(address *url.URL) (permalink.Link, error) {
	response, err := (&http.Client{Timeout: 30 * time.Second}).Get(address.String())
	if err != nil {
		return permalink.Link{}, err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return permalink.Link{}, fmt.Errorf("%s answered %s", address.Host, response.Status)
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, source.MaxBytes))
	if err != nil {
		return permalink.Link{}, err
	}
	return permalink.Parse(text)
}
