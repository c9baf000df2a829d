// Loops over maps and sets, with no invariant written.

import "std/map" as mp
import "std/set" as st

// expect union: proved
fn union(mut a: st.Set<int>, xs: [int], k: int)
    requires a.has(k)
    ensures a.has(k)
{ for x in xs { a.add(x) } }

// expect index: proved
fn index(names: [string]) -> mp.Map<string, int>
    //@ ensures forall k: 0..names.len() => result.has(names[k])
    //@ ensures forall k: 0..names.len() => result.get(names[k]).unwrap_or(-1) >= k
{
    var m = mp.Map<string, int> { buckets: [], count: 0 }
    for i in 0..names.len() { m.set(names[i], i) }
    return m
}

// expect clear: proved
fn clear(mut m: mp.Map<int, int>, ks: [int])
    //@ ensures forall k in ks => !m.has(k)
{ for k in ks { m.remove(k) } }

// expect others: proved
fn others(mut m: mp.Map<int, int>, n: int, k: int)
    requires k < 0
    ensures m.get(k).unwrap_or(0) == old(m.get(k).unwrap_or(0))
{ for i in 0..n { m.set(i, i) } }

// expect squares: proved
fn squares(n: int) -> mp.Map<int, int>
    //@ ensures forall k: 0..n => result.get(k).unwrap_or(-1) == 2 * k
{
    var m = mp.Map<int, int> { buckets: [], count: 0 }
    for i in 0..n { m.set(i, 2 * i) }
    return m
}

// expect absent: proved
fn absent(xs: [int], y: int) -> bool
    //@ requires forall x in xs => x != y
    ensures !result
{
    var s = st.Set<int> { slots: [], count: 0 }
    for x in xs { s.add(x) }
    return s.has(y)
}

// expect dedup: proved
fn dedup(xs: [int]) -> [int]
    //@ ensures forall i: 0..result.len() => forall j: 0..i => result[i] != result[j]
{
    var s = st.Set<int> { slots: [], count: 0 }
    var out: [int] = []
    for x in xs { if !s.has(x) { s.add(x)  out.append(x) } }
    return out
}

// expect count: proved
fn count(xs: [int], y: int) -> int
    ensures 0 <= result && result <= xs.len()
{
    var m = mp.Map<int, int> { buckets: [], count: 0 }
    for x in xs { m.set(x, m.get(x).unwrap_or(0) + 1) }
    return m.get(y).unwrap_or(0)
}

// expect common: proved
fn common(xs: [int], ys: [int]) -> bool
    //@ ensures !result ==> forall i: 0..ys.len() => forall j: 0..xs.len() => xs[j] != ys[i]
{
    var s = st.Set<int> { slots: [], count: 0 }
    for x in xs { s.add(x) }
    for y in ys { if s.has(y) { return true } }
    return false
}

// expect histogram: proved
fn histogram(xs: [int]) -> mp.Map<int, int>
    //@ ensures forall x in xs => result.get(x).unwrap_or(0) >= 1
{
    var m = mp.Map<int, int> { buckets: [], count: 0 }
    for x in xs { m.set(x, m.get(x).unwrap_or(0) + 1) }
    return m
}

// expect reserved: proved
fn reserved(mut m: mp.Map<int, int>, n: int)
    requires m.get(-1).unwrap_or(0) == 5
    ensures m.get(-1).unwrap_or(0) == 5
{ for i in 0..n { m.set(i, 0) } }

// expect reserved_too_near: refuted
fn reserved_too_near(mut m: mp.Map<int, int>, n: int)
    requires m.get(40).unwrap_or(0) == 5
    ensures m.get(40).unwrap_or(0) == 5
{ for i in 0..n { m.set(i, 0) } }

// A later name takes the place of an earlier one that is the same.
// expect first_index: refuted
fn first_index(names: [string]) -> mp.Map<string, int>
    //@ ensures forall k: 0..names.len() => result.get(names[k]).unwrap_or(-1) <= k
{
    var m = mp.Map<string, int> { buckets: [], count: 0 }
    for i in 0..names.len() { m.set(names[i], i) }
    return m
}

// expect all_seen: refuted all_seen([NaN])
fn all_seen(xs: [float]) -> st.Set<float>
    //@ ensures forall x in xs => result.has(x)
{
    var s = st.Set<float> { slots: [], count: 0 }
    for x in xs { s.add(x) }
    return s
}
