package memo

import (
	"reflect"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const sample = `type Small = int where self < 9
struct Pair { a: Small  b: [int] }
fn lemma(n: int) ensures n == n {}
fn last(mut p: Pair, n: int) -> int
    requires n >= 0
    ensures result >= old(n) || true
{
    for i in 0..n {
        //@ invariant forall k: 0..i => k < n
        if i == 3 { break }
        p.b[0] = helper(i)
    }
    return n
}
fn helper(n: int) -> int { return "{n}".len() }
`

// idOf is the id of the entry of the function named last.
func idOf(store *Store[int], program *core.Program, groups [][]*core.Func) (id int) {
	keys := store.Keys(program, "")
	for _, group := range groups {
		if entry := keys.Of(group, nil); group[0].Name == "last" {
			id = entry.id
		}
	}
	return id
}

func load(t *testing.T, text string) *core.Program {
	t.Helper()
	u := compile.Load("a.ig", text, "")
	if u.HasErrors() {
		t.Fatal(u.Problems())
	}
	return u.Program
}

// eachScalar visits every number, flag and string that can be set from v.
func eachScalar(v reflect.Value, field string, seen map[any]bool, visit func(string, reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !seen[v.Interface()] {
			seen[v.Interface()] = true
			eachScalar(v.Elem(), field, seen, visit)
		}
	case reflect.Interface:
		eachScalar(v.Elem(), field, seen, visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachScalar(v.Index(i), field, seen, visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			eachScalar(v.Field(i), v.Type().Name()+"."+v.Type().Field(i).Name, seen, visit)
		}
	case reflect.Func, reflect.Invalid:
	default:
		if v.CanSet() {
			visit(field, v)
		}
	}
}

// A change that the key missed would let an old verdict stand for new code.
func TestAnyChangeToWhatAFunctionReachesChangesItsKey(t *testing.T) {
	var store Store[int]
	store.Age()
	program := load(t, sample)
	groups := flow.Analyze(program).Groups
	original, changes := idOf(&store, program, groups), 0
	eachScalar(reflect.ValueOf(program.Funcs[1]), "", map[any]bool{}, func(field string, v reflect.Value) {
		was := reflect.ValueOf(v.Interface())
		defer v.Set(was)
		switch {
		case field == "Func.Index" || field == "Func.Imported" || v.IsZero() && (field == "Span.Start" || field == "Span.End"):
			return
		case v.Kind() == reflect.Bool:
			v.SetBool(!v.Bool())
		case v.Kind() == reflect.String:
			v.SetString(v.String() + "x")
		case v.CanInt():
			v.SetInt(v.Int() - 1)
		default:
			v.SetUint(v.Uint() + 1)
		}
		if field == "Span.End" {
			v.SetInt(min(was.Int()+1, int64(len(sample))))
		}
		if changes++; idOf(&store, program, groups) == original {
			t.Errorf("the key misses a change to %s", field)
		}
	})
	if changes < 300 || idOf(&store, program, groups) != original {
		t.Errorf("%d changes were tried, or one was not undone", changes)
	}
}

func TestAKeyFollowsALemmaAndSurvivesAMove(t *testing.T) {
	var store Store[int]
	store.Age()
	id := func(text string, change func(last, lemma *core.Func)) int {
		program := load(t, text)
		change(program.Funcs[1], program.Funcs[0])
		return idOf(&store, program, flow.Analyze(program).Groups)
	}
	nothing := func(_, _ *core.Func) {}
	rest := func(last, lemma *core.Func) { last.Lemmas = []*core.Func{lemma} }
	weaken := func(_, lemma *core.Func) { lemma.Ensures[0].Site.Span = source.Span{} }
	if id(sample, nothing) != id("\n\n"+sample, nothing) || id(sample, nothing) != id(sample, weaken) {
		t.Error("the key changed with something that the function doesn't depend on")
	}
	if with := id(sample, rest); with == id(sample, nothing) || with == id(sample, func(last, lemma *core.Func) { rest(last, lemma); weaken(last, lemma) }) {
		t.Error("the key misses a lemma")
	}
}
