package calor

import (
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

const notes = "AS TD FX HK CT VS HD FC FILE EX US UB CX SN DP BR XP SB DC CHOSEN REJECTED REASON PT LK AU TASK DATE /CT /VS /HD /DC"

var (
	knownTags = setOf(notes + ` M F AF EN EEXT IV I O E Q S B ASSIGN R P Pf C A W K WHEN IF EI EL WH L EACH DO BK CN SETIDX PROOF
		LEN IDX ^ SM NN OK ERR ARR VAR PREL PTYPE U NS AWAIT LAM DEL WHERE TR CA FI TH RT
		LIST DICT HSET KV PUSH PUT REM CLR INS HAS KEY VAL CNT EACHKV
		CL IFACE EXT IMPL FLD PROP GET SET INIT CTOR MT AMT NEW THIS BASE D FL WITH OP RTYPE ITYPE USE
		/M /F /AF /I /L /WH /W /EACH /EN /EEXT /C /K /DO /ARR /NS /LAM /DEL /TR /LIST /DICT /HSET /EACHKV
		/CL /IFACE /PROP /GET /SET /INIT /CTOR /MT /AMT /NEW /THIS /BASE /D /WITH /OP /USE`)
	tagAliases = map[string]string{"ADD": "PUSH", "WR": "WHERE", "ENUM": "EN", "/ENUM": "/EN"}
	headerTags = setOf("I O E Q S WHERE")
	// noteTags are remarks with no meaning to a run.
	noteTags = setOf(notes)
	// valueTags start an expression.
	valueTags = setOf("C W IF LEN IDX ^ SM NN OK ERR ARR LIST DICT HSET HAS CNT NEW THIS BASE D WITH AWAIT LAM")
	// closedFormTags are the closers that the indented form does without.
	closedFormTags = setOf("/I /L /WH /W /EACH /EN")
	// landmarkTags never stand inside a function, so parsing can resume at one.
	landmarkTags = setOf("M /M F AF EN EEXT /EEXT NS /NS CL /CL IFACE /IFACE MT AMT CTOR OP FLD PROP DEL")
	// moduleTags are the other tags that may follow a function without casting doubt on where it ended.
	moduleTags = setOf(notes + " IV U CS CSHARP RAW CDIR PP D T V RTYPE ITYPE DOC SEMVER")
)

// hintWords open the parts of a specification that have no tag.
var hintWords = []string{"invariant", "decreases", "use"}

// specOpeners may start a run of specification comments.
var specOpeners = append([]string{"§Q", "§S", "§PROOF", "§F", "§MT", "§B", "§ASSIGN"}, hintWords...)

// refusedTags lists the tags of each feature that is out of scope.
var refusedTags = []struct{ feature, tags string }{
	{"indexers", "IXER"},
	{"anonymous objects", "ANON"},
	{"unions", "T V"},
	{"iterators", "YIELD YBRK"},
	{"blocks of C#", "CS CSHARP RAW"},
	{"preprocessor directives", "CDIR PP PPE"},
	{"events", "EVT SUB UNSUB"},
	{"two-dimensional arrays", "ARR2D IDX2D"},
	{"ranges", "RANGE"},
	{"jumps to labels", "GOTO LABEL"},
	{"locks", "SYNC"},
	{"unsafe blocks", "UNSAFE FIXED SALLOC ADDR DEREF SIZEOF"},
	{"list and property patterns", "PLIST PPOS PPROP PMATCH REST"},
}

// tagHints says what to write for tags that Calor's pages and older files use.
var tagHints = map[string]string{
	"/IF": "an `§IF` is closed by `§/I`", "DOC": "write a `//` comment", "INTERP": "interpolate with `\"${name}\"`",
	"ELSE": "write `§EL`", "PRE": "write `§Q`", "POST": "write `§S`", "SW": "write `§W`", "FOREACH": "write `§EACH`",
	"REQUIRES": "write `§Q`", "ENSURES": "write `§S`", "ASSERT": "write `§PROOF`", "INV": "write `invariant`, with no `§`",
}

// refuseTag explains a tag that isn't one of knownTags.
func refuseTag(tag *token) *source.Diagnostic {
	for _, refused := range refusedTags {
		if slices.Contains(strings.Fields(refused.tags), strings.TrimPrefix(tag.text, "/")) {
			return refusal(tag.keyword(), refused.feature+" ("+tag.String()+")")
		}
	}
	problem := problemf(source.CodeUnsupported, tag.keyword(), "the tag %s is not supported", tag)
	if hint := tagHints[strings.ToUpper(tag.text)]; hint != "" {
		return withHint(problem, hint)
	}
	return withHint(problem, strings.Replace(source.DidYouMean(tag.text, slices.Collect(maps.Keys(knownTags))), "`", "`§", 1))
}

// foreignWords are what other verifiers call Calor's clauses.
var foreignWords = map[string]string{"requires": "§Q", "ensures": "§S", "assert": "§PROOF"}

// wordHint suggests the part of a specification that a stray word may have been meant as.
func wordHint(word string) string {
	tag, foreign := foreignWords[word]
	if foreign {
		return "did you mean `" + tag + "`?"
	}
	hint := check.KeywordHint(word, append(slices.Sorted(maps.Keys(foreignWords)), hintWords...)...)
	for word, tag := range foreignWords {
		hint = strings.Replace(hint, "`"+word+"`", "`"+tag+"`", 1)
	}
	return hint
}
