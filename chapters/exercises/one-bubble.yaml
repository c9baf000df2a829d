title: One pass of bubble sort
kind: prove
dialect: ingle
search: false
prompt: |
  A pass of bubble sort carries the largest element to the end. Add invariants until that is proved.
starter: |
  fn bubble(mut xs: [int])
      requires xs.len() > 0
      //@ ensures permutation(xs, old(xs))
      //@ ensures forall x in xs => x <= xs[xs.len() - 1]
  {
      for i in 0..(xs.len() - 1) {
          //@ invariant xs.len() == old(xs.len())
          if xs[i] > xs[i + 1] {
              let held = xs[i]
              xs[i] = xs[i + 1]
              xs[i + 1] = held
          }
      }
  }
solution:
  find: "//@ invariant xs.len() == old(xs.len())"
  replace: |-
    //@ invariant xs.len() == old(xs.len())
            //@ invariant permutation(xs, old(xs))
            //@ invariant forall k: 0..i => xs[k] <= xs[i]
hints:
  - There is one for each `ensures`.
  - At the start of pass `i`, where is the largest of the elements up to `i`?
explanation: |
  The element that is being carried is always at position `i`. Repeat the pass on a shorter and shorter front, and you have the whole sort.
