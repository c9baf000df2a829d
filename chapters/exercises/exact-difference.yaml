title: Say which number
kind: contract
dialect: ailang
prompt: |
  `safeSub` promises only that its result isn't negative. Each wrong version keeps that promise.
  Strengthen the `ensures` to say, for every valid input, that the result is the difference, or 0 when `b` is the larger.
starter: |
  func safeSub(a: int, b: int) -> int
  requires { a >= 0, b >= 0 }
  ensures { result >= 0 }
  {
    if a >= b then a - b else 0
  }
solution:
  find: ensures { result >= 0 }
  replace: ensures { result >= 0, result >= a - b, result == 0 || result == a - b }
wrong:
  - title: Always returns 0
    find: then a - b
    replace: then 0
  - title: Returns the distance between the two
    find: else 0
    replace: else b - a
  - title: Leaves the amount alone when it is too small
    find: else 0
    replace: else a
hints:
  - There are only two results that can be right, whatever the input.
  - The result is the larger of 0 and `a - b`. So it is at least each of them, and equal to one.
explanation: |
  The first contract caught the bare `a - b`, and nothing else. This one leaves a single possible result for each input.
