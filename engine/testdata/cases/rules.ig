// The rules of soundness for specifications. Each `unproved` function fails on the call that is given, which no search finds.

=== rule 1: nothing follows from a hint's having been evaluated
fn needle(x: int) -> bool { return x >= 100000000 && hash("{x}") == 5929730738436404734 }

// A clause that reads a ghost is a hint, marked or not.
// expect ghost_in_invariant: unproved ghost_in_invariant(123456789)
fn ghost_in_invariant(x: int) -> bool
    requires x >= 1
    ensures !result
{
    //@ let g = x
    var i = 0
    loop invariant g * 100000000000 > 0 {
        if i == 3 { break }
        i += 1
    }
    return needle(x)
}

// expect ghost_overflows: unproved ghost_overflows(123456789)
fn ghost_overflows(x: int) -> bool
    ensures !result
{
    //@ var g = 0
    for i in 0..x % 7 {
        //@ g = g + x * 100000000000
    }
    return needle(x)
}

// expect measure_overflows: unproved measure_overflows(123456789, 1)
fn measure_overflows(x: int, n: int) -> bool
    requires n >= 0 && x >= 0
    ensures !result
    //@ decreases x * 100000000000 + n
{
    if n == 0 { return needle(x) }
    return measure_overflows(x, n - 1)
}

// The machine passes over this clause wherever it is false.
fn boasts(x: int) -> int
    //@ ensures x * 100000000000 <= 9223372036854775807
{
    return x
}

// expect believes: unproved believes(123456789)
fn believes(x: int) -> bool
    ensures !result
{
    return needle(boasts(x))
}

// expect quantifier_overflows: unproved quantifier_overflows(123456789)
fn quantifier_overflows(x: int) -> bool
    requires x >= 1
    ensures !result
{
    //@ assert(forall k: 0..x => x * 100000000000 > k)
    return needle(x)
}

=== rule 1: a commented requires stops no caller
fn needle(x: int) -> bool { return x >= 100000000 && hash("{x}") == 5929730738436404734 }

// expect small: proved
fn small(x: int, n: int) -> int
    //@ requires x * 100000000000 <= 9223372036854775807
    ensures result == x
    //@ ensures result < 100000000
{
    if n <= 0 { return x }
    return small(x, n - 1)
}

// expect calls: unproved calls(123456789)
fn calls(x: int) -> bool
    ensures !result
{
    return needle(small(x, x % 3))
}

// expect calls_in_a_loop: unproved calls_in_a_loop(123456789)
fn calls_in_a_loop(x: int) -> bool
    ensures !result
{
    var i = 0
    loop invariant small(x, i) == x {
        if i >= x % 3 { break }
        i += 1
    }
    return needle(x)
}

=== rule 3: a use gives nothing where its arguments would fail
fn needle(x: int) -> bool { return x >= 100000000 && hash("{x}") == 5929730738436404734 }

//@ fn size(xs: [int]) -> int
//@     ensures result >= 0 && result == xs.len()
//@ { return xs.len() }

// expect backwards: unproved backwards([], 123456789)
fn backwards(xs: [int], x: int) -> bool
    ensures !result
{
    //@ use size(xs.slice(x, 0))
    return needle(x)
}

=== rule 3: a function that is total on numbers that fit needn't end on others
fn needle(x: int) -> bool { return x >= 100000000 && hash("{x}") == 5929730738436404734 }

// expect count_to: proved
fn count_to(n: int) -> int
    requires n >= 0
{
    var i = 0
    loop
        //@ invariant 0 <= i && i <= n || n > 9223372036854775807
        //@ invariant i <= 9223372036854775807
    {
        if i >= n { break }
        i = wrapping_add(i, 1)
    }
    return i
}

// expect below: holds
fn below(x: int) -> bool
    requires x >= 0
    ensures x < 100000000
{
    return count_to(x * 100000000000) > 0
}

// expect uses_below: unproved uses_below(123456789)
fn uses_below(x: int) -> bool
    ensures !result
{
    //@ use below(x)
    //@ use count_to(x)
    return needle(x)
}

=== rule 3: only a lemma's own numbers are known to fit, and only in a run
fn needle(x: int) -> bool { return x >= 100000000 && hash("{x}") == 5929730738436404734 }

// expect element_fits: proved
fn element_fits(xs: [int]) -> bool
    requires xs.len() > 0
    ensures xs[0] <= 9223372036854775807
{
    return true
}

// expect uses_element: unproved uses_element(123456789)
fn uses_element(x: int) -> bool
    ensures !result
{
    //@ use element_fits([x * 100000000000])
    return needle(x)
}

fn waits(x: int) -> bool
    ensures x < 100000000
{
    loop {
        if x < 100000000 { return true }
    }
}

// expect uses_waiting: unproved uses_waiting(123456789)
fn uses_waiting(x: int) -> bool
    ensures !result
{
    //@ use waits(x)
    return needle(x)
}

=== rule 4: a use of the lemma itself must be smaller, wherever it stands
fn needle(x: int) -> bool { return x >= 100000000 && hash("{x}") == 5929730738436404734 }

// expect in_a_loop: unproved in_a_loop(123456789)
fn in_a_loop(x: int) -> bool
    ensures !needle(x)
{
    for i in 0..2 {
        //@ use in_a_loop(x + i)
    }
    return true
}

// expect in_an_invariant: unproved in_an_invariant(123456789, 0)
fn in_an_invariant(x: int, n: int) -> bool
    //@ ensures result && !needle(x)
{
    var i = 0
    loop
        //@ invariant in_an_invariant(x, n + 1) || true
    {
        if i >= n { break }
        i += 1
    }
    return true
}

// expect upwards: unproved upwards(123456789, 0)
fn upwards(x: int, n: int) -> bool
    requires n >= 0
    ensures !needle(x)
{
    //@ use upwards(x, n + 1)
    return true
}

// expect without_a_floor: unproved without_a_floor(123456789, 0)
fn without_a_floor(x: int, n: int) -> bool
    ensures !needle(x)
    //@ decreases n
{
    //@ use without_a_floor(x, n - 1)
    return true
}

// expect downwards: proved
fn downwards(n: int) -> bool
    requires n >= 0
    //@ ensures twice(n) == 2 * n
{
    if n > 0 {
        //@ use downwards(n - 1)
    }
    return true
}

//@ fn twice(n: int) -> int {
//@     if n <= 0 { return 0 }
//@     return twice(n - 1) + 2
//@ }

=== rule 5: a written invariant that is false helps nothing
// expect counts: refuted counts(1002)
fn counts(n: int) -> int
    ensures result <= 1001
{
    var i = 0
    loop
        //@ invariant i * 9214157878975800 <= 9223372036854775807
    {
        if i >= n { break }
        i += 1
    }
    return i
}

=== rule 6: a true hint loses no proof
// expect doubles: proved
fn doubles(n: int) -> int
    requires 0 <= n && n <= 1000000
    ensures result == 2 * n
{
    var total = 0
    //@ var passes = 0
    for i in 0..n {
        //@ invariant passes == i
        //@ assert(total * total >= 0)
        total += 2
        //@ passes += 1
    }
    return total
}
