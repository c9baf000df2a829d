package ailang

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// The constructors of Json, as std/json.ail declares them.
const (
	jsonNull = iota
	jsonBool
	jsonNumber
	jsonString
	jsonArray
	jsonObject
	jsonInt
)

var jsonNatives = prims(evals{"decode": func(args []value.Value) value.Value { return resultOf(decodeJSON(args[0].Text())) }},
	map[string]emitter{"encode": primitive(&core.Prim{Name: "encode", Eval: encodeJSON, Size: encodedSize})})

func encodeJSON(args []value.Value) value.Value {
	var text strings.Builder
	w := jsonWriter{write: func(piece string) bool { text.WriteString(piece); return true }}
	w.value(args[0])
	return value.String(text.String())
}

// encodedSize stops counting at a size that no run may make: values share their parts, so a small one can have an enormous text.
func encodedSize(args []value.Value) (size int64) {
	const longest = 1 << 26
	w := jsonWriter{write: func(piece string) bool { size += int64(len(piece)); return size <= longest }}
	if !w.value(args[0]) {
		return math.MaxInt64 >> 16
	}
	return size
}

// A jsonWriter gives write the text of a value, for as long as that returns true.
type jsonWriter struct {
	write func(piece string) bool
	guard stack.Guard
}

func (w *jsonWriter) value(v value.Value) bool {
	switch v.N {
	case jsonBool:
		return w.write(fmt.Sprint(v.Items()[0].Bool()))
	case jsonNumber:
		return w.write(jsonNumberText(v.Items()[0].Float()))
	case jsonInt:
		return w.write(strconv.FormatInt(v.Items()[0].N, 10))
	case jsonString:
		return w.write(jsonQuote(v.Items()[0].Text()))
	case jsonArray:
		return w.list("[", v, "]", w.value)
	case jsonObject:
		return w.list("{", v, "}", func(pair value.Value) bool {
			return w.write(jsonQuote(pair.Items()[0].Text())+":") && w.value(pair.Items()[1])
		})
	}
	return w.write("null")
}

func (w *jsonWriter) list(opening string, v value.Value, closing string, item func(value.Value) bool) bool {
	w.guard.Enter()
	defer w.guard.Leave()
	w.write(opening)
	for i, x := range v.Items()[0].Items() {
		if i > 0 && !w.write(",") || !item(x) {
			return false
		}
	}
	return w.write(closing)
}

func jsonNumberText(f float64) string {
	text, err := json.Marshal(f)
	switch {
	case err != nil: // NaN and the infinities
		return "null"
	case f == 0 && math.Signbit(f):
		return "-0.0"
	}
	return string(text)
}

// jsonEscapes are fewer than those of package json, which also changes U+2028 and bytes that aren't UTF-8.
var jsonEscapes = func() *strings.Replacer {
	pairs := []string{`"`, `\"`, `\`, `\\`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`}
	for control := range rune(' ') {
		pairs = append(pairs, string(control), fmt.Sprintf(`\u%04x`, control))
	}
	return strings.NewReplacer(pairs...)
}()

func jsonQuote(text string) string { return `"` + jsonEscapes.Replace(text) + `"` }

// decodeJSON reads tokens, since an object keeps the order and the repeats of its keys.
func decodeJSON(text string) (value.Value, error) {
	if !json.Valid([]byte(text)) {
		return value.Value{}, errors.New("the text is not valid JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	open := [][]value.Value{nil} // the items so far of each unfinished container; an object's keys and values alternate
	for len(open) > 1 || open[0] == nil {
		token, err := decoder.Token()
		v := value.Variant(jsonNull)
		switch token := token.(type) {
		case bool:
			v = value.Variant(jsonBool, value.Bool(token))
		case json.Number:
			v, err = decodeNumber(token)
		case string:
			v = value.Variant(jsonString, value.String(token))
		case json.Delim:
			if token == '[' || token == '{' {
				open = append(open, nil)
				continue
			}
			v, open = jsonContainer(token, open[len(open)-1]), open[:len(open)-1]
		}
		if err != nil {
			return value.Value{}, errors.New("a number in the JSON is too large for a float")
		}
		open[len(open)-1] = append(open[len(open)-1], v)
	}
	return open[0][0], nil
}

// decodeNumber gives a JNumber, as older versions of AILANG always do, unless that would round an int.
func decodeNumber(number json.Number) (value.Value, error) {
	const exact = 1 << 53
	if n, err := number.Int64(); err == nil && (n > exact || n < -exact) {
		return value.Variant(jsonInt, value.Int(n)), nil
	}
	f, err := number.Float64()
	return value.Variant(jsonNumber, value.Float(f)), err
}

func jsonContainer(closing json.Delim, items []value.Value) value.Value {
	if closing == ']' {
		return value.Variant(jsonArray, value.Of(items...))
	}
	pairs := make([]value.Value, len(items)/2)
	for i := range pairs {
		pairs[i] = value.Of(items[2*i].Items()[0], items[2*i+1])
	}
	return value.Variant(jsonObject, value.Of(pairs...))
}

// The constructors of XmlNode, as std/xml.ail declares them.
const (
	xmlElement = iota
	xmlText
	xmlComment
)

var xmlNatives = prims(evals{"parse": func(args []value.Value) value.Value { return resultOf(parseXML(args[0].Text())) }}, nil)

// parseXML gives a document's root element. Names keep their prefixes, as in `w:p`, and blank text is dropped.
func parseXML(text string) (value.Value, error) {
	const deepest = 256
	type element struct {
		start    xml.StartElement
		children []value.Value
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	open := []element{{}}
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return value.Value{}, errors.New("the XML has no complete element")
		} else if err != nil {
			return value.Value{}, errors.New("the text is not valid XML")
		}
		top := &open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if open = append(open, element{start: token.Copy()}); len(open) > deepest+1 {
				return value.Value{}, fmt.Errorf("the XML nests deeper than %d elements", deepest)
			}
		case xml.EndElement:
			if token.Name != top.start.Name {
				return value.Value{}, fmt.Errorf("the XML closes `%s`, which is not open", xmlName(token.Name).Text())
			}
			node := xmlNode(top.start, top.children)
			if open = open[:len(open)-1]; len(open) == 1 {
				return node, nil
			}
			open[len(open)-1].children = append(open[len(open)-1].children, node)
		case xml.CharData:
			if strings.TrimSpace(string(token)) != "" {
				top.children = append(top.children, value.Variant(xmlText, value.String(string(token))))
			}
		case xml.Comment:
			top.children = append(top.children, value.Variant(xmlComment, value.String(string(token))))
		}
	}
}

func xmlNode(start xml.StartElement, children []value.Value) value.Value {
	attributes := make([]value.Value, len(start.Attr))
	for i, a := range start.Attr {
		attributes[i] = value.Of(xmlName(a.Name), value.String(a.Value))
	}
	return value.Variant(xmlElement, xmlName(start.Name), value.Of(attributes...), value.Of(children...))
}

func xmlName(name xml.Name) value.Value {
	if name.Space == "" {
		return value.String(name.Local)
	}
	return value.String(name.Space + ":" + name.Local)
}
