// Property tests of the standard modules. The draws are seeded, and the machine checks every Fact on the way.

=== maps and sets agree with a plain array
import "std/map" as mp
import "std/set" as st
fn draw(n: int) -> int { return to_int(random() * to_float(n)) }
fn exercise<K: Hash + Eq>(keys: [K]) {
    var m = mp.Map<K, int> { buckets: [], count: 0 }
    var s = st.Set<K> { slots: [], count: 0 }
    var model: [Option<int>] = []
    for key in keys { model.append(None) }
    for step in 0..300 {
        let i = draw(keys.len())
        if draw(3) == 0 {
            assert(m.remove(keys[i]) == is_some(model[i]))
            model[i] = None
        } else {
            m.set(keys[i], step)
            s.add(keys[i])
            model[i] = Some(step)
        }
        var size = 0
        for (k, key) in keys {
            assert(m.get(key) == model[k] && (m.has(key) ==> s.has(key)))
            if is_some(model[k]) { size += 1 }
        }
        assert(m.size() == size && m.keys().len() == size && s.items().len() == s.size())
    }
}
enum Tag { Bare  With(n: int) }
struct Cell implements Hash, Eq {
    n: int
    fn hash(self) -> int { return self.n % 2 }
    fn eq(self, other: Cell) -> bool { return self.n == other.n }
}
fn main() {
    exercise([0, -1, 8, 16, 3, 5, 7, 9223372036854775807, 11, 12])
    exercise(["", "a", "ab", "é", from_bytes([255])])
    exercise([0.0, 1.5, 1.0 / 0.0])
    exercise([Bare, With(0), With(1)])
    exercise([Cell { n: 0 }, Cell { n: 1 }, Cell { n: 2 }])
    var odd = st.Set<float> { slots: [], count: 0 }
    odd.add(0.0 / 0.0)
    odd.add(0.0 / 0.0)
    println(odd.items().len()) // output: 2
}

=== encodings read back, and no text makes a module fail
import "std/diff" as diff
import "std/encoding" as enc
import "std/highlight" as hl
import "std/html" as html
import "std/json" as json
import "std/sha256" as sha
import "std/sse" as sse
fn draw(n: int) -> int { return to_int(random() * to_float(n)) }
fn scrap(pieces: string) -> string {
    let choices = pieces.split("~")
    var text = ""
    for i in 0..draw(10) { text += choices[draw(choices.len())] }
    return text
}
fn main() {
    var decoder = sse.decoder()
    for round in 0..400 {
        var bytes: [u8] = []
        for i in 0..draw(8) { bytes.append(u8(draw(256))) }
        assert(enc.from_hex(enc.to_hex(bytes)) == Ok(bytes) && enc.from_base64(enc.to_base64(bytes)) == Ok(bytes))
        assert(sha.digest(bytes) == sha.digest_str(from_bytes(bytes)))
        let _ = enc.from_base64(from_bytes(bytes))

        let text = scrap("\n~\n~#~ ~- ~1. ~> ~>~```~|~|-|~*~**~_~`~[~](~)~é~/~\\~'~data:~" + from_bytes([195]))
        let _ = html.render_markdown(text)
        let _ = decoder.feed(text)
        var joined = ""
        for span in hl.spans("py", text) { joined += span.text }
        assert(joined == text)

        match json.parse(scrap("[~]~\{~\}~\"k\":~\"~\\~u~d800~,~1~-~0~.~e~null")) {
            case Ok(j) { assert(is_ok(json.parse(json.stringify(j)))) }
            case Err(_) { }
        }
        assert(json.parse(json.stringify(json.str(from_bytes(bytes)))) == Ok(json.str(from_bytes(bytes))))

        let a = scrap("a~b~c").chars()
        let b = scrap("a~b~c").chars()
        let edits = diff.diff_lines(a, b)
        assert(edits.len() - diff.added_count(edits) == a.len() && edits.len() - diff.removed_count(edits) == b.len())
    }
    println("done") // output: done
}
