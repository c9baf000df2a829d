// What recursive functions return, case by case and modulo a constant, with no contract to say so.

fn settle(n: int) -> int {
    if n > 500 { return n - 20 }
    return settle(settle(n + 21))
}

// expect settles: proved
fn settles(n: int) -> int
    requires n <= 501 && n >= 0
    ensures result == 481
{
    return settle(n)
}

// expect settles_too_far: refuted
fn settles_too_far(n: int) -> int
    requires n <= 502 && n >= 0
    ensures result == 481
{
    return settle(n)
}

fn score(n: int) -> int
    requires n >= 0
{
    if n == 0 { return 1 }
    if n > 300 { return score(n - 1) + 3 }
    return score(n - 1) + 6
}

// expect leaves_one: proved
fn leaves_one(n: int) -> int
    requires n >= 0
    ensures (result - 1) % 3 == 0
{
    return score(n)
}

// expect stays_odd: unproved
fn stays_odd(n: int) -> int
    requires n >= 0
    ensures (result - 1) % 2 == 0
{
    return score(n)
}
