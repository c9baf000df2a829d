title: Proved, and nearly useless
kind: contract
dialect: ailang
prompt: |
  `volume` holds a requested level between 0 and 100, and it is proved. But so is a version that ignores the request.
  Strengthen the `ensures` until only the right result meets it, for every level: 0 below the range, 100 above it, and otherwise the level itself.
starter: |
  func volume(level: int) -> int
  ensures { result >= 0, result <= 100 }
  {
    if level < 0 then 0 else if level > 100 then 100 else level
  }
solution:
  find: result <= 100 }
  replace: |-
    result <= 100 }
    ensures { level >= 0 || result == 0 }
    ensures { level <= 100 || result == 100 }
    ensures { level < 0 || level > 100 || result == level }
wrong:
  - title: Always plays at 50
    find: if level < 0 then 0 else if level > 100 then 100 else level
    replace: "50"
  - title: Goes silent when turned too far up
    find: then 100
    replace: then 0
  - title: Blares when turned too far down
    find: then 0
    replace: then 100
  - title: Can't be set to 1
    find: level < 0
    replace: level < 2
hints:
  - The contract never mentions `level`. What should happen to a level that is already in range?
  - To say "if A then B", write `!A || B`.
  - There are three cases, which are below the range, above it and inside it. Give each a clause.
explanation: |
  An `ensures` that doesn't mention the inputs is met by some constant. A quick test of any contract is to ask what the laziest body that passes would be.
