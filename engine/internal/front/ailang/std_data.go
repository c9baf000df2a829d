package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

var listBuiltins = []builtin{
	{"length", "[a] -> int", operation(core.OpLen)},
	{"concat", "([a], [a]) -> [a]", operation(core.OpConcat)},
	{"reverse", "[a] -> [a]", func(u *use) operand { return u.library.Reverse(u.Builder, u.args[0], u.at) }},
	{"map, mapE", "(a -> b, [a]) -> [b]", mapList},
	{"forEachE", "(a -> b, [a]) -> ()", func(u *use) operand { mapList(u); return core.UnitValue }},
	{"filter, filterE", "(a -> bool, [a]) -> [a]", func(u *use) operand {
		if u.pure {
			return u.library.FilterPure(u.Builder, u.args[1], u.args[0], u.at)
		}
		return u.library.Filter(u.Builder, u.args[1], u.args[0], u.at)
	}},
	{"flatMap, flatMapE", "(a -> [b], [a]) -> [b]", func(u *use) operand { return u.library.FlatMap(u.Builder, u.args[1], u.args[0], u.at) }},
	{"foldl, foldlE", "((b, a) -> b, b, [a]) -> b", func(u *use) operand { return u.library.Fold(u.Builder, u.args[2], u.args[1], u.args[0], u.at) }},
	{"foldr", "((a, b) -> b, b, [a]) -> b", func(u *use) operand { return u.library.FoldRight(u.Builder, u.args[2], u.args[1], u.args[0], u.at) }},
	{"any", "(a -> bool, [a]) -> bool", func(u *use) operand {
		if u.pure {
			return u.library.Any(u.Builder, u.args[1], u.args[0], u.at)
		}
		return u.compare("<=", integer(0), firstMatch(u), u.at)
	}},
	{"all", "(a -> bool, [a]) -> bool", func(u *use) operand {
		if u.pure {
			return u.library.All(u.Builder, u.args[1], u.args[0], u.at)
		}
		return u.compare("<", u.library.FirstWith(u.Builder, u.args[1], u.args[0], false, u.at), integer(0), u.at)
	}},
	{"nth", "([a], int) -> Option[a]", func(u *use) operand { return library.Nth(u.Builder, u.args[0], u.args[1]) }},
	{"head", "[a] -> Option[a]", func(u *use) operand { return library.Nth(u.Builder, u.args[0], integer(0)) }},
	{"last", "[a] -> Option[a]", func(u *use) operand {
		return library.Nth(u.Builder, u.args[0], u.Op(core.OpSub, core.I64, u.at, library.Len(u.Builder, u.args[0]), integer(1)))
	}},
	{"tail", "[a] -> [a]", func(u *use) operand { return library.Drop(u.Builder, u.args[0], integer(1), u.at) }},
	{"take", "(int, [a]) -> [a]", flipped(ofTwo(library.Take))},
	{"drop", "(int, [a]) -> [a]", flipped(ofTwo(library.Drop))},
	{"find", "(a -> bool, [a]) -> Option[a]", func(u *use) operand { return library.Nth(u.Builder, u.args[1], firstMatch(u)) }},
	{"findIndex", "(a -> bool, [a]) -> Option[int]", func(u *use) operand {
		i := firstMatch(u)
		return library.SomeIf(u.Builder, u.result, u.Op(core.OpLe, core.Bool, u.at, integer(0), i), func() operand { return i })
	}},
	{"maximumInt", "[int] -> Option[int]", func(u *use) operand { return u.library.Maximum(u.Builder, u.args[0], u.at) }},
	{"minimumInt", "[int] -> Option[int]", func(u *use) operand { return u.library.Minimum(u.Builder, u.args[0], u.at) }},
	{"member", "(a, [a]) -> bool", flipped(listContains)},
	{"contains", "([a], a) -> bool", listContains},
	{"range", "(int, int) -> [int]", func(u *use) operand { return u.library.Range(u.Builder, u.args[0], u.args[1], u.at) }},
	{"zip", "([a], [b]) -> [(a, b)]", func(u *use) operand { return u.library.Zip(u.Builder, u.args[0], u.args[1], u.at) }},
	{"sortBy", "((a, a) -> int, [a]) -> [a]", func(u *use) operand { return u.library.Sort(u.Builder, u.args[1], u.args[0], u.at) }},
}

func mapList(u *use) operand {
	if u.pure {
		return u.library.MapPure(u.Builder, u.args[1], u.args[0], u.at)
	}
	return u.library.Map(u.Builder, u.args[1], u.args[0], u.at)
}

func firstMatch(u *use) operand {
	if u.pure {
		return u.library.FindIndex(u.Builder, u.args[1], u.args[0], u.at)
	}
	return u.library.FirstWith(u.Builder, u.args[1], u.args[0], true, u.at)
}

func listContains(u *use) operand {
	return u.library.Member(u.Builder, u.comparable(u.args[0], u.at), u.comparable(u.args[1], u.at), u.at)
}

var optionBuiltins = []builtin{
	{"isSome", "Option[a] -> bool", is(core.Some)},
	{"isNone", "Option[a] -> bool", is(core.None)},
	{"getOrElse", "(Option[a], a) -> a", getOrElse(core.Some)},
	{"map", "(a -> b, Option[a]) -> Option[b]", mapPayload(core.Some)},
	{"flatMap", "(a -> Option[b], Option[a]) -> Option[b]", andThen(core.Some)},
	{"filter", "(a -> bool, Option[a]) -> Option[a]", func(u *use) operand {
		payload := func() operand { return u.Payload(u.args[1], core.Some, 0) }
		keep := u.AndThen(u.Is(u.args[1], core.Some), func() operand { return u.CallClosure(u.args[0], u.at, payload()) })
		return library.SomeIf(u.Builder, u.result, keep, payload)
	}},
}

var resultBuiltins = []builtin{
	{"isOk", "Result[a, x] -> bool", is(core.Ok)},
	{"isErr", "Result[a, x] -> bool", is(core.Err)},
	{"getOrElse", "(Result[a, x], a) -> a", getOrElse(core.Ok)},
	{"map", "(a -> b, Result[a, x]) -> Result[b, x]", mapPayload(core.Ok)},
	{"mapErr", "(x -> y, Result[a, x]) -> Result[a, y]", mapPayload(core.Err)},
	{"flatMap", "(a -> Result[b, x], Result[a, x]) -> Result[b, x]", andThen(core.Ok)},
	{"unwrap", "Result[a, x] -> a", func(u *use) operand {
		u.require(u.Is(u.args[0], core.Ok), u.at, "unwrap", "`unwrap` of an `Err`")
		return u.Payload(u.args[0], core.Ok, 0)
	}},
}

func is(variant int) emitter {
	return func(u *use) operand { return u.Is(u.args[0], variant) }
}

func getOrElse(variant int) emitter {
	return func(u *use) operand { return library.UnwrapOr(u.Builder, u.args[0], variant, u.args[1]) }
}

func mapPayload(variant int) emitter {
	return func(u *use) operand {
		return library.MapPayload(u.Builder, u.result, u.args[1], variant, u.args[0], u.at)
	}
}

func andThen(variant int) emitter {
	return func(u *use) operand { return library.AndThen(u.Builder, u.args[1], variant, u.args[0], u.at) }
}
