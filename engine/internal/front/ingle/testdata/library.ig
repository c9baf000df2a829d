=== std/map
import "std/map" as mp
enum Colour { Red  Green }
fn main() {
    var m = mp.Map<string, int> { buckets: [], count: 0 }
    m.set("a", 1)
    m.set("b", 2)
    let copy = m
    m.set("a", 3)
    println("{m.size()} {m.count} {m.has("b")} {unwrap_or(m.get("a"), 0)} {unwrap_or(copy.get("a"), 0)} {is_none(m.get("c"))}") // output: 2 2 true 3 1 true
    println("{m.remove("a")} {m.remove("a")} {concat(m.keys())}") // output: true false b
    var e: mp.Map<Colour, [int]> = mp.Map { buckets: [], count: 0 }
    e.set(Green, [1])
    println("{e.has(Red)} {e.has(Green)}") // output: false true
}

=== a struct is a key by its own methods
import "std/map" as mp
import "std/set" as st
struct Word implements Hash, Eq {
    text: string
    seen: int
    fn hash(self) -> int { return self.text.len() }
    fn eq(self, other: Word) -> bool { return self.text == other.text }
}
fn distinct<K: Hash + Eq>(keys: [K]) -> int {
    var s = st.Set<K> { slots: [], count: 0 }
    for key in keys { s.add(key) }
    return s.items().len()
}
fn main() {
    var m = mp.Map<Word, int> { buckets: [], count: 0 }
    m.set(Word { text: "a", seen: 1 }, 1)
    m.set(Word { text: "a", seen: 2 }, 2)
    println("{m.size()} {m.keys()[0].seen} {m.remove(Word { text: "a", seen: 3 })}") // output: 1 2 true
    println("{distinct([1, 2, 1])} {distinct([Word { text: "a", seen: 1 }, Word { text: "a", seen: 2 }])}") // output: 2 1
}

=== a table starts empty, and is closed
import "std/map" as mp
import "std/set" as st
struct Plain { n: int }
fn a() { let m = mp.Map<int, int> { buckets: [None], count: 0 } } // error: unsupported "isn't empty"
fn b() { let s = st.Set<int> { slots: [], count: 1 } } // error: unsupported "isn't empty"
fn c(m: mp.Map<int, int>) -> int { return m.buckets.len() } // error: unsupported "use its methods"
fn d(mut m: mp.Map<int, int>) { m.count = 0 } // error: unsupported "use its methods"
fn e(m: mp.Map<Plain, int>) { } // error: type "`Hash`"
fn f(mut s: st.Set<int>) { s.remove(1) } // error: undefined "no method"

=== std/slotmap
import "std/slotmap" as sm
fn main() {
    var s = sm.SlotMap<string> { items: [], gen: [], free: [], count: 0 }
    let a = s.insert("a")
    let b = s.insert("b")
    println("{s.remove(a)} {s.remove(a)} {s.replace(a, "x")} {s.replace(b, "B")} {s.size()} {s.is_empty()}") // output: true false false true 1 false
    let forged = sm.Handle { idx: 0, gen: 1 }
    println("{s.contains(forged)} {is_none(s.get(forged))} {s.contains(sm.Handle { idx: -1, gen: 0 })}") // output: true true false
    let c = s.insert("c")
    println("{c.idx} {c.gen} {is_none(s.get(a))} {concat(s.values())} {s.handles()[1].idx}") // output: 0 1 true cB 1
    var torn = sm.SlotMap<int> { items: [None], gen: [], free: [7], count: 0 }
    println("{torn.insert(1).idx} {torn.handles().len()}") // output: 1 0
}

=== std/json
import "std/json" as json
import "std/string" as str
fn again(text: string) {
    match json.parse(text) {
        case Ok(j) { println(json.stringify(j)) }
        case Err(why) { println(why) }
    }
}
fn main() {
    let j = json.obj([json.member("k", json.arr([json.num(1), json.real(-2.75), json.str("s"), json.boolean(true), json.null_value()]))])
    let k = json.get(j, "k")
    println("{json.length(j)} {json.length(k)} {json.as_real(json.at(k, 0))} {json.as_int(json.at(k, 1))} {json.as_str(json.at(k, 2))}") // output: 1 5 1 -2 s
    println("{json.as_bool(json.at(k, 3))} {json.is_null(json.at(k, 5))} {json.is_null(json.get(k, "k"))} {json.as_int(k)}") // output: true true true 0
    println(json.stringify(json.Arr([json.Real(1.0 / 0.0), json.Json.Null, json.Real(0.1234567)]))) // output: [null,null,0.123457]
    again(" \{\"a\": 1, \"a\": [\{\}, false]\} ") // output: {"a":1,"a":[{},false]}
    again("[9223372036854775808, 1e2, -0]") // output: [9.22337e+18,100,0]
    again("\"\\ud83d\\ude00\\u001F\\/\\b\"") // output: "😀\u001f/\b"
    again("\"é\" x") // output: trailing characters after the JSON value at position 4
    again("\"\\udc00\"") // output: unexpected low surrogate at position 7
    again("\"\\ud800x\"") // output: unpaired high surrogate at position 7
    again("\"\t\"") // output: an unescaped control character is not allowed in a string at position 2
    again("[1,]") // output: unexpected character ']' at position 3
    again("1e999") // output: number out of range at position 5
    again("tru") // output: expected 'true' at position 3
    println(is_ok(json.parse(str.repeat("[", 64) + str.repeat("]", 64))).to_text()) // output: true
    again(str.repeat("[", 65)) // output: maximum nesting depth (64) exceeded at position 64
    var deep = json.num(1)
    for i in 0..65 { deep = json.arr([deep]) }
    println("{json.stringify(deep) == str.repeat("[", 64) + "null" + str.repeat("]", 64)}") // output: true
}
fn to_text(b: bool) -> string { return "{b}" }

=== std/encoding and std/sha256
import "std/encoding" as enc
import "std/sha256" as sha
fn shown(r: Result<[u8], string>) -> string {
    match r { case Ok(bytes) { return from_bytes(bytes) } case Err(why) { return why } }
}
fn main() {
    println("{enc.to_hex([0, 171])} {enc.to_base64("hi".bytes())} {shown(enc.from_hex("4a4B"))}") // output: 00ab aGk= JK
    println("{shown(enc.from_hex("zzz"))}, {shown(enc.from_hex("zz"))}") // output: hex: odd number of digits, hex: invalid digit
    println("{shown(enc.from_base64("a G\nl"))} {shown(enc.from_base64("aGk=!"))} {shown(enc.from_base64("aGkhx"))}") // output: hi hi hi!
    println(shown(enc.from_base64("a!"))) // output: base64: invalid character
    println(enc.to_hex(sha.digest_str("abc"))) // output: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
    println(sha.digest([]).len()) // output: 32
}

=== std/diff
import "std/diff" as diff
fn main() {
    let edits = diff.diff_lines(["a", "b", "c"], ["a", "x", "c", "d"])
    print(diff.unified(edits)) // prints: " a\n-b\n+x\n c\n+d\n"
    println("{diff.added_count(edits)} {diff.removed_count(edits)}") // output: 2 1
}

=== std/html and std/markdown
import "std/html" as html
import "std/markdown" as md
import "std/string" as str
fn main() {
    println(html.escape("<a & \"b\" 'c'>")) // output: &lt;a &amp; &quot;b&quot; &#39;c&#39;&gt;
    println(html.render_markdown("## T\none\ntwo\n\n- a\n12. b\n> q\n> r")) // output: <h2>T</h2><p>one two</p><ul><li>a</li><li>b</li></ul><blockquote>q r</blockquote>
    println(html.render_markdown("```go\nx < y\n```\n|a|b|\n|-|-|\n|1|2")) // output: <pre><code class="language-go">x &lt; y</code></pre><table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>
    println(html.render_spans(md.inline("é **b** _é_ `c` [t](u) [x *"))) // output: é <strong>b</strong> <em>é</em> <code>c</code> <a href="u">t</a> [x *
    println(html.render_block(md.Para("p"))) // output: <p>p</p>
    println("{str.contains(html.page("<", "B"), "<title>&lt;</title>")}") // output: true
}

=== std/highlight
import "std/highlight" as hl
fn main() {
    for span in hl.spans("py", "def F(x): 1.5 'a\\'' # c") {
        match span.kind {
            case Plain { print(span.text) }
            case Keyword { print("K") }
            case Type { print("T") }
            case Number { print("N") }
            case Str { print("S") }
            case Comment { print("C") }
        }
    }
    println(" {hl.keywords("go")[0]} {hl.spans("c", "/* a */b")[1].text}") // output: K T(x): N S C func b
}

=== std/sse
import "std/sse" as sse
fn main() {
    var d = sse.decoder()
    println(d.feed("event: tick\ndata: a\nda").len()) // output: 0
    let events = d.feed("ta:b\n\n: note\n\ndata")
    println("{events.len()} {events[0].name} {events[0].data == "a\nb"} {d.buf}") // output: 1 tick true data
}

=== a run stops at an effect that we don't perform
import "std/time" as time
import "std/fs" as fs
import "std/proc" as proc
import "std/http" as http
fn fetch(url: string) -> string { return http.get(url, "") + http.next(http.open(url, "", "")) + proc.run(url).combined() }
fn main() {
    println("{time.now() >= 0} {proc.shell_quote("it's")}") // output: true 'it'\''s'
    fs.mkdir("out") // stops: limit "fs.mkdir"
}

=== what a standard module doesn't offer
import "std/json" as json
import "std/markdown" as md
fn a() { json.prase("") } // error: undefined "did you mean `parse`?"
fn b(j: Json) { } // error: undefined "did you mean `json.Json`?"
fn c() -> bool { return md._is_fence("") } // error: undefined "private"
fn d() { let j = json.Member } // error: type "not a value"
