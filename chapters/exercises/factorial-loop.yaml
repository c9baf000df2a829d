title: Induction on a number
kind: prove
dialect: ailang
search: false
prompt: |
  Induction works on whole numbers too. Add a lemma, so that the two factorials are proved to agree.
starter: |
  func fact(n: int) -> int
  requires { n >= 0 }
  --@ decreases { n }
  = if n == 0 then 1 else n * fact(n - 1)

  func times(n: int, acc: int) -> int
  requires { n >= 0 }
  --@ decreases { n }
  = if n == 0 then acc else times(n - 1, acc * n)

  func agree(n: int) -> bool
  requires { n >= 0 }
  ensures { times(n, 1) == fact(n) }
  { true }
solution:
  find: "func agree(n: int) -> bool"
  replace: |-
    func timesAny(n: int, acc: int) -> bool
    requires { n >= 0 }
    ensures { times(n, acc) == acc * fact(n) }
    { true }

    func agree(n: int) -> bool
hints:
  - Generalise the 1.
  - A lemma can have a `requires`, and this one needs `n >= 0`.
  - "`times(n, acc)` is `acc * fact(n)`."
explanation: |
  The recursion goes from `n` to `n - 1`, so the induction does too. The `requires` of a lemma is a condition on using it, and the prover checks it each time.
