title: One step too far
kind: fix
dialect: ingle
prompt: |
  `rises` should count the days on which a price was higher than the day before. It reads past the end of the array. Fix the loop, so that the count is right for every array.
starter: |
  fn rises(prices: [int]) -> int
      requires prices.len() > 0
      ensures result >= 0
      ensures result < prices.len()
  {
      var count = 0
      for i in 0..prices.len() {
          if prices[i + 1] > prices[i] { count += 1 }
      }
      return count
  }
solution:
  find: 0..prices.len()
  replace: 0..(prices.len() - 1)
cases:
  - rises([5])
  - rises([1, 2, 3])
  - rises([3, 4, 4, 2, 9])
hints:
  - On the last pass, what is `i + 1`?
  - An array of five prices has only four pairs of neighbours. Stop one pass sooner.
explanation: |
  Every index is an obligation, though no clause mentions it. For the `ensures`, the prover finds an invariant by itself:
  `count` never gets ahead of `i`.
