package tex

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The kinds of node that Syntax adds to Markdown.
var (
	KindFormula = ast.NewNodeKind("Formula")
	KindDisplay = ast.NewNodeKind("DisplayFormula")
)

// A Formula is TeX within a paragraph.
type Formula struct {
	ast.BaseInline
	TeX     string
	Display bool // written between $$
}

// A Display is TeX on lines of its own, in which `- x` starts no list.
type Display struct {
	ast.BaseBlock
	TeX    string
	Closed bool
}

// Kind implements ast.Node.
func (*Formula) Kind() ast.NodeKind { return KindFormula }

// Kind implements ast.Node.
func (*Display) Kind() ast.NodeKind { return KindDisplay }

// Dump implements ast.Node.
func (f *Formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// Dump implements ast.Node.
func (d *Display) Dump(source []byte, level int) { ast.DumpHelper(d, source, level, nil, nil) }

// Syntax has a Markdown parser find TeX between dollar signs.
func Syntax() []parser.Option {
	return []parser.Option{
		parser.WithInlineParsers(util.Prioritized(formulaParser{}, 150)),
		parser.WithBlockParsers(util.Prioritized(displayParser{}, 750)),
	}
}

var dollars = []byte("$$")

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return dollars[:1] }

// Parse follows Pandoc, so that prices stay text: a lone $ has no blank on its inner side, and no digit on its outer.
func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	marker, before := dollars[:1], block.PrecendingCharacter()
	display := bytes.HasPrefix(line, dollars)
	if display {
		marker = dollars
	}
	if before == '$' || !display && (unicode.IsLetter(before) && before < utf8.RuneSelf || unicode.IsDigit(before)) {
		return nil
	}
	block.Advance(len(marker))
	source, rest := readToDollar(block)
	after, closed := bytes.CutPrefix(rest, marker)
	if !closed || util.IsBlank(source) {
		return nil
	}
	// A capital after it is a shell's $HOME/$USER.
	next, _ := utf8.DecodeRune(after)
	if !display && (len(bytes.TrimSpace(source)) < len(source) || unicode.IsDigit(next) || 'A' <= next && next <= 'Z') {
		return nil
	}
	block.Advance(len(marker))
	return &Formula{TeX: string(source), Display: display}
}

// readToDollar advances to the paragraph's next $ or backtick that isn't escaped, and gives the line from there on.
func readToDollar(block text.Reader) (passed, rest []byte) {
	for line, _ := block.PeekLine(); line != nil; line, _ = block.PeekLine() {
		for i := 0; i < len(line); i++ {
			switch line[i] {
			case '\\':
				i++
			case '$', '`':
				block.Advance(i)
				return append(passed, line[:i]...), line[i:]
			}
		}
		passed = append(passed, line...)
		block.AdvanceLine()
	}
	return passed, nil
}

type displayParser struct{}

func (displayParser) Trigger() []byte             { return dollars[:1] }
func (displayParser) CanInterruptParagraph() bool { return true }
func (displayParser) CanAcceptIndentedLine() bool { return false }

func (displayParser) Close(ast.Node, text.Reader, parser.Context) {}

func (displayParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	rest, opens := bytes.CutPrefix(bytes.TrimSpace(line), dollars)
	rest = bytes.TrimSpace(rest)
	if !opens || len(rest) > 0 && rest[0] != '\\' || bytes.Contains(rest, dollars) {
		return nil, parser.NoChildren
	}
	// These may be the end of a formula that a paragraph has opened.
	if last := pc.LastOpenedBlock().Node; ast.IsParagraph(last) && bytes.Count(last.Lines().Value(reader.Source()), dollars)%2 == 1 {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &Display{TeX: string(rest) + "\n"}, parser.NoChildren
}

func (displayParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	d := node.(*Display)
	line, _ := reader.PeekLine()
	source, _, closed := bytes.Cut(line, dollars)
	d.TeX, d.Closed = d.TeX+string(source), closed
	if !closed {
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	}
	reader.Advance(len(source) + len(dollars))
	return parser.Close
}
