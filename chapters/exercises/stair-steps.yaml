title: Too weak
kind: prove
dialect: ingle
search: false
prompt: |
  `blocks` counts the blocks in a staircase of `n` steps. Its invariant is true, and says too little. Change it, or add another, so that the contract is proved.
starter: |
  fn blocks(n: int) -> int
      requires n >= 0
      ensures 2 * result == n * (n + 1)
  {
      var total = 0
      for i in 0..n {
          //@ invariant total >= 0
          total += i + 1
      }
      return total
  }
solution:
  find: total >= 0
  replace: "2 * total == i * (i + 1)"
hints:
  - "Which obligation is open: the invariant, or the `ensures`?"
  - Take the `ensures`, and put `i` in place of `n` and `total` in place of `result`.
explanation: |
  The invariant is the `ensures`, said of the part that is done. When the loop ends, that part is the whole.
