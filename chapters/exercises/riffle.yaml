title: Lose no card
kind: contract
dialect: ailang
prompt: |
  `riffle` shuffles two piles of cards together by taking from each in turn. Write an `ensures` that says exactly how many cards come out, for piles of any size.
  That catches a version which loses or copies a card. The prover will assume your contract for the recursive call, and has to get it back for the whole.
starter: |
  import std/list (length)

  func riffle(left: [int], right: [int]) -> [int]
  {
    match left {
      [] => right,
      top :: rest => top :: riffle(right, rest)
    }
  }
solution:
  find: ") -> [int]"
  replace: |-
    ) -> [int]
    ensures { length(result) == length(left) + length(right) }
wrong:
  - title: Drops what is left of the longer pile
    find: "[] => right"
    replace: "[] => []"
  - title: Deals each card twice
    find: "top :: riffle"
    replace: "top :: top :: riffle"
hints:
  - You needn't say where each card goes. Count them.
  - Relate `length(result)` to the lengths of both piles, with `==`.
explanation: |
  The recursive call gets one card fewer. By your contract it returns a list that is one card short, and `top` makes that up.
  That one step and the empty case cover piles of every size.
