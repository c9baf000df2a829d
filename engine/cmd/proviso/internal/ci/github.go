package ci

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
)

// A workflow command ends at a line break, and each of its properties at a comma or a colon.
var propertyEscapes = strings.NewReplacer(":", "%3A", ",", "%2C")

func escapeData(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "%", "%25"), "\n")
	for i, line := range lines {
		lines[i] = terminal.Escape(line)
	}
	return strings.Join(lines, "%0A")
}

func escapeProperty(text string) string { return propertyEscapes.Replace(escapeData(text)) }

// Annotation is the workflow command that shows a finding on its line of a pull
// request. Paths are given from root, the folder of the repository.
func Annotation(f Finding, root string) string {
	at := f.Range
	properties := fmt.Sprintf("file=%s,line=%d", escapeProperty(relative(root, f.file())), max(at.Line, 1))
	if at.EndLine > at.Line {
		properties += fmt.Sprintf(",endLine=%d", at.EndLine) // GitHub takes columns only within one line
	} else if at.Column > 0 {
		properties += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
	}
	title := f.Rule
	if f.Function != "" {
		title += " in " + f.Function
	}
	command := strings.Replace(string(f.level()), "note", "notice", 1)
	return fmt.Sprintf("::%s %s,title=%s::%s\n", command, properties, escapeProperty(title), escapeData(f.Message))
}

// Notice is the workflow command that shows a message with the results of a job.
func Notice(message string) string { return "::notice title=proviso::" + escapeData(message) + "\n" }
