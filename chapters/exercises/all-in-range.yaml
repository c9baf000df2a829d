title: Every reading
kind: contract
dialect: ingle
prompt: |
  `in_range` says whether every reading lies from `lo` to `hi`, with both included. Add an `ensures` that leaves just one right result for every input.
starter: |
  fn in_range(xs: [int], lo: int, hi: int) -> bool
  {
      for x in xs {
          if x < lo || x > hi { return false }
      }
      return true
  }
solution:
  find: "fn in_range(xs: [int], lo: int, hi: int) -> bool"
  replace: |-
    fn in_range(xs: [int], lo: int, hi: int) -> bool
        //@ ensures result == (forall x in xs => lo <= x && x <= hi)
wrong:
  - title: Never looks at the top
    find: x < lo || x > hi
    replace: x < lo
  - title: Is never satisfied
    find: return true
    replace: return false
hints:
  - The result is a `bool`, and so is a quantifier. They should be equal.
  - Put the quantifier in brackets, as in `//@ ensures result == (forall x in xs => …)`.
explanation: |
  `result ==> …` alone is met by a function that always says no. With `==`, the contract speaks of both answers.
