title: Change due
kind: fix
dialect: ingle
prompt: Make `change` return 0 when too little was paid, and otherwise what it does now.
starter: |
  fn change(paid: int, price: int) -> int
      requires paid >= 0 && price >= 0
      ensures result >= 0
  {
      return paid - price
  }
solution:
  find: return paid - price
  replace: |-
    if paid < price { return 0 }
        return paid - price
# An answer must agree with the solution on every valid input.
results: exact
hints:
  - Compare the two amounts first.
