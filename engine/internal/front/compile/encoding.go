package compile

import (
	"fmt"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const saveAsUTF8 = "save the file as UTF-8"

// badByte finds the first byte of a file that isn't UTF-8 and isn't in a comment.
// With no dialect, nothing is known to be a comment.
func badByte(file *source.File, name dialect.Name) (at source.Span, message string) {
	if utf8.ValidString(file.Text) {
		return at, ""
	}
	code := []source.Span{file.Span()}
	if name != "" {
		code = surface.Of(name).Lex(file)
	}
	for _, token := range code {
		for text, i := file.Slice(token), 0; i < len(text); {
			r, size := utf8.DecodeRuneInString(text[i:])
			if r == utf8.RuneError && size == 1 {
				return source.Span{Start: token.Start + i, End: token.Start + i + 1}, fmt.Sprintf("the byte 0x%02X is not UTF-8", text[i])
			}
			i += size
		}
	}
	return at, ""
}

// checkImport refuses an imported text with a bad byte in its code.
func (u *Unit) checkImport(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	file := source.NewFile("", text)
	if at, message := badByte(file, u.Dialect); message != "" {
		return fmt.Errorf("%s (line %d); %s", message, file.Line(at.Start), saveAsUTF8)
	}
	return nil
}
