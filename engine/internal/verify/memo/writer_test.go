package memo

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A field that is added to the core and left out of the key would let an old verdict stand for new code.
func TestKeysMentionEveryFieldOfTheCore(t *testing.T) {
	var code string
	for _, path := range []string{"writer.go", "key.go", "../../core/walk.go", "../../core/type.go"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		code += string(text)
	}
	for _, sample := range []any{
		core.Func{}, core.Var{}, core.Const{}, core.Site{}, core.Type{}, core.Step{}, core.Assign{}, core.Store{}, core.Call{},
		core.MakeClosure{}, core.Apply{}, core.Check{}, core.Overflow{}, core.If{}, core.Exit{}, core.Loop{}, core.Quantify{},
		core.Effect{}, core.Nursery{}, core.Spawn{},
	} {
		for field := range reflect.TypeOf(sample).Fields() {
			if !strings.Contains(code, "."+field.Name) {
				t.Errorf("no key mentions %T.%s", sample, field.Name)
			}
		}
	}
}
