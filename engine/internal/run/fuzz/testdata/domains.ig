// Domains that drawing at random would hardly ever hit. cases_test.go says what the labels mean.

=== narrow
// expect on_a_line: covers
fn on_a_line(a: int, b: int) -> int
    requires a + b == 1000003
{ return a }

// expect weighted: covers
fn weighted(a: int, b: int, c: int) -> int
    requires a >= 0 && b >= 0 && c >= 0
    requires 3 * a + 5 * b + c == 987654
{ return a }

// expect ranges: covers
fn ranges(year: int, month: int, day: int, zip: int, cents: int, rate: float) -> int
    requires 1900 <= year && year <= 2100 && 1 <= month && month <= 12 && 1 <= day && day <= 31
    requires 10000 <= zip && zip <= 99999 && -5000000 < cents && cents < -4000000
    requires rate > 0.015 && rate < 0.02
{ return day }

fn within(n: int, lo: int, hi: int) -> bool { return lo <= n && n <= hi }

// expect by_helper: covers
fn by_helper(a: int, b: int, c: int) -> int
    requires within(a, 7000, 7020) && within(b, 81000, 81020)
    requires within(c, -300, -280) || within(c, 555000, 555020)
{ return a }

// expect multiples: covers
fn multiples(a: int, b: int) -> int
    requires a > 0 && a % 1000 == 0 && b % 97 == 5
{ return a }

=== lists and strings
fn rising(xs: [int]) -> bool {
    for i in 1..xs.len() {
        if xs[i - 1] >= xs[i] { return false }
    }
    return true
}

fn grades(xs: [int]) -> bool {
    for x in xs {
        if x < 60 || x > 100 { return false }
    }
    return true
}

// expect indexed: covers
fn indexed(xs: [int], lo: int, hi: int) -> int
    requires 0 <= lo && lo < hi && hi < xs.len()
{ return xs[hi] }

// expect sorted: covers
fn sorted(xs: [int]) -> int
    requires xs.len() >= 13 && rising(xs)
{ return xs[12] }

// expect class: covers
fn class(xs: [int]) -> int
    requires xs.len() >= 8 && grades(xs)
{ return xs[7] }

// expect exact_length: covers
fn exact_length(xs: [bool], code: string) -> bool
    requires xs.len() == 52 && code.len() == 22
{ return xs[51] }

=== types
type Port = int where self >= 49152 && self <= 65535
type Even = int where self % 2 == 0

enum Never {
    Again(next: Never)
}

enum Chain {
    Link(n: u8, next: Chain)
    Stuck(never: Never)
    End
}

// expect refined: covers
fn refined(ports: [Port], even: Even) -> bool
    ensures result
{
    for port in ports {
        if int(port) < 49152 { return false }
    }
    return int(even) % 2 == 0
}

// expect chained: covers
fn chained(chain: Chain, nevers: [Never]) -> int
    ensures result == 0
{ return nevers.len() }

// expect impossible: counts clean=0
fn impossible(never: Never) -> int { return 0 }

// expect piped: covers
fn piped(pipe: Channel<int>, n: int) -> int
{
    send(pipe, n)
    return n
}

=== small
enum Light {
    Red
    Amber
    Green
}

type Die = int where 1 <= self && self <= 6

// expect nothing: counts clean=1 exhaustive
fn nothing() -> int { return 1 }

// expect lights: counts clean=18 exhaustive
fn lights(light: Light, on: bool, blink: Option<bool>) -> bool { return on }

// expect byte: counts clean=255 overflowed=1 exhaustive
fn byte(n: u8) -> u8 { return n + 1u8 }

// expect triangle: counts clean=55 exhaustive
fn triangle(a: int, b: int) -> int
    requires 0 <= a && a < b && b <= 10
{ return b - a }

// expect two_ranges: counts clean=7 exhaustive
fn two_ranges(n: int) -> int
    requires n == -40 || 100 <= n && n <= 105
{ return n }

// expect dice: counts clean=36 exhaustive
fn dice(a: Die, b: Die) -> int { return int(a) + int(b) }

// expect switches: counts clean=15 exhaustive
fn switches(on: [bool]) -> int
    requires on.len() <= 3
{ return on.len() }

// There are more than were asked for.
// expect thousand: counts clean=300
fn thousand(n: int) -> int
    requires 0 <= n && n < 1000
{ return n }

// The arguments are few, but the inputs are not.
// expect toss: counts clean=300
fn toss(heads: bool) -> bool { return heads == (random() < 0.5) }

// expect leaves: counts clean=5 exited=5 exhaustive
fn leaves(n: int) -> int
    requires 0 <= n && n < 10
{
    if n >= 5 { exit(1) }
    return n
}

=== costly
// expect sum_to: covers
fn sum_to(n: int) -> int
    requires n >= 0
{
    var sum = 0
    for i in 0..n { sum += i }
    return sum
}

// expect cube: covers
fn cube(a: int, b: int, c: int) -> int { return a * a * a * b * b * b * c * c * c }

// expect pairs: covers
fn pairs(rows: int, columns: int) -> int
    requires rows > 0 && columns > 0
{
    var count = 0
    for i in 0..rows {
        for j in 0..columns { count += 1 }
    }
    return count
}

// expect forever: counts clean=0 limited=2
fn forever(flag: bool) -> int {
    var passes = 0
    loop { passes += 1 }
}

// Every run takes longer than a case is allowed at first.
// expect slow: counts clean=20 exhaustive
fn slow(n: int) -> int
    requires 0 <= n && n < 20
{
    var sum = n
    for i in 0..10000 { sum += 1 }
    return sum
}
