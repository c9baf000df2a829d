// Failures that take far more turns than a test case is given.

// expect triangle: refuted triangle(100000)
fn triangle(n: int) -> int
    requires n >= 0
    ensures result != 5000050000
{
    var s = 0
    var i = 0
    loop {
        if i >= n { break }
        i += 1
        s += i
    }
    return s
}

// expect two_rates: refuted two_rates(90000)
fn two_rates(n: int) -> int
    requires n >= 0
    ensures result != 170000
{
    var y = 0
    for i in 0..n {
        if i < 50000 { y += 1 } else { y += 3 }
    }
    return y
}

// expect multiple: refuted multiple(100003, 7)
fn multiple(n: int, d: int) -> int
    requires n >= 0 && 2 <= d && d <= 9
    ensures result != 700021
{
    var s = 0
    for i in 0..n { s += d }
    return s
}

fn total(n: int) -> int {
    var s = 0
    for i in 0..n { s += 2 * i + 1 }
    return s
}

// expect through_a_call: refuted through_a_call(80000)
fn through_a_call(n: int) -> int
    requires n >= 0
    ensures result != 6400000000
{
    return total(n)
}

// The solver works this closed form out, but can't invert it.
// expect squares: refuted squares(100000)
fn squares(n: int) -> int
    requires n >= 0
    ensures result != 333338333350000
{
    var s = 0
    for i in 0..n { s += (i + 1) * (i + 1) }
    return s
}
