package ailang

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
)

// notation spells values as source literals.
var notation = &core.Notation{
	Exponents: true, Quote: quoteLiteral, Lambda: lambdaLiteral, SeqLen: "length(%s)", StringLen: "length(%s)",
	Lists: true, Choice: "if %s then %s else %s",
	OverflowNote: "AILANG's own runtime wraps around instead",
}

func quoteLiteral(text string) string {
	var quoted strings.Builder
	for _, r := range strings.ReplaceAll(quoteShown(text), "${", `\${`) {
		if unicode.IsPrint(r) {
			quoted.WriteRune(r)
		} else {
			fmt.Fprintf(&quoted, `\u{%X}`, r)
		}
	}
	return quoted.String()
}

func lambdaLiteral(params []string, body string) string {
	if len(params) == 0 {
		return "func() { " + body + " }"
	}
	return `\` + strings.Join(params, " ") + ". " + body
}

// style spells values as `show` does.
var style = &library.Style{String: core.Text, False: "false", True: "true", Float: showFloat, Quote: quoteShown}

var shownEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`)

func quoteShown(text string) string { return `"` + shownEscapes.Replace(text) + `"` }

func showFloat(f float64, _ int) string {
	if f == math.Trunc(f) && !math.IsInf(f, 0) {
		return floatText(f) + ".0"
	}
	return floatText(f)
}

func floatText(f float64) string { return strings.TrimPrefix(strconv.FormatFloat(f, 'f', -1, 64), "+") }
