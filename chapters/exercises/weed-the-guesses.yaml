title: Weed the guesses
kind: prove
dialect: ingle
search: false
prompt: |
  Here are six guesses at an invariant. Delete those that don't hold, until the contract is proved.
starter: |
  // Deal n cards to two players in turn.
  fn deal(n: int) -> int
      requires n >= 0
      ensures result == n / 2
  {
      var left = 0
      var right = 0
      for i in 0..n {
          //@ invariant left <= right
          //@ invariant left + right == i
          //@ invariant left == right
          //@ invariant right <= left
          //@ invariant left <= 2
          //@ invariant left <= right + 1
          if left == right { left += 1 } else { right += 1 }
      }
      return right
  }
solution:
  - find: |-
      //@ invariant left <= right
              //@ invariant left + right == i
    replace: "//@ invariant left + right == i"
  - find: |-
      //@ invariant left == right
              //@ invariant right <= left
    replace: "//@ invariant right <= left"
  - find: |-
      //@ invariant left <= 2
              //@ invariant left <= right + 1
    replace: "//@ invariant left <= right + 1"
hints:
  - Each counterexample names a guess to drop. Check, delete, and go round again.
  - Three of the six are true.
explanation: |
  That is all there is to it: no step needed an idea. The art is in making guesses that include the ones you need.
