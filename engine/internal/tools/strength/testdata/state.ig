// want: larger: all caught
fn larger(a: int, b: int) -> int
    ensures result >= a && result >= b && (result == a || result == b)
{
    if a > b { return a }
    return b
}

struct Account {
    balance: int
}

// What a function does to a mut parameter is part of its result.
// want: deposit: a.balance += amount + 2 | deposit(Account { balance: 0 }, 0) a = Account { balance: 1 } -> a = Account { balance: 2 } | proved
fn deposit(mut a: Account, amount: int)
    requires a.balance >= 0 && amount >= 0
    ensures a.balance > 0
{
    a.balance += amount + 1
}

// Both versions are given the same draws.
// want: coin: if false { return 1 } | coin() 1 -> 2 | proved 0.0
// want: coin: if random() <= 0.5 { return 1 } | coin() 2 -> 1 | proved 0.5
fn coin() -> int
    ensures result >= 1
{
    if random() < 0.5 { return 1 }
    return 2
}

// never: ignored: let n = 
fn ignored() -> float
    ensures result >= 0.0
{
    let n = 5
    return random()
}

// A difference that shows only after some turns of a loop.
// want: late: if i == 12 && x == 77778 { return 1 } | late(77777) 1 -> 0
fn late(x: int) -> int
    ensures result >= 0
{
    for i in 0..14 {
        if i == 12 && x == 77777 { return 1 }
    }
    return 0
}

// The prover can't follow a square root.
// want: root: return sqrt(x) + 2.0 | root(0.0) 1.0 -> 2.0 | tested
fn root(x: float) -> float
    requires x >= 0.0 && x <= 100.0
    ensures result * result > x
{
    return sqrt(x) + 1.0
}
