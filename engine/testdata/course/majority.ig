// Boyer and Moore's majority vote, against a recursive count.

//@ fn count(xs: [int], n: int, x: int) -> int
//@     requires 0 <= n && n <= xs.len()
//@ {
//@     if n == 0 { return 0 }
//@     if xs[n - 1] == x { return count(xs, n - 1, x) + 1 }
//@     return count(xs, n - 1, x)
//@ }

// expect majority: proved
fn majority(xs: [int], winner: int) -> int
    //@ requires 2 * count(xs, xs.len(), winner) > xs.len()
    ensures result == winner
{
    var candidate = 0
    var lead = 0
    for (i, x) in xs {
        //@ invariant lead >= 0
        //@ invariant candidate == winner ==> 2 * count(xs, i, winner) <= i + lead
        //@ invariant candidate != winner ==> 2 * count(xs, i, winner) <= i - lead
        if lead == 0 { candidate = x }
        if x == candidate { lead += 1 } else { lead -= 1 }
    }
    return candidate
}

// Half is not enough.
// expect plurality: refuted
fn plurality(xs: [int], winner: int) -> int
    //@ requires xs.len() > 0 && 2 * count(xs, xs.len(), winner) >= xs.len()
    ensures result == winner
{
    var candidate = 0
    var lead = 0
    for x in xs {
        if lead == 0 { candidate = x }
        if x == candidate { lead += 1 } else { lead -= 1 }
    }
    return candidate
}
