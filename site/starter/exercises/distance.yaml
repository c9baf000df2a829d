title: Say what it does
kind: contract
dialect: ingle
prompt: Add an `ensures` that only the distance between `a` and `b` can meet. Keep the `requires`.
starter: |
  fn distance(a: int, b: int) -> int
      requires a >= 0 && b >= 0
  {
      if a > b { return a - b }
      return b - a
  }
# An answer must allow the same inputs as the solution, and promise at least as much.
solution:
  find: b >= 0
  replace: |-
    b >= 0
        ensures result >= 0
        ensures result == a - b || result == b - a
wrong:
  - title: Measures only one way
    find: return b - a
    replace: return 0
hints:
  - It is one of two differences, and it isn't negative.
