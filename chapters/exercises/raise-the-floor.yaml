title: A floor that might move
kind: prove
dialect: calor
search: false
prompt: |
  `Raise` lifts each element of `xs` to at least `floor{0}`. It is right even if the two are one array, but the proof stops. Add the invariant that is missing.
starter: |
  §F{f1:Raise:pub} ([i32]:floor, [i32]:xs) -> void
    §E{mut}
    §Q (> (len floor) 0)
    //@ §S (forall (x in xs) (>= x (old floor{0})))
    §L{l1:i:0:(- (len xs) 1):1}
      //@ invariant (forall ((k i32))
      //@   (-> (&& (<= 0 k) (< k i))
      //@     (>= xs{k} (old floor{0}))))
      §IF{if1} (< xs{i} floor{0})
        §SETIDX{xs} i floor{0}
solution:
  find: ":1}"
  replace: |-
    :1}
        //@ invariant (== floor{0} (old floor{0}))
hints:
  - The loop writes to `xs`, and `floor` may be the same array. What does the prover know of `floor{0}` after a few passes?
  - Say that it is what it was. In Calor, `a == old(a)` is written `(== a (old a))`.
explanation: |
  A `§Q (!= floor xs)` would finish the proof too, by turning away calls that work. The invariant proves more: an element is never below itself, so the floor is never written.
