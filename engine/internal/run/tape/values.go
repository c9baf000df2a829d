package tape

import (
	"math"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// notation spells lists, records and variants alike for every dialect.
var notation = &core.Notation{Exponents: true, Quote: strconv.Quote}

// answer is the event's value as a tape spells it.
func (e Event) answer() string {
	switch {
	case e.Type == nil:
		return e.literal
	case e.Kind == core.EffectArgs, e.Kind == core.EffectAny:
		return literal.Format(notation, e.Type, e.Value)
	}
	return formatValue(e.Type, e.Value)
}

// valueFor reads the event's value as one of type t. It is false if t has no such value.
func (e Event) valueFor(t *core.Type) (value.Value, bool) {
	switch {
	case e.Type == t:
		return e.Value, true
	case e.Kind == core.EffectArgs, e.Kind == core.EffectAny:
		v, err := literal.ParseData(t, e.answer())
		return v, err == nil
	case e.Kind == core.EffectEnv && t.Kind == core.KindString:
		return readText(t, spellText(e.Type, e.Value))
	case e.Type.Kind != t.Kind:
		return e.Value, false
	}
	switch v := e.Value; t.Kind {
	case core.KindInt:
		return v, t.Bits == 64 || t.Min() <= v.N && v.N <= int64(t.Max())
	case core.KindFloat:
		return v, t.Bits == 64 || math.IsNaN(v.Float()) || float64(float32(v.Float())) == v.Float()
	case core.KindString:
		return readText(t, spellText(e.Type, v))
	case core.KindSum:
		if text, ok := readText(textType(t), spellText(e.Type, v)); v.N == core.Some {
			return value.Variant(core.Some, text), ok
		}
	}
	return e.Value, true
}

// textType is t if it is a string type, and otherwise the string type that t is an Option of.
func textType(t *core.Type) *core.Type {
	if t.Kind == core.KindSum {
		return t.Variants[core.Some].Fields[0].Type
	}
	return t
}

// spellText is the bytes that a tape has for a string, or for an Option of one. They are
// those from outside the program, except that UTF-16 units stay as they are stored.
func spellText(t *core.Type, v value.Value) string {
	if textType(t).Encoding == core.UTF8 {
		return value.UnescapeBytes(textOf(v))
	}
	return textOf(v)
}

// readText undoes spellText.
func readText(t *core.Type, text string) (value.Value, bool) {
	if t.Encoding == core.UTF16 {
		return value.String(text), value.ToUnits(value.Units(text)) == text
	}
	return t.Encode(text), true
}

// textOf is the string in v, or in the Option that v is.
func textOf(v value.Value) string {
	if items := v.Items(); len(items) > 0 {
		return items[0].Text()
	}
	return v.Text()
}

// formatValue spells a number, a boolean, a string or an Option of one.
func formatValue(t *core.Type, v value.Value) string {
	switch t.Kind {
	case core.KindBool:
		return strconv.FormatBool(v.Bool())
	case core.KindFloat:
		return formatFloat(v)
	case core.KindSum:
		if v.N == core.None {
			return "none"
		}
		return strconv.Quote(spellText(t, v))
	case core.KindString:
		return strconv.Quote(spellText(t, v))
	}
	return strconv.FormatInt(v.N, 10)
}

// nanPrefix goes before the bits of a NaN, which a program can tell apart.
const nanPrefix = "nan:"

// formatFloat is the shortest text that reads back exactly, and never looks like an integer.
func formatFloat(v value.Value) string {
	if math.IsNaN(v.Float()) {
		return nanPrefix + strconv.FormatUint(uint64(v.N), 16)
	}
	text := strconv.FormatFloat(v.Float(), 'g', -1, 64)
	if !strings.ContainsAny(text, ".eI") {
		text += ".0"
	}
	return text
}

var optionalBytes = core.OptionOf(core.Bytes)

// typeOfAnswer is the widest type that an answer can have. A Player narrows it.
func typeOfAnswer(kind core.EffectKind, answer string) *core.Type {
	switch kind {
	case core.EffectRandom, core.EffectClock:
		return core.F64
	case core.EffectArgs:
		return core.SeqOf(core.Bytes)
	case core.EffectReadLine, core.EffectReadFile, core.EffectEnv:
		return optionalBytes
	case core.EffectFileExists:
		return core.Bool
	case core.EffectListDir:
		return core.Bytes
	case core.EffectForeign:
		if strings.Trim(answer, "-0123456789") != "" {
			return core.F64
		}
	}
	return core.I64
}

func parseValue(t *core.Type, text string) (value.Value, bool) {
	switch t.Kind {
	case core.KindBool:
		return value.Bool(text == "true"), text == "true" || text == "false"
	case core.KindFloat:
		return parseFloat(text)
	case core.KindSeq:
		v, err := literal.ParseData(t, text)
		return v, err == nil
	case core.KindSum:
		if text == "none" {
			return value.Variant(core.None), true
		}
		inner, ok := unquote(text)
		return value.Variant(core.Some, value.String(inner)), ok
	case core.KindString:
		inner, ok := unquote(text)
		return value.String(inner), ok
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return value.Int(n), err == nil
}

func parseFloat(text string) (value.Value, bool) {
	if hex, isNaN := strings.CutPrefix(text, nanPrefix); isNaN {
		bits, err := strconv.ParseUint(hex, 16, 64)
		return value.Int(int64(bits)), err == nil && math.IsNaN(math.Float64frombits(bits))
	}
	f, err := strconv.ParseFloat(text, 64)
	return value.Float(f), err == nil && !math.IsNaN(f)
}

// unquote takes only double quotes, and no stray byte that Unquote would replace in silence.
func unquote(quoted string) (string, bool) {
	text, err := strconv.Unquote(quoted)
	return text, err == nil && quoted[0] == '"' && strings.ToValidUTF8(quoted, "") == quoted
}
