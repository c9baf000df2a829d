// Bit tricks at several widths. Most have a twin that is wrong in one bit or for one input.

// expect pack_colour: proved
fn pack_colour(r: u16, g: u16, b: u16) -> u16
    requires r < 32 && g < 64 && b < 32
    ensures result >> 11 == r && ((result >> 5) & 63) == g && (result & 31) == b
{
    return (r << 11) | (g << 5) | b
}

// expect pack_overlapping: refuted
fn pack_overlapping(r: u16, g: u16) -> u16
    requires r < 32 && g <= 64
    ensures result >> 11 == r
{
    return (r << 11) | (g << 5)
}

// expect join_halves: proved
fn join_halves(high: u32, low: u32) -> u64
    ensures u32(result >> 32) == high && u32(result & 0xFFFFFFFF) == low
{
    return (u64(high) << 32) | u64(low)
}

// expect merge: proved
fn merge(a: u64, b: u64, mask: u64) -> u64
    ensures result == ((a & ~mask) | (b & mask))
{
    return a ^ ((a ^ b) & mask)
}

// expect de_morgan: proved
fn de_morgan(a: int, b: int) -> int
    ensures result == (~a | ~b)
{
    return ~(a & b)
}

// expect add_by_carries: proved
fn add_by_carries(a: u64, b: u64) -> u64
    ensures result == wrapping_add(a, b)
{
    return wrapping_add(a ^ b, (a & b) << 1)
}

// expect least: proved
fn least(a: i32, b: i32) -> int
    ensures result <= int(a) && result <= int(b) && (result == int(a) || result == int(b))
{
    let gap = int(a) - int(b)
    return int(b) + (gap & (gap >> 63))
}

// expect least_wrapping: refuted
fn least_wrapping(a: i32, b: i32) -> i32
    ensures result <= a && result <= b
{
    let gap = wrapping_sub(a, b)
    return wrapping_add(b, gap & (gap >> 31))
}

// expect magnitude: proved
fn magnitude(x: int) -> int
    requires x > -9223372036854775807
    ensures result >= 0 && (result == x || result == 0 - x)
{
    let sign = x >> 63
    return (x ^ sign) - sign
}

// expect lowest_bit: proved
fn lowest_bit(x: u64) -> u64
    requires x != 0
    ensures result != 0 && (result & (result - 1)) == 0 && (x & result) == result && (x & (result - 1)) == 0
{
    return x & wrapping_add(~x, 1)
}

// expect is_power_of_two: proved
fn is_power_of_two(x: u32) -> bool
    //@ ensures result == (exists k: 0..32 => x == u32(1) << k)
{
    return x != 0 && (x & (x - 1)) == 0
}

// expect next_power_of_two: proved
fn next_power_of_two(x: u32) -> u32
    requires 1 <= x && x <= 0x80000000
    ensures result >= x && (result & (result - 1)) == 0 && result / 2 < x
{
    var v = x - 1
    v = v | (v >> 1)
    v = v | (v >> 2)
    v = v | (v >> 4)
    v = v | (v >> 8)
    v = v | (v >> 16)
    return v + 1
}

// expect align_up: proved
fn align_up(x: u64, size: u64) -> u64
    requires size != 0 && (size & (size - 1)) == 0 && x < 0x100000000000 && size < 0x100000000000
    ensures result >= x && result - x < size && (result & (size - 1)) == 0
{
    return (x + size - 1) & ~(size - 1)
}

// expect set_bit: proved
fn set_bit(x: u64, n: int) -> u64
    requires 0 <= n && n < 64
    ensures ((result >> n) & 1) == 1 && (result & ~(u64(1) << n)) == (x & ~(u64(1) << n))
{
    return x | (u64(1) << n)
}

// expect toggle_leaves_others: proved
fn toggle_leaves_others(x: u32, n: int, other: int) -> u32
    requires 0 <= n && n < 32 && 0 <= other && other < 32 && n != other
    ensures ((result >> other) & 1) == ((x >> other) & 1)
{
    return x ^ (u32(1) << n)
}

// expect rotate_back: proved
fn rotate_back(x: u32, n: int) -> u32
    requires 0 < n && n < 32
    ensures result == x
{
    let turned = (x << n) | (x >> (32 - n))
    return (turned >> n) | (turned << (32 - n))
}

fn swap_bytes(x: u32) -> u32 {
    return (x << 24) | ((x & 0xFF00) << 8) | ((x >> 8) & 0xFF00) | (x >> 24)
}

// expect swap_twice: proved
fn swap_twice(x: u32) -> u32
    ensures result == x
{
    return swap_bytes(swap_bytes(x))
}

// expect zigzag: proved
fn zigzag(n: int) -> int
    requires -1000000000000 < n && n < 1000000000000
    ensures result >= 0 && ((result >> 1) ^ (0 - (result & 1))) == n
{
    return (n << 1) ^ (n >> 63)
}

// expect gray_step: proved
fn gray_step(n: u32) -> u32
    requires n < 0xFFFFFFFF
    ensures result != 0 && (result & (result - 1)) == 0
{
    return (n ^ (n >> 1)) ^ ((n + 1) ^ ((n + 1) >> 1))
}

fn ones(x: u32) -> u32 {
    var count: u32 = 0
    for i in 0..32 { count = count + ((x >> i) & 1) }
    return count
}

// expect population: proved
fn population(x: u32) -> u32
    ensures result <= 32 && (result == 0) == (x == 0)
    ensures result == ones(x)
{
    var v = x - ((x >> 1) & 0x55555555)
    v = (v & 0x33333333) + ((v >> 2) & 0x33333333)
    v = (v + (v >> 4)) & 0x0F0F0F0F
    return wrapping_mul(v, 0x01010101) >> 24
}

// expect count_by_clearing: proved
fn count_by_clearing(x: u8) -> int
    ensures 0 <= result && result <= 8 && result == int(ones(u32(x)))
{
    var rest = x
    var count = 0
    loop {
        if rest == 0 { break }
        rest = rest & (rest - 1)
        count = count + 1
    }
    return count
}

// expect all_flags: proved
fn all_flags(flags: [u32]) -> u32
    //@ ensures forall k: 0..flags.len() => (result & flags[k]) == flags[k]
{
    var all: u32 = 0
    for i in 0..flags.len() {
        //@ invariant forall k: 0..i => (all & flags[k]) == flags[k]
        all = all | flags[i]
    }
    return all
}

// expect one_key_opens: refuted
fn one_key_opens(a: u32, b: u32) -> bool
    ensures !result
{
    return (a ^ b) == 0x5EED1234 && (a & b) == 0x21000408 && (a ^ (a >> 3)) > 0x70000000
}
