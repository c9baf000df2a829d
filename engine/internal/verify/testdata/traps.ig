// Each `unproved` function fails on the call that is given. A hint that multiplies by 100000000000 overflows there, and is passed over.

=== a function that is safe only because an overflow stops it says nothing in a hint
// expect small: proved
fn small(x: int) -> int
    requires x >= 0
    ensures x < 100000000
{ return x * 100000000000 }
// expect f: unproved f(100000000)
fn f(x: int) -> bool
    requires x >= 0
    ensures x < 100000000
{
    //@ let g = small(x)
    return true
}

=== a call in a hint needn't return
// expect promises: proved
fn promises(x: int) -> bool
    ensures x < 7
{
    var turns = 0
    loop { if x < 7 { return true }  turns = wrapping_add(turns, 1) }
}
fn waits(x: int) -> bool {
    var turns = 0
    loop { if x < 7 { return true }  turns = wrapping_add(turns, 1) }
}
// expect believes: unproved believes(7)
fn believes(x: int) -> bool
    ensures x < 7
{
    //@ let g = promises(x)
    return true
}
// expect follows: unproved follows(7)
fn follows(x: int) -> bool
    ensures x < 7
{
    //@ let g = waits(x)
    return true
}

=== a function that is total on numbers that fit promises nothing of others
// expect fits: proved
fn fits(n: int) -> int
    ensures n <= 9223372036854775807
{
    for i in 0..2 { }
    return 0
}
// expect f: unproved f(100000000)
fn f(x: int) -> bool
    ensures x < 100000000
{
    //@ let g = fits(x * 100000000000)
    return true
}

=== a commented requires holds of no call that nobody has checked
// expect small: proved
fn small(x: int) -> int
    //@ requires x * 100000000000 <= 9223372036854775807
    ensures result == x
{ return x }
fn careless(x: int, n: int) -> int
    ensures small(x) == x
{
    if n <= 0 { return 0 }
    return careless(x, n - 1)
}
fn boasts(x: int, n: int) -> int
    //@ ensures x * 100000000000 <= 9223372036854775807
{
    if n <= 0 { return 0 }
    return boasts(x, n - 1)
}
// expect through_a_clause: unproved through_a_clause(100000000, 1)
fn through_a_clause(x: int, n: int) -> int
    ensures x < 100000000
{ return careless(x, n) }
// expect by_a_comment: unproved by_a_comment(100000000, 1)
fn by_a_comment(x: int, n: int) -> int
    ensures x < 100000000
{ return boasts(x, n) }

=== a requires that calls its own function must meet itself there
// expect f: unproved f(4)
fn f(n: int) -> int
    requires n != 3
    requires n <= 0 || f(n - 1) == 0
{ return 0 }

=== a call ends only if its commented requires is met
// expect down: proved
fn down(n: int) -> int
    //@ requires n >= 0
{
    if n == 0 { return 0 }
    return down(n - 1)
}
// expect f: warns termination
fn f(x: int) -> int
    ensures true
{ return down(x) }

=== a function value that is called out of sight may not end
fn spin(n: int) -> int { loop { if n != 7 { return n } } }
fn apply(h: fn(int) -> int, n: int) -> int {
    if n <= 7 { return h(n) }
    return apply(h, n - 1)
}
// expect f: warns termination
fn f(n: int) -> int
    ensures true
{ return apply(spin, n) }

=== a measure may call a function value, which needn't give the same on each pass
// expect f: warns termination
fn f(n: int, h: fn(int) -> int) -> int {
    var x = n
    loop {
        //@ decreases h(n)
        if x > n { return x }
        x -= 1
    }
}

=== a task runs after what follows its spawn
fn needs(x: int) { assert(x > 0) }
// expect f: unproved f(0)
fn f(x: int) {
    nursery {
        spawn needs(x)
        assert(x > 0)
    }
}

=== a commented requires that is passed over bounds no result
fn again(x: int, n: int) -> int
    //@ requires x * 100000000000 >= 0
    //@ requires x * 100000000000 <= 900000000000
{
    if n > 0 { let ignored = again(x, n - 1) }
    return x
}
// expect f: unproved f(9223372036854775807, 1)
fn f(x: int, n: int) -> int
    ensures result > x || result >= 0
{ return wrapping_add(again(x, n), 1) }

=== a ghost needn't fit its type
// expect f: unproved f(100000000, 1)
fn f(x: int, n: int) -> bool
    requires x >= 0
    ensures x < 100000000
{
    //@ var g = 0
    //@ g = x * 100000000000
    for i in 0..n {
        //@ invariant g == x * 100000000000
        //@ g = x * 100000000000
    }
    return true
}

=== bits in a hint needn't fit their type
// expect f: unproved f(100000000)
fn f(x: int) -> bool
    ensures x < 100000000
{
    //@ let g = (x * 100000000000) | 1
    return true
}

=== a callee that isn't followed may come back with a greater measure
// expect f: unproved f(0)
fn f(n: int) -> int
    //@ decreases n
{ return g(n, 1) }
fn g(n: int, k: int) -> int {
    if k > 0 { return g(n, k - 1) }
    if n < 3 { return f(n + 1) }
    return 0
}

=== a quantifier stops at the position that decides it
// expect short: unproved short([0])
fn short(xs: [int])
    requires xs.len() > 0
    ensures (forall k: 0..2 => xs[k] > 0) || xs[0] <= 0
    ensures xs.len() > 1
{ }
// expect positive: proved
fn positive(n: int) -> bool
    ensures n > 0
{ loop { if n > 0 { return true } } }
// expect long: unproved long([1, 0])
fn long(xs: [int])
    requires xs.len() > 1
    requires !(forall k: 0..xs.len() => positive(xs[k]) && xs[k] != 1)
    ensures xs[1] > 0
{ }

=== what a loop under a quantifier ends with depends on the position
fn last(xs: [int], n: int) -> int {
    var seen = 0
    for i in 0..=n { seen = xs[i] }
    return seen
}
// expect f: unproved f([0, 1])
fn f(xs: [int])
    requires xs.len() > 1
    requires forall k: 0..xs.len() => last(xs, k) == xs[k]
    ensures xs[0] == xs[1]
{ }

=== a callee's requires may be where every run fails
fn share(n: int, parts: int) -> int
    requires n / parts > 1
{ return halve(n - 1) }
// expect halve: unproved halve(7)
fn halve(n: int) -> int
    ensures result == 0
{
    if n == 7 { return share(n, 0) }
    return 0
}
// expect guarded: proved
fn guarded(x: int, parts: int) -> int
    //@ requires x * 100000000000 < 0 || parts != 0
    //@ requires x >= 0
    requires 7 / parts > 1
{ return 0 }
// expect unguarded: unproved unguarded(100000000)
fn unguarded(x: int) -> int
    requires x >= 0
{ return guarded(x, 0) }

=== what a callee gives in a hint rests on its commented requires
// expect small: proved
fn small(x: int) -> bool
    //@ requires x < 7
    ensures x < 7
{ return true }
// expect f: unproved f(100000000)
fn f(x: int) -> bool
    ensures x < 100000000
{
    //@ use small(0)
    //@ let g = small(x * 100000000000)
    return true
}

=== a search is spelled out only in a table of known length, and compares keys by ==
import "std/map" as mp
import "std/set" as st
// expect absent: unproved absent(map_of([(1, 0)]))
fn absent(m: mp.Map<int, int>) -> bool
    ensures !result
{ return m.has(1) }
// expect other_zero: unproved other_zero(-0.0)
fn other_zero(x: float) -> bool
    ensures !result || float_bits(x) == 0
{
    var s = st.Set<float> { slots: [], count: 0 }
    s.add(0.0)
    return s.has(x)
}
// expect just_added: unproved just_added(NaN)
fn just_added(x: float) -> bool
    ensures result
{
    var s = st.Set<float> { slots: [], count: 0 }
    s.add(x)
    return s.has(x)
}
// expect by_value: unproved by_value(7)
fn by_value(x: int) -> bool
    requires x != 1
    ensures result
{
    var m = mp.Map<int, int> { buckets: [], count: 0 }
    m.set(1, x)
    return m.has(x)
}

=== a key is read over only those writes that are to other keys
import "std/map" as mp
import "std/set" as st
// expect overwritten: unproved overwritten(map_of([]), 2)
fn overwritten(mut m: mp.Map<int, int>, k: int) -> bool
    ensures result
{
    m.set(2, 5)
    m.set(k, 6)
    return m.get(2).unwrap_or(0) == 5
}
// expect removed: unproved removed(map_of([]), 2)
fn removed(mut m: mp.Map<int, int>, k: int) -> bool
    ensures result
{
    m.set(2, 5)
    m.remove(k)
    return m.has(2)
}
// expect one_branch: unproved one_branch(map_of([]), false)
fn one_branch(mut m: mp.Map<int, int>, c: bool) -> bool
    ensures result
{
    if c { m.set(2, 5) }
    return m.has(2)
}
// expect other_value: unproved other_value(map_of([]), 2)
fn other_value(mut m: mp.Map<int, int>, k: int) -> bool
    ensures result
{
    m.set(k, 5)
    m.set(2, 6)
    return m.get(k).unwrap_or(0) == 5
}
// expect nan: unproved nan(set_of([]), NaN)
fn nan(mut s: st.Set<float>, x: float) -> bool
    ensures result
{
    s.add(x)
    return s.has(x)
}
// expect zeros: unproved zeros(map_of([]), -0.0)
fn zeros(mut m: mp.Map<float, int>, x: float) -> bool
    ensures result || float_bits(x) == 0
{
    m.set(0.0, 5)
    m.remove(x)
    return m.has(0.0)
}
