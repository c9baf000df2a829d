title: Too good a rule
kind: input
dialect: ailang
prompt: |
  This optimiser knows that `(e / n) * n` is just `e`. Find a program, and a value of its variable, that it gets wrong.
program: |
  type Expr = X | Times(Expr, int) | Over(Expr, int)

  func eval(e: Expr, x: int) -> int = match e {
    X => x,
    Times(a, n) => eval(a, x) * n,
    Over(a, n) => if n == 0 then 0 else eval(a, x) / n
  }

  func optimise(e: Expr) -> Expr = match e {
    Times(Over(a, m), n) => if m == n && n != 0 then a else e,
    _ => e
  }

  func keeps(e: Expr, x: int) -> bool
  ensures { eval(optimise(e), x) == eval(e, x) }
  { true }
starter: keeps(Times(Over(X, 2), 2), 10)
solution: keeps(Times(Over(X, 2), 2), 1)
hints:
  - The rule is true of fractions. What does `/` do here?
  - Keep the program, and change the value.
explanation: |
  Algebra from school is about real numbers. Many real miscompilations come from using it on numbers that round or wrap.
