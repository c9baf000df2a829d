title: The first of the lowest
kind: contract
dialect: ingle
prompt: |
  `cheapest` gives the position of the lowest price, and of the first one if there is a tie. Add `ensures` clauses that only that position can meet. Keep the `requires`.
starter: |
  fn cheapest(prices: [int]) -> int
      requires prices.len() > 0
  {
      var at = 0
      for i in 1..prices.len() {
          if prices[i] < prices[at] { at = i }
      }
      return at
  }
solution:
  find: requires prices.len() > 0
  replace: |-
    requires prices.len() > 0
        //@ ensures 0 <= result && result < prices.len()
        //@ ensures forall p in prices => prices[result] <= p
        //@ ensures forall k: 0..result => prices[result] < prices[k]
wrong:
  - title: Finds the highest
    find: prices[i] < prices[at]
    replace: prices[i] > prices[at]
  - title: Takes the last of a tie
    find: prices[i] < prices[at]
    replace: prices[i] <= prices[at]
hints:
  - First say that the result is a position. Then that no price is lower than the one there.
  - To rule out a tie, say something stronger of the positions before the result.
explanation: |
  Two quantifiers over different ranges: `<=` everywhere, and `<` to the left. Ties are where two right-looking programs most often differ.
