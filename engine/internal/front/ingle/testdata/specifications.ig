=== clauses in comments, over several lines
fn clear(mut xs: [int])
    //@ ensures xs.len() == old(xs.len())
    //@ ensures forall k: 0..xs.len()
    //@     => xs[k] == 0
    //@     && old(xs[k]) > 0 // a comment in a comment
{
    for i in 0..xs.len() {
        //@ invariant forall k: 0..i => xs[k] == 0
        //@ decreases xs.len() - i, xs
        xs[i] = 0
    }
}
fn main() {
    var xs = [1, 2]
    clear(xs)
    println(xs[1]) // output: 0
}

=== a false quantifier stops the run
fn first(xs: [int]) -> int
    //@ ensures exists x in xs => x == result + 1 // stops: ensures
{
    return xs[0]
}
fn main() { println(first([1, 2])) println(first([2, 1])) } // output: 1

=== without the marker
fn sorted(xs: [int]) -> bool { return forall j: 0..xs.len() => forall i in 0..j => xs[i] <= xs[j] }
fn twice(n: int) -> bool ensures n + n == 2 * n { return true }
fn swap(mut xs: [int])
    requires xs.len() == 2
    ensures permutation(xs, old(xs)) && (sorted(old(xs)) ==> xs[0] >= xs[1])
    use twice(1)
{
    let first = xs[0]
    xs[0] = xs[1]
    xs[1] = first
    loop {
        invariant (first) == old(xs)[0]
        use twice(first)
        assert xs[1] == first
        assert (xs[1]) == first
        break
    }
}
fn main() {
    var xs = [1, 2]
    swap(xs)
    println("{sorted(xs)} {false ==> false ==> false} {true ==> true ==> false} {true || true ==> false}") // output: false true false false
}

=== the program's own names win
fn old(n: int) -> int { return n + 1 }
fn permutation(n: int) -> int { return n }
fn use(n: int) { print(n) }
fn invariant(n: int) { print(n) }
struct S { invariant: int  found: bool  n: int }
fn main() {
    let exists = true
    let s = S { invariant: 1  found: exists  n: 2 }
    for i in 0..1 { invariant(old(permutation(s.n))) use(4) }
    println("") // output: 34
}

=== ghost variables and functions
//@ let START = 0
//@ fn abs(n: int) -> int { if n < 0 { return -n }  return n }
//@ fn sum(xs: [int]) -> int
//@     decreases xs
//@ {
//@     if xs.len() == 0 { return 0 }
//@     return xs[0] + sum(xs[1..xs.len()])
//@ }
fn main() {
    //@ var seen: [int] = []
    //@ var steps = START
    var total = 0
    for x in [3, -4] {
        //@ invariant total == sum(seen)
        total += x //@ seen.append(x)
        //@ steps += 1
        //@ if x < 0 { steps += abs(x) }
    }
    //@ assert(steps == 6 && seen == [3] + [-4] && [] != seen)
    println(abs(to_float(total))) // output: 1
}

=== an assertion that names a ghost is a hint, marked or not
fn main() {
    //@ var steps = 6
    assert(steps + 9223372036854775807 < 0)
    //@ assert steps == 7 // stops: assert
}

=== a hint that overflows or never ends is passed over
//@ fn stuck(n: int) -> bool { return stuck(n + 1) }
fn main() {
    let x = 1
    //@ var g = x + 9223372036854775807
    //@ assert(g < 0)
    //@ assert(stuck(x))
    println(x) // output: 1
}

=== old means the entry, whatever the body rebinds
fn f(mut n: int, mut xs: [int], ys: [int]) -> int
    //@ ensures result == old(n) + 1 && xs != old(xs)
    //@ ensures forall y in ys => old(xs[y]) == 5
{
    n += 1
    xs = [0]
    return n
}
fn main() { println(f(1, [5], [0])) } // output: 2

=== specifications compare any data
enum List { Nil  Cons(head: int, tail: List) }
fn same<T>(x: T) -> T ensures result == x { return x }
fn one() -> List ensures Nil != result && result == Cons(1, Nil) { return same(Cons(1, Nil)) }
fn code(a: List) -> bool { return a == Nil } // error: type "only a specification"
fn functions(f: fn()) requires f == f { } // error: type "functions don't compare"
fn main() { let _ = one() println(1) } // output: 1

=== a measure is a tuple, and is checked
fn down(a: int, b: int)
    //@ decreases a, b // stops: termination
{
    println(b)
    if b > 0 { down(a, b - 1) } else if a > 0 { down(a - 1, 1) } else { down(0, 2) }
}
fn main() { down(1, 0) }
// output: 0
// output: 1
// output: 0

=== a struct's invariant is owed by whatever changes or makes one
struct Counter {
    n: int
    //@ invariant self.valid()
    fn valid(self) -> bool { return self.value() >= 0 }
    fn value(self) -> int { return self.n }
    fn down(mut self) { self.n -= 1 }
}
struct Box<T> {
    items: [T]
    invariant self.items.len() < 2 // stops: ensures "must hold of `result`"
}
fn pack<T>(x: T) -> Box<T> { return Box<T> { items: [x, x] } }
fn main() {
    var c = Counter { n: 1 }
    c.down()
    println(c.value()) // output: 0
    let _ = pack(c)
}

=== and by whatever passes one
struct Account {
    balance: int
    //@ invariant self.balance >= 0 // stops: requires "must hold of `payer`"
}
fn pay(payer: Account) { }
fn main() { pay(Account { balance: -1 }) }

=== an error in an invariant costs those who need it
// broken: S.get, t
struct S {
    n: int
    //@ invariant self.m > 0 // error: undefined "no field `m`"
    fn get(self) -> int { return self.n }
}
struct T {
    n: int
    //@ invariant random() > 0.0 // error: contract "no effects"
}
struct U {
    n: int
    //@ invariant self.n >= old(self.n) // error: contract "no value on entry"
}
fn t(x: T) { }
fn fine() -> int { return S { n: 1 }.n }

=== a comment can't reach the program
//@ fn spec(n: int) -> int { return n }
//@ fn loud() { println(1) } // error: contract "no effects"
//@ fn writes(mut xs: [int]) { } // error: contract "can't change `xs`"
//@ let K = 1
fn pop(mut xs: [int]) -> bool { return xs.remove_last() > 0 }
fn a() -> int { return spec(1) } // error: contract "only specifications"
fn b() -> int { return K } // error: contract "only specifications"
fn c() -> int {
    //@ let g = 1
    return g // error: contract "ghost variable"
}
fn d(mut xs: [int]) {
    var n = 0
    //@ n = 1 // error: contract "can't assign to `n`"
    //@ xs.append(1) // error: contract "can't change `xs`"
    //@ assert(pop(xs)) // error: contract "can't change `xs`"
    assert(pop(xs) && spec(1) == 1) // error: contract "can't change a variable"
}
fn e() {
    //@ let r = random() // error: contract "no effects"
}
fn f(o: Option<int>) -> Option<int> {
    loop {
        //@ let x = o? // error: contract "would change the run"
        //@ break // error: contract "would change the run"
        //@ return o // error: contract "would change the run"
    }
}
fn g() -> fn(int) -> int { return |x| spec(x) } // error: contract "only specifications"
type Small = int where spec(self) < 3 // error: contract "only specifications"
interface Shape { fn area(self) -> int }
struct Dot implements Shape { // error: type "lacks the method"
    //@ fn area(self) -> int { return 0 }
}

=== nothing is half in a comment
fn a(n: int) -> int
    //@ ensures result == // error: syntax "stops short after `==`"
{ return n }
fn b(n: int) -> int {
    return n +
    //@ let g = 1 // error: syntax "expected an expression"
    1
}
fn c(n: int) {
    if n > 0 {
        //@ assert(true) } // error: syntax "middle of other code"
}
fn d() {
    return //@ assert(true)
}
//@ fn e() -> int { // error: syntax "never closed"
fn fine() { }

=== mistakes in specifications
fn a(xs: [int]) -> int
    //@ ensures old(result) > 0 // error: contract "no value on entry"
{
    let i = 0
    //@ assert(old(xs[i]) > 0) // error: contract "`old(xs)[i]`"
    //@ assert(permutation(xs, [true])) // error: type "expected `int`"
    //@ assert(forall x in 3 => true) // error: type "can't run over"
    //@ assert(forall k: 0..=3 => true) // error: syntax "leaves out its end"
    //@ assert(exists k: 0..3 => k) // error: type "expected `bool`"
    return 1
}
fn b() requires forall i: int => true { } // error: syntax "needs a range"
fn c() requires forall i, j: 0..1 => true { } // error: syntax "binds one name"
fn d() requires forall i: 0..1 ==> true { } // error: syntax "expected `=>`"
fn e(p: bool)
    //@ requires p => p // error: syntax "`==>`"
{ }
fn f() {
    loop {
        break
        //@ invariant true // error: syntax "first lines"
    }
}
fn g() {
    //@ use len("") // error: contract "this is none"
}
fn after() { }

//@ ensures true // error: syntax "between the signature and the body"
fn h() { }

=== misspelt keywords
stuct P { } // error: syntax "did you mean `struct`?"
fn a(n: int) -> int ensure result > 0 { return 1 } // error: syntax "did you mean `ensures`?"
fn b(n: int) requries n > 0 { } // error: syntax "did you mean `requires`?"
fn c() { loop invarient true { } } // error: syntax "did you mean `invariant`?"
fn d() -> int { retrun 1 } // error: syntax "did you mean `return`?"
fn e() { asert(true) } // error: undefined "did you mean `assert`?"
fn f(n: int)
    //@ requires n > 0
    //@ ensrues true // error: syntax "did you mean `ensures`?"
{ }
struct Q { n: int  invarant self.n > 0 } // error: syntax "did you mean `invariant`?"

=== what stays a comment is never silent
// broken: none
fn a(n: int)
    //@ ensure false // warning: contract "did you mean `ensures`?"

    //@ensures false // warning: contract "needs a blank"
{
    //@ lemma_one(n) // warning: contract "`use lemma_one(...)`"
    let text = "
    //@ not a comment"
    for i in 0..n
        //@ invariant true // warning: syntax "first lines of the body"
    { }
}

=== a range may end at the largest int
fn main() {
    let top = 9223372036854775807
    for i in top - 1..=top { println(i) }
    // output: 9223372036854775806
    // output: 9223372036854775807
    for i in 1..=0 { println(i) }
    let _ = [1][0..=top] // stops: index "slice bounds"
}
