=== characters and literals
fn a() { println(“hi”) } // error: character "curly quote"
fn b() { let x = 1; } // error: character "no semicolons"
fn c() -> int { return 3 – 1 } // error: character "en dash"
fn d() { /* no */ } // error: syntax "no block comments"
fn e() { let x = 1e5 } // error: literal "malformed"
fn f() { let x = 1.5f32 } // error: literal "no exponent or suffix"
fn g() { let x = 18446744073709551616 } // error: literal "64 bits"
fn h() { let x = 9223372036854775808 } // error: literal "suffix `u64`"
fn i() { let x: u8 = 256 } // error: literal "0 to 255"
fn j() { let x: u8 = -1 } // error: literal
fn k() { println("{}") } // error: literal "can't be empty"
fn l() { println("{1:3}") } // error: syntax "no format"
fn m() { let x = 0x } // error: literal
fn fine() { }
// broken: a, b, c, d, e, f, g, h, i, j, k, l, m

=== habits from other languages
fn a(n: int) { while n > 0 { } } // error: syntax "write `loop"
fn b() { let mut n = 0 } // error: syntax "with `var`"
fn c() -> int { 5 } // error: syntax "write `return`"
fn d(n: int) -> int { return if n > 0 { 1 } else { 2 } } // error: syntax "`if` is a statement"
fn e(n: int) { let b = n as u8 } // error: syntax "convert with a call"
fn g(o: Option<int>) { match o { case None => { } } } // error: syntax "follows its pattern"
fn h(n: int): int { return n } // error: syntax "follows an arrow"
fn i(a: bool) { if a and a { } } // error: syntax "write `&&`"
fn j() { let p = (1, 2) } // error: syntax "no tuples"
fn k(s: String) { } // error: undefined "Ingle writes `string`"
fn l(mut xs: [int]) { xs.push(1) } // error: undefined "calls it `append`"
fn m(n: int) { println("n", n) } // error: arity "pass one string"
fn n(a: int) requires a > 0, a < 9 { } // error: syntax "one condition"
fn o(o: Option<int>) { match o { case Some(1) { } } } // error: syntax "guard"
fn p() { let f: fn() -> int = || 1 } // error: syntax "with a space"
fn q(n: int) { if n = 1 { } } // error: syntax "compare with `==`"
fn r(type: int) { } // error: syntax "is a keyword"
struct S { a: int, b: int } // error: syntax "commas"
var total = 0 // error: syntax "no top-level `var`"

=== line breaks
fn a(n: int) -> int {
    return n
        + 1 // error: syntax "a line can't start with `+`"
}
fn b(n: int) {
    if n > 0
    { } // error: syntax "on the line of its header"
}
fn c(s: string) -> int {
    let n = s
        .len() // error: syntax "move `.` to its end"
    return n
}
fn d(n: int) -> int {
    return n
        - 1 // error: syntax
}

=== types
struct Point { x: int  y: int }
enum Light { Red  Green }
type Cents = int
fn a(n: int) -> float { return n * 2.0 } // error: type "can't mix `int` and `float`"
fn b(n: int) -> bool { return 0 < n < 9 } // error: type "don't chain"
fn c(n: int) -> bool { return n & 1 == 0 } // error: type "binds tighter"
fn d(l: Light) -> bool { return l == Red } // error: type "use `match`"
fn e(c: Cents) -> Cents { return c + c } // error: type "unwrap it"
fn f(c: Cents) -> int { return c } // error: type "convert with `int(...)`"
fn g() { println(true) } // error: type "interpolate it"
fn h(p: Point) { println("{p}") } // error: type "fn show"
fn i() { let x = println("") } // error: type "gives no value"
fn j() -> int { return abs(-3) } // error: type "takes a float"
fn k(s: string) { for c in s { } } // error: type "`.chars()`"
fn l(s: string) { let c = s[0] } // error: type "can't be indexed"
fn m() { let xs = [1, "a"] } // error: type
fn n(xs: [int]) -> Slice<int> { return xs } // error: type "take a slice"
fn o() -> Option<int> { return 1 } // error: type "wrap it"
fn p(o: Option<int>) -> int { return o? } // error: type "from a function that returns `int`"
fn q(r: Result<int, int>) -> Result<int, string> { return Ok(r?) } // error: type
fn r() { return 1 } // error: type "returns nothing"
fn s() -> int { return } // error: type "needs a value"
fn t(x: float) -> int { return int(x) } // error: type "`to_int"
fn u(count: int) { count() } // error: type "not a function"
fn v(s: string) { assert(true, s) } // error: type "message"
fn w(xs: [int]) -> int { return xs[0u8] } // error: type "expected `int`"
fn x() -> int { return None } // error: type "expected `int`"
fn y() { let f = sqrt } // error: type "only be called"

=== names
struct Point { x: int  y: int  fn norm(self) -> int { return 0 } }
enum Light { Red  Green(shade: int) }
fn a(count: int) -> int { return cuont + 1 } // error: undefined "did you mean `count`?"
fn b() { prinln("") } // error: undefined "did you mean `println`?"
fn c(p: Point) -> int { return p.norm } // error: undefined "it is a method"
fn d() -> Point { return Point { x: 1 } } // error: arity "lacks `y`"
fn e() -> Point { return Point { x: 1, y: 2, x: 3 } } // error: duplicate
fn f() -> Point { return Point(1, 2) } // error: type "make one with a literal"
fn g(n: int) { let n = 1 } // error: duplicate "already declared"
fn h(_: int, _: int) -> int { return _ } // error: undefined "can't be read"
fn i() -> Light { return Green } // error: arity
fn j() -> Light { return Light.Gren(1) } // error: undefined "did you mean `Green`?"
fn k() { a(count: 1) } // error: syntax "no named arguments"
fn l() { if true { let inner = 1 }  println(inner) } // error: undefined
fn i32(n: int) { } // error: duplicate "conversion"
fn m(self) { } // error: misplaced
struct Q { fn make() -> int { return 1 } } // error: type "no static methods"
let LATER = 1 + 2 // error: type "must be a literal"

=== control
enum Light { Red  Amber  Green }
fn a(n: int) -> int { if n > 0 { return 1 } } // error: missing-return
fn b() -> int { loop { break } } // error: missing-return
fn c(xs: [int]) -> int { for x in xs { return x } } // error: missing-return
fn d() { break } // error: misplaced
fn e() { spawn d() } // error: misplaced
fn f(l: Light) { match l { case Red { } case Green { } } } // error: not-exhaustive "`Amber`"
fn g(n: int) { match n { case m if m > 0 { } } } // error: not-exhaustive
fn h(l: Light) { match l { case Red { } case Red { } case _ { } } } // error: duplicate
fn i(l: Light) { match l { case other { } } } // error: undefined "case _"
fn j(o: Option<int>) { match o { case Some(a, b) { println(a + b) } case None { } } } // error: arity
fn k(x: float) { match x { case _ { } } } // error: type
fn l(o: Option<int>) { match o { case Some(n) | None { } } } // error: type "can't bind"
fn m() { loop { let f: fn() = | | { continue } } } // error: misplaced
fn n() { nursery { spawn println(1) } } // error: type "`spawn` takes"
fn endless() -> int { loop { } }
// broken: a, b, c, d, e, f, g, h, i, j, k, l, m, n

=== several errors in one function, and no cascade
fn f(n: int) -> int {
    let a = missing(n) // error: undefined
    let b = a.field[0] + a * 2
    match a { case Some(x) { println(x) } case None { let y: bool = 1 } } // error: type
    for item in b { println("{item}") }
    let c: Missing = None // error: undefined
    let d: Missing = [] // error: undefined
    return b
}

=== what can't be had costs only what needs it
import "geometry" as geo // error: import "no such file"
import "std/strng" as str // error: import "did you mean `string`?"
import "list" as list // error: import "did you mean `std/list`?"
extern "c" {
    fn cos(x: f32) -> f32 // error: type "fn cos(x: f64) -> f64"
}
resource struct File { fd: int } // error: type "`fn drop(self)`"
fn a() { geo.get("x") }
fn b() -> string { return str.trim("") }
fn c(p: geo.Point) { }
fn g() { let f = File { fd: 1 } }
fn h() -> f32 { return cos(1.0) }
fn fine() { }
// broken: a, b, c, g, h
