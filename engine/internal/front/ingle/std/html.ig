import "std/markdown" as md
import "std/string" as str

fn escape(text: string) -> string {
    let tags = str.replace(str.replace(str.replace(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;")
    return str.replace(str.replace(tags, "\"", "&quot;"), "'", "&#39;")
}

fn _element(tag: string, inside: string) -> string { return "<{tag}>{inside}</{tag}>" }

fn _span(span: md.Span) -> string {
    match span {
        case Text(s) { return escape(s) }
        case Strong(s) { return _element("strong", escape(s)) }
        case Em(s) { return _element("em", escape(s)) }
        case Mono(s) { return _element("code", escape(s)) }
        case Link(text, url) { return "<a href=\"{escape(url)}\">{escape(text)}</a>" }
    }
}

fn render_spans(spans: [md.Span]) -> string {
    var parts: [string] = []
    for span in spans { parts.append(_span(span)) }
    return concat(parts)
}

fn _prose(tag: string, text: string) -> string { return _element(tag, render_spans(md.inline(text))) }

// What stands before the first bar is no cell, and nor is a blank after the last.
fn _row(line: string, tag: string) -> string {
    let cells = line.split("|")
    var parts: [string] = []
    for i in 1..cells.len() {
        let cell = str.trim(cells[i])
        if cell != "" || i + 1 < cells.len() { parts.append(_prose(tag, cell)) }
    }
    return _element("tr", concat(parts))
}

fn render_block(block: md.Block) -> string {
    match block {
        case Para(text) { return _prose("p", text) }
        case Heading(level, text) { return _prose("h{level}", text) }
        case Quote(text) { return _prose("blockquote", text) }
        case Bullet(text) { return _prose("li", text) }
        case Code(lang, src) if lang != "" { return "<pre><code class=\"language-{escape(lang)}\">{escape(src)}</code></pre>" }
        case Code(_, src) { return _element("pre", _element("code", escape(src))) }
        case Table(raw) {
            var rows: [string] = []
            for (i, line) in raw.split("\n") {
                if i == 0 { rows.append(_row(line, "th")) } else { rows.append(_row(line, "td")) }
            }
            return _element("table", concat(rows))
        }
    }
}

fn render_markdown(text: string) -> string {
    var parts: [string] = []
    for block in md.parse(text) {
        match block {
            case Bullet(_) {
                if parts.len() > 0 && parts[parts.len() - 1] == "</ul>" { parts.remove_last() } else { parts.append("<ul>") }
                parts.append(render_block(block))
                parts.append("</ul>")
            }
            case _ { parts.append(render_block(block)) }
        }
    }
    return concat(parts)
}

fn page(title: string, body: string) -> string {
    let meta = "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
    let head = _element("head", "\n{meta}\n{_element("title", escape(title))}\n{_element("style", _style())}\n")
    return "<!doctype html>\n<html lang=\"en\">\n{head}\n<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
}
