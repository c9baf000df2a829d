// Loops with phases, flags and strides. Each twin goes wrong only where no small run looks.

// expect two_rates: proved
fn two_rates() -> int
    ensures result == 0
{
    var x = u32(0)
    var y = u32(0)
    loop {
        if !(x < u32(1000000)) { break }
        if x < u32(500000) {
            y = wrapping_add(y, u32(1))
        } else {
            y = wrapping_sub(y, u32(1))
        }
        x = wrapping_add(x, u32(1))
    }
    assert(y == u32(0))
    return 0
}

// expect two_rates_slips: unproved
fn two_rates_slips() -> int
    ensures result == 0
{
    var x = u32(0)
    var y = u32(0)
    loop {
        if !(x < u32(1000000)) { break }
        if x <= u32(500000) {
            y = wrapping_add(y, u32(1))
        } else {
            y = wrapping_sub(y, u32(1))
        }
        x = wrapping_add(x, u32(1))
    }
    assert(y == u32(0))
    return 0
}

// expect three_phases: proved
fn three_phases() -> int
    ensures result == 0
{
    var x = 0
    var y = 0
    var z = 0
    loop {
        if !(x < 30000) { break }
        if x < 10000 {
            y += 2
        } else if x < 20000 {
            z += 3
        } else {
            y -= 1
            z -= 1
        }
        x += 1
    }
    assert(y == 10000 && z == 20000)
    return 0
}

// expect three_phases_slips: unproved
fn three_phases_slips() -> int
    ensures result == 0
{
    var x = 0
    var y = 0
    var z = 0
    loop {
        if !(x < 30000) { break }
        if x < 10000 {
            y += 2
        } else if x < 20001 {
            z += 3
        } else {
            y -= 1
            z -= 1
        }
        x += 1
    }
    assert(y == 10000 && z == 20000)
    return 0
}

// expect joint_residue: proved
fn joint_residue() -> int
    ensures result == 0
{
    var x = 0
    var y = 0
    loop {
        if !(random() < 0.5) { break }
        if random() < 0.5 {
            x += 1
            y += 2
        } else {
            y += 5
        }
    }
    assert(!(x == 100 && y == 203))
    return 0
}

// expect joint_residue_slips: unproved
fn joint_residue_slips() -> int
    ensures result == 0
{
    var x = 0
    var y = 0
    loop {
        if !(random() < 0.5) { break }
        if random() < 0.5 {
            x += 1
            y += 2
        } else {
            y += 5
        }
    }
    assert(!(x == 100 && y == 200000))
    return 0
}

// expect evens_only: proved
fn evens_only() -> int
    ensures result == 0
{
    var i = 0
    var c = 0
    loop {
        if !(i < 1000000) { break }
        if i % 2 == 0 {
            c += 1
        }
        i += 1
    }
    assert(c == 500000)
    return 0
}

// expect speed: proved
fn speed(n: i32) -> int
    ensures result == 0
{
    var x = 0
    var y = 0
    var t = 0
    loop {
        if !(random() < 0.5) { break }
        if random() < 0.5 {
            x += 3
            y += 1
        } else {
            x += 1
            y += 2
        }
    }
    loop {
        if !(y > 0) { break }
        y -= 1
        x -= 3
    }
    assert(x <= 0)
    return 0
}

// expect stride_limit: proved
fn stride_limit(k: i32) -> int
    ensures result == 0
{
    if !(k >= 1 && k <= 10) { return 0 }
    var i = 0
    loop {
        if !(i < 1000000 * int(k)) { break }
        i += int(k)
    }
    assert(i == 1000000 * int(k))
    return 0
}
