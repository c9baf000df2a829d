title: Less than snake eyes
kind: fix
dialect: ingle
prompt: |
  `two_dice` should throw two dice and add them. Each die takes one draw of `random()`: the lowest sixth of the draws gives 1, the next sixth 2, and so on.
  It breaks its contract about once in 36 runs, so its counterexample comes with the draws that did it. Fix the body.
starter: |
  fn two_dice() -> int
      ensures result >= 2
      ensures result <= 12
  {
      let red = to_int(random() * 6.0)
      let blue = to_int(random() * 6.0)
      return red + blue + 1
  }
solution:
  find: blue + 1
  replace: blue + 2
cases:
  - two_dice()
  - two_dice()
  - two_dice()
  - two_dice()
hints:
  - "`to_int` rounds toward zero. What are `red` and `blue` on the counterexample's tape?"
  - Each of them runs from 0 to 5, so each needs its own 1.
explanation: |
  To the prover each draw is one more input, which can be any value in its range. The tape holds the values that it chose,
  so the failure happens again on every replay. The contract says nothing of fairness: dice that always add up to 7 meet it.
