title: No invariant will help
kind: input
dialect: ingle
prompt: |
  A colleague has tried `n * n + n + 41` for `n` from 0 to 30, and always got a prime. They have spent a day looking for the invariant. Find a call that ends the search.
program: |
  fn euler(n: int) -> int
      requires 0 <= n && n <= 100
      //@ ensures forall d: 2..result => result % d != 0
  {
      return n * n + n + 41
  }
starter: euler(7)
solution: euler(40)
hints:
  - Can you choose `n` so that every one of the three terms has the same factor?
  - Try making that factor 41.
explanation: |
  Forty cases in a row pass, and the claim is false. Before you strengthen an invariant for the third time, spend five minutes trying to break the claim.
