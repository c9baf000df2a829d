=== escapes and holes
struct Point {
    x: int
    fn show(self) -> string { return "<{self.x}>" }
}
fn main() {
    print("a\tb\\\"\{\}\q}\n") // prints: "a\tb\\\"{}q}\n"
    println("{"a,b".split(",").len()} {"{"{1}"}"} {Point { x: 2 }} {is_some(Some(1))}") // output: 2 1 <2> true
    println("two
lines")
    // output: two
    // output: lines
}

=== methods and builtins
fn main() {
    let s = "hé!"
    println("{s.len()} {s.char_count()} {s.chars()[1]} {s.bytes()[1]} {from_bytes(s.bytes())} {byte_slice(s, -3, 1)}") // output: 4 3 é 195 hé! h
    println("{"".split(",").len()} {"ab".split("").len()} {",a,".split(",").len()} {concat(["a", "b"])}") // output: 1 1 3 ab
    println("{char_code(s)} {char_code("")} {char_code(byte_slice(s, 9, 9))} {from_char_code(233)} {char_code(from_char_code(55296))}") // output: 104 -1 -1 é 65533
    println("{char_code(from_char_code(4294967361))} {hash("a")}") // output: 65533 4953267810257967366
    println("{unwrap_or("+12".parse_int(), 0)} {is_none(" 1".parse_int())} {is_none("1_0".parse_int())}") // output: 12 true true
    println("{parse_float(" -1.5e2x")} {parse_float("1e")} {parse_float(".5")} {parse_float("x")} {parse_float("-.")} {parse_float("1e999")}")
    // output: -150 1 0.5 0 0 inf
}

=== std/string
import "std/string" as str
import "std/list" as list
fn main() {
    println("{str.to_upper("aé")} {str.to_lower("AB")} [{str.trim(" a \n")}] {str.repeat("ab", 2)}{str.repeat("x", -1)}") // output: Aé ab [a] abab
    println("{str.contains("abc", "bc")} {str.starts_with("abc", "b")} {str.ends_with("abc", "")} {str.index_of("éab", "b")}") // output: true false true 2
    println("{str.substring("héllo", 1, 99)} {str.replace("a-b-c", "-", "+")} {str.join(["a", "b"], "/")} {str.less("a", "b")}") // output: éllo a+b+c a/b true
    println("{str.cp_count("hé")} {str.cp_at("hé", 1)}{str.cp_at("hé", -1)} {str.cp_prefix("abc", 2)} {str.cp_slice("abc", 1, 2)}") // output: 2 é ab b
    println("{str.cp_insert("ac", 1, "b")} {str.cp_insert("a", -4, "b")} {str.cp_delete("abc", 1)} {str.cp_delete("abc", -1)}") // output: abc ba ac abc
    println(concat(list.map(["a", "b"], str.to_upper))) // output: AB
}

=== input and exit
fn main() {
    // input: Ada
    println("{read_line()}|{read_line()}|{read_file("absent")}|{env("ABSENT")}|{args().len()}") // output: Ada||||0
    exit(3) // exit: 3
    println("not reached")
}

=== the library's laws hold of bytes that aren't UTF-8
import "std/string" as str
fn probe(a: string, b: string, part: string) -> int {
    var hits = 0
    for s in [a + b, str.trim(a + b), str.substring(a + b, 0, 1), str.cp_slice(a + b, 1, 9), a + "{hits}"] {
        if str.contains(s, part) || str.contains(s, "a") { hits += 1 }
        if str.starts_with(s, part) || str.ends_with(s, part) || str.ends_with(s, "é") { hits += 1 }
    }
    return hits
}
fn main() {
    let pieces = ["", "a", " é", from_bytes([195]), from_bytes([169]), from_bytes([169, 97, 195]), from_bytes([128, 32])]
    for a in pieces { for b in pieces { for part in pieces { let _ = probe(a, b, part) } } }
    let small: f32 = 0.1
    println(floor(small) + sqrt(small * 0.0)) // output: 0
}
