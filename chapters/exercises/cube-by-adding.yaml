title: Give the prover a hand
kind: prove
dialect: ingle
search: false
prompt: |
  This loop is right: it reaches the cube of `n` by additions alone. But the search for invariants is off here, so it is only tested.
  Add `invariant` clauses under the one that is there, until the contract is proved.
starter: |
  fn cube(n: int) -> int
      requires 0 <= n && n <= 10000
      ensures result == n * n * n
  {
      var total = 0
      var step = 1
      var growth = 6
      for i in 0..n
          invariant growth == 6 * i + 6
      {
          total += step
          step += growth
          growth += 6
      }
      return total
  }
solution:
  find: invariant growth == 6 * i + 6
  replace: |-
    invariant growth == 6 * i + 6
            invariant step == 3 * i * i + 3 * i + 1
            invariant total == i * i * i
hints:
  - Write down `total`, `step` and `growth` at the start of the passes where `i` is 0, 1, 2 and 3. Each has a formula in `i`.
  - Start with `invariant total == i * i * i`. To carry that over one pass, the prover has to know `step`.
  - "`step` is the gap to the next cube, `3 * i * i + 3 * i + 1`."
explanation: |
  An invariant is all that the prover remembers from one pass to the next. So it isn't enough for it to be true:
  it has to say enough to prove itself again after one more pass.
