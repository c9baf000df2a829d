title: Write the brief
kind: contract
dialect: ailang
prompt: |
  `transfer` moves money between two accounts if there is enough, and otherwise changes nothing. An agent is going to rewrite it,
  and CI will merge whatever is proved. Add `ensures` clauses that you would trust with that: they must leave just one right result for each input. Keep the `requires`.
starter: |
  type Accounts = { payer: int, payee: int }

  func transfer(payer: int, payee: int, amount: int) -> Accounts
  requires { payer >= 0, payer <= 1000000000 }
  requires { payee >= 0, payee <= 1000000000 }
  requires { amount > 0, amount <= 1000000000 }
  {
    if amount <= payer then { payer: payer - amount, payee: payee + amount }
    else { payer: payer, payee: payee }
  }
solution:
  find: amount <= 1000000000 }
  replace: |-
    amount <= 1000000000 }
    ensures { result.payer + result.payee == payer + payee }
    ensures { amount > payer || result.payer == payer - amount }
    ensures { amount <= payer || result.payer == payer }
wrong:
  - title: Allows an overdraft
    find: amount <= payer
    replace: "true"
  - title: Skims a cent
    find: payee + amount
    replace: payee + amount - 1
  - title: Refuses to empty an account
    find: amount <= payer
    replace: amount < payer
  - title: Sends what there is when that isn't enough
    find: "else { payer: payer, payee: payee }"
    replace: "else { payer: 0, payee: payee + payer }"
hints:
  - Start with what never changes, which is the total in the two accounts.
  - A version that does nothing keeps the total too. Say what the payer has afterwards when there is enough.
  - Then say what the payer has when there isn't.
explanation: |
  "No money is lost" and "no balance is negative" forbid bad things, and code that does nothing obeys both.
  A contract that someone else will code against also has to say when the good thing must happen.
