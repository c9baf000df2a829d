// draw peak([3, 1, 4, 1])
fn peak(xs: [int]) -> int {
    var at = 0
    var best = 0
    for i in 1..xs.len() {
        //@ invariant forall k: 0..i + 1 => xs[k] <= xs[at]
        if xs[i] > xs[at] { at = i }
        best = xs[at]
    }
    return at
}

// draw search([1, 3, 5, 7], 4)
fn search(xs: [int], key: int) -> int
    //@ requires forall j: 0..xs.len() => forall i: 0..j => xs[i] <= xs[j]
    //@ ensures result == -1 ==> forall x in xs => x != key
{
    var lo = 0
    var hi = xs.len()
    var probes = 0
    loop {
        //@ invariant forall k: 0..lo => xs[k] < key
        //@ invariant forall k: hi..xs.len() => xs[k] > key
        //@ invariant probes <= hi + 9
        if lo == hi { return -1 }
        let mid = lo + (hi - lo) / 2
        probes += 1
        if xs[mid] == key { return mid }
        if xs[mid] < key { lo = mid + 1 } else { hi = mid }
    }
}

//@ fn sorted(ys: [int], end: int) -> bool { return forall k: 1..end => ys[k - 1] <= ys[k] }
fn swap(mut ys: [int], a: int, b: int) {
    let held = ys[a]
    ys[a] = ys[b]
    ys[b] = held
}

// draw shuffle([1, 2, 3, 4], 1)
fn shuffle(mut xs: [int], n: int)
    //@ ensures sorted(xs, xs.len())
{
    swap(xs, n, n + 1)
}

// draw split([1, 9, 3, 4], 2)
fn split(xs: [int], n: int)
    //@ ensures forall q: n..xs.len() => forall p: 0..n => xs[p] <= xs[q]
{}

// draw flip([1, 2, 3])
fn flip(mut xs: [int])
    //@ ensures forall k: 0..3 => xs[k] == old(xs[2 - k])
{
    xs[0] = xs[2]
}

// draw has([4, 5, 6], 5)
// draw has([4, 5, 6], 7)
fn has(xs: [int], key: int) {
    assert(exists k: 0..xs.len() => xs[k] == key)
}

// draw beyond([1, 2], 5)
// draw beyond([1, 2], -1)
fn beyond(mut xs: [int], i: int) { xs[i] = 0 }

// draw past([1, 1])
fn past(xs: [int]) { assert(forall k: 0..3 => xs[k] == 1) }

struct Stack {
    items: [int]
    top: int
    limit: int
}

// draw put(Stack { items: [7, 0], top: 1, limit: 2 })
fn put(mut s: Stack) {
    s.items[s.top] = 8
    s.top += 1
    s.items.append(0)
}

// draw diagonal([[1, 0], [0, 1]], 1, 0)
fn diagonal(mut g: [[int]], r: int, c: int)
    //@ ensures forall i: 0..2 => forall j: 0..2 => i != j ==> g[i][j] == 0
{
    g[r][c] = 5
}

// A copy is not the array, and stays as it was.
// draw copied([5, 6])
fn copied(xs: [int]) -> int {
    var first = [0, 0]
    var second = first
    for x in xs { second[1] = x }
    return 0
}

// Each index keeps to its own array.
// draw merge([1], [2], 1)
fn merge(a: [int], b: [int], n: int) -> int {
    var i = 0
    var j = i
    loop {
        if i >= n { break }
        if j >= n { break }
        return a[i] + b[j]
    }
    return 0
}

//@ fn squared(ys: [int]) -> int { return ys[0] * ys[0] }
// A hint that overflows is passed over, with the call that it had under way.
// draw passed([9999999999])
fn passed(mut xs: [int]) {
    //@ assert(squared(xs) > 0)
    xs[0] = 1
}

enum Route {
    Arrived
    Leg(km: int, rest: Route)
}

// draw far(Leg(3, Leg(4, Arrived)))
fn far(route: Route) -> int {
    match route {
        case Arrived { return 0 }
        case Leg(km, rest) { return km + far(rest) }
    }
}

// draw corner([[1]], 3)
fn corner(g: [[int]], r: int) -> int { return g[r][0] }

//@ fn sum(ys: [int], n: int) -> int {
//@     if n == 0 { return 0 }
//@     return sum(ys, n - 1) + ys[n - 1]
//@ }

// draw summed([1, 2, 0], 2)
fn summed(xs: [int], n: int) {
    //@ assert(sum(xs, n) == 3 && (forall k: n..xs.len() => xs[k] > 0))
}

// draw sink([2, 5, 1])
fn sink(mut xs: [int]) {
    let end = xs.len() - 1
    var j = end
    loop {
        //@ invariant forall k: j..end => xs[k] <= xs[k + 1]
        if j == 0 || xs[j - 1] <= xs[j] { break }
        let held = xs[j]
        xs[j] = xs[j - 1]
        xs[j - 1] = held
        j -= 1
    }
}
