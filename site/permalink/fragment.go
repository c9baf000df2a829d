package permalink

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxBytes is the limit on a link's JSON.
const maxBytes = 1 << 20

const prefix = "v1."

var errCutOff = errors.New("the link is damaged; part of it may have been cut off when it was copied")

// Fragment is what follows "play/#" in the link's address. It fails for a link
// that the playground would refuse.
func (l Link) Fragment() (string, error) {
	text := l.JSON()
	if len(text) > maxBytes {
		return "", errors.New("the program is too large for a link, whose limit is 1 MiB")
	}
	if _, err := Parse(text); err != nil {
		return "", fmt.Errorf("the link is not valid: %w", err)
	}
	var deflated bytes.Buffer
	// The level is valid, and writing to a buffer cannot fail.
	writer, _ := flate.NewWriter(&deflated, flate.DefaultCompression)
	_, _ = writer.Write(text)
	_ = writer.Close()
	return prefix + base64.RawURLEncoding.EncodeToString(deflated.Bytes()), nil
}

// IsFragment reports whether text opens as a fragment of any version does.
func IsFragment(text string) bool {
	head, _, _ := strings.Cut(text, ".")
	number, marked := strings.CutPrefix(head, "v")
	return marked && number != "" && strings.Trim(number, "0123456789") == ""
}

// Decode reads a fragment. Its errors are fit to show to a user.
func Decode(fragment string) (Link, error) {
	version, payload, _ := strings.Cut(fragment, ".")
	switch {
	case !IsFragment(fragment):
		return Link{}, errCutOff
	case version+"." != prefix:
		return Link{}, errors.New("the link was made by a newer version of proviso")
	}
	deflated, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return Link{}, errCutOff
	}
	stream := bytes.NewReader(deflated)
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(stream), maxBytes+1))
	switch {
	case len(text) > maxBytes:
		return Link{}, errors.New("the link holds more than the limit of 1 MiB")
	case err != nil:
		return Link{}, errCutOff
	case stream.Len() > 0: // a browser's inflater refuses this
		return Link{}, errors.New("the link is damaged: other text has been joined to its end")
	}
	link, err := Parse(text)
	if err != nil {
		return Link{}, fmt.Errorf("the link is damaged: %w", err)
	}
	return link, nil
}
