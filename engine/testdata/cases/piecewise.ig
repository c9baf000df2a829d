// Totals and measures that change their formula part of the way, with nothing written.

// The elements are 1 up to the middle and 2 after it.
// expect two_levels: proved
fn two_levels(mut a: [int]) -> int
    ensures result == 2 * a.len() - a.len() / 2
{
    let n = a.len()
    for i in 0..n { if i < n / 2 { a[i] = 1 } else { a[i] = 2 } }
    var total = 0
    for i in 0..n { total += a[i] }
    return total
}

// expect every_third: proved
fn every_third(mut a: [int]) -> int
    ensures result <= a.len() + 2
{
    let n = a.len()
    for i in 0..n { if i % 3 == 0 { a[i] = 3 } else { a[i] = 0 } }
    var total = 0
    for i in 0..n { total += a[i] }
    return total
}

// Each turn adds at least the length.
// expect raised: proved
fn raised(mut a: [int]) -> int
    ensures result >= a.len() * a.len()
{
    let n = a.len()
    for i in 0..n { if a[i] < n { a[i] = n } }
    var total = 0
    for i in 0..n { total += a[i] }
    return total
}

// No small input gets past the first line.
// expect only_long: proved
fn only_long(mut a: [int]) -> int
    ensures result == 0 || result == 3 * a.len()
{
    let n = a.len()
    if n <= 1000 { return 0 }
    for i in 0..n { a[i] = 3 }
    var total = 0
    for i in 0..n { total += a[i] }
    return total
}

// Its samples need numbers of both signs from the input.
// expect read_and_keep: proved
fn read_and_keep(mut kept: [int]) -> int
    ensures 0 <= result && result <= kept.len()
    //@ ensures forall k: 0..result => kept[k] >= 0
{
    var count = 0
    for i in 0..kept.len() {
        let n = read_line().parse_int().unwrap_or(0)
        if n >= 0 {
            kept[count] = n
            count += 1
        }
    }
    return count
}
