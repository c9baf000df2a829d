title: Sink into place
kind: prove
dialect: ingle
search: false
prompt: |
  This is the inner loop of insertion sort. The first `n` elements are in order, and `sink` moves the next one down until all `n + 1` are. Add an invariant that proves it. This one is hard, so draw the array first.
starter: |
  fn sink(mut xs: [int], n: int)
      requires 0 <= n && n < xs.len()
      //@ requires forall q: 0..n =>
      //@     forall p: 0..q => xs[p] <= xs[q]
      //@ ensures forall q: 0..(n + 1) =>
      //@     forall p: 0..q => xs[p] <= xs[q]
      //@ ensures permutation(xs, old(xs))
  {
      var at = n
      loop {
          //@ invariant 0 <= at && at <= n
          //@ invariant xs.len() == old(xs.len())
          //@ invariant permutation(xs, old(xs))
          //@ decreases at
          if at == 0 { return }
          if xs[at - 1] <= xs[at] { return }
          let held = xs[at]
          xs[at] = xs[at - 1]
          xs[at - 1] = held
          at -= 1
      }
  }
solution:
  find: //@ decreases at
  replace: |-
    //@ invariant forall q: 0..(n + 1) =>
            //@     forall p: 0..q =>
            //@         q != at ==> xs[p] <= xs[q]
            //@ decreases at
hints:
  - In the middle of the loop, the front is in order but for one element. Which pairs can be the wrong way round?
  - The element at `at` may be smaller than those before it. It is never larger than those after it.
  - Take the first `ensures`, and excuse the pairs whose second position is `at`.
explanation: |
  "In order on each side of `at`" is true, and isn't enough, since it doesn't compare the two sides. This is a fourth recipe: state the goal with one exception, and let the loop move the exception until it is gone.
