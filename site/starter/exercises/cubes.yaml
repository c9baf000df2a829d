title: Finish the proof
kind: prove
dialect: ingle
# Otherwise proviso would find the invariant itself.
search: false
prompt: The code is right. Add a line `//@ invariant …`, first in the loop, so that its contract is proved.
starter: |
  fn cube(n: int) -> int
      requires n >= 0
      ensures result == n * n * n
  {
      var total = 0
      for i in 0..n {
          total += 3 * i * i + 3 * i + 1
      }
      return total
  }
solution:
  find: 0..n {
  replace: |-
    0..n {
            //@ invariant total == i * i * i
hints:
  - Write down `total` at the start of the passes where `i` is 0, 1, 2 and 3.
