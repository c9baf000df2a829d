title: The agent's patch
kind: fix
dialect: ingle
prompt: |
  An agent was asked to speed up `overlap`, and it sent this. The contract, which you wrote, caught it. Fix the body.
starter: |
  // One stay is from day a to day b, and the
  // other from c to d. How many nights do they share?
  fn overlap(a: int, b: int, c: int, d: int) -> int
      requires 0 <= a && a < b && 0 <= c && c < d
      ensures result >= 0
      ensures (result > 0) == (a < d && c < b)
      ensures result == 0 || result <= b - a && result <= d - c &&
          result <= b - c && result <= d - a
      ensures result == 0 || result == b - a || result == d - c ||
          result == b - c || result == d - a
  {
      var start = a
      if c > a { start = c }
      var stop = b
      if d < b { stop = d }
      return stop - start
  }
solution:
  find: return stop - start
  replace: |-
    if stop < start { return 0 }
        return stop - start
hints:
  - Run the counterexample in your head. Do the two stays overlap at all?
  - The later start and the earlier end are right. What if they come in the wrong order?
explanation: |
  The contract reaches the answer by another road: it is the least of four distances. So any quick way of working it out can be held against it.
