title: Reversing in one pass
kind: prove
dialect: ailang
search: false
prompt: |
  `onto` reverses a list by moving its elements to another, one at a time. Add a lemma, so that it is proved to agree with `flip`.
starter: |
  func flip(xs: [int]) -> [int] = match xs {
    [] => [],
    x :: rest => flip(rest) ++ [x]
  }

  func onto(xs: [int], done: [int]) -> [int] = match xs {
    [] => done,
    x :: rest => onto(rest, x :: done)
  }

  func agree(xs: [int]) -> bool
  ensures { onto(xs, []) == flip(xs) }
  { true }
solution:
  find: "func agree(xs: [int]) -> bool"
  replace: |-
    func ontoAny(xs: [int], done: [int]) -> bool
    ensures { onto(xs, done) == flip(xs) ++ done }
    { true }

    func agree(xs: [int]) -> bool
hints:
  - The claim is about `onto(xs, [])`, but the recursion calls `onto` with other lists.
  - What is `onto(xs, done)`, in terms of `flip(xs)` and `done`?
explanation: |
  `flip` takes time in proportion to the square of the length, and `onto` in proportion to the length. Now you can specify with the first and run the second.
