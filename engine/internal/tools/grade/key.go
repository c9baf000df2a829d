package grade

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Key is the same for two answers that differ only in plain comments, blank lines, and the width of
// blanks that aren't indentation. Their gradings then differ only in the numbers of lines, and in such blanks.
func Key(exercise Exercise, answer string) string {
	if exercise.Kind == Input || strings.Contains(answer, "```") {
		return answer // it is not read as a program just as it stands
	}
	var key strings.Builder
	from := 0
	between := func(to int) {
		lines := strings.Split(answer[from:to], "\n")
		last := len(lines) - 1
		for i, line := range lines[:last] {
			text := strings.TrimSpace(line)
			if (strings.HasPrefix(text, "//") || strings.HasPrefix(text, "--")) && !strings.ContainsAny(text, "@\r\x00") && !lacksMarker(text) {
				text = ""
			}
			if text != "" || i == 0 && from > 0 {
				key.WriteString(text + "\n")
			}
		}
		if gap := lines[last]; last == 0 && from > 0 && gap != "" && strings.Trim(gap, " \t") == "" {
			lines[last] = " "
		}
		key.WriteString(lines[last])
	}
	answer += "\n"
	for _, token := range surface.Of(dialect.Name(exercise.Dialect)).Lex(source.NewFile("", answer)) {
		between(token.Start)
		key.WriteString(answer[token.Start:token.End])
		from = token.End
	}
	between(len(answer))
	return key.String()
}
