=== layout
struct P { x: int  y: int }
fn sum(p: P) -> int ensures result == p.x + p.y { return p.x + p.y }
fn main() {
    var a = 1  a += 2  println(a) // output: 3
    let b = a +
        (a
         * 2)
    let n = [b].
        len()
    if n == 2 { println("two") }
    else if sum(P { x: 1  y: 2 }) == 3 { println(b) } // output: 9
    else { println("other") }
    let o: Option<Option<int>>= Some(Some(1))
    { let a = "inner"  println(a) } // output: inner
}

=== loops
fn main() {
    var end = 3
    for i in 0..end { end = 10  print(i) }
    for i in 5..2 { print("never") }
    for (i, x) in [7, 8, 9] {
        match x { case 8 { continue } case _ { print("{i}:{x}") } }
    }
    var n = 0
    loop {
        n += 1
        match n > 2 { case true { break } case false { } }
    }
    println(n) // output: 0120:72:93
}

=== a loop sees writes to its array, but not a new array
fn main() {
    var xs = [1, 2, 3]
    for x in xs { xs[2] = 9  xs.append(0)  print(x) }
    var ys = [1, 2]
    for y in ys { ys = [5]  print(y) }
    var grid = [[1, 2], [3, 4]]
    var row = 0
    for cell in grid[row] { row = 1  grid[0][1] = 7  print(cell) }
    for cells in grid { grid[1] = [8]  print(cells[0]) }
    println("") // output: 129121718
}

=== a loop runs off an array that it shortens
fn main() {
    var xs = [1, 2]
    for x in xs { let _ = xs.remove_last() } // stops: index "index_out_of_bounds"
}

=== patterns
struct Point { x: int  y: int }
enum Light { Red  Amber  Green }
fn name(n: int) -> string {
    match n {
        case -1 | 0 { return "low" }
        case m if m > 9 { return "big {m}" }
        case _ { return "some" }
    }
}
fn nested(o: Option<Result<int, string>>) -> string {
    match o {
        case Some(Ok(v)) if v == 0 { return "zero" }
        case Some(Ok(v)) { return "{v}" }
        case Option.Some(Err(e)) { return e }
        case None { return "none" }
    }
}
fn main() {
    println("{name(-1)} {name(10)} {name(3)}") // output: low big 10 some
    println("{nested(Some(Ok(0)))} {nested(Some(Ok(4)))} {nested(Some(Err("e")))} {nested(None)}") // output: zero 4 e none
    match Some(Point { x: 1, y: 2 }) { case Some(Point(_, y)) { println(y) } case None { } } // output: 2
    match Light.Amber { case Red | Amber { println("stop") } case Green { } } // output: stop
    match "b" { case "a" { } case other { println(other) } } // output: b
}

=== the question mark
fn first(xs: [int]) -> Option<int> {
    if xs.len() == 0 { return None }
    return Some(xs[0])
}
fn label(xs: [int]) -> Result<string, string>
    ensures is_ok(result) == (xs.len() > 0)
{
    return Ok("{ok_or(first(xs), "empty")?}")
}
fn main() -> Result<int, string> { // stops: fault "unhandled_error"
    println(label([4])?) // output: 4
    println(label([])?)
    return Ok(0)
}

=== main returns None
fn main() -> Option<int> { return None } // stops: fault "unhandled_none"

=== the first function runs if there is no main
fn start() { println("started") } // output: started
fn other() { println("no") }

=== a file's own Option and Result
enum Option<T> { Some(item: T)  None }
enum Result { Ok(n: int)  Err(why: string) }
fn parse(s: string) -> Result {
    match s.parse_int() { case Some(n) { return Ok(n) } case None { return Err("bad") } }
}
fn twice(s: string) -> Result { return Ok(n: parse(s)? * 2) }
fn main() {
    let o: Option<int> = "7".parse_int()
    match twice("x") { case Ok(n) { } case Err(why) { println("{why} {unwrap_or(o, 0)} {is_some(Some(item: 1))}") } } // output: bad 7 true
}

=== order of evaluation
struct Pair { a: int  b: int }
fn note(n: int) -> int { print(n)  return n }
fn main() {
    let p = Pair { b: note(2), a: note(1) }
    var xs = [0]
    xs[note(0)] += note(3)
    let _ = note(4) < 0 && note(9) < 0 || note(5) + 1 * note(6) > 0
    println("") // output: 12003456
}

=== tasks
fn produce(out: Channel<int>, from: int) {
    for i in from..from + 2 { print("s{i} ")  send(out, i) }
}
fn consume(source: Channel<int>) {
    for _ in 0..4 { print("r{unwrap_or(recv(source), -1)} ") }
}
fn main() {
    let c: Channel<int> = channel(0)
    nursery {
        spawn produce(c, 0)
        spawn consume(c)
        spawn produce(c, 5)
        print("go ")
    }
    println("{is_none(try_recv(c))}") // output: go s0 s1 r0 s5 s6 r5 r6 r1 true
    close(c)
    send(c, 1) // stops: fault "closed"
}

=== deadlock
fn wait(c: Channel<int>) { let _ = recv(c) }
fn main() {
    let c: Channel<int> = channel(1)
    nursery { spawn wait(c) } // stops: fault "deadlock"
}

=== inclusive ranges
fn main() {
    var last = 3
    for i in 1..=last { last = 9  print(i) }
    for i in 2..=1 { print("never") }
    println([4, 5, 6][1..=2].len()) // output: 1232
}

=== panic needs no return after it
struct Seat { row: int }
fn seat(row: int) -> Seat {
    if row > 0 { return Seat { row: row } }
    panic("no such row") // stops: fault "no such row"
}
fn main() {
    let check: fn(int) -> int = |n| { if n > 0 { return n } else { panic("row {n}") } }
    println(seat(check(2)).row) // output: 2
    let _ = seat(0)
}

=== a function of the file can be called panic
fn panic(level: int) { println(level) }
fn main() { panic(3)  println("on") }
// output: 3
// output: on

=== panic, misused
fn panic_of_number() -> int { panic(1) } // error: type "expected `string`"
fn panic_of_nothing() -> int { panic() } // error: arity
fn panic_as_value() -> int { let n = panic("x")  return 1 } // error: type "gives no value"
fn unwrapped(o: Option<int>) -> int { return o.unwrap() } // error: undefined "`unwrap_or`"

=== a bare name inside a pattern binds, wherever Ingle's own compiler accepts the match
enum Light { Red  Green }
fn main() {
    match Some(Green) {
        case Some(Red) { print("bound ") } // warning: type "matches anything"
        case _ { }
    }
    match Some(Green) {
        case Some(Red) { }
        case Some(Green) { println("matched") } // output: bound matched
        case None { }
    }
}
