package permalink

import (
	"bytes"
	"testing"
)

// Whatever is read as a link, as JSON or as a fragment, can be shared again and reads the same.
func FuzzLink(f *testing.F) {
	const full = `{"source":"fn f() {}","dialect":"ingle","path":"a/b.ig","modules":{"c.ig":""},"action":"run","seed":"18446744073709551615",` +
		`"function":"f","args":["1"],"tape":"t","cases":7,"input":"\u00e9\n","files":{"x":"y"}}`
	link, err := Parse([]byte(full))
	if err != nil {
		f.Fatal(err)
	}
	fragment, _ := link.Fragment()
	for _, text := range []string{full, fragment, `{"source":"","dialect":"calor","args":[],"seed":null}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		link, err := Decode(text)
		if !IsFragment(text) {
			link, err = Parse([]byte(text))
		}
		if err != nil || len(link.JSON()) > maxBytes {
			return
		}
		fragment, err := link.Fragment()
		must(t, err)
		again, err := Decode(fragment)
		if must(t, err); !bytes.Equal(again.JSON(), link.JSON()) {
			t.Errorf("%s comes back as %s", link.JSON(), again.JSON())
		}
	})
}
