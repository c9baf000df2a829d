title: Finish the proof
kind: prove
dialect: ingle
prompt: The code is right, but its invariant is not. Mend it, so that the contract is proved.
starter: |
  fn cube(n: int) -> int
      requires 0 <= n && n <= 1000
      ensures result == n * n * n
  {
      var total = 0
      for i in 0..n
          invariant total == i * i
      {
          total += 3 * i * i + 3 * i + 1
      }
      return total
  }
solution:
  find: total == i * i
  replace: total == i * i * i
hints:
  - Write down `total` at the start of the passes where `i` is 0, 1, 2 and 3.
