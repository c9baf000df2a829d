package ailang

import (
	"fmt"
	"maps"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// deriveCodecs declares encodeT and decodeT for each type T with `deriving (Json)`.
// It writes them as library code, so that the prover sees their bodies.
func (m *module) deriveCodecs() {
	for _, d := range m.tree.types {
		if d.derivesJSON.IsZero() {
			continue
		}
		w := &codecWriter{numbers: map[any]int{}, types: map[string]*namedType{}, constructors: map[string]meaning{}}
		reason := m.attempt(func() {
			w.walk = m.newChecker(&valueDecl{}).walkAt(d.derivesJSON)
			w.codec(m.types[d.name.text].typ)
		})
		var codecs *module
		if reason == "" {
			codecs = w.compile()
		}
		for _, verb := range []string{"encode", "decode"} {
			if reason != "" {
				m.bind(verb+d.name.text, unavailable(reason), d.exported)
				continue
			}
			codec := codecs.values[verb+"0"].(*valueDecl)
			codec.name.text = verb + d.name.text
			m.bind(codec.name.text, codec, d.exported)
		}
	}
}

// A codecWriter writes encodeN and decodeN for each type TN that it meets.
type codecWriter struct {
	*walk
	text         strings.Builder
	numbers      map[any]int
	types        map[string]*namedType
	constructors map[string]meaning
}

func (w *codecWriter) compile() *module {
	json := w.standard("std/json")
	m := w.libraryModule(w.text.String())
	for _, values := range []map[string]meaning{json.values, w.constructors} {
		maps.Copy(m.values, values)
	}
	maps.Copy(m.types, json.types)
	maps.Copy(m.types, w.types)
	m.aliases = json.aliases
	m.checkLibrary(w.text.Len())
	return m
}

// codec is the number of t's functions.
func (w *codecWriter) codec(t *typ) int {
	t = t.resolve()
	var key any = t
	if t.kind == kindData && len(t.args) == 0 {
		key = t.data
	}
	if n, known := w.numbers[key]; known {
		return n
	}
	n := len(w.numbers)
	w.numbers[key], w.types[fmt.Sprint("T", n)] = n, &namedType{typ: t}
	w.enter()
	encode, decode := w.bodies(t, n)
	w.leave()
	fmt.Fprintf(&w.text, "func encode%d(v: T%[1]d) -> Json = %s\nfunc decode%[1]d(j: Json) -> Result[T%[1]d, string] = %[3]s\n", n, encode, decode)
	return n
}

var scalarCodecs = map[kind][2]string{
	kindInt: {"jint(v)", `expected(asWhole(j), "an int")`}, kindFloat: {"jnum(v)", `expected(asNumber(j), "a number")`},
	kindString: {"js(v)", `expected(asString(j), "a string")`}, kindBool: {"jb(v)", `expected(asBool(j), "a bool")`},
}

func (w *codecWriter) bodies(t *typ, n int) (encode, decode string) {
	switch scalar, isScalar := scalarCodecs[t.kind]; {
	case isScalar:
		return scalar[0], scalar[1]
	case t.kind == kindInvalid:
		panic(abandon(t.name))
	case t.kind == kindList:
		elem := w.codec(t.args[0])
		return fmt.Sprintf("ja(L.map(encode%d, v))", elem), fmt.Sprintf(`let items = expected(asArray(j), "an array")? in R.mapResult(decode%d, items)`, elem)
	case w.isOption(t):
		some := w.codec(t.args[0])
		return fmt.Sprintf("O.getOrElse(O.map(encode%d, v), JNull)", some), fmt.Sprintf("match j { JNull => Ok(None), _ => R.map(Some, decode%d(j)) }", some)
	case t.kind == kindRecord:
		return w.record(t)
	case t.kind == kindData && len(t.args) == 0 && t.data.native == nil:
		return w.data(t.data, n)
	}
	d := w.diags.Errorf(source.CodeType, w.at, "`deriving (Json)` has no form for %s", describe(t))
	d.Hint = "it takes ints, floats, strings, bools, lists, Options, records and declared types with no parameters"
	w.stop(d)
	return "", ""
}

func (w *codecWriter) isOption(t *typ) bool { return t.data == w.ambientTypes["Option"].typ.data }

// pair is the code that encodes the variable xI under a key, and that decodes it. A None is left out.
func (w *codecWriter) pair(key string, t *typ, i int) (encode, decode string) {
	decode = fmt.Sprintf("let x%d = within(%q, decode%d(getOr(j, %[2]q, JNull)))?; ", i, key, w.codec(t))
	if t = t.resolve(); w.isOption(t) {
		return fmt.Sprintf(" ++ optionalPair(%q, O.map(encode%d, x%d))", key, w.codec(t.args[0]), i), decode
	}
	return fmt.Sprintf(" ++ [kv(%q, encode%d(x%d))]", key, w.codec(t), i), decode
}

func (w *codecWriter) record(t *typ) (encode, decode string) {
	var fields, pairs, lets []string
	for i, label := range t.written {
		pair, let := w.pair(label.text, t.field(label.text), i)
		fields, pairs, lets = append(fields, fmt.Sprintf("%s: x%d", label.text, i)), append(pairs, pair), append(lets, let)
	}
	record := "{" + strings.Join(fields, ", ") + "}"
	return "let " + record + " = v in jo([]" + strings.Join(pairs, "") + ")",
		`{ let _ = expected(asObject(j), "an object")?; ` + strings.Join(lets, "") + "Ok(" + record + ") }"
}

// data gives each value a "tag", and then its named fields or else an array of "fields".
func (w *codecWriter) data(d *dataType, n int) (encode, decode string) {
	var encoders, decoders strings.Builder
	for _, k := range d.constructors {
		built := fmt.Sprintf("T%d_%d", n, k.index)
		w.constructors[built] = k
		var names, pairs, lets, items []string
		for i, field := range k.fields {
			names = append(names, fmt.Sprint("x", i))
			if len(k.decl.labels) == len(k.fields) {
				pair, let := w.pair(k.decl.labels[i], field, i)
				pairs, lets = append(pairs, pair), append(lets, let)
			} else {
				items = append(items, fmt.Sprintf("encode%d(x%d)", w.codec(field), i))
				lets = append(lets, fmt.Sprintf("let x%d = decode%d(_list_nth(items, %[1]d))?; ", i, w.codec(field)))
			}
		}
		if names != nil {
			built += "(" + strings.Join(names, ", ") + ")"
		}
		counted := ""
		if items != nil {
			pairs = []string{` ++ [kv("fields", ja([` + strings.Join(items, ", ") + "]))]"}
			counted = fmt.Sprintf(`let items = expected(O.filter(\xs. L.length(xs) == %d, getArray(j, "fields")), "%s")?; `, len(items), plural(len(items), "field"))
		}
		fmt.Fprintf(&encoders, "%s => jo([kv(\"tag\", js(%q))]%s),\n", built, k.name, strings.Join(pairs, ""))
		fmt.Fprintf(&decoders, "Some(%q) => { %s%sOk(%s) },\n", k.name, counted, strings.Join(lets, ""), built)
	}
	return "match v {\n" + encoders.String() + "}", "match getString(j, \"tag\") {\n" + decoders.String() + `_ => Err("expected a known tag") }`
}
