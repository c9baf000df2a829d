// Polynomial invariants that nobody wrote. Each twin goes wrong only where no small run looks.

// expect cube_root: proved
fn cube_root(n: int) -> int
    requires n >= 0
    ensures result * result * result <= n && n < (result + 1) * (result + 1) * (result + 1)
{
    var a = 0
    var left = n
    var s = 1
    loop {
        if !(left >= s) { break }
        left -= s
        a += 1
        s += 6 * a
    }
    return a
}

// expect cube_root_slips: unproved
fn cube_root_slips(n: int) -> int
    requires n >= 0
    ensures result * result * result <= n && n < (result + 1) * (result + 1) * (result + 1)
{
    var a = 0
    var left = n
    var s = 1
    loop {
        if !(left >= s) { break }
        left -= s
        a += 1
        if a == 5000 { left -= 1 }
        s += 6 * a
    }
    return a
}

// expect bezout_div: proved
fn bezout_div(x: int, y: int) -> int
    requires x >= 1 && y >= 1
{
    var a = x
    var b = y
    var p = 1
    var q = 0
    var r = 0
    var s = 1
    loop {
        if !(b != 0) { break }
        let k = a / b
        let c = a % b
        a = b
        b = c
        let t = p
        p = q
        q = t - q * k
        let u = r
        r = s
        s = u - s * k
    }
    assert(a == x * p + y * r)
    return a
}

// expect grid: proved
fn grid(n: int, m: int) -> int
    requires n >= 0 && m >= 0
    ensures result == n * m
{
    var t = 0
    var i = 0
    loop {
        if !(i < n) { break }
        var j = 0
        loop {
            if !(j < m) { break }
            t += 1
            j += 1
        }
        i += 1
    }
    return t
}

// expect grid_slips: unproved
fn grid_slips(n: int, m: int) -> int
    requires n >= 0 && m >= 0
    ensures result == n * m
{
    var t = 0
    var i = 0
    loop {
        if !(i < n) { break }
        var j = 0
        loop {
            if !(j < m) { break }
            if j != 70000 { t += 1 }
            j += 1
        }
        i += 1
    }
    return t
}

// expect sum3: proved
fn sum3(n: int) -> int
    requires 0 <= n && n <= 1000
    ensures 4 * result == n * n * (n + 1) * (n + 1)
{
    var x = 0
    var y = 0
    var c = 0
    loop {
        if !(c < n) { break }
        c += 1
        y += 1
        x += y * y * y
    }
    return x
}

// expect count_down_div: proved
fn count_down_div(a: int, d: int) -> int
    requires a >= 0 && d >= 1
    ensures result * d <= a && a < result * d + d
{
    var q = 0
    var r = 0
    var t = a
    loop {
        if !(t != 0) { break }
        if r + 1 == d {
            q += 1
            r = 0
        } else {
            r += 1
        }
        t -= 1
    }
    assert(q * d + r == a)
    return q
}

// expect multiple_nested: proved
fn multiple_nested(a: int, b: int) -> int
    requires a >= 1 && b >= 1
{
    var x = a
    var y = b
    var u = b
    var v = 0
    loop {
        if !(x != y) { break }
        loop {
            if !(x > y) { break }
            x -= y
            v += u
        }
        loop {
            if !(x < y) { break }
            y -= x
            u += v
        }
    }
    assert(x * (u + v) == a * b)
    return u + v
}

// expect product4: proved
fn product4(x: int, y: int) -> int
    requires x >= 0 && y >= 0
    ensures result == x * y
{
    var a = x
    var b = y
    var p = 1
    var q = 0
    loop {
        if !(a != 0 && b != 0) { break }
        if a % 2 == 0 && b % 2 == 0 {
            a /= 2
            b /= 2
            p = 4 * p
        } else if a % 2 == 1 && b % 2 == 0 {
            a -= 1
            q += b * p
        } else if a % 2 == 0 && b % 2 == 1 {
            b -= 1
            q += a * p
        } else {
            a -= 1
            b -= 1
            q += (a + b + 1) * p
        }
    }
    return q
}

// expect slow_div: proved
fn slow_div(a: int, b: int) -> int
    requires a >= 0 && b >= 1
    ensures result == a % b
{
    var q = 0
    var r = a
    loop {
        if !(r >= b) { break }
        r -= b
        q += 1
    }
    return r
}

// expect slow_div_slips: unproved
fn slow_div_slips(a: int, b: int) -> int
    requires a >= 0 && b >= 1
    ensures result == a % b
{
    var q = 0
    var r = a
    loop {
        if !(r >= b) { break }
        r -= b
        q += 1
        if q == 90000 && r > 0 { r -= 1 }
    }
    return r
}

// A log that no claim depends on doesn't keep the loop from being numeric.
// expect logged_halves: proved
fn logged_halves(n: int, mut log: [int]) -> int
    ensures result == 0
{
    var x = 0
    var y = 0
    for i in 0..n {
        log.append(i)
        if i < 500 { x += 1 } else { y += 1 }
    }
    if n == 1000 { return x - y }
    return 0
}
