title: Closing in
kind: prove
dialect: ingle
search: false
prompt: |
  Two people walk toward each other, and one step is taken at a time. The measure is wrong. Write one that falls on every pass.
starter: |
  fn meet(a: int, b: int) -> int
      requires a <= b
      ensures a <= result && result <= b
  {
      var lo = a
      var hi = b
      loop {
          //@ invariant a <= lo && lo <= hi && hi <= b
          //@ decreases hi
          if lo == hi { return lo }
          if (lo + hi) % 2 == 0 { lo += 1 } else { hi -= 1 }
      }
  }
solution:
  find: "decreases hi\n"
  replace: "decreases hi - lo\n"
hints:
  - Which variable changes on a pass depends on the branch. What changes on both?
  - Measure the gap.
explanation: |
  Neither end falls on every pass, and one of them rises. Their difference falls whichever moves, and the loop's test keeps it from going negative.
