title: A square root by halving
kind: prove
dialect: ingle
search: false
prompt: |
  `root` finds the whole square root of `n` by binary search. Add invariants until it is proved.
starter: |
  fn root(n: int) -> int
      requires n >= 0
      ensures result * result <= n
      ensures n < (result + 1) * (result + 1)
  {
      var lo = 0
      var hi = n + 1
      loop {
          //@ invariant 0 <= lo && lo < hi
          //@ decreases hi - lo
          if hi == lo + 1 { return lo }
          let mid = lo + (hi - lo) / 2
          if mid * mid <= n { lo = mid } else { hi = mid }
      }
  }
solution:
  find: "//@ invariant 0 <= lo && lo < hi"
  replace: |-
    //@ invariant 0 <= lo && lo < hi
            //@ invariant lo * lo <= n
            //@ invariant n < hi * hi
hints:
  - Say what has been ruled out. What do you know of `lo`, and of `hi`, each time round?
  - The square of `lo` is never too large, and that of `hi` always is.
explanation: |
  The `ensures` has two halves about one number. The invariant gives each half a variable of its own, and the loop brings the two together.
