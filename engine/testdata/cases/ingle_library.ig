// What a proof may and may not take from Ingle's ranges, tables and unknown calls.
import "std/map" as mp
import "std/set" as st

extern "c" {
    fn fill(mut into: [u8]) -> i64
    fn width() -> i64
}

// expect last_in_range: refuted last_in_range(9223372036854775807)
fn last_in_range(n: int) -> int
    ensures result < 9223372036854775807
{
    var seen = 0
    for i in n..=n { seen = i }
    return seen
}

// expect get_after_set: proved
fn get_after_set(mut m: mp.Map<int, int>, key: int, val: int) -> int
    ensures result == val
{
    m.set(key, val)
    return unwrap_or(m.get(key), 0)
}

// expect add_again: proved
fn add_again(mut s: st.Set<int>, key: int)
    requires s.has(key)
    //@ ensures s.size() == old(s.size())
{
    s.add(key)
}

// Keys don't come out in the order that they went in.
// expect first_key: refuted
fn first_key(a: int, b: int) -> int
    ensures result == a
{
    var s = st.Set<int> { slots: [], count: 0 }
    s.add(a)
    s.add(b)
    return s.items()[0]
}

// expect clamped: proved
fn clamped() -> int
    ensures result >= 0
{
    let w = width()
    if w < 0 { return 0 }
    return w
}

// The call may write to the buffer, and no run can get past it.
// expect untouched: unknown
fn untouched() -> u8
    ensures result == 0
{
    var buffer: [u8] = [0]
    fill(buffer)
    return buffer[0]
}
