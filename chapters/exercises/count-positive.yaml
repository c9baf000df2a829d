title: Counting
kind: prove
dialect: ingle
search: false
prompt: |
  `credits` counts the positive entries of a ledger. Add an invariant, so that it is proved to agree with `positives`.
starter: |
  //@ fn positives(xs: [int], n: int) -> int
  //@     requires 0 <= n && n <= xs.len()
  //@     decreases n
  //@ {
  //@     if n == 0 { return 0 }
  //@     if xs[n - 1] > 0 { return positives(xs, n - 1) + 1 }
  //@     return positives(xs, n - 1)
  //@ }

  fn credits(xs: [int]) -> int
      //@ ensures result == positives(xs, xs.len())
  {
      var count = 0
      for i in 0..xs.len() {
          if xs[i] > 0 { count += 1 }
      }
      return count
  }
solution:
  find: for i in 0..xs.len() {
  replace: |-
    for i in 0..xs.len() {
            //@ invariant count == positives(xs, i)
hints:
  - Replace a constant by a variable.
  - At the start of pass `i`, `count` is the number of positives among the first `i` entries.
explanation: |
  The loop and the definition take the same steps, so one unfolding of `positives` carries the invariant over a pass.
