import "std/string" as str

enum Kind {
    Plain
    Keyword
    Str
    Comment
    Number
    Type
}

struct Span {
    text: string
    kind: Kind
}

fn _among(word: string, words: string) -> bool { return !str.contains(word, " ") && str.contains(" {words} ", " {word} ") }

fn _keywords(lang: string) -> string {
    match lang {
        case "ember" | "em" {
            return "fn let var struct enum match case if else loop while for in break return import extern mut move pub as spawn " +
                "nursery requires ensures true false int bool string float Ptr i8 i16 i32 i64 u8 u16 u32 u64 f32 f64"
        }
        case "python" | "py" {
            return "def class return if elif else for while in import from as with try except finally raise lambda yield pass " +
                "break continue and or not is None True False self async await global"
        }
        case "js" | "ts" | "javascript" | "typescript" {
            return "function const let var return if else for while of in class extends new import from export default async " +
                "await try catch finally throw typeof instanceof true false null undefined this super interface type"
        }
        case "rust" | "rs" {
            return "fn let mut struct enum impl trait match if else loop while for in return use mod pub as ref move async await " +
                "self Self true false where dyn"
        }
        case "go" {
            return "func var const type struct interface map chan go return if else for range switch case default package import " +
                "defer select true false nil"
        }
        case "c" | "cpp" | "c++" | "h" {
            return "int char void float double long short unsigned signed struct enum union typedef const static return if else " +
                "for while do switch case break continue sizeof NULL"
        }
        case _ { return "function fn def let var const class struct enum return if else for while import true false null" }
    }
}

fn keywords(lang: string) -> [string] { return _keywords(lang).split(" ") }

let _DIGITS = "0123456789"
let _CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
let _OTHER_LETTERS = "abcdefghijklmnopqrstuvwxyz_"

// Positions count bytes, and each of these gives where a token that is under way at start ends.

fn _past_all(code: string, start: int, chars: string) -> int {
    for i in start..code.len() {
        if !str.contains(chars, byte_slice(code, i, i + 1)) { return i }
    }
    return code.len()
}

fn _at_next(code: string, start: int, mark: string) -> int {
    for i in start..code.len() {
        if byte_slice(code, i, i + mark.len()) == mark { return i }
    }
    return code.len()
}

fn _past_quote(code: string, start: int, quote: string) -> int {
    var escaped = false
    for i in start..code.len() {
        let c = byte_slice(code, i, i + 1)
        if c == quote && !escaped { return i + 1 }
        escaped = c == "\\" && !escaped
    }
    return code.len()
}

// The token that starts at i. Its text is empty if none does.
fn _token(lang: string, code: string, i: int) -> Span {
    let c = byte_slice(code, i, i + 1)
    let pair = byte_slice(code, i, i + 2)
    let in_word = _DIGITS + _CAPITALS + _OTHER_LETTERS
    var kind = Comment
    var end = i
    if str.contains(_DIGITS, c) {
        kind = Number
        end = _past_all(code, i, in_word + ".")
    } else if str.contains(in_word, c) {
        kind = Plain
        end = _past_all(code, i, in_word)
        if _among(byte_slice(code, i, end), _keywords(lang)) { kind = Keyword } else if str.contains(_CAPITALS, c) { kind = Type }
    } else if str.contains("\"'`", c) {
        kind = Str
        end = _past_quote(code, i + 1, c)
    } else if pair == "/*" {
        end = _at_next(code, i + 2, "*/") + 2
    } else if pair == "//" || c == "#" && _among(lang, "python py sh bash shell ruby rb yaml yml toml") {
        end = _at_next(code, i, "\n")
    }
    return Span { text: byte_slice(code, i, end), kind: kind }
}

fn spans(lang: string, code: string) -> [Span] {
    var all: [Span] = []
    var done = 0
    for i in 0..code.len() {
        if i < done { continue }
        let token = _token(lang, code, i)
        if token.text == "" { continue }
        if done < i { all.append(Span { text: byte_slice(code, done, i), kind: Plain }) }
        all.append(token)
        done = i + token.text.len()
    }
    if done < code.len() { all.append(Span { text: byte_slice(code, done, code.len()), kind: Plain }) }
    return all
}
