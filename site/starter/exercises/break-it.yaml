title: Break it
kind: input
dialect: ingle
prompt: Find a call that meets the `requires` and breaks the `ensures`.
program: |
  fn half(n: int) -> int
      requires n > 0
      ensures result > 0
  {
      return n / 2
  }
starter: half(10)
solution: half(1)
hints:
  - Division rounds down.
