// Fibonacci numbers and Euclid's algorithm against their definitions, and a measure of two parts.

//@ fn fib(n: int) -> int
//@     requires n >= 0
//@ {
//@     if n < 2 { return n }
//@     return fib(n - 1) + fib(n - 2)
//@ }

// expect fib_loop: proved
fn fib_loop(n: int) -> int
    requires n >= 0
    //@ ensures result == fib(n)
{
    var a = 0
    var b = 1
    for i in 0..n {
        //@ invariant a == fib(i) && b == fib(i + 1)
        let next = a + b
        a = b
        b = next
    }
    return a
}

// expect fib_ahead: refuted fib_ahead(0)
fn fib_ahead(n: int) -> int
    requires n >= 0
    //@ ensures result == fib(n)
{
    var a = 0
    var b = 1
    for i in 0..n {
        let next = a + b
        a = b
        b = next
    }
    return b
}

//@ fn gcd(a: int, b: int) -> int
//@     requires a > 0 && b > 0
//@     decreases a + b
//@ {
//@     if a == b { return a }
//@     if a > b { return gcd(a - b, b) }
//@     return gcd(a, b - a)
//@ }

// expect gcd_symmetric: proved
//@ fn gcd_symmetric(a: int, b: int) -> bool
//@     requires a > 0 && b > 0
//@     ensures gcd(a, b) == gcd(b, a)
//@     decreases a + b
//@ {
//@     return true
//@ }

// expect euclid: proved
fn euclid(a: int, b: int) -> int
    requires 0 < a && a <= 1000 && 0 < b && b <= 1000
    //@ ensures result == gcd(a, b)
{
    var x = a
    var y = b
    loop
        //@ invariant x > 0 && y > 0 && gcd(x, y) == gcd(a, b)
        //@ decreases x + y
    {
        if x == y { return x }
        if x > y { x -= y } else { y -= x }
    }
}

// expect ackermann: proved
fn ackermann(m: int, n: int) -> int
    requires m >= 0 && n >= 0
    ensures result > n
    //@ decreases m, n
{
    if m == 0 { return n + 1 }
    if n == 0 { return ackermann(m - 1, 1) }
    let inner = ackermann(m, n - 1)
    return ackermann(m - 1, inner)
}
