title: The code still to come
kind: prove
dialect: ailang
search: false
prompt: |
  This compiler never joins two lists. It takes the code that is to follow, and puts its own in front. Add one lemma, above `correct`, that finishes the proof.
starter: |
  type Expr = Num(int) | Add(Expr, Expr)
  type Op = Push(int) | Plus

  func eval(e: Expr) -> int = match e {
    Num(n) => n,
    Add(a, b) => eval(a) + eval(b)
  }

  func emit(e: Expr, next: [Op]) -> [Op] = match e {
    Num(n) => Push(n) :: next,
    Add(a, b) => emit(a, emit(b, Plus :: next))
  }

  func run(ops: [Op], s: [int]) -> [int] = match (ops, s) {
    ([], _) => s,
    (Push(n) :: rest, _) => run(rest, n :: s),
    (Plus :: rest, b :: a :: below) => run(rest, (a + b) :: below),
    _ => []
  }

  func correct(e: Expr) -> bool
  ensures { run(emit(e, []), []) == [eval(e)] }
  { true }
solution:
  find: "func correct(e: Expr) -> bool"
  replace: |-
    func thenNext(e: Expr, next: [Op], s: [int]) -> bool
    ensures { run(emit(e, next), s) == run(next, eval(e) :: s) }
    { true }

    func correct(e: Expr) -> bool
hints:
  - There are two constants to generalise, and both are `[]`.
  - Running `emit(e, next)` on a stack is the same as running `next` on… which stack?
explanation: |
  With the rest of the program as a parameter, the law about `++` isn't needed at all. How code is written decides how hard it is to prove.
