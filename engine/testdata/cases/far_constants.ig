// Loops that test elements against values which small random inputs never reach. No invariant is written.

struct Item { price: int  active: bool }

// expect all_bytes: proved
fn all_bytes(xs: [int]) -> bool
    //@ ensures result ==> forall x in xs => x <= 255
{
    for x in xs { if x > 255 { return false } }
    return true
}

// expect one_too_many: refuted one_too_many([256])
fn one_too_many(xs: [int]) -> bool
    //@ ensures result ==> forall x in xs => x <= 255
{
    for x in xs { if x > 256 { return false } }
    return true
}

// expect two_checks: proved
fn two_checks(xs: [int]) -> bool
    //@ ensures result ==> forall x in xs => x != 1000 && x >= -77
{
    for x in xs { if x == 1000 { return false } }
    for x in xs { if x < -77 { return false } }
    return true
}

// expect pixels: proved
fn pixels(rows: [[int]]) -> bool
    //@ ensures result ==> forall i: 0..rows.len() => forall j: 0..rows[i].len() => rows[i][j] <= 255
{
    for row in rows { for x in row { if x > 255 { return false } } }
    return true
}

// expect no_fever: proved
fn no_fever(readings: [float]) -> bool
    //@ ensures result ==> forall x in readings => x <= 37.5
{
    for x in readings { if !(x <= 37.5) { return false } }
    return true
}

// expect capitals: proved
fn capitals(mut s: [u8])
    //@ ensures forall k: 0..s.len() => s[k] < 97 || s[k] > 122
{
    for i in 0..s.len() { if s[i] >= 97 && s[i] <= 122 { s[i] -= 32 } }
}

// expect first_large: proved
fn first_large(xs: [int]) -> int
    //@ ensures result >= 0 ==> xs[result] > 99 && forall k: 0..result => xs[k] <= 99
{
    for i in 0..xs.len() { if xs[i] > 99 { return i } }
    return -1
}

// expect last_admin: proved
fn last_admin(names: [string]) -> int
    //@ ensures result < 0 ==> forall name in names => name != "admin"
{
    var at = -1
    for i in 0..names.len() { if names[i] == "admin" { at = i } }
    return at
}

// expect count_over: proved
fn count_over(xs: [int], limit: int) -> int
    requires limit >= 1000
    //@ ensures result == 0 ==> forall x in xs => x <= limit
{
    var n = 0
    for x in xs { if x > limit { n += 1 } }
    return n
}

// expect cheapest: proved
fn cheapest(items: [Item]) -> int
    //@ ensures result >= 0 ==> items[result].active && forall it in items => it.active ==> items[result].price <= it.price
    //@ ensures result < 0 ==> forall it in items => !it.active
{
    var best = -1
    for i in 0..items.len() {
        if items[i].active && (best < 0 || items[i].price < items[best].price) { best = i }
    }
    return best
}

// No sample run gets through the first loop.
// expect byte_counts: proved
fn byte_counts(xs: [u8]) -> [int]
    //@ ensures forall n in result => n >= 0
{
    var counts: [int] = []
    for i in 0..256 { counts.append(0) }
    for x in xs { counts[int(x)] += 1 }
    return counts
}

// expect deciles: proved
fn deciles(marks: [int]) -> [int]
    //@ requires forall x in marks => 0 <= x && x <= 100
    //@ ensures forall n in result => 0 <= n && n <= marks.len()
{
    var counts = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    for x in marks { counts[x / 10] += 1 }
    return counts
}
