=== a missing body
fn later(n: int) -> int // error: missing-body
    requires n > 0
fn user() -> int { return later(1) }
fn fine() -> int { return 1 }
// broken: later, user

=== a missing closing brace
fn open(n: int) -> int { // error: syntax "never closed"
    if n > 0 { return 1 }
    return 2

fn fine() -> int { return 1 }
// broken: open

=== a closing brace too many
fn early(n: int) {
    assert(n > 0) }
    let more = 1
    assert(n > more) // error: syntax "expected a declaration"
}
fn fine() { }
// broken: early

=== a contract after the body
fn late(n: int) -> int { return n }
ensures result > 0 // error: syntax "between the signature and the body"

fn fine() { }
// broken: late

=== a contract before the signature
requires n > 0 // error: syntax
fn early(n: int) { assert(n > 0) }
fn fine() { }
// broken: early

=== code that has lost its indentation
struct Box {
n: int
fn with<T: Copy>(mut self, x: T) -> T {
return x
}
}
fn main() {
var b = Box { n: 1 }
println(b.with(2)) // output: 2
}

=== stray statements
fn fine(n: int) -> int { return n }
println(fine(2)) // error: syntax "inside a function"
pub fn other() { }
// broken: none

=== an unclosed bracket
fn open() -> int {
    return (1 + 2
} // error: syntax
fn fine() -> int {
    let a = 1
    let b = a
    return b
}
// broken: open

=== an unclosed string
fn open() {
    println("oops) // error: literal
}
fn fine() {
    println("ok")
}
// broken: open

=== a plain brace in a string
fn open() { println("json: {\"k\": 1}") } // error: literal "for a plain brace"
fn fine() { println("ok") }
// broken: open

=== a broken signature
fn half(n int) -> int { return n / 2 } // error: syntax
fn user() -> bool { return half(1, 2) }
fn fine() { }
// broken: half, user

=== a broken method spares the rest of its struct
struct Tank {
    level: int
    fn bad(self) -> int {
        return self.level +
    } // error: syntax
    capacity: int
    fn room(self) -> int { return self.capacity - self.level }
}
fn uses_bad(t: Tank) -> int { return t.bad() }
fn uses_room(t: Tank) -> int { return t.room() }
// broken: Tank.bad, uses_bad

=== a broken type costs its users
struct Inner { n: Integer } // error: undefined
struct Outer { inner: [Inner]  fn size(self) -> int { return 1 } }
enum Mode { Fast, Slow } // error: syntax "commas"
type Small = int where self < limit // error: undefined
fn a(o: Outer) { }
fn b() { let m = Slow }
fn c(s: Small) { }
fn d() { a(1) }
fn fine() { }
// broken: Outer.size, a, b, c, d

=== a struct that is never closed
struct Open { // error: syntax "never closed"
    n: int

fn fine() { }
fn user(o: Open) { }
// broken: user

=== a condition cut short by a line break
type Digit = int where self >= 0
    && self <= 9 // error: syntax "can't start with `&&`"
let LIMIT = 10
    * 2 // error: syntax
fn a(d: Digit) { }
fn b() -> int { return LIMIT }
// broken: a, b

=== duplicates
fn twice() -> int { return 1 }
fn twice() -> int { return 2 } // error: duplicate
struct S { a: int }
struct S { b: int } // error: duplicate
enum A { Same }
enum B { Same } // error: duplicate "already a variant of `A`"
let N = 1
let N = 2 // error: duplicate
fn a() -> int { return twice() }
fn b(s: S) { }
fn c(a: A) { }
fn d() -> int { return N }
fn fine() { }
// broken: twice, twice, a, b, c, d

=== an implementer lost to a syntax error
interface Shape { fn area(self) -> int }
struct Good implements Shape { fn area(self) -> int { return 1 } }
struct Lost: Shape { fn area(self) -> int { return -1 } } // error: syntax
fn area_of(s: Shape) -> int ensures result > 0 { return s.area() }
// broken: Lost.area, area_of
