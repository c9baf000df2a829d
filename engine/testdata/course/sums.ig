// Loops against recursive specifications: a sum from either end, prefix sums, and a count.

//@ fn sum(xs: [int], lo: int, hi: int) -> int
//@     requires 0 <= lo && lo <= hi && hi <= xs.len()
//@     decreases hi - lo
//@ {
//@     if lo == hi { return 0 }
//@     return sum(xs, lo, hi - 1) + xs[hi - 1]
//@ }

// expect sum_from_left: proved
//@ fn sum_from_left(xs: [int], lo: int, hi: int) -> bool
//@     requires 0 <= lo && lo < hi && hi <= xs.len()
//@     ensures sum(xs, lo, hi) == xs[lo] + sum(xs, lo + 1, hi)
//@     decreases hi - lo
//@ {
//@     return true
//@ }

// expect total: proved
fn total(xs: [int]) -> int
    //@ ensures result == sum(xs, 0, xs.len())
{
    var s = 0
    for (i, x) in xs {
        //@ invariant s == sum(xs, 0, i)
        s += x
    }
    return s
}

// expect total_backwards: proved
fn total_backwards(xs: [int]) -> int
    //@ ensures result == sum(xs, 0, xs.len())
{
    var s = 0
    var i = xs.len()
    loop
        //@ invariant 0 <= i && i <= xs.len() && s == sum(xs, i, xs.len())
    {
        if i == 0 { break }
        i -= 1
        //@ use sum_from_left(xs, i, xs.len())
        s += xs[i]
    }
    return s
}

// expect prefix_sums: proved
fn prefix_sums(xs: [int]) -> [int]
    //@ ensures result.len() == xs.len() + 1
    //@ ensures forall k: 0..result.len() => result[k] == sum(xs, 0, k)
{
    var out = [0]
    for i in 0..xs.len() {
        //@ invariant out.len() == i + 1
        //@ invariant forall k: 0..i + 1 => out[k] == sum(xs, 0, k)
        out.append(out[i] + xs[i])
    }
    return out
}

// expect total_from_one: refuted
fn total_from_one(xs: [int]) -> int
    //@ ensures result == sum(xs, 0, xs.len())
{
    var s = 0
    for i in 1..xs.len() { s += xs[i] }
    return s
}
