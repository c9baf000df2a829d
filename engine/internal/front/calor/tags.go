package calor

import (
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	knownTags = setOf(`M F EN IV I O E Q S B ASSIGN R P Pf C A W K WHEN IF EI EL WH L EACH DO BK CN SETIDX PROOF
		LEN IDX SM NN OK ERR ARR VAR PREL AS TD FX HK /M /F /I /L /WH /W /EACH /EN /C /K /DO /ARR`)
	headerTags = setOf("I O E Q S")
	noteTags   = setOf("AS TD FX HK")
	// valueTags start an expression.
	valueTags = setOf("C W IF LEN IDX SM NN OK ERR ARR")
	// closedFormTags are the closers that the indented form does without.
	closedFormTags = setOf("/I /L /WH /W /EACH /EN")
	// landmarkTags never stand inside a function, so parsing can resume at one.
	landmarkTags = setOf("M /M F EN AF CL IFACE EEXT ENUM")
	// moduleTags are the other tags that may follow a function without casting doubt on where it ended.
	moduleTags = setOf("IV AS TD FX HK U NS CS CSHARP RAW CDIR PP D T V DEL RTYPE ITYPE DOC SEMVER")
)

// refusedTags lists the tags of each feature that is out of scope.
var refusedTags = []struct{ feature, tags string }{
	{"classes", "CL MT FLD PROP CTOR IXER OP NEW THIS BASE ANON WITH EXT IMPL GET SET INIT"},
	{"interfaces", "IFACE"},
	{"enum extensions", "EEXT"},
	{"records and unions", "D T V FL"},
	{"async functions", "AF AMT ASYNC AWAIT"},
	{"iterators", "YIELD YBRK"},
	{"exceptions", "TR CA FI TH RT"},
	{".NET imports and namespaces", "U NS"},
	{"blocks of C#", "CS CSHARP RAW"},
	{"preprocessor directives", "CDIR PP"},
	{"generics", "WHERE WR"},
	{"lambdas", "LAM"},
	{"delegates and events", "DEL EVT SUB UNSUB"},
	{"collections", "LIST DICT HSET PUSH PUT HAS CNT EACHKV KV ADD REM CLR INS"},
	{"two-dimensional arrays", "ARR2D IDX2D"},
	{"ranges and indexes from the end", "RANGE ^"},
	{"named refinement and indexed types", "RTYPE ITYPE"},
	{"jumps to labels", "GOTO LABEL"},
	{"using statements", "USE"},
	{"locks", "SYNC"},
	{"unsafe blocks", "UNSAFE FIXED SALLOC ADDR DEREF SIZEOF"},
	{"list, property and type patterns", "PLIST PPOS PPROP PMATCH PTYPE REST"},
}

// tagHints says what to write for tags that Calor's pages and older files use.
var tagHints = map[string]string{
	"/IF": "an `§IF` is closed by `§/I`", "DOC": "write a `//` comment", "INTERP": "interpolate with `\"${name}\"`",
	"ELSE": "write `§EL`", "PRE": "write `§Q`", "POST": "write `§S`", "SW": "write `§W`", "ENUM": "write `§EN`", "FOREACH": "write `§EACH`",
}

// refuseTag explains a tag that isn't one of knownTags.
func refuseTag(tag *token) *source.Diagnostic {
	for _, refused := range refusedTags {
		if slices.Contains(strings.Fields(refused.tags), strings.TrimPrefix(tag.text, "/")) {
			return refusal(tag.keyword(), refused.feature+" ("+tag.String()+")")
		}
	}
	problem := problemf(source.CodeUnsupported, tag.keyword(), "the tag %s is not supported", tag)
	if hint := tagHints[tag.text]; hint != "" {
		return withHint(problem, hint)
	}
	return withHint(problem, strings.Replace(source.DidYouMean(tag.text, slices.Collect(maps.Keys(knownTags))), "`", "`§", 1))
}
