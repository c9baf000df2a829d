// Lemmas about specification functions, and loops that are proved against them.

//@ fn gcd(a: int, b: int) -> int
//@     requires a > 0 && b > 0
//@ {
//@     if a == b { return a }
//@     if a > b { return gcd(a - b, b) }
//@     return gcd(a, b - a)
//@ }

// expect gcd_swaps: proved
fn gcd_swaps(a: int, b: int) -> bool
    requires a > 0 && b > 0
    //@ ensures gcd(a, b) == gcd(b, a)
{
    return true
}

//@ fn fib(n: int) -> int {
//@     if n <= 1 { return 1 }
//@     return fib(n - 1) + fib(n - 2)
//@ }
// expect fib_grows: proved
fn fib_grows(m: int, n: int) -> bool
    requires m <= n
    //@ ensures 1 <= fib(m) && fib(m) <= fib(n)
{
    return true
}
// expect table: proved
fn table(n: int) -> [int]
    requires n >= 2
    //@ ensures result.len() == n && (forall k: 0..n => result[k] == fib(k))
{
    var t = [1, 1]
    loop
        //@ invariant 2 <= t.len() && t.len() <= n
        //@ invariant forall k: 0..t.len() => t[k] == fib(k)
    {
        if t.len() == n { break }
        t.append(t[t.len() - 1] + t[t.len() - 2])
    }
    return t
}

//@ fn sum(xs: [int], n: int) -> int
//@     requires 0 <= n && n <= xs.len()
//@ {
//@     if n == 0 { return 0 }
//@     return sum(xs, n - 1) + xs[n - 1]
//@ }
// expect sum_frame: proved
fn sum_frame(xs: [int], ys: [int], n: int) -> bool
    //@ requires 0 <= n && n <= xs.len() && n <= ys.len() && (forall k: 0..n => xs[k] == ys[k])
    //@ ensures sum(xs, n) == sum(ys, n)
{
    return true
}
// expect push_sum: proved
fn push_sum(mut xs: [int], x: int)
    //@ ensures sum(xs, xs.len()) == old(sum(xs, xs.len())) + x
{
    xs.append(x)
}
// expect transfer: holds
fn transfer(mut xs: [int], i: int, j: int, amount: int)
    requires 0 <= i && i < xs.len() && 0 <= j && j < xs.len()
    //@ ensures sum(xs, xs.len()) == old(sum(xs, xs.len()))
{
    xs[i] -= amount
    xs[j] += amount
}
// expect sum_bound: holds
fn sum_bound(xs: [int], m: int) -> bool
    //@ requires forall x in xs => x <= m
    //@ ensures sum(xs, xs.len()) <= m * xs.len()
{
    return true
}
// expect dedupe: proved
fn dedupe(xs: [int]) -> [int]
    //@ ensures forall x in xs => exists y in result => x == y
    //@ ensures forall q: 0..result.len() => forall p: 0..q => result[p] != result[q]
{
    var out: [int] = []
    for i in 0..xs.len() {
        //@ invariant forall k: 0..i => exists y in out => xs[k] == y
        //@ invariant forall q: 0..out.len() => forall p: 0..q => out[p] != out[q]
        var seen = false
        for j in 0..out.len() {
            //@ invariant seen == (exists p: 0..j => out[p] == xs[i])
            if out[j] == xs[i] { seen = true }
        }
        if !seen { out.append(xs[i]) }
    }
    return out
}
// expect search_rec: proved
fn search_rec(xs: [int], key: int, lo: int, hi: int) -> int
    requires 0 <= lo && lo <= hi && hi <= xs.len()
    //@ requires forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q]
    //@ ensures result >= 0 ==> result < xs.len() && xs[result] == key
    //@ ensures result < 0 ==> forall k: lo..hi => xs[k] != key
{
    if lo == hi { return -1 }
    let mid = lo + (hi - lo) / 2
    if xs[mid] == key { return mid }
    if xs[mid] < key { return search_rec(xs, key, mid + 1, hi) }
    return search_rec(xs, key, lo, mid)
}
// expect adjacent: holds
fn adjacent(xs: [int], i: int, j: int) -> bool
    //@ requires 0 <= i && i <= j && j < xs.len() && (forall k: 1..xs.len() => xs[k - 1] <= xs[k])
    //@ ensures xs[i] <= xs[j]
{
    return true
}
// expect sorted_check: proved
fn sorted_check(xs: [int]) -> bool
    //@ ensures result == (forall q: 0..xs.len() => forall p: 0..q => xs[p] <= xs[q])
{
    var i = 1
    loop
        //@ invariant i >= 1
        //@ invariant forall q: 0..xs.len() => forall p: 0..q => q < i ==> xs[p] <= xs[q]
    {
        if i >= xs.len() { break }
        if xs[i - 1] > xs[i] { return false }
        i += 1
    }
    return true
}
