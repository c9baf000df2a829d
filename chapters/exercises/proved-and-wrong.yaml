title: Proved, and wrong
kind: contract
dialect: ingle
prompt: |
  `common` says whether two arrays share an element. The code is right, and its contract is proved. But a function that always says no would be proved too.
  Mend the `ensures`, so that it leaves one right result for every input.
starter: |
  fn common(xs: [int], ys: [int]) -> bool
      //@ ensures result ==>
      //@     exists x in xs => exists y in ys => x == y
  {
      for x in xs {
          for y in ys {
              if x == y { return true }
          }
      }
      return false
  }
solution:
  find: |-
    result ==>
        //@     exists x in xs => exists y in ys => x == y
  replace: |-
    result ==
        //@     (exists x in xs => exists y in ys => x == y)
wrong:
  - title: Always says no
    find: return true
    replace: return false
  - title: Compares only the first of xs
    find: for x in xs {
    replace: |-
      for x in xs {
              if x != xs[0] { return false }
hints:
  - An implication speaks only of the case in which its left side is true.
  - Use `==`, and put the quantifiers in brackets.
explanation: |
  The kernel checked every step of the first proof, and each was right. No checker can tell that you asked the wrong question.
