title: Mind the callee
kind: fix
dialect: ailang
prompt: |
  `share` is proved, but only for callers that meet its `requires`, and `tipEach` doesn't always.
  Fix `tipEach`. When nobody is on duty, each share is 0. Otherwise it must give what it does now.
starter: |
  func share(amount: int, people: int) -> int
  requires { amount >= 0, people > 0 }
  ensures { result >= 0, result <= amount }
  {
    amount / people
  }

  func tipEach(tips: int, staff: int, absent: int) -> int
  requires { tips >= 0, absent >= 0, absent <= staff }
  ensures { result >= 0, result <= tips }
  {
    share(tips, staff - absent)
  }
solution:
  find: share(tips, staff - absent)
  replace: if absent == staff then 0 else share(tips, staff - absent)
cases:
  - tipEach(9000, 5, 2)
  - tipEach(9000, 2, 1)
  - tipEach(9000, 4, 4)
hints:
  - The failure isn't in an `ensures`. Which condition of `share` is false in the counterexample?
  - Deal with `absent == staff` before making the call.
explanation: |
  A `requires` is a fact inside the function, and a debt at every call of it. The `if` pays that debt:
  `absent <= staff` and `absent != staff` together make `staff - absent` positive.
