title: Paying yourself
kind: fix
dialect: ingle
prompt: |
  `transfer` moves money between two accounts of one bank. It must keep their total, and a transfer from an account to itself must change nothing. Fix the body, and leave other transfers as they are.
starter: |
  fn transfer(mut bank: [int], from: int, to: int, sum: int)
      requires 0 <= from && from < bank.len()
      requires 0 <= to && to < bank.len()
      requires 0 <= sum && sum <= bank[from]
      requires 0 <= bank[to] && bank[to] <= 1000000000
      //@ ensures bank[from] + bank[to] == old(bank[from] + bank[to])
  {
      let left = bank[from] - sum
      let right = bank[to] + sum
      bank[from] = left
      bank[to] = right
  }
solution:
  find: |-
    let left = bank[from] - sum
        let right = bank[to] + sum
        bank[from] = left
        bank[to] = right
  replace: |-
    bank[from] -= sum
        bank[to] += sum
results: exact
hints:
  - Step through the counterexample. Which store is lost?
  - Don't work out the second balance until the first is stored.
explanation: |
  With `-=` and then `+=`, the second reads what the first wrote, so the two cancel when the accounts are one.
