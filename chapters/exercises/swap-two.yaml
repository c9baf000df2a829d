title: And nothing else
kind: contract
dialect: ingle
prompt: |
  `swap` exchanges two elements. Add `ensures` clauses that say exactly what the array is afterwards: its length, the two elements, and all the others. Keep the `requires`.
starter: |
  fn swap(mut xs: [int], i: int, j: int)
      requires 0 <= i && i < xs.len()
      requires 0 <= j && j < xs.len()
  {
      let held = xs[i]
      xs[i] = xs[j]
      xs[j] = held
  }
solution:
  find: requires 0 <= j && j < xs.len()
  replace: |-
    requires 0 <= j && j < xs.len()
        //@ ensures xs.len() == old(xs.len())
        //@ ensures xs[i] == old(xs[j]) && xs[j] == old(xs[i])
        //@ ensures forall k: 0..xs.len() =>
        //@     k != i && k != j ==> xs[k] == old(xs[k])
wrong:
  - title: Overwrites one with the other
    find: xs[j] = held
    replace: xs[j] = xs[i]
  - title: Also clears the first element
    find: xs[j] = held
    replace: |-
      xs[j] = held
          if i > 0 && j > 0 { xs[0] = 0 }
hints:
  - Start with `xs.len() == old(xs.len())`, so that the later clauses can read both arrays safely.
  - Each of the two has the other's old value.
  - For every other position `k`, `xs[k] == old(xs[k])`.
explanation: |
  The frame condition is the longest clause, and the one that callers lean on most. Without it, a sort that calls `swap` would know nothing of the rest of its array.
