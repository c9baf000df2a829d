// Loops whose invariants speak of powers, maxima or three variables, or whose requires small inputs miss. None is written.

// expect divide_by_shifts: proved
fn divide_by_shifts(a: int, d: int) -> int
    requires 0 <= a && a <= 1000000000 && 0 < d && d <= 1000000000
    ensures result == a / d
{
    var q = 0
    var r = a
    var b = d
    loop {
        if !(b <= r) { break }
        b = b << 1
    }
    loop {
        if !(b > d) { break }
        b = b >> 1
        q = q << 1
        if b <= r {
            r -= b
            q += 1
        }
    }
    return q
}

// The second loop halves one number and keeps another in step.
// expect divide_by_bits: proved
fn divide_by_bits(a: int, b: int) -> int
    requires a >= 0 && b >= 1
    ensures result * b <= a && a < (result + 1) * b
{
    var r = a
    var d = b
    var p = 1
    var q = 0
    loop {
        if r < d { break }
        d = 2 * d
        p = 2 * p
    }
    loop {
        if p == 1 { break }
        d = d / 2
        p = p / 2
        if r >= d {
            r -= d
            q += p
        }
    }
    assert(a == q * b + r)
    return q
}

// It needs r < 2*p + q, and that p is even because its square is.
// expect root_by_shifts: proved
fn root_by_shifts(n: int) -> int
    requires n >= 0
{
    var p = 0
    var q = 1
    var r = n
    loop {
        if q > n { break }
        q = q * 4
    }
    loop {
        if q == 1 { break }
        q = q / 4
        let h = p + q
        p = p / 2
        if r >= h {
            p += q
            r -= h
        }
    }
    assert(p * p + r == n)
    assert(p * p <= n && n < (p + 1) * (p + 1))
    return p
}

// expect root_by_bits: proved
fn root_by_bits(n: int) -> int
    requires n >= 0
    ensures result * result <= n && n < (result + 1) * (result + 1)
{
    var d = 1
    loop {
        if d * d > n { break }
        d = 2 * d
    }
    var r = 0
    loop {
        if d == 1 { break }
        d = d / 2
        if (r + d) * (r + d) <= n { r += d }
    }
    return r
}

// A counter is the exponent.
// expect up_and_down: proved
fn up_and_down(n: int) -> int
    requires n >= 1
{
    var p = 1
    var k = 0
    loop {
        if 2 * p > n { break }
        p = 2 * p
        k += 1
    }
    loop {
        if k == 0 { break }
        assert(p % 2 == 0)
        p = p / 2
        k -= 1
    }
    assert(p == 1)
    return p
}

// Its bound is no power of 2.
// expect halves_too_often: refuted halves_too_often(4096)
fn halves_too_often(n: int) -> int
    requires n >= 1
{
    var p = 1
    var k = 0
    loop {
        if 2 * p > n { break }
        p = 2 * p
        if k == 11 { p -= 2 }
        k += 1
    }
    loop {
        if k == 0 { break }
        assert(p % 2 == 0)
        p = p / 2
        k -= 1
    }
    assert(p == 1)
    return p
}

// The last loop never takes two turns, so it has only the polynomial of the outer one.
// expect factor: proved
fn factor(n: int, root: int) -> int
    requires n >= 3 && n % 2 == 1 && root >= 1
    requires (root - 1) * (root - 1) < n && n <= root * root
{
    var u = 2 * root + 1
    var v = 1
    var r = root * root - n
    loop {
        if !(r != 0) { break }
        loop {
            if !(r > 0) { break }
            r = r - v
            v = v + 2
        }
        loop {
            if !(r < 0) { break }
            r = r + u
            u = u + 2
        }
    }
    assert(u * u - v * v - 2 * u + 2 * v == 4 * n)
    return (u - v) / 2
}

// No small input is valid, and no valid one soon reaches the second loop.
// expect only_large: proved
fn only_large(n: int, m: int) -> int
    requires n >= 2000 && m >= 3000 && (n + m) % 1000 == 1
    ensures 2 * result == n * (n - 1) + m * n * 2
{
    var s = 0
    var i = 0
    loop {
        if !(i < n) { break }
        s += i
        i += 1
    }
    var j = 0
    loop {
        if !(j < m) { break }
        s += i
        j += 1
    }
    return s
}

// z + max(x, y) == max(a, b).
// expect longer_countdown: proved
fn longer_countdown(a: int, b: int) -> int
    requires a >= 0 && b >= 0
    ensures result >= a && result >= b && (result == a || result == b)
{
    var x = a
    var y = b
    var z = 0
    loop {
        if x <= 0 && y <= 0 { break }
        if x > 0 { x -= 1 }
        if y > 0 { y -= 1 }
        z += 1
    }
    return z
}
