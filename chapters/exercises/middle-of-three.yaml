title: The middle of three
kind: contract
dialect: ailang
prompt: |
  Three sensors measure one thing, and `median` returns the middle reading so that a single faulty sensor can't mislead.
  Its branches are easy to get wrong. Write an `ensures` that only the middle reading can meet. It may call `smaller` and `larger`.
starter: |
  func smaller(a: int, b: int) -> int = if a <= b then a else b
  func larger(a: int, b: int) -> int = if a >= b then a else b

  func median(a: int, b: int, c: int) -> int
  requires { a >= 0, a <= 1023, b >= 0, b <= 1023, c >= 0, c <= 1023 }
  {
    if a <= b then
      (if b <= c then b else if a <= c then c else a)
    else
      (if a <= c then a else if b <= c then c else b)
  }
solution:
  find: c <= 1023 }
  replace: |-
    c <= 1023 }
    ensures {
      result == a + b + c - smaller(a, smaller(b, c)) - larger(a, larger(b, c))
    }
wrong:
  - title: Sometimes returns the lowest
    find: else if a <= c then c else a
    replace: else c
  - title: Sometimes returns the highest
    find: if a <= c then a else if
    replace: if a <= c then c else if
  - title: Takes the mean when the readings rise
    find: if b <= c then b else if
    replace: if b <= c then (a + b + c) / 3 else if
hints:
  - Lying between the lowest and the highest isn't enough, since the lowest does that too.
  - Take the lowest and the highest away from the three readings. What is left?
  - The lowest is `smaller(a, smaller(b, c))`. Subtract it, and the highest, from `a + b + c`.
explanation: |
  A good contract reaches the answer by another road than the code, so that one slip is unlikely to be in both.
  `smaller` and `larger` need no contracts of their own, because the prover reads their bodies.
