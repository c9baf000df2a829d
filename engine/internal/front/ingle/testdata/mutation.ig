=== writes reach the caller through any place
struct Counter {
    n: int
    fn bump(mut self) -> int { self.n += 1  return self.n }
}
struct Row { cells: [int]  counter: Counter }
fn push(mut xs: [int], x: int) { xs.append(x) }
fn main() {
    var grid = [[1, 2], [3, 4]]
    grid[1][0] = 9
    push(grid[0], 5)
    var rows = [Row { cells: [0], counter: Counter { n: 0 } }]
    rows[0].cells[0] = 7
    rows[0].cells.append(8)
    rows[0].counter.bump()
    println("{grid[1][0]} {grid[0][2]} {rows[0].cells[0]} {rows[0].cells.remove_last()} {rows[0].counter.n}") // output: 9 5 7 8 1
    println(Counter { n: 4 }.bump()) // output: 5
}

=== assigning to a whole parameter stays in the callee
fn reset(mut xs: [int], replace: bool) -> int
    ensures xs.len() == result
{
    xs.append(1)
    if replace { xs = [7, 7, 7, 7] }
    xs.append(2)
    if replace { xs = [8] }
    return xs.len()
}
fn countdown(mut n: int) -> int
    requires n > 0
    ensures n == 0
{
    n = 0
    return n
}
fn consume(move xs: [int]) -> int { xs.append(1)  return xs.len() }
fn main() {
    var xs: [int] = []
    println("{reset(xs, true)} {xs.len()} {reset(xs, false)} {xs.len()}") // output: 1 1 3 3
    let n = 5
    println("{countdown(n)} {n} {consume(xs)} {xs.len()}") // output: 0 5 4 3
}

=== a later argument changes an earlier one
struct Stack {
    items: [int]
    fn push(mut self, x: int) { self.items.append(x) }
    fn pop(mut self) -> int { return self.items.remove_last() }
}
struct Machine { stack: Stack }
struct Flat {
    n: int
    fn bump(mut self) -> int { self.n += 1  return 0 }
}
fn read(f: Flat, _: int) -> int { return f.n }
fn main() {
    var m = Machine { stack: Stack { items: [0, 2, 3] } }
    m.stack.push(m.stack.pop() * m.stack.pop())
    println("{m.stack.items.len()} {m.stack.items[1]}") // output: 2 6
    var f = Flat { n: 1 }
    println("{read(f, f.bump())} {f.n + f.bump() + f.n}") // output: 1 5
    println(m.stack.items[m.stack.pop() - 5]) // stops: index
}

=== copies are independent
fn total(xs: Slice<int>) -> int {
    var sum = 0
    for x in xs { sum += x }
    return sum
}
fn main() {
    var xs = [1, 2, 3, 4]
    var copy = xs.clone()
    var part = xs.slice(1, 3)
    copy[0] = 0
    part[0] = 0
    println("{total(xs[0..len(xs)])} {total(xs[1..4][1..2])} {xs.remove_at(1)} {xs[1]} {xs.len()} {copy[1]}") // output: 10 3 2 3 3 2
    let _ = xs[2..1] // stops: index "slice_out_of_range"
}

=== remove_last on nothing
fn main() { var xs: [int] = []  xs.remove_last() } // stops: index "remove_last on an empty array"

=== remove_at past the end
fn main() { var xs = [1]  xs.remove_at(1) } // stops: index "remove_at_out_of_range"

=== a store past the end
fn main() { var xs = [1]  xs[1] = 0 } // stops: index "index_out_of_bounds"

=== two elements lent at once must differ
fn trade(mut a: [int], mut b: [int]) { a.append(b.remove_last()) }
fn main() {
    var rows = [[1], [2, 3]]
    trade(rows[0], rows[1])
    for i in 0..2 {
        println(rows[0].len()) // output: 2
        trade(rows[i], rows[0]) // stops: fault "passed twice"
    }
}

=== one place passed twice
struct Two { a: [int]  b: [int] }
fn trade(mut a: [int], mut b: [int]) { }
fn fill(mut whole: Two, mut part: [int]) { }
fn extend(mut a: [int], b: [int]) { }
fn same(mut xs: [int]) { trade(xs, xs) } // error: aliasing "`xs` is passed twice"
fn inside(mut t: Two) { fill(t, t.a) } // error: aliasing
fn element(mut g: [[int]], i: int) { trade(g[i], g[i]) } // error: aliasing
fn borrowed(mut xs: [int]) { extend(xs, xs) } // error: aliasing
fn apart(mut t: Two) { trade(t.a, t.b)  extend(t.a, t.a.clone()) }
fn grow(mut t: Two) { t.a.append(1) }
fn merge(mut t: Two, other: [int]) { if other.len() < 3 { grow(t) } }
fn other_field(mut t: Two) { merge(t, t.b) }
fn same_field(mut t: Two) { merge(t, t.a) } // error: aliasing "`t.a` is passed twice"
fn look(mut a: [int], t: Two) { }
fn around(mut t: Two) { look(t.a, t) } // error: aliasing
// broken: same, inside, element, borrowed, same_field, around

=== read-only places
rc struct Config { size: int }
struct P { x: int  fn bump(mut self) { } }
let MAX = 3
fn a() { let n = 1  n = 2 } // error: immutable "declare it with `var`"
fn b(p: P) { p.x = 2 } // error: immutable "mark the parameter `mut`"
fn c(p: P) { p.bump() } // error: immutable "can't change `p`"
fn d() { for i in 0..3 { i += 1 } } // error: immutable "loop variable"
fn e(mut c: Config) { c.size = 1 } // error: immutable "read-only"
fn f(xs: [int]) { var s = xs[0..1]  s[0] = 1 } // error: immutable "`Slice<int>` is read-only"
fn g() { MAX = 4 } // error: immutable "not a variable"
fn h() { var n = 0  let f: fn() = | | { n = 1 } } // error: immutable "captured"
fn i() { [1][0] = 2 } // error: immutable "only a variable"
fn l() { |x| x = 2 } // error: immutable "only a variable"
fn j() { _ = 2 } // error: immutable "let _"
fn k(mut p: P) { nursery { spawn p.bump() } } // error: unsupported "spawned task"
