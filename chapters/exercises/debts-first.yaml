title: Debts first
kind: prove
dialect: ingle
search: false
prompt: |
  `split` moves the negative entries to the front, and returns how many there are. This is the heart of quicksort. Add invariants until it is proved.
starter: |
  fn split(mut xs: [int]) -> int
      ensures 0 <= result && result <= xs.len()
      //@ ensures forall k: 0..result => xs[k] < 0
      //@ ensures forall k: result..xs.len() => xs[k] >= 0
      //@ ensures permutation(xs, old(xs))
  {
      var edge = 0
      for i in 0..xs.len() {
          //@ invariant xs.len() == old(xs.len())
          //@ invariant permutation(xs, old(xs))
          if xs[i] < 0 {
              let held = xs[i]
              xs[i] = xs[edge]
              xs[edge] = held
              edge += 1
          }
      }
      return edge
  }
solution:
  find: "//@ invariant permutation(xs, old(xs))"
  replace: |-
    //@ invariant permutation(xs, old(xs))
            //@ invariant 0 <= edge && edge <= i
            //@ invariant forall k: 0..edge => xs[k] < 0
            //@ invariant forall k: edge..i => xs[k] >= 0
hints:
  - Draw the array in the middle of the loop. It has three stretches, which end at `edge`, at `i` and at the length.
  - Write one invariant for each of the first two stretches, and one that keeps `edge` from 0 to `i`.
explanation: |
  Negative, not negative, and not yet seen: each pass takes one element from the third stretch and gives it to one of the others.
