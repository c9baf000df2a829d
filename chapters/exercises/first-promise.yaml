title: Make a promise
kind: contract
dialect: ailang
prompt: |
  `cheaper` is right: it returns the lower of two prices. But it promises nothing, so a later edit could break it unnoticed.
  Add an `ensures` that only the lower price can meet, so that it fails for each of the wrong versions. Keep the `requires` as it is.
starter: |
  func cheaper(a: int, b: int) -> int
  requires { a >= 0, b >= 0 }
  {
    if a <= b then a else b
  }
solution:
  find: requires { a >= 0, b >= 0 }
  replace: |-
    requires { a >= 0, b >= 0 }
    ensures { result <= a, result <= b, result == a || result == b }
wrong:
  - title: Always takes the first price
    find: if a <= b then a else b
    replace: a
  - title: Always takes the second price
    find: if a <= b then a else b
    replace: b
  - title: Gives it away for nothing
    find: if a <= b then a else b
    replace: "0"
hints:
  - Put `ensures { … }` under the `requires`. Inside it, `result` is the value returned, and commas separate conditions.
  - The result is no more than `a`, and no more than `b`. Which wrong version does that still allow?
  - The result must also be one of the two prices. `||` means "or".
explanation: |
  "No more than either" is true of 0 as well. Adding "and equal to one of them" leaves exactly one possible
  result for each input, so any code that meets this contract is right.
