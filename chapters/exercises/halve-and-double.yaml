title: Halve and double
kind: prove
dialect: ingle
search: false
prompt: |
  This is how to multiply if you can only halve, double and add. Add the invariant that proves it.
starter: |
  fn times(a: int, b: int) -> int
      requires b >= 0
      ensures result == a * b
  {
      var sum = 0
      var x = a
      var y = b
      loop {
          //@ invariant y >= 0
          //@ decreases y
          if y == 0 { return sum }
          if y % 2 == 1 { sum += x }
          x *= 2
          y /= 2
      }
  }
solution:
  find: "//@ invariant y >= 0"
  replace: |-
    //@ invariant y >= 0
            //@ invariant sum + x * y == a * b
hints:
  - What is done, combined with what is left, is the whole.
  - "`sum` is done, and `x * y` is left."
explanation: |
  Halving `y` and doubling `x` leaves their product alone, unless `y` is odd. Then it loses one `x`, which `sum` has just gained.
