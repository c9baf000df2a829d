package ingle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

var foreignNames = map[string]string{
	"null": "Ingle has no null: use an `Option` and `None`", "nil": "Ingle has no nil: use an `Option` and `None`",
	"True": "write `true`", "False": "write `false`", "not": "write `!`", "this": "write `self`",
	"old":    "write `old(e)` for the value of `e` on entry",
	"forall": "write `forall i: 0..n => p` or `forall x in xs => p`",
	"exists": "write `exists i: 0..n => p` or `exists x in xs => p`",
	"self":   "only a method or a `where` clause has `self`",
	"_":      "`_` drops a value, and can't be read",
	"str":    "add `import \"std/string\" as str`", "list": "add `import \"std/list\" as list`",
}

func (f *body) unknownName(what string, name ident) {
	hint := cmp.Or(foreignNames[name.text], f.qualifyHint(name.text), f.suggest(name.text, slices.Values(f.localNames()),
		maps.Keys(f.functions), maps.Keys(f.constants), maps.Keys(f.variants), maps.Keys(f.prelude.variants), maps.Keys(builtins), maps.Keys(optionHelpers),
		slices.Values([]string{"assert", "permutation", "result"})))
	switch decl := f.findType(name.text); {
	case name.text == "result" && f.clause == "ensures":
		f.errorf(source.CodeContract, name.at, "a function that returns nothing has no `result`").Hint = "give it a result type with `->`"
	case name.text == "result" && f.clause != "":
		f.errorf(source.CodeContract, name.at, "`result` has no value yet in `%s`", f.clause).Hint = "only `ensures` sees the result"
	case decl != nil && f.usableType(decl):
		f.errorf(source.CodeType, name.at, "`%s` is a type, not a %s", name.text, strings.Replace(what, "name", "value", 1)).Hint = constructionHints[decl.kind]
	case decl != nil:
	case f.imports[name.text] != nil:
		f.errorf(source.CodeType, name.at, "`%s` is a module, not a value", name.text)
	case hint == "" && f.clause == "ensures" && what == "name":
		f.undefined(what, name).Hint = "`ensures` sees the parameters and `result`, and no local variable"
	default:
		f.undefined(what, name).Hint = hint
	}
}

var constructionHints = map[kind]string{
	kindStruct:  "make one with a literal: `Name { field: value }`",
	kindEnum:    "name one of its variants",
	kindNewtype: "make one with a call: `Name(value)`",
}

func (f *body) localNames() (names []string) {
	for ; f != nil && len(names) < 1000; f = f.outer {
		names = append(names, f.scopes.Names()...)
	}
	return names
}
