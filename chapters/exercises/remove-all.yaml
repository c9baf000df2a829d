title: A contract to test against
kind: contract
dialect: ailang
prompt: |
  `without` removes every copy of a number from a list. A fuzzer can make up lists, but needs a contract to tell it when a result is wrong.
  Write one that says two things of every list: that `x` is gone, and exactly how many elements are left.
  You needn't follow the recursion. Use `member(x, xs)`, `length(xs)` and `count(x, xs)`.
starter: |
  import std/list (length, member)

  func count(x: int, xs: [int]) -> int =
    match xs {
      [] => 0,
      y :: rest => (if y == x then 1 else 0) + count(x, rest)
    }

  func without(x: int, xs: [int]) -> [int]
  {
    match xs {
      [] => [],
      y :: rest => if y == x then without(x, rest) else y :: without(x, rest)
    }
  }
solution:
  find: "func without(x: int, xs: [int]) -> [int]"
  replace: |-
    func without(x: int, xs: [int]) -> [int]
    ensures { !member(x, result) }
    ensures { length(result) == length(xs) - count(x, xs) }
wrong:
  - title: Removes only the first copy
    find: then without(x, rest)
    replace: then rest
  - title: Throws away everything after a copy
    find: then without(x, rest)
    replace: then []
  - title: Overwrites the other elements with x
    find: "else y :: without"
    replace: "else x :: without"
hints:
  - Say what is gone. `!member(x, result)` is true when `x` is not in the result.
  - The empty list has no `x` in it either. Say how much has to be left.
  - The result is shorter than `xs` by exactly `count(x, xs)`.
explanation: |
  One clause says that enough was removed, and the other that no more was. Neither mentions order, so a version that
  also shuffled the list would pass. Testing finds only the bugs that the contract can see.
