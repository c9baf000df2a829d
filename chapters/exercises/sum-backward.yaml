title: The same sum, backward
kind: prove
dialect: ailang
search: false
prompt: |
  Reversing a list doesn't change its sum. Add the lemma that the proof of `sameSum` is missing.
starter: |
  func sum(xs: [int]) -> int = match xs {
    [] => 0,
    x :: rest => x + sum(rest)
  }

  func flip(xs: [int]) -> [int] = match xs {
    [] => [],
    x :: rest => flip(rest) ++ [x]
  }

  func sameSum(xs: [int]) -> bool
  ensures { sum(flip(xs)) == sum(xs) }
  { true }
solution:
  find: "func sameSum(xs: [int]) -> bool"
  replace: |-
    func sumOfJoin(xs: [int], ys: [int]) -> bool
    ensures { sum(xs ++ ys) == sum(xs) + sum(ys) }
    { true }

    func sameSum(xs: [int]) -> bool
hints:
  - Unfold `flip` once. What is `sum` then applied to?
  - Say what the sum of `xs ++ ys` is.
explanation: |
  The stuck term is `sum(flip(rest) ++ [x])`. The lemma lets `sum` pass through `++`, and then the hypothesis fits.
