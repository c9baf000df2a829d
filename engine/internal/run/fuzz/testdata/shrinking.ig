// Each label names the exact minimum. cases_test.go says what the labels mean.

=== one integer
// expect threshold: refuted threshold(100)
fn threshold(x: int) -> bool
    ensures result
{ return x < 100 }

// expect below: refuted below(-12346)
fn below(x: int) -> bool
    ensures result
{ return x + 345 >= -12000 }

// expect either_sign: refuted either_sign(-50)
fn either_sign(x: int) -> bool
    ensures result
{ return x > -50 && x < 70 }

// expect positive_first: refuted positive_first(32)
fn positive_first(x: int) -> bool
    ensures result
{ return x * x < 1000 }

// expect needle: refuted needle(57)
fn needle(n: int) -> bool
    ensures result
{ return n * 3 != 171 }

// expect residue: refuted residue(3)
fn residue(n: int) -> bool
    ensures result
{ return n % 7 != 3 }

// expect far_residue: refuted far_residue(500013)
fn far_residue(n: int) -> bool
    requires n >= 0
    ensures result
{ return n < 500000 || n % 1000 != 13 }

// expect top_half: refuted top_half(9223372036854775809)
fn top_half(n: u64) -> bool
    ensures result
{ return n <= 9223372036854775808u64 }

// expect least: refuted least(-128)
fn least(n: i8) -> bool
    ensures result
{ return n >= -127i8 }

=== the same failure
// A smaller input fails too, but elsewhere.
// expect two_ways: refuted two_ways(0); two_ways(1000)
fn two_ways(n: int) -> int
    requires n >= 0
    ensures result > 0
    ensures result < 1000
{ return n }

// expect faulty_requires: refuted faulty_requires(7)
fn faulty_requires(n: int) -> int
    requires 100 / (n - 7) < 1000
    requires 0 <= n && n <= 3
{ return n }

=== several integers
// expect equal: refuted equal(1000, 1000)
fn equal(a: int, b: int) -> bool
    ensures result
{ return a != b || a < 1000 }

// expect one_apart: refuted one_apart(5000, 5001)
fn one_apart(a: int, b: int) -> bool
    ensures result
{ return b - a != 1 || a / 50 < 100 }

// expect three_equal: refuted three_equal(77, 77, 77)
fn three_equal(a: int, b: int, c: int) -> bool
    ensures result
{ return a != b || b != c || c < 77 }

// expect first_falls: refuted first_falls(0, 1000)
fn first_falls(a: int, b: int) -> bool
    ensures result
{ return a + b < 1000 }

// expect area: refuted area(1, 5000)
fn area(a: int, b: int) -> bool
    requires a >= 0 && b >= 0
    ensures result
{ return a * b < 5000 }

// expect capped_area: refuted capped_area(56, 90)
fn capped_area(a: int, b: int) -> bool
    requires a >= 0 && b >= 0 && b <= 90
    ensures result
{ return a * b < 5000 }

// expect on_a_line: refuted on_a_line(400000, 600003)
fn on_a_line(a: int, b: int) -> bool
    requires a + b == 1000003
    ensures result
{ return a / 1000 < 400 }

// expect ordered: refuted ordered(0, 1, 500)
fn ordered(a: int, b: int, c: int) -> bool
    requires a < b && b < c
    ensures result
{ return c - a < 500 }

// expect flag_falls: refuted flag_falls(false, 9000)
fn flag_falls(express: bool, grams: int) -> bool
    ensures result
{
    if express { return grams < 10 }
    return grams < 9000
}

=== floats
// expect whole: refuted whole(101.0)
fn whole(x: float) -> bool
    ensures result
{ return !(x > 100.0) }

// expect between: refuted between(2.4)
fn between(x: float) -> bool
    ensures result
{ return !(x > 2.31 && x < 2.9) }

// expect slight: refuted slight(0.0001)
fn slight(x: float) -> bool
    ensures result
{ return !(x > 0.0 && x < 0.001) }

// expect swallowed: refuted swallowed(10000000000000000.0)
fn swallowed(x: float) -> float
    requires x >= 0.0
    ensures result > x
{ return x + 1.0 }

// expect unordered: refuted unordered(NaN)
fn unordered(x: f32) -> bool
    ensures result
{ return x == x }

// expect infinite: refuted infinite(Inf)
fn infinite(x: float) -> float
    requires x == x
    ensures result == 0.0
{ return x - x }

// expect signed_zero: refuted signed_zero(-0.0)
fn signed_zero(x: float) -> float
    requires x == 0.0
    ensures result > 0.0
{ return 1.0 / x }

=== lists
// expect long: refuted long([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
fn long(xs: [int]) -> bool
    ensures result
{ return xs.len() * 3 < 50 }

// expect total: refuted total([100])
fn total(xs: [int]) -> int
    ensures result < 100
{
    var sum = 0
    for x in xs { sum += x }
    return sum
}

// expect unsorted: refuted unsorted([0, -1])
fn unsorted(xs: [int]) -> bool
    ensures result
{
    for i in 1..xs.len() {
        if xs[i - 1] > xs[i] { return false }
    }
    return true
}

// expect element: refuted element([40], 0)
fn element(xs: [int], i: int) -> int
    requires 0 <= i && i < xs.len()
    ensures result < 40
{ return xs[i] }

// expect matched: refuted matched([0], [1])
fn matched(xs: [int], ys: [int]) -> bool
    requires xs.len() == ys.len()
    ensures result
{
    for i in 0..xs.len() {
        if xs[i] != ys[i] { return false }
    }
    return true
}

// expect grid: refuted grid([[0, 0, 0]])
fn grid(rows: [[u8]]) -> bool
    ensures result
{
    for row in rows {
        if row.len() > 2 { return false }
    }
    return true
}

=== strings
// expect wordy: refuted wordy("aaaaaaaaaaaaa")
fn wordy(name: string) -> string
    ensures result.len() < 18
{ return "Dear " + name }

// expect password: refuted password("open sesame")
fn password(guess: string) -> bool
    ensures !result
{ return guess == "open sesame" }

// expect commas: refuted commas(",,")
fn commas(line: string) -> int
    ensures result < 3
{ return line.split(",").len() }

// expect wide: refuted wide("é")
fn wide(text: string) -> int
    ensures result == text.len()
{ return text.char_count() }

=== structs, enums and newtypes
struct Slot {
    start: int
    end: int
}

enum Plan {
    Free
    Team(seats: int)
    Site(seats: int)
}

enum Tree {
    Fork(left: Tree, right: Tree)
    Leaf(weight: int)
}

type Percent = int where self >= 5 && self <= 100000

// expect length: refuted length(Slot { start: 0, end: 60 })
fn length(slot: Slot) -> int
    requires slot.start <= slot.end
    ensures result < 60
{ return slot.end - slot.start }

// expect seats: refuted seats(Team(30))
fn seats(plan: Plan) -> int
    ensures result < 30
{
    match plan {
        case Free { return 1 }
        case Team(n) { return n }
        case Site(n) { return n }
    }
}

fn leaves(tree: Tree) -> int {
    match tree {
        case Leaf(weight) { return 1 }
        case Fork(left, right) { return leaves(left) + leaves(right) }
    }
}

// expect bushy: refuted bushy(Fork(Leaf(0), Leaf(0)))
fn bushy(tree: Tree) -> int
    ensures result < 2
{ return leaves(tree) }

// expect odd_share: refuted odd_share(Percent(6))
fn odd_share(share: Percent) -> int
    ensures result == 1
{ return int(share) % 2 }

=== generics and functions
// expect same: refuted same([0, 0], |x| true)
fn same<T>(items: [T], keep: fn(T) -> bool) -> int
    ensures result < 2
{
    var count = 0
    for item in items {
        if keep(item) { count += 1 }
    }
    return count
}

// expect constant: refuted constant(|x| x)
fn constant(f: fn(int) -> int) -> bool
    ensures result
{ return f(1) == f(2) }

=== the outside world
// expect coins: refuted coins() random 0.0 random 0.5
fn coins() -> bool
    ensures result
{ return (random() < 0.5) == (random() < 0.5) }

// expect late: refuted late() clock 61.0
fn late() -> float
    ensures result <= 60.0
{ return clock() }

// expect quits: refuted quits(0) read_line Some("quit")
fn quits(tries: int) -> bool
    ensures !result
{
    println("say something")
    return read_line() == "quit"
}

// expect big_file: refuted big_file("") read_file Some("aaaa")
fn big_file(name: string) -> int
    ensures result < 4
{ return read_file(name).len() }

=== overflow and endless runs
// expect double: overflows double(4611686018427387904)
fn double(x: int) -> int { return x + x }

// expect factorial: overflows factorial(21)
fn factorial(n: int) -> int
    requires n >= 0
{
    var product = 1
    for i in 1..n + 1 { product *= i }
    return product
}

// expect down: unfinished down(-1)
fn down(n: int) -> int {
    if n == 0 { return 0 }
    return down(n - 1)
}

// expect stuck: unfinished stuck(3)
fn stuck(n: int) -> int {
    var passes = 0
    loop {
        if n != 3 { return n }
        passes += 1
    }
}

// expect circling: refuted circling(3)
fn circling(n: int) -> int {
    loop {
        if n < 3 { return n }
    }
}
