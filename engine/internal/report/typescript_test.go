package report

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the page's types again")

const typesPath = "../../../site/web/src/engine/results.ts"

// renamed are the types whose Go names the browser has taken.
var renamed = map[string]string{"File": "FileReport", "Function": "FunctionReport", "Event": "RecordedEvent", "Node": "ValueNode", "Strength": "StrengthReport"}

var unions = map[reflect.Type]string{
	reflect.TypeFor[Dialect](): union(AILANG, Ingle, Calor),
	reflect.TypeFor[Status]():  union(Proved, Refuted, Tested, Unknown, Vacuous, Uncontracted),
	reflect.TypeFor[End]():     union(Returned, Exited, Stopped, Rejected),
}

// narrowed are the members whose values are fewer, or more, than their Go types say.
var narrowed = map[string]string{"severity": union("error", "warning"), "dialect": `Dialect | ""`}

func union[T ~string](values ...T) string {
	return strings.Join(Each(values, func(v T) string { return fmt.Sprintf("%q", v) }), " | ")
}

// A translator lists the named types that it meets.
type translator struct{ met []reflect.Type }

func (x *translator) name(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Struct || unions[t] != "":
		if !slices.Contains(x.met, t) {
			x.met = append(x.met, t)
		}
		return cmp.Or(renamed[t.Name()], t.Name())
	case kind == reflect.Pointer:
		return x.name(t.Elem())
	case kind == reflect.Slice:
		return x.name(t.Elem()) + "[]"
	case kind == reflect.Array:
		return "[" + strings.Join(slices.Repeat([]string{x.name(t.Elem())}, t.Len()), ", ") + "]"
	}
	return map[reflect.Kind]string{reflect.String: "string", reflect.Int: "number", reflect.Bool: "boolean"}[t.Kind()]
}

func (x *translator) declaration(t reflect.Type) string {
	if unions[t] != "" {
		return fmt.Sprintf("export type %s = %s;\n", t.Name(), unions[t])
	}
	var bases []string
	var extends, members string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			bases = append(bases, x.name(field.Type))
			extends = " extends " + strings.Join(bases, ", ")
			continue
		}
		if options != "" {
			name += "?"
		}
		typeName := cmp.Or(narrowed[name], x.name(field.Type))
		members += fmt.Sprintf("  %s: %s;\n", name, typeName)
	}
	return fmt.Sprintf("export interface %s%s {\n%s}\n", x.name(t), extends, members)
}

func TestThePageHasTheseTypes(t *testing.T) {
	var x translator
	for _, result := range []any{File{}, ReplayResult{}, TraceWindow{}, Strength{}, Navigation{}, Completion{}} {
		x.name(reflect.TypeOf(result))
	}
	want := "// Generated from engine/internal/report, which documents each field. Don't edit it: run\n" +
		"// go test ./engine/internal/report -update\n"
	for i := 0; i < len(x.met); i++ {
		want += "\n" + x.declaration(x.met[i])
	}
	if *update {
		if err := os.WriteFile(typesPath, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(typesPath); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v): run go test ./engine/internal/report -update", typesPath, err)
	}
}
