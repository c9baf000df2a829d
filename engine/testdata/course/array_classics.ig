// Sums, searches and heaps on arrays, with the invariants that a student would write.

//@ fn sum_to(xs: [int], n: int) -> int
//@     requires 0 <= n && n <= xs.len()
//@ {
//@     if n == 0 { return 0 }
//@     return sum_to(xs, n - 1) + xs[n - 1]
//@ }

//@ fn sum_range(xs: [int], lo: int, hi: int) -> int
//@     requires 0 <= lo && lo <= hi && hi <= xs.len()
//@     decreases hi - lo
//@ {
//@     if lo == hi { return 0 }
//@     return sum_range(xs, lo, hi - 1) + xs[hi - 1]
//@ }

//@ fn total(xs: [int]) -> int {
//@     if xs.len() == 0 { return 0 }
//@     return total(xs[0..xs.len() - 1]) + xs[xs.len() - 1]
//@ }

// expect by_slices: proved
fn by_slices(xs: [int]) -> int
    //@ ensures result == total(xs)
{
    var s = 0
    for i in 0..xs.len() {
        //@ invariant s == total(xs[0..i])
        s += xs[i]
    }
    return s
}

// expect backwards: proved
fn backwards(xs: [int]) -> int
    //@ ensures result == sum_to(xs, xs.len())
{
    var s = 0
    var i = xs.len()
    loop
        //@ invariant 0 <= i && i <= xs.len()
        //@ invariant s + sum_to(xs, i) == sum_to(xs, xs.len())
    {
        if i == 0 { break }
        i -= 1
        s += xs[i]
    }
    return s
}

// expect kadane: proved
fn kadane(xs: [int]) -> int
    //@ ensures forall hi: 0..xs.len() + 1 => forall lo: 0..hi + 1 => sum_range(xs, lo, hi) <= result
{
    var best = 0
    var here = 0
    for i in 0..xs.len() {
        //@ invariant here >= 0 && best >= 0
        //@ invariant forall lo: 0..i + 1 => sum_range(xs, lo, i) <= here
        //@ invariant forall hi: 0..i + 1 => forall lo: 0..hi + 1 => sum_range(xs, lo, hi) <= best
        here += xs[i]
        if here < 0 { here = 0 }
        if here > best { best = here }
    }
    return best
}

// expect prefix_in_place: proved
fn prefix_in_place(mut xs: [int])
    //@ ensures xs.len() == old(xs.len())
    //@ ensures forall k: 0..xs.len() => xs[k] == sum_to(old(xs), k + 1)
{
    var i = 1
    loop
        //@ invariant 1 <= i && xs.len() == old(xs.len())
        //@ invariant forall k: 0..xs.len() => k < i ==> xs[k] == sum_to(old(xs), k + 1)
        //@ invariant forall k: i..xs.len() => xs[k] == old(xs)[k]
    {
        if i >= xs.len() { break }
        xs[i] += xs[i - 1]
        i += 1
    }
}

// expect is_prime: proved
fn is_prime(n: int) -> bool
    requires n >= 2
    //@ ensures result == (forall d: 2..n => n % d != 0)
{
    for d in 2..n {
        //@ invariant forall e: 2..d => n % e != 0
        if n % d == 0 { return false }
    }
    return true
}

// expect two_sum: proved
fn two_sum(xs: [int], t: int) -> bool
    //@ requires forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
    //@ ensures result == (exists q: 0..xs.len() => exists p: 0..q => xs[p] + xs[q] == t)
{
    var lo = 0
    var hi = xs.len() - 1
    loop
        //@ invariant 0 <= lo && hi < xs.len()
        //@ invariant forall q: 0..xs.len() => forall p: 0..q => (p < lo || q > hi) ==> xs[p] + xs[q] != t
    {
        if lo >= hi { break }
        let s = xs[lo] + xs[hi]
        if s == t { return true }
        if s < t { lo += 1 } else { hi -= 1 }
    }
    return false
}

// expect swap: proved
fn swap(mut xs: [int], i: int, j: int)
    requires 0 <= i && i < xs.len() && 0 <= j && j < xs.len()
    //@ ensures xs.len() == old(xs.len())
    //@ ensures xs[i] == old(xs[j]) && xs[j] == old(xs[i])
    //@ ensures forall k: 0..xs.len() => k != i && k != j ==> xs[k] == old(xs[k])
    //@ ensures permutation(xs, old(xs))
{
    let t = xs[i]
    xs[i] = xs[j]
    xs[j] = t
}

// expect min_from: proved
fn min_from(xs: [int], from: int) -> int
    requires 0 <= from && from < xs.len()
    //@ ensures from <= result && result < xs.len()
    //@ ensures forall k: from..xs.len() => xs[result] <= xs[k]
{
    var m = from
    for j in from + 1..xs.len() {
        //@ invariant from <= m && m < xs.len()
        //@ invariant forall k: from..j => xs[m] <= xs[k]
        if xs[j] < xs[m] { m = j }
    }
    return m
}

// expect select: proved
fn select(mut xs: [int])
    //@ ensures forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
    //@ ensures permutation(xs, old(xs))
{
    for i in 0..xs.len() {
        //@ invariant permutation(xs, old(xs))
        //@ invariant forall p: 0..i => forall q: p..xs.len() => xs[p] <= xs[q]
        let m = min_from(xs, i)
        swap(xs, i, m)
    }
}

// expect isqrt: proved
fn isqrt(n: int) -> int
    requires 0 <= n && n <= 1000000000
    //@ ensures result * result <= n && n < (result + 1) * (result + 1)
{
    var lo = 0
    var hi = n + 1
    loop
        //@ invariant 0 <= lo && lo < hi && lo * lo <= n && n < hi * hi
        //@ decreases hi - lo
    {
        if hi - lo <= 1 { break }
        let mid = (lo + hi) / 2
        if mid * mid <= n { lo = mid } else { hi = mid }
    }
    return lo
}

// expect symmetric: proved
fn symmetric(m: [[int]], n: int) -> bool
    //@ requires m.len() == n && (forall i: 0..n => m[i].len() == n)
    //@ ensures result == (forall i: 0..n => forall j: 0..n => m[i][j] == m[j][i])
{
    for i in 0..n {
        //@ invariant forall a: 0..i => forall b: 0..n => m[a][b] == m[b][a]
        for j in 0..n {
            //@ invariant forall b: 0..j => m[i][b] == m[b][i]
            if m[i][j] != m[j][i] { return false }
        }
    }
    return true
}

// expect heap_root: proved
fn heap_root(h: [int], k: int) -> bool
    //@ requires 0 <= k && k < h.len() && (forall i: 1..h.len() => h[(i - 1) / 2] <= h[i])
    //@ ensures h[0] <= h[k]
{
    if k > 0 { return heap_root(h, (k - 1) / 2) }
    return true
}

// expect sift_up: proved
fn sift_up(mut h: [int], x: int)
    //@ requires forall i: 1..h.len() => h[(i - 1) / 2] <= h[i]
    //@ ensures forall i: 1..h.len() => h[(i - 1) / 2] <= h[i]
    //@ ensures permutation(h, old(h) + [x])
{
    h.append(x)
    var k = h.len() - 1
    loop
        //@ invariant 0 <= k && k < h.len()
        //@ invariant forall i: 1..h.len() => i != k ==> h[(i - 1) / 2] <= h[i]
        //@ invariant forall i: 1..h.len() => (i - 1) / 2 == k && k > 0 ==> h[(k - 1) / 2] <= h[i]
        //@ invariant permutation(h, old(h) + [x])
    {
        if k == 0 || h[(k - 1) / 2] <= h[k] { break }
        swap(h, k, (k - 1) / 2)
        k = (k - 1) / 2
    }
}
