=== requires
fn f(n: int) requires n >= 0
    requires n > 0 // stops: requires "precondition_failed"
{ }
fn main() { f(0) }

=== ensures runs at a question mark
fn f(o: Option<int>) -> Option<int>
    ensures is_some(result) // stops: ensures "postcondition_failed"
{ return Some(o?) }
fn main() { f(None) }

=== ensures means the parameter, whatever shadows it
fn f(n: int) -> int
    ensures result == n // stops: ensures
{
    { let n = 5  let result = n  return result }
}
fn main() { f(1) }

=== assert
fn main() { assert(true)  assert(1 > 2, "too small") } // stops: assert "assertion_failed too small"

=== an invariant is checked on the final count too
fn main() {
    var sum = 0
    for i in 0..3
        invariant sum == i
        invariant i < 3 // stops: invariant "invariant_failed"
        decreases 3 - i
    {
        sum += 1
        print(i) // prints: "012"
        continue
    }
}

=== the extension's words are still names
fn gcd(a: int, b: int) -> int
    requires b >= 0
    decreases b
{
    if b == 0 { return a }
    return gcd(b, a % b)
}
fn main() {
    let decreases = 1
    var invariant = 3
    for i in decreases..invariant invariant i >= decreases { print(i) }
    for (i, x) in [4] invariant i <= 1 { print(x) }
    loop invariant invariant >= 0 decreases invariant { if invariant == 0 { break }  invariant -= 1 }
    println(gcd(12, 18)) // output: 1246
}

=== what a clause can see
fn a(n: int) -> int requires result > 0 { return n } // error: contract "only `ensures` sees the result"
fn b(n: int) ensures result > 0 { } // error: contract "returns nothing"
fn c(result: int) -> int ensures result > 0 { return 1 } // error: contract "named `result`"
fn d() -> int ensures result == total { let total = 1  return total } // error: undefined "no local variable"
fn e(n: int) requires n { } // error: type "compare it"
fn f(o: Option<bool>) -> Option<int> requires o? { return None } // error: contract "`?`"
fn g(xs: [int]) { for item in xs invariant item > 0 { } } // error: undefined
fn h(x: float) decreases x { } // error: type "takes an integer"
fn i(n: int) -> int ensures result > old { return n } // error: undefined "`old(e)`"
fn j(result: int) requires result > 0 { }
// broken: a, b, c, d, e, f, g, h, i

=== a clause can't mutate
struct S { n: int  fn next(mut self) -> bool { self.n += 1  return true } }
fn a(mut xs: [int]) requires xs.remove_last() > 0 { } // error: contract "can't change `xs`"
fn b(mut s: S) ensures s.next() { } // error: contract
fn c() { var s = S { n: 0 }  loop invariant s.next() { } } // error: contract
fn d(s: S) requires s.clone().next() { }
// broken: a, b, c

=== a clause can't have effects
import "std/list" as list
extern "c" { fn sin(x: f64) -> f64 }
interface Gauge { fn read(self) -> float }
struct Noisy implements Gauge { fn read(self) -> float { return random() } }
type Lucky = float where self > random() // error: contract "`where` must have no effects"
fn loud(n: int) -> bool { println(n)  return true }
fn relay(n: int) -> bool { return loud(n) }
fn holds(f: fn(int) -> bool, n: int) -> bool { return f(n) }
fn direct() requires random() < 0.5 { } // error: contract "no effects"
fn foreign(x: float) requires sin(x) > 0.0 { } // error: contract
fn channel_op(c: Channel<int>) ensures is_some(try_recv(c)) { } // error: contract
fn by_callee(n: int) requires relay(n) { } // error: contract "calls `relay`"
fn by_dispatch(g: Gauge) requires g.read() > 0.0 { } // error: contract
fn by_lambda(xs: [int]) requires list.filter(xs, |x| loud(x)).len() > 0 { } // error: contract
fn by_parameter(f: fn(int) -> bool) requires holds(f, 1) { } // error: contract "function value"
fn in_loop() { loop invariant clock() > 0.0 { } } // error: contract
fn pure_lambda(n: int) requires holds(|x| x > 0, n) { }
fn other_type(f: fn(int) -> int) requires f(0) > 0 { }
fn in_assert() { assert(loud(1)) }
fn caller() { direct() }
fn lucky(l: Lucky) { }
// broken: direct, foreign, channel_op, by_callee, by_dispatch, by_lambda, by_parameter, in_loop, caller, lucky

=== effects hidden in a captured function
fn loud(n: int) -> int { println(n)  return n }
fn hide(f: fn(int) -> int) -> fn() -> bool { return | | f(1) > 0 }
fn guarded(test: fn() -> bool) requires test() { } // error: contract
fn main() { guarded(hide(loud)) }

=== effects in one instance of a generic clause
struct Loud implements Eq { fn eq(self, other: Loud) -> bool { println(1)  return true } }
fn same<T: Eq>(x: T) requires x.eq(x) { } // error: contract "Loud.eq"
fn quiet() { same(1) }
fn loud() { same(Loud {}) }
// broken: loud, same

=== a refinement that needs itself
type Odd = int where helper(self) // error: contract "would never end"
fn helper(n: int) -> bool { return int(Odd(n)) > 0 }
fn f(o: Odd) { }
// broken: helper, f
