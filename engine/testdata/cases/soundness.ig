=== a contract stands in only once it is proved
// expect boastful: refuted boastful(777123)
fn boastful(n: int) -> int
    ensures result != 777123
{
    return n
}

// expect believer: refuted believer(777124)
fn believer(n: int) -> int
    requires n > 0
    ensures result != 777123
{
    return boastful(n - 1)
}

=== a contract stands in only after the call has returned
// expect never_back: refuted never_back(0)
fn never_back(n: int) -> int
    ensures false
{
    return never_back(n)
}

// expect other_branch: refuted other_branch(90001)
fn other_branch(n: int) -> int
    ensures result < 90001
{
    if n < 0 { return never_back(n) }
    return n
}

// expect too_soon: refuted too_soon(4242)
fn too_soon(n: int) -> int
    ensures result == 0
{
    assert(n != 4242)
    return never_back(n)
}

=== induction is withdrawn from the whole group
// expect outer: refuted outer(3, 50505)
fn outer(depth: int, n: int) -> int
    requires depth >= 3 && depth <= 5
    ensures result >= 0
{
    return inner(depth - 3, n)
}

// expect inner: refuted inner(0, 50505)
fn inner(depth: int, n: int) -> int
    requires depth >= 0 && depth <= 2
    ensures result >= 0
{
    if depth > 0 { return outer(depth + 2, n) }
    if n == 50505 { return -1 }
    return 0
}

=== a clause can't assume itself
// expect circular: refuted circular(0)
fn circular(n: int) -> int
    requires n >= 0
    ensures n == 0 && result == 1 || n > 0 && circular(n - 1) == 1
{
    return 0
}

=== callees are transparent
fn vague(n: int) -> int
    requires n >= 0 && n <= 100
    ensures result >= 0
{
    return n + 7
}

// expect exact: proved
fn exact(n: int) -> int
    requires n >= 0 && n <= 100
    ensures result == n + 7
{
    return vague(n)
}

=== one place can't be lent twice
fn clear_both(mut a: [int], mut b: [int]) {
    a.append(1)
    b.append(2)
}

fn twice() {
    var xs = [0]
    clear_both(xs, xs) // error: aliasing
}

=== a clause can't have effects
fn noisy() -> bool {
    println("checking")
    return true
}

fn checked() -> int
    ensures noisy() // error: contract
{
    return 0
}

=== unrolling proves only within a proved bound
// expect late_turn: refuted late_turn(301)
fn late_turn(n: int) -> int
    requires n >= 0 && n <= 400
    ensures result == 0
{
    var bad = 0
    for i in 0..n {
        if i == 300 { bad = 1 }
    }
    return bad
}

// expect deep_call: refuted deep_call(200)
fn deep_call(n: int) -> int
    requires n >= 0 && n <= 250
    ensures result < 200
{
    return depth_of(n)
}

fn depth_of(n: int) -> int {
    if n <= 0 { return 0 }
    return depth_of(n - 1) + 1
}

=== an invariant is checked before it is used
// expect hopeful: refuted hopeful(1001)
fn hopeful(n: int) -> int
    requires n >= 0 && n <= 5000
    ensures result <= 1000
{
    var total = 0
    for i in 0..n
        invariant total <= 1000
    {
        total += 1
    }
    return total
}

=== a loop forgets all that it may change
struct Tally {
    count: int
    marks: [int]

    fn bump(mut self) {
        self.count += 1
    }
}

// expect through_a_method: refuted through_a_method(150)
fn through_a_method(n: int) -> int
    requires n >= 0 && n <= 200
    ensures result < 150
{
    var t = Tally { count: 0, marks: [0] }
    for i in 0..n { t.bump() }
    return t.count
}

// expect through_an_element: refuted through_an_element(150)
fn through_an_element(n: int) -> int
    requires n >= 0 && n <= 200
    ensures result < 150
{
    var t = Tally { count: 0, marks: [0] }
    for i in 0..n { t.marks[0] += 1 }
    return t.marks[0]
}

=== division truncates toward zero
// expect rounds_down: refuted rounds_down(-1)
fn rounds_down(n: int) -> int
    ensures result * 7 <= n
{
    return n / 7
}

// expect rest_is_positive: refuted rest_is_positive(-1, 2)
fn rest_is_positive(n: int, d: int) -> int
    requires d > 0
    ensures result >= 0
{
    return n % d
}

// expect folded: proved
fn folded() -> int
    ensures result == -3 && -7 % 2 == -1 && 7 % -2 == 1
{
    return -7 / 2
}

// expect shift_is_not_division: refuted shift_is_not_division(-1)
fn shift_is_not_division(n: int) -> int
    ensures result == n / 2
{
    return n >> 1
}

=== floats are not reals
// expect reflexive: refuted
fn reflexive(x: float) -> bool
    ensures result
{
    return x <= x
}

// expect cancels: refuted
fn cancels(x: float) -> float
    requires x >= 0.0
    ensures result == 0.0
{
    return x - x
}

// expect signed_zero: refuted
fn signed_zero(x: float) -> float
    requires x == 0.0
    ensures result > 0.0
{
    return 1.0 / x
}

// expect underflows: refuted
fn underflows(x: float) -> float
    requires x > 0.0 && x < 1.0
    ensures result > 0.0
{
    return x * x
}

// expect same_bits: refuted
fn same_bits(x: float, y: float) -> bool
    requires x == y
    ensures result
{
    return float_bits(x) == float_bits(y)
}

=== what isn't modelled is unknown, and its model is no counterexample
// expect hashed: tested
fn hashed(s: string) -> int
    ensures result != 12345
{
    return hash(s)
}

=== what is drawn can be anything in its range
// expect two_draws: refuted
fn two_draws() -> bool
    ensures result
{
    return random() == random()
}

// expect rare_draw: refuted
fn rare_draw() -> bool
    ensures result
{
    let x = random()
    return x < 0.9999999 || x > 0.99999991
}

fn late_draw(n: int) -> bool {
    if n > 0 { return late_draw(n - 1) }
    return random() < 0.5
}

// expect two_late_draws: refuted
fn two_late_draws(n: int) -> bool
    ensures result
{
    return late_draw(n) == late_draw(n)
}

// expect last_draw: refuted
fn last_draw() -> float
    ensures result < 0.9999999999999999
{
    return random()
}

// expect in_range: proved
fn in_range() -> float
    ensures result >= 0.0 && result < 1.0
{
    return random()
}

fn line_length() -> int {
    return read_line().len()
}

// expect two_lines: refuted
fn two_lines() -> bool
    ensures result
{
    return line_length() == line_length()
}

=== overflow excuses only the runs that it stops
// expect before_overflow: refuted before_overflow(9223372036854775807)
fn before_overflow(n: int) -> int
    ensures result > n
{
    assert(n != 9223372036854775807)
    return n + 1
}

// expect other_arm: refuted other_arm(9223372036854775807, false)
fn other_arm(n: int, add: bool) -> int
    ensures add || result < 9223372036854775807
{
    if add { return n + 1 }
    return n
}

=== a task can fail its parent
fn feed(c: Channel<int>, n: int) {
    if n == 31337 { close(c) }
    send(c, n)
}

// expect parent: refuted parent(31337)
fn parent(n: int) -> int
    ensures result == 0
{
    let c: Channel<int> = channel(1)
    nursery { spawn feed(c, n) }
    return 0
}

=== a requires that is never true may still never end
fn false_or_stuck(n: int) -> bool {
    loop {
        if n > 0 { return false }
    }
}

// expect never_valid: vacuous
// expect never_valid: warns termination
fn never_valid(n: int) -> int
    requires false_or_stuck(n)
{
    return n
}
