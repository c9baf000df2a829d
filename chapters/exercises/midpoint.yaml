title: The midpoint, below zero
kind: fix
dialect: calor
prompt: |
  `Midpoint` has the cure from this chapter, but its `requires` now lets in negative numbers, and the cure has stopped working.
  Make it return the number halfway between, for every valid pair. Where that ends in a half, either neighbour will do.
  `(cast i64 x)` widens a number to 64 bits, and `(cast i32 x)` narrows it again.
starter: |
  §F{f001:Midpoint:pub} (i32:lo, i32:hi) -> i32
    §Q (<= lo hi)
    §S (&& (>= result lo) (<= result hi))
    §R (+ lo (/ (- hi lo) 2))
solution:
  find: §R (+ lo (/ (- hi lo) 2))
  replace: |-
    §S (<= -1 (- (+ (cast i64 lo) hi) (* 2 (cast i64 result))))
      §S (>= 1 (- (+ (cast i64 lo) hi) (* 2 (cast i64 result))))
      §R (cast i32 (/ (+ (cast i64 lo) hi) 2))
results: any
hints:
  - How far apart are the two numbers in the counterexample? Does that distance fit in an `i32`?
  - The answer always fits. It is only the values on the way there that don't.
  - Widen `lo`, add `hi`, halve the sum, and narrow the result.
explanation: |
  The sum can wrap when the two have the same sign, and the distance when they don't. In 64 bits neither can.
  The first cure was proved under `0 <= lo`, and a proof says nothing outside its `requires`. The two new clauses of the solution say "halfway", which the old contract left out.
