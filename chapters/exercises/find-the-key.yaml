title: Where is it?
kind: contract
dialect: ingle
prompt: |
  `position` returns an index at which `key` stands in `xs`, or -1 if it is nowhere. Write `ensures` clauses that allow no other result. They may call `missing`.
  Take care that a clause is false for a bad result, and doesn't itself read outside the array. Every input must stay allowed.
starter: |
  fn position(xs: [int], key: int) -> int
  {
      for i in 0..xs.len() {
          if xs[i] == key { return i }
      }
      return -1
  }

  fn missing(xs: [int], n: int) -> bool {
      for x in xs {
          if x == n { return false }
      }
      return true
  }
solution:
  find: "key: int) -> int"
  replace: |-
    key: int) -> int
        ensures result >= -1 && result < xs.len()
        ensures result == -1 || xs[result] == key
        ensures result != -1 || missing(xs, key)
wrong:
  - title: Counts from 1
    find: return i
    replace: return i + 1
  - title: Settles for anything as large
    find: == key
    replace: ">= key"
  - title: Returns the length when the key is missing
    find: return -1
    replace: return xs.len()
  - title: Never looks at the first element
    find: i in 0..
    replace: i in 1..
hints:
  - Clauses run in order. First say which results are possible at all.
  - Then say what is true of any result but -1. The right side of `||` runs only if the left is false.
  - The second clause is `result == -1 || xs[result] == key`. A third has to say when -1 is allowed.
explanation: |
  The first clause makes the index in the second safe. The third is what the binary search above forgot:
  without it, a version that always returns -1 would pass.
