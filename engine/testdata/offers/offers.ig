// Each proof here is offered as an edit, unless its name says otherwise.

// The guard must come before the element that it guards.
fn last_place(xs: [int], key: int) -> int
    //@ ensures -1 <= result && result < xs.len()
    //@ ensures result >= 0 ==> xs[result] == key
{
    var at = -1
    for i in 0..xs.len() { if xs[i] == key { at = i } }
    return at
}

// Operands must have one type.
fn largest_byte(xs: [u8], least: u8) -> u8
    //@ ensures forall k: 0..xs.len() => xs[k] <= result
{
    var best = least
    for i in 0..xs.len() { if xs[i] > best { best = xs[i] } }
    return best
}

fn widen(xs: [i32], mut out: [int])
    requires xs.len() == out.len()
    //@ ensures forall k: 0..xs.len() => out[k] == int(xs[k])
{
    for i in 0..xs.len() { out[i] = int(xs[i]) }
}

fn triple(count: i32) -> int
    requires count >= i32(0)
    ensures result == 3 * int(count)
{
    var total = 0
    for i in 0..int(count) { total += 3 }
    return total
}

fn quotient(x: int, y: int) -> int
    requires x >= 0 && y >= 1
    ensures result * y <= x && x < (result + 1) * y
{
    var q = 0
    var r = x
    loop {
        if r < y { return q }
        r -= y
        q += 1
    }
}

fn longer(a: int, b: int) -> int
    requires a >= 0 && b >= 0
    ensures result == a || result == b
{
    var x = 0
    var y = 0
    var turns = 0
    loop {
        if x >= a && y >= b { return turns }
        if x < a { x += 1 }
        if y < b { y += 1 }
        turns += 1
    }
}

fn has_twins(xs: [int]) -> bool
    //@ ensures !result ==> forall i: 0..xs.len() => forall j: 0..i => xs[i] != xs[j]
{
    for i in 0..xs.len() {
        for j in 0..i { if xs[i] == xs[j] { return true } }
    }
    return false
}

// Its invariants hold only once ten turns have been followed.
fn no_edit_tail(n: int) -> int
    requires 0 <= n && n <= 1000
    ensures result == 2 * n || result == 20
{
    var i = 0
    var total = 0
    loop {
        if i >= n { return total }
        if i < 10 { total += 2 }
        i += 1
    }
}

// The bounds of a counter go without saying.
fn no_edit_walk(xs: [int]) -> bool
    ensures result
{
    var last = 0
    for i in 0..xs.len() { last = xs[i] }
    return true
}
