title: Write a certificate
kind: input
dialect: ailang
prompt: |
  These can't all hold: `2x + y - 7 >= 0`, `2 - x >= 0` and `5 - 2y >= 0`. `accepts` is a tiny kernel, which multiplies them by `a`, `b` and `c` and adds them up.
  Its contract claims that it never accepts. Break that, with a certificate.
program: |
  func accepts(a: int, b: int, c: int) -> bool
  requires { a >= 0, b >= 0, c >= 0 }
  ensures { !result }
  {
    let xs = 2 * a - b;
    let ys = a - 2 * c;
    let constant = -7 * a + 2 * b + 5 * c;
    xs == 0 && ys == 0 && constant < 0
  }
starter: accepts(1, 1, 1)
solution: accepts(2, 4, 1)
hints:
  - Both variables have to cancel. For `y`, that takes `a == 2 * c`.
  - Let `c` be 1. What must `b` be, to cancel `x`?
explanation: |
  The sum is `-1 >= 0`. The kernel needn't know how you found the numbers, and it would have refused any wrong ones.
