=== inference
import "std/list" as list
struct Box<T> {
    value: T
    fn get(self) -> T { return self.value }
    fn with<U>(self, f: fn(T) -> U) -> Box<U> { return Box<U> { value: f(self.value) } }
    fn same(self) -> Self { return Self { value: self.value } }
}
enum Tree<T> { Leaf  Node(left: Tree<T>, item: T, right: Tree<T>) }
fn size<T>(t: Tree<T>) -> int {
    match t { case Leaf { return 0 } case Node(l, _, r) { return size(l) + 1 + size(r) } }
}
fn nothing<T>() -> Option<T> { return None }
fn id<T: Copy>(x: T) -> T { return x }
fn main() {
    let b = Box<Box<int>> { value: Box { value: 2 } }
    println(b.get().same().with(|n| "n={n}").get()) // output: n=2
    println(size(Node(Leaf, "a", Node(item: "b", left: Leaf, right: Leaf)))) // output: 2
    let none: Option<bool> = nothing()
    let f: fn(u8) -> u8 = id
    println("{is_none(none)} {f(255)} {unwrap_or(None, 5)} {[None, Some(1)].len()}") // output: true 255 5 2
    let words = list.sort(["ccc", "b", "a"], |x, y| x.len() < y.len())
    println(list.reduce(list.filter(words, |w| w != ""), "", |all, w| all + w)) // output: baccc
    println(Some(4).map(|n| n * 2).and_then(|n| Some("{n}")).unwrap_or("")) // output: 8
}

=== closures
struct Button { action: fn(int) -> int }
fn adder(n: int) -> fn(int) -> fn(int) -> int { return |a| |b| n + a + b }
fn double(n: int) -> int { return n * 2 }
fn main() {
    var made: [fn() -> int] = []
    for i in 0..3 { made.append(| | i * i) }
    let sign: fn(int) -> string = |n| {
        if n < 0 { return "-" }
        return "+"
    }
    let typed = |n: int| n + 1
    println("{made[1]()} {made[2]()} {adder(1)(2)(3)} {sign(-1)} {typed(1)} {Button { action: double }.action(4)} {5.double()}") // output: 1 4 6 - 2 8 10
}

=== interfaces as values
interface Shape {
    fn area(self) -> int
    fn grow(mut self, by: int)
    fn show(self) -> string
}
struct Square implements Shape {
    side: int
    fn area(self) -> int { return self.side * self.side }
    fn grow(mut self, by: int) { self.side += by }
    fn show(self) -> string { return "square" }
}
struct Many<T> implements Shape {
    items: [T]
    fn area(self) -> int { return self.items.len() }
    fn grow(mut self, by: int) { self.items.append(self.items[0]) }
    fn show(self) -> string { return "many" }
}
struct Framed implements Shape {
    inner: Shape
    fn area(self) -> int { return self.inner.area() + 1 }
    fn grow(mut self, by: int) { self.inner.grow(by) }
    fn show(self) -> string { return "[{self.inner}]" }
}
fn many<T>(move x: T) -> Shape { return Many<T> { items: [x] } }
fn area_of<S: Shape>(s: S) -> int { return s.area() }
fn main() {
    var shapes: [Shape] = [Square { side: 2 }, many("a"), Framed { inner: many(1) }]
    for i in 0..shapes.len() { shapes[i].grow(1) }
    for s in shapes { print("{s}={area_of(s)} ") }
    println(area_of(Square { side: 5 })) // output: square=9 many=2 [many]=3 25
}

=== bounds
interface Ord { fn compare(self, other: Self) -> int }
struct Version implements Ord, Eq, Hash {
    n: int
    fn compare(self, other: Version) -> int { return self.n - other.n }
    fn eq(self, other: Self) -> bool { return self.n / 10 == other.n / 10 }
    fn hash(self) -> int { return self.n / 10 }
    fn tag(self) -> string { return "method" }
}
enum Suit { Hearts  Spades }
fn max<T: Ord>(move a: T, move b: T) -> T { if a.compare(b) >= 0 { return a }  return b }
fn alike<K: Hash + Eq>(a: K, b: K) -> bool { return a.hash() == b.hash() && a.eq(b) }
fn quote<T: Show>(x: T) -> string { return "'{x}'" + x.show() }
fn tag<T>(x: T) -> string { return "function" }
fn tag_of<T>(x: T) -> string { return x.tag() }
fn main() {
    let v = max(Version { n: 11 }, Version { n: 12 })
    println("{v.n} {alike(v, Version { n: 19 })} {alike("a", "a")} {alike(1, 2)} {alike(Hearts, Hearts)}") // output: 12 true true false true
    println("{quote(1.5)} {tag_of(v)}") // output: '1.5'1.5 function
}

=== a contract over a bound that no one type can stand for
interface Ord { fn compare(self, other: Self) -> int }
struct A implements Ord { fn compare(self, other: A) -> int { return 0 } }
struct B implements Ord { fn compare(self, other: B) -> int { return 1 } }
fn order<T: Ord>(x: T) -> int ensures result >= 0 { return x.compare(x) }
fn count<T: Ord>(xs: [T]) -> int ensures result >= 0 { return xs.len() }
fn main() { println(order(B {})) } // output: 1
// broken: order

=== an interface that nothing implements
interface Shape { fn area(self) -> int }
fn area_of(s: Shape) -> int { return s.area() }
// broken: area_of

=== errors in generics are reported once
interface Ord { fn compare(self, other: Self) -> int }
struct P { x: int }
struct Sorted<T: Ord> { items: [T] }
fn add<T>(a: T, b: T) -> T { return a + b } // error: type "`+` doesn't work on `T`"
fn uses_add() -> int { return add(1, 2) + int(add(1u8, 2u8)) }
fn unbounded<T>(a: T) -> int { return a.compare(a) } // error: undefined "give `T` a bound"
fn least<T: Ord>(a: T) -> int { return 0 }
fn copy<T: Copy>(a: T) -> T { return a }
fn a() -> int { return least(1) } // error: type "`least` needs a type that is `Ord`"
fn b<T>(x: T) -> int { return least(x) } // error: type "add the bound: `<T: Ord>`"
fn c() { let _ = copy(P { x: 1 }) } // error: type "never `Copy`"
fn d(s: Sorted<int>) { } // error: type "`Sorted` needs"
fn e(o: Ord) { } // error: type "mentions `Self`"
fn f(o: Option<int, int>) { } // error: arity "takes 1 type argument"
fn g() { let o = None } // error: type "can't be inferred"
fn h() { let c = channel(1) } // error: type "can't be inferred"
fn i() { let xs = [] } // error: type "empty array"
fn j() { let f = |x| x } // error: type "the type of `x`"
fn k(xs: [int]) -> fn() -> int { return | | xs.len() } // error: type "can't capture `xs`"
// broken: add, uses_add, unbounded, a, b, c, d, e, f, g, h, i, j, k

=== conformance
interface Shape { fn area(self) -> int }
struct Lacks implements Shape { // error: type "add `fn area(self) -> int`"
    fn other(self) -> int { return 1 }
}
struct Differs implements Shape {
    fn area(mut self) -> int { return 1 } // error: type "doesn't match"
}
struct Lost implements Shap { } // error: undefined "did you mean `Shape`?"
fn area_of(s: Shape) -> int { return s.area() }
// broken: area_of

=== a function that needs endless instances
fn deeper<T>(x: T) -> int { return deeper([x]) } // error: limit
fn other() { }
// broken: deeper, other

=== a type that grows without end
enum Nest<T> { Flat(x: T)  Deep(inner: Nest<[T]>) }
fn f(n: Nest<int>) { } // error: limit

=== a struct that holds itself
struct Wrap<T> { inner: T }
struct Loop { next: Wrap<Loop> } // error: type "holds itself"
struct Holder { first: Loop }
struct Chain { next: Option<Chain>  rest: [Chain] }
fn f(l: Loop) { }
fn g(c: Chain) { }
// broken: f
