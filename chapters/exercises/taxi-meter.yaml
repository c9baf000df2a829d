title: Promise more
kind: prove
dialect: ailang
search: false
prompt: |
  A taxi's meter starts at 250 cents and adds 20 at each tick, so it never shows exactly 10,000. The code is right, but the claim is only tested.
  Leave the body alone, and add to the `ensures` until it is proved.
starter: |
  func meter(ticks: int) -> int
  requires { ticks >= 0, ticks <= 5000 }
  ensures { result != 10000 }
  {
    if ticks == 0 then 250
    else meter(ticks - 1) + 20
  }
solution:
  find: result != 10000
  replace: result != 10000, result % 20 == 10
hints:
  - For all that the contract says, the inner call could return 9,980. What do you know that rules that out?
  - The meter shows 250, 270, 290 and so on. What is left when you divide any of those by 20?
explanation: |
  The new condition holds at the start, each tick keeps it true, and 10,000 doesn't meet it. An exact formula,
  `result == 250 + 20 * ticks`, does the same three jobs.
