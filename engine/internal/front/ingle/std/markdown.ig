// Every mark is ASCII, so positions here count bytes.
import "std/string" as str

enum Block {
    Para(text: string)
    Heading(level: int, text: string)
    Quote(text: string)
    Code(lang: string, src: string)
    Bullet(text: string)
    Table(raw: string)
}

enum Span {
    Text(s: string)
    Strong(s: string)
    Em(s: string)
    Mono(s: string)
    Link(text: string, url: string)
}

fn _from(s: string, start: int) -> string { return byte_slice(s, start, s.len()) }

// How many bytes at the start of s are among those of chars.
fn _leading(s: string, chars: string) -> int {
    for i in 0..s.len() {
        if !str.contains(chars, byte_slice(s, i, i + 1)) { return i }
    }
    return s.len()
}

// A heading or a list item, which take one line each.
fn _one_liner(line: string) -> Option<Block> {
    let level = _leading(line, "#")
    if 1 <= level && level <= 6 && str.starts_with(_from(line, level), " ") { return Some(Heading(level, _from(line, level + 1))) }
    if str.starts_with(line, "- ") || str.starts_with(line, "* ") { return Some(Bullet(_from(line, 2))) }
    let digits = _leading(line, "0123456789")
    if digits > 0 && str.starts_with(_from(line, digits), ". ") { return Some(Bullet(_from(line, digits + 2))) }
    return None
}

fn _is_quote(line: string) -> bool { return line == ">" || str.starts_with(line, "> ") }

fn _is_fence(line: string) -> bool { return str.starts_with(line, "```") }

fn _starts_table(lines: [string], i: int) -> bool {
    if i + 1 >= lines.len() || !str.starts_with(lines[i], "|") { return false }
    let rule = lines[i + 1]
    return str.contains(rule, "-") && _leading(rule, "-|: ") == rule.len()
}

fn _is_prose(lines: [string], i: int) -> bool {
    let line = lines[i]
    return line != "" && !_is_fence(line) && !_is_quote(line) && is_none(_one_liner(line)) && !_starts_table(lines, i)
}

// The first line from start on that passes the test, or the number of lines.
fn _until(lines: [string], start: int, test: fn(string) -> bool) -> int {
    for i in start..lines.len() {
        if test(lines[i]) { return i }
    }
    return lines.len()
}

// Adds the block that starts on line i, if one does, and gives the line after it.
fn _block(mut blocks: [Block], lines: [string], i: int) -> int {
    var end = i + 1
    if _is_fence(lines[i]) {
        end = _until(lines, end, _is_fence)
        blocks.append(Code(_from(lines[i], 3), str.join(lines.slice(i + 1, end), "\n")))
        return end + 1
    }
    if _is_quote(lines[i]) {
        end = _until(lines, end, |line| !_is_quote(line))
        var words: [string] = []
        for line in lines.slice(i, end) {
            if line.len() > 2 || words.len() > 0 { words.append(_from(line, 2)) }
        }
        if words.len() > 0 { blocks.append(Quote(str.join(words, " "))) }
    } else if _starts_table(lines, i) {
        end = _until(lines, i + 2, |line| !str.starts_with(line, "|"))
        var rows = lines.slice(i, end)
        rows.remove_at(1)
        blocks.append(Table(str.join(rows, "\n")))
    } else if _is_prose(lines, i) {
        for next in end..lines.len() {
            if !_is_prose(lines, next) { break }
            end = next + 1
        }
        blocks.append(Para(str.join(lines.slice(i, end), " ")))
    } else {
        match _one_liner(lines[i]) {
            case Some(block) { blocks.append(block) }
            case None { }
        }
    }
    return end
}

fn parse(text: string) -> [Block] {
    let lines = text.split("\n")
    var blocks: [Block] = []
    var next = 0
    for i in 0..lines.len() {
        if i == next { next = _block(blocks, lines, i) }
    }
    return blocks
}

// What stands between open, with which s starts, and the next close.
fn _between(s: string, open: string, close: string) -> Option<string> {
    if !str.starts_with(s, open) { return None }
    let rest = _from(s, open.len())
    let end = str.index_of(rest, close)
    if end < 0 { return None }
    return Some(str.substring(rest, 0, end))
}

struct _Marked {
    span: Span
    width: int
}

// The span that s starts with, unless that is plain text.
fn _marked(s: string) -> Option<_Marked> {
    let first = byte_slice(s, 0, 1)
    if first == "[" {
        let text = _between(s, "[", "]")?
        let url = _between(_from(s, text.len() + 2), "(", ")")?
        return Some(_Marked { span: Link(text, url), width: "[{text}]({url})".len() })
    }
    if str.starts_with(s, "**") {
        let text = _between(s, "**", "**")?
        return Some(_Marked { span: Strong(text), width: text.len() + 4 })
    }
    let text = _between(s, first, first)?
    if first == "`" { return Some(_Marked { span: Mono(text), width: text.len() + 2 }) }
    return Some(_Marked { span: Em(text), width: text.len() + 2 })
}

fn inline(text: string) -> [Span] {
    var spans: [Span] = []
    var done = 0
    for i in 0..text.len() {
        if i < done || !str.contains("[*_`", byte_slice(text, i, i + 1)) { continue }
        match _marked(_from(text, i)) {
            case Some(marked) {
                if done < i { spans.append(Text(byte_slice(text, done, i))) }
                spans.append(marked.span)
                done = i + marked.width
            }
            case None { }
        }
    }
    if done < text.len() { spans.append(Text(_from(text, done))) }
    return spans
}
