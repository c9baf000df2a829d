title: Push the minus down
kind: fix
dialect: ailang
prompt: |
  `negate` should give an expression with the opposite value, by pushing the sign down to the numbers. One of its rules is wrong. Fix it.
starter: |
  type Expr = Plus(int) | Minus(int) | Add(Expr, Expr) | Sub(Expr, Expr)

  func eval(e: Expr) -> int = match e {
    Plus(n) => n,
    Minus(n) => 0 - n,
    Add(a, b) => eval(a) + eval(b),
    Sub(a, b) => eval(a) - eval(b)
  }

  func negate(e: Expr) -> Expr
  --@ ensures { eval(result) == 0 - eval(e) }
  = match e {
    Plus(n) => Minus(n),
    Minus(n) => Plus(n),
    Add(a, b) => Add(negate(a), negate(b)),
    Sub(a, b) => Sub(negate(a), b)
  }
solution:
  find: Sub(negate(a), b)
  replace: Sub(b, a)
hints:
  - Work out the counterexample by hand. Which rule does it use?
  - The opposite of `a - b` is `b - a`.
explanation: |
  There is more than one right rule: `Sub(b, a)`, `Add(negate(a), b)` and `Sub(negate(a), negate(b))` all pass. The contract fixes the meaning, and leaves the form to you.
