// Loops that read an array, with no invariant written.

//@ fn sum(xs: [int], n: int) -> int
//@     requires 0 <= n && n <= xs.len()
//@ {
//@     if n == 0 { return 0 }
//@     return sum(xs, n - 1) + xs[n - 1]
//@ }

// expect largest: proved
fn largest(xs: [int]) -> int
    requires xs.len() > 0
    //@ ensures forall k: 0..xs.len() => xs[k] <= result
    //@ ensures exists k: 0..xs.len() => xs[k] == result
{
    var best = xs[0]
    for x in xs {
        if x > best { best = x }
    }
    return best
}

// expect largest_but_last: refuted
fn largest_but_last(xs: [int]) -> int
    requires xs.len() > 0
    //@ ensures forall k: 0..xs.len() => xs[k] <= result
{
    var best = xs[0]
    for i in 1..xs.len() - 1 {
        if xs[i] > best { best = xs[i] }
    }
    return best
}

// expect place_of_least: proved
fn place_of_least(xs: [int]) -> int
    requires xs.len() > 0
    //@ ensures 0 <= result && result < xs.len()
    //@ ensures forall k: 0..xs.len() => xs[result] <= xs[k]
    //@ ensures forall k: 0..result => xs[result] < xs[k]
{
    var at = 0
    var least = xs[0]
    for i in 1..xs.len() {
        if xs[i] < least {
            least = xs[i]
            at = i
        }
    }
    return at
}

// expect first_place: proved
fn first_place(xs: [int], key: int) -> int
    //@ ensures result >= 0 ==> result < xs.len() && xs[result] == key
    //@ ensures forall k: 0..xs.len() => result < 0 || k < result ==> xs[k] != key
{
    for i in 0..xs.len() {
        if xs[i] == key { return i }
    }
    return -1
}

// expect last_place: proved
fn last_place(xs: [int], key: int) -> int
    //@ ensures -1 <= result && result < xs.len()
    //@ ensures result >= 0 ==> xs[result] == key
    //@ ensures forall k: result + 1..xs.len() => xs[k] != key
{
    var at = -1
    for i in 0..xs.len() {
        if xs[i] == key { at = i }
    }
    return at
}

// expect has: proved
fn has(xs: [int], key: int) -> bool
    //@ ensures result == (exists x in xs => x == key)
{
    var found = false
    for x in xs {
        if x == key { found = true }
    }
    return found
}

// expect has_forgetfully: refuted
fn has_forgetfully(xs: [int], key: int) -> bool
    //@ ensures result == (exists x in xs => x == key)
{
    var found = false
    for x in xs { found = x == key }
    return found
}

// expect bisect: proved
fn bisect(xs: [int], key: int) -> int
    //@ requires forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
    //@ ensures result >= 0 ==> result < xs.len() && xs[result] == key
    //@ ensures result < 0 ==> forall x in xs => x != key
{
    var lo = 0
    var hi = xs.len() - 1
    loop {
        if lo > hi { break }
        let mid = lo + (hi - lo) / 2
        if xs[mid] < key { lo = mid + 1 } else if xs[mid] > key { hi = mid - 1 } else { return mid }
    }
    return -1
}

// expect bisect_unsorted: refuted
fn bisect_unsorted(xs: [int], key: int) -> int
    //@ ensures result < 0 ==> forall x in xs => x != key
{
    var lo = 0
    var hi = xs.len() - 1
    loop {
        if lo > hi { break }
        let mid = lo + (hi - lo) / 2
        if xs[mid] < key { lo = mid + 1 } else if xs[mid] > key { hi = mid - 1 } else { return mid }
    }
    return -1
}

// expect all_differ: proved
fn all_differ(xs: [int]) -> bool
    //@ ensures result == (forall q: 0..xs.len() => forall p: 0..q => xs[p] != xs[q])
{
    for i in 0..xs.len() {
        for j in 0..i {
            if xs[i] == xs[j] { return false }
        }
    }
    return true
}

// expect total: proved
fn total(xs: [int]) -> int
    //@ ensures result == sum(xs, xs.len())
{
    var s = 0
    for x in xs { s += x }
    return s
}

// expect running_totals: proved
fn running_totals(xs: [int]) -> [int]
    //@ ensures result.len() == xs.len()
    //@ ensures forall k: 0..xs.len() => result[k] == sum(xs, k + 1)
{
    var out: [int] = []
    var s = 0
    for x in xs {
        s += x
        out.append(s)
    }
    return out
}

// expect running_totals_late: refuted
fn running_totals_late(xs: [int]) -> [int]
    //@ ensures result.len() == xs.len()
    //@ ensures forall k: 0..xs.len() => result[k] == sum(xs, k + 1)
{
    var out: [int] = []
    var s = 0
    for x in xs {
        out.append(s)
        s += x
    }
    return out
}

// expect marks_at_most: proved
fn marks_at_most(marks: [int]) -> int
    //@ requires forall m in marks => 0 <= m && m <= 2
    ensures 0 <= result && result <= 2 * marks.len()
{
    var s = 0
    for m in marks { s += m }
    return s
}

// expect there_and_back: proved
fn there_and_back(steps: [int]) -> int
    ensures result == 0
{
    var at = 0
    for step in steps { at += step }
    var i = steps.len()
    loop {
        if i == 0 { break }
        i -= 1
        at -= steps[i]
    }
    return at
}

// No small run differs from the one above.
// expect not_quite_back: unproved
fn not_quite_back(steps: [int]) -> int
    ensures result == 0
{
    var at = 0
    for step in steps { at += step }
    for i in 0..steps.len() {
        if i != 5000 { at -= steps[i] }
    }
    return at
}

// The list is another by the time that it is added up again.
// expect back_by_another_way: refuted
fn back_by_another_way(mut steps: [int]) -> int
    requires steps.len() > 0
    ensures result == 0
{
    var at = 0
    for i in 0..steps.len() { at += steps[i] }
    steps[0] = 7
    for i in 0..steps.len() { at -= steps[i] }
    return at
}
