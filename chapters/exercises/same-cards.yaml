title: The two duties
kind: contract
dialect: ailang
prompt: |
  Give `sort` a contract that only a right result can meet, for every list. It may call `sorted`.
starter: |
  func sorted(xs: [int]) -> bool = match xs {
    [x, y, ...rest] => x <= y && sorted(y :: rest),
    _ => true
  }

  func insert(x: int, xs: [int]) -> [int]
  --@ requires { sorted(xs) }
  --@ ensures { sorted(result), permutation(result, x :: xs) }
  = match xs {
    [] => [x],
    y :: rest => if x <= y then x :: xs else y :: insert(x, rest)
  }

  func sort(xs: [int]) -> [int]
  = match xs {
    [] => [],
    x :: rest => insert(x, sort(rest))
  }
solution:
  find: "func sort(xs: [int]) -> [int]"
  replace: |-
    func sort(xs: [int]) -> [int]
    --@ ensures { sorted(result), permutation(result, xs) }
wrong:
  - title: Returns nothing at all
    find: insert(x, sort(rest))
    replace: sort(rest)
  - title: Doesn't sort
    find: insert(x, sort(rest))
    replace: "x :: sort(rest)"
hints:
  - One clause for order, and one for the elements.
  - The second is `--@ ensures { permutation(result, xs) }`.
explanation: |
  This contract fits every sort there is. You can replace the body with a faster one, and no caller's proof has to change.
